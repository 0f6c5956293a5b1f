package dev.fairlead.operator.measured;

import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.operator.cache.Jobs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Keeps the latest figures of every attempt that runs. */
public final class UsageCollector {
    private static final int MOST_REQUESTS = 32;
    private static final Duration KEPT = Duration.ofMinutes(10);

    private final Jobs jobs;
    private final DevicePlugins plugins;
    private final Map<AttemptKey, AttemptSamples> attempts = new ConcurrentHashMap<>();
    private final Semaphore requests = new Semaphore(MOST_REQUESTS);

    public UsageCollector(Jobs jobs, DevicePlugins plugins) {
        this.jobs = jobs;
        this.plugins = plugins;
    }

    /**
     * The latest sample of each pod of an attempt, by rank; a pod that no node has told of is missing. Any thread may
     * call this, and it never waits.
     */
    public List<PodSample> latest(String jobUid, int attempt) {
        AttemptSamples samples = attempts.get(new AttemptKey(jobUid, attempt));
        return samples == null ? List.of() : samples.latestOfEachPod();
    }

    /** Asks every node that runs a job, and tells how many those are. */
    public int poll(Instant now) {
        attempts.values().removeIf(samples -> samples.lastWanted().plus(KEPT).isBefore(now));
        Map<String, List<AttemptKey>> byNode = new TreeMap<>();
        jobs.readable().forEach(job -> job.attempts().stream()
                .filter(attempt -> attempt.isActive() && attempt.start().isPresent())
                .forEach(attempt -> attempt.assignment().allocation().nodeNames().stream()
                        .distinct()
                        .forEach(node -> byNode.computeIfAbsent(node, _ -> new ArrayList<>())
                                .add(new AttemptKey(job.uid(), attempt.number())))));
        byNode.forEach((node, keys) -> {
            requests.acquireUninterruptibly();
            var _ = plugins.usage(node, keys)
                    .thenAccept(answer -> keys.forEach(key -> take(node, key, answer, now)))
                    .whenComplete((_, _) -> requests.release());
        });
        return byNode.size();
    }

    private void take(String node, AttemptKey key, NodeUsage answer, Instant asked) {
        attempts.computeIfAbsent(key, _ -> new AttemptSamples())
                .wantedAt(asked)
                .add(
                        node,
                        answer.pods().stream()
                                .filter(pod -> key.equals(new AttemptKey(pod.jobUid(), pod.attempt())))
                                .map(pod -> new PodSample(node, answer.time(), asked, pod))
                                .toList());
    }
}
