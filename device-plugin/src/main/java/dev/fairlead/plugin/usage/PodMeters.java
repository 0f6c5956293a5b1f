package dev.fairlead.plugin.usage;

import dev.fairlead.api.CardRules;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.api.measured.PodUsage;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** The meters of this node's job pods, from when the watch shows each until an hour after its end. */
public final class PodMeters {
    private static final int STEP_ALLOWANCE = 20_000;

    private final String node;
    private final NodeFiles files;
    private final InstantSource clock;
    private final Semaphore stepAllowance = new Semaphore(STEP_ALLOWANCE);
    private final Map<String, PodMeter> live = new ConcurrentHashMap<>();
    private final EndedPods ended = new EndedPods();

    public PodMeters(String node, NodeFiles files, InstantSource clock) {
        this.node = node;
        this.files = files;
        this.clock = clock;
    }

    /** For the watch's thread, which it never holds up. A pod that is first seen after its end is not measured. */
    public void see(Pod pod) {
        PodMeter meter = live.get(pod.getMetadata().getUid());
        boolean over = CardRules.hasLetGo(pod);
        if (meter != null) {
            MeasuredPod.of(pod).ifPresent(latest -> meter.update(latest, clock.instant()));
            if (over) {
                meter.markOver();
            }
        } else if (!over) {
            MeasuredPod.of(pod)
                    .ifPresent(job -> live.put(job.uid(), new PodMeter(job, files, stepAllowance, clock.instant())));
        }
    }

    public void forget(String uid) {
        PodMeter meter = live.get(uid);
        if (meter != null) {
            meter.markOver();
        }
    }

    /** The pods of these attempts, ended or not, sampled afresh. */
    public NodeUsage of(Set<AttemptKey> attempts) {
        List<PodMeter> asked = live.values().stream()
                .filter(meter -> {
                    PodAllocation allocation = meter.pod().allocation();
                    return attempts.contains(new AttemptKey(allocation.jobUid(), allocation.attempt()));
                })
                .toList();
        asked.forEach(this::sample);
        List<PodUsage> pods = new ArrayList<>();
        // A pod moves from the one to the other under this lock, so it is listed once.
        synchronized (ended) {
            asked.stream()
                    .filter(meter -> live.containsKey(meter.pod().uid()))
                    .forEach(meter -> pods.add(meter.usage()));
            ended.all()
                    .filter(pod -> attempts.contains(new AttemptKey(pod.jobUid(), pod.attempt())))
                    .forEach(pods::add);
        }
        return new NodeUsage(node, clock.millis(), pods);
    }

    void sampleDue() {
        Instant now = clock.instant();
        live.values().stream().filter(meter -> meter.isDue(now)).forEach(this::sample);
        synchronized (ended) {
            ended.expire(now);
        }
    }

    List<PodMeter> live() {
        return live.values().stream().filter(meter -> !meter.isOver()).toList();
    }

    private void sample(PodMeter meter) {
        Instant now = clock.instant();
        if (!meter.isOver()) {
            meter.sample(now);
            return;
        }
        PodUsage last = meter.close(now);
        synchronized (ended) {
            if (live.remove(last.uid(), meter)) {
                ended.add(last, now);
            }
        }
    }
}
