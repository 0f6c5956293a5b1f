package dev.fairlead.operator.reconcile;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.operator.server.TokenBucket;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Records Events in the background. They repeat what status says, so those that are no warnings are rationed, and if the
 * API server falls behind, the oldest unsent are dropped.
 */
public final class EventRecorder {
    private static final Logger LOG = Logger.getLogger(EventRecorder.class);
    private static final int BACKLOG = 2000;
    static final int BURST = 300;
    static final int PER_SECOND = 5;

    private final ApiServer server;
    private final Executor sender;
    private final TokenBucket ration =
            new TokenBucket(BURST, Duration.ofSeconds(1).dividedBy(PER_SECOND));

    public EventRecorder(ApiServer server, Executor sender) {
        this.server = server;
        this.sender = sender;
    }

    public static EventRecorder inBackground(ApiServer server) {
        return new EventRecorder(
                server,
                new ThreadPoolExecutor(
                        1,
                        1,
                        0,
                        TimeUnit.SECONDS,
                        new ArrayBlockingQueue<>(BACKLOG),
                        Thread.ofPlatform().name("events").daemon().factory(),
                        new ThreadPoolExecutor.DiscardOldestPolicy()));
    }

    public void record(HasMetadata object, JobEvent what, Instant now) {
        if (what.warning() || ration.tryTake(now)) {
            recordWithoutRation(object, what, now);
        }
    }

    /** For a caller that has a ration of its own. */
    public void recordWithoutRation(HasMetadata object, JobEvent what, Instant now) {
        Event event = new EventBuilder()
                .withNewMetadata()
                // Kubernetes keeps the Events of an object that has no namespace in the default one.
                .withNamespace(requireNonNullElse(object.getMetadata().getNamespace(), "default"))
                .withGenerateName(object.getMetadata().getName() + "-")
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(object.getApiVersion())
                .withKind(object.getKind())
                .withNamespace(object.getMetadata().getNamespace())
                .withName(object.getMetadata().getName())
                .withUid(object.getMetadata().getUid())
                .endInvolvedObject()
                .withNewSource("fairlead", null)
                .withType(what.warning() ? "Warning" : "Normal")
                .withReason(what.reason())
                .withMessage(what.message())
                .withCount(1)
                .withFirstTimestamp(now.toString())
                .withLastTimestamp(now.toString())
                .build();
        sender.execute(() -> {
            try {
                server.create(event);
            } catch (KubernetesClientException e) {
                LOG.debugf(
                        "Event %s of %s was not recorded: %s",
                        what.reason(), object.getMetadata().getName(), e.getMessage());
            }
        });
    }
}
