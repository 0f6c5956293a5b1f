package dev.fairlead.plugin.handoff;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.Fairlead;
import dev.fairlead.plugin.cluster.GpuPod;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.driver.FoundCard;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.inject.Injection;
import dev.fairlead.plugin.kubelet.PodResourcesClient;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** A health check sees every card that the driver lists, faulty or busy, and holds none. No job ever gets that. */
final class HealthCheckAccess {
    private HealthCheckAccess() {}

    /**
     * Only the operator may make a pod that asks for the resource, and all its pods but the checks carry an allocation.
     * A namespace's LimitRange could add the resource to one of those.
     */
    static void requireOnlyChecksAsk(
            List<PodResourcesClient.Entry> listed, GpuPods gpuPods, String node, Duration timeout)
            throws RefusedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            boolean allSeen = listed.stream().allMatch(entry -> KubeletAdmission.isSeen(entry.name(), gpuPods, node));
            List<GpuPod> asking = gpuPods.all().stream()
                    .filter(pod -> pod.resources().contains(Fairlead.HEALTH_CHECK_RESOURCE))
                    .toList();
            for (GpuPod pod : asking) {
                if (pod.allocation() != null) {
                    throw new RefusedException("pod " + pod.name() + " is no health check, and asks for "
                            + Fairlead.HEALTH_CHECK_RESOURCE);
                }
            }
            if (allSeen && asking.stream().anyMatch(GpuPod::pending)) {
                return;
            }
            if (System.nanoTime() - deadline >= 0) {
                throw new RefusedException("cannot tell which pod is asking for " + Fairlead.HEALTH_CHECK_RESOURCE);
            }
            KubeletAdmission.pause();
        }
    }

    /** Where the cards cannot be handed over, the check starts without them, since it may be about something else. */
    static Delivery allCards(Offer offer) {
        if (offer.scan().failure() != null) {
            return withoutCards(offer.scan().failure().message());
        }
        List<FoundCard> cards = offer.scan().cards();
        if (cards.isEmpty()) {
            return withoutCards("the driver lists no card");
        }
        // Whichever check is asking, these traits suit it: cards by UUID, and no need of a RuntimeClass.
        boolean withoutRuntime = offer.injection() instanceof Injection.Env env && !env.byDefault();
        try {
            return offer.injection()
                    .deliver(cards, new GpuPod.Traits(true, false, false, withoutRuntime))
                    .putEnvironment(
                            "FAIRLEAD_GPU_UUIDS",
                            cards.stream().map(FoundCard::uuid).collect(joining(",")))
                    .build();
        } catch (RefusedException refusal) {
            return withoutCards(Objects.toString(refusal.getMessage()));
        }
    }

    private static Delivery withoutCards(String cause) {
        return Delivery.newBuilder()
                .putEnvironment("NVIDIA_VISIBLE_DEVICES", "void")
                .putEnvironment("FAIRLEAD_GPU_PROBLEM", cause)
                .build();
    }
}
