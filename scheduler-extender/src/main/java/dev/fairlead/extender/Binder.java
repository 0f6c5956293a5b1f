package dev.fairlead.extender;

import io.fabric8.kubernetes.api.model.Binding;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** Binds a pod once it has a claim on its cards. */
@Singleton
final class Binder {
    /** Long enough for a gang's next pod to come, or for a watch to catch up. The scheduler's HTTP timeout is 24 times this. */
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final int MOST_TRIES = 5;

    /**
     * A whole gang is let through at once, and thousands of requests would time out together and all be repeated. Only
     * gangs of more pods than this share the limit, so that other jobs do not wait behind them.
     */
    static final int MOST_CONCURRENT_BINDINGS = 32;

    private final Semaphore wideGangRequests = new Semaphore(MOST_CONCURRENT_BINDINGS, true);
    private final KubernetesClient client;
    private final Placements placements;

    Binder(KubernetesClient client, Placements placements) {
        this.client = client;
        this.placements = placements;
    }

    /** Empty if the pod is bound, or else the reason. */
    Optional<String> bind(String uid, String node) throws InterruptedException {
        // Each refusal costs a write to the pod, and thousands of those would slow the creation of a wide gang.
        // However this wait ends, the claim decides.
        var _ = placements.creationOfGang(uid, TIMEOUT).await(TIMEOUT);
        return switch (placements.claim(uid, node, TIMEOUT)) {
            case Placements.Refused(String reason) -> Optional.of(reason);
            case Placements.Claimed(AllocatedPod member, Barrier barrier) -> {
                Optional<String> refusal = barrier.await(TIMEOUT);
                yield refusal.isPresent() ? refusal : post(member, MOST_TRIES);
            }
        };
    }

    /** The rest of its gang is being bound, so a pod that has changed in some other way is tried again at once. */
    private Optional<String> post(AllocatedPod member, int tries) throws InterruptedException {
        try {
            sendInTurn(member);
            return Optional.empty();
        } catch (KubernetesClientException failure) {
            if (member.adopted() && failure.getCode() == HttpURLConnection.HTTP_CONFLICT && tries > 1) {
                Optional<AllocatedPod> changed = placements.awaitChange(member, TIMEOUT);
                if (changed.isPresent()) {
                    return post(changed.get(), tries - 1);
                }
            }
            // The claim stays, since the write may have gone through. It ends with the pod or its allocation.
            return Optional.of("the binding failed: " + failure.getMessage());
        }
    }

    private void sendInTurn(AllocatedPod member) throws InterruptedException {
        if (member.allocation().pods() <= MOST_CONCURRENT_BINDINGS) {
            send(member);
            return;
        }
        wideGangRequests.acquire();
        try {
            send(member);
        } finally {
            wideGangRequests.release();
        }
    }

    private void send(AllocatedPod member) {
        String path = "/api/v1/namespaces/%s/pods/%s/binding".formatted(member.namespace(), member.name());
        client.raw(path, "POST", binding(member));
    }

    /**
     * The uid is a precondition, so that a new pod of the same name is not bound. So is the resourceVersion, where the
     * allocation can be taken back.
     */
    private static Binding binding(AllocatedPod member) {
        return new BindingBuilder()
                .withNewMetadata()
                .withNamespace(member.namespace())
                .withName(member.name())
                .withUid(member.uid())
                .withResourceVersion(member.adopted() ? member.resourceVersion() : null)
                .endMetadata()
                .withNewTarget()
                .withKind("Node")
                .withName(member.allocation().node())
                .endTarget()
                .build();
    }
}
