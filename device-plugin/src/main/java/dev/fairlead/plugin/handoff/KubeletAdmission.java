package dev.fairlead.plugin.handoff;

import dev.fairlead.api.CardGrant;
import dev.fairlead.plugin.cluster.GpuPod;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.kubelet.DeviceId;
import dev.fairlead.plugin.kubelet.PodResourcesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The pod that the kubelet is admitting. The kubelet admits one pod at a time and lists it just before, so this is the
 * one listed pod that is pending, asks for the resource and has no devices yet.
 *
 * @param others what the node's other pods hold, by their names
 */
record KubeletAdmission(GpuPod pod, Map<String, List<CardGrant>> others) {
    private static final Duration POLL = Duration.ofMillis(10);

    /** The kubelet can be ahead of the plugin's watch, so this waits for exactly one candidate. It never guesses. */
    static KubeletAdmission identify(
            String resource, List<PodResourcesClient.Entry> listed, GpuPods gpuPods, String node, Duration timeout)
            throws RefusedException {
        Set<String> withoutDevices = listed.stream()
                .filter(entry -> entry.devices().isEmpty())
                .map(PodResourcesClient.Entry::name)
                .collect(Collectors.toSet());
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            boolean allSeen = withoutDevices.stream().allMatch(name -> isSeen(name, gpuPods, node));
            List<GpuPod> present = gpuPods.all();
            List<GpuPod> candidates = present.stream()
                    .filter(pod ->
                            pod.pending() && pod.resources().contains(resource) && withoutDevices.contains(pod.name()))
                    .toList();
            if (allSeen && candidates.size() == 1) {
                return new KubeletAdmission(
                        candidates.getFirst(), held(listed, present, gpuPods, candidates.getFirst()));
            }
            if (System.nanoTime() - deadline >= 0) {
                throw new RefusedException("cannot tell which pod is asking for " + resource + ": "
                        + (allSeen
                                ? "the candidates are "
                                        + candidates.stream()
                                                .map(GpuPod::name)
                                                .sorted()
                                                .toList()
                                : "the API server has not shown all of the kubelet's pods"));
            }
            pause();
        }
    }

    /** A static pod is named after its node, and may never reach the API server. */
    static boolean isSeen(String pod, GpuPods gpuPods, String node) {
        return gpuPods.knows(pod) || pod.endsWith("-" + node);
    }

    private static Map<String, List<CardGrant>> held(
            List<PodResourcesClient.Entry> listed, List<GpuPod> present, GpuPods gpuPods, GpuPod admitted) {
        Map<String, List<CardGrant>> held = new TreeMap<>();
        // The kubelet forgets a force-deleted pod while its containers still run.
        present.stream()
                .filter(pod -> pod.running() && !pod.uid().equals(admitted.uid()))
                .forEach(pod -> held.put("pod " + pod.name(), pod.grants()));
        for (PodResourcesClient.Entry entry : listed) {
            // Before 1.34 the kubelet lists pods that have ended, with the devices that they had.
            boolean ended = gpuPods.knows(entry.name())
                    && present.stream().noneMatch(pod -> pod.name().equals(entry.name()));
            if (!ended && !entry.devices().isEmpty()) {
                held.put("pod " + entry.name(), grants(entry));
            }
        }
        return held;
    }

    private static List<CardGrant> grants(PodResourcesClient.Entry entry) {
        List<CardGrant> grants = new ArrayList<>();
        entry.devices()
                .forEach((mode, ids) -> DeviceId.countByCard(ids)
                        .forEach((uuid, count) -> grants.add(new CardGrant(0, uuid, "", mode, count, count))));
        return grants;
    }

    static void pause() throws RefusedException {
        try {
            Thread.sleep(POLL);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new RefusedException("the plugin is stopping", interrupted);
        }
    }
}
