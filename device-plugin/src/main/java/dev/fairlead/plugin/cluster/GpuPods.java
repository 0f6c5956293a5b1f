package dev.fairlead.plugin.cluster;

import dev.fairlead.api.CardRules;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The pods on this node that have, or are about to have, a use for its cards. */
public final class GpuPods {
    /** For the kubelet to notice a deletion, and for SIGKILL to work. */
    private static final Duration MARGIN = Duration.ofSeconds(5);

    private final InstantSource clock;
    private final Map<String, String> namesByUid = new HashMap<>();
    private final Map<String, GpuPod> live = new HashMap<>();
    private final Set<String> withClaims = new HashSet<>();

    /**
     * A pod that is force-deleted, or failed by someone other than its kubelet, runs on unseen for up to its grace
     * period, while the kubelet already offers its devices again.
     */
    private final Map<String, Instant> lingerUntil = new HashMap<>();

    public GpuPods(InstantSource clock) {
        this.clock = clock;
    }

    public synchronized void see(Pod pod) {
        String uid = pod.getMetadata().getUid();
        namesByUid.put(uid, GpuPod.nameOf(pod));
        if (!pod.getSpec().getResourceClaims().isEmpty()) {
            withClaims.add(uid);
        }
        if (CardRules.hasLetGo(pod)) {
            withClaims.remove(uid);
            live.remove(uid);
        } else if (CardRules.isTerminal(pod)) {
            linger(uid);
        } else {
            GpuPod.of(pod, live.get(uid), clock.instant()).ifPresent(gpuPod -> live.put(uid, gpuPod));
        }
    }

    public synchronized void forget(String uid) {
        namesByUid.remove(uid);
        withClaims.remove(uid);
        linger(uid);
    }

    public synchronized List<GpuPod> all() {
        Instant now = clock.instant();
        lingerUntil.forEach((uid, end) -> {
            if (now.isAfter(end)) {
                live.remove(uid);
            }
        });
        lingerUntil.keySet().retainAll(live.keySet());
        return List.copyOf(live.values());
    }

    /** Whether the watch has shown a pod of this {@code namespace/name}, whatever it asks for and even if it has ended. */
    public synchronized boolean knows(String name) {
        return namesByUid.containsValue(name);
    }

    /** Whether a pod that has not ended has ResourceClaims, of whatever driver. */
    public synchronized boolean anyHasClaims() {
        return !withClaims.isEmpty();
    }

    private void linger(String uid) {
        GpuPod gpuPod = live.get(uid);
        if (gpuPod != null && gpuPod.running()) {
            lingerUntil.putIfAbsent(uid, clock.instant().plus(gpuPod.grace()).plus(MARGIN));
        } else {
            live.remove(uid);
        }
    }
}
