package dev.fairlead.operator.pod;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Suspends and resumes the owner of a workload's pods, which then deletes them without counting them as failures. An
 * annotation says for which attempt the operator has suspended it, and no other suspension is ever lifted.
 */
final class OwnerSuspender {
    /** The job's uid and the attempt's number, and then the time. */
    static final String ANNOTATION = Fairlead.GROUP + "/suspended";

    private static final Pattern MARK = Pattern.compile("(\\S+) (\\S+)");

    private final ApiServer server;
    private final EventRecorder events;

    OwnerSuspender(ApiServer server, EventRecorder events) {
        this.server = server;
        this.events = events;
    }

    /**
     * Suspends it once for each attempt, with an Event. Returns since when it has been suspended, which is {@code due} if
     * someone else did that; or nothing, if it is gone or cannot be suspended.
     */
    Optional<Instant> suspend(Job job, String cause, boolean forGood, Instant due, Instant now) {
        try {
            GenericKubernetesResource owner =
                    read(job).filter(OwnerSuspender::canBeSuspended).orElse(null);
            if (owner == null) {
                return Optional.empty();
            }
            Optional<Instant> marked = markedAt(owner, job, now);
            if (marked.isPresent() || isSuspended(owner)) {
                return Optional.of(marked.orElse(due));
            }
            ObjectNode metadata = JsonNodeFactory.instance
                    .objectNode()
                    .put("resourceVersion", owner.getMetadata().getResourceVersion());
            metadata.putObject("annotations").put(ANNOTATION, attemptOf(job) + " " + now);
            write(owner, metadata, true);
            String outlook = forGood
                    ? "It stays suspended; resume it to queue it as a new job."
                    : "It will be resumed when its pods have stopped, and then wait in the queue again.";
            events.record(owner, new JobEvent(true, "Stopped", describe(job, cause) + " " + outlook), now);
            return Optional.of(now);
        } catch (KubernetesClientException e) {
            if (!PodReconciler.isRefusal(e)) {
                throw e;
            }
            String message = "Its owner could not be suspended, so its pods are deleted: "
                    + e.getStatus().getMessage();
            events.record(job.resource(), new JobEvent(true, "NotSuspended", message), now);
            return Optional.empty();
        }
    }

    /** Resumes it if it was suspended for the job's latest attempt. */
    void resume(Job job, Instant now) {
        read(job).filter(owner -> markedAt(owner, job, now).isPresent()).ifPresent(owner -> {
            ObjectNode metadata = JsonNodeFactory.instance
                    .objectNode()
                    .put("uid", owner.getMetadata().getUid());
            metadata.putObject("annotations").putNull(ANNOTATION);
            write(owner, metadata, false);
        });
    }

    static String describe(Job job, String cause) {
        return "Fairlead has stopped job " + job.number().orElse(0) + ". " + cause;
    }

    private Optional<GenericKubernetesResource> read(Job job) {
        return job.workload().map(WorkloadSpec::suspend).flatMap(reference -> {
            var named = new GenericKubernetesResource();
            named.setApiVersion(reference.apiVersion());
            named.setKind(reference.kind());
            named.setMetadata(new ObjectMetaBuilder()
                    .withNamespace(job.namespace())
                    .withName(reference.name())
                    .build());
            return server.read(named)
                    .filter(owner -> reference.uid().equals(owner.getMetadata().getUid()));
        });
    }

    private void write(GenericKubernetesResource owner, ObjectNode metadata, boolean suspended) {
        Map<String, ?> field = Map.of("suspend", suspended);
        Map<String, ?> spec = hasRunPolicy(owner) ? Map.of("runPolicy", field) : field;
        var _ = server.patch(owner, PatchType.JSON_MERGE, Map.of("metadata", metadata, "spec", spec));
    }

    private static boolean isSuspended(GenericKubernetesResource owner) {
        Object value = hasRunPolicy(owner) ? owner.get("spec", "runPolicy", "suspend") : owner.get("spec", "suspend");
        return Boolean.TRUE.equals(value);
    }

    /** Kubeflow's PyTorchJob, MPIJob and their like. Its TrainJob is in another group. */
    private static boolean hasRunPolicy(GenericKubernetesResource owner) {
        return owner.getApiVersion().startsWith("kubeflow.org/");
    }

    /** KubeRay takes a suspended RayJob for invalid unless its cluster is to go when it ends. */
    private static boolean canBeSuspended(GenericKubernetesResource owner) {
        return !owner.getKind().equals("RayJob")
                || Boolean.TRUE.equals(owner.<Object>get("spec", "shutdownAfterJobFinishes"));
    }

    /** Whoever owns the object can write anything there, and must not be able to put off a stop with it. */
    private static Optional<Instant> markedAt(GenericKubernetesResource owner, Job job, Instant now) {
        Matcher mark = MARK.matcher(owner.getMetadata().getAnnotations().getOrDefault(ANNOTATION, ""));
        if (!mark.matches() || !mark.group(1).equals(attemptOf(job))) {
            return Optional.empty();
        }
        try {
            return Optional.of(Instant.parse(mark.group(2))).filter(time -> !time.isAfter(now));
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    private static String attemptOf(Job job) {
        return job.uid() + "/" + job.lastAttempt();
    }
}
