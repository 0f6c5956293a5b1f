package dev.fairlead.operator.measured;

import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.operator.cache.Jobs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Keeps the figures of every attempt from its start until history has it. Any thread may call it. */
public final class UsageCollector {
    /** The longest that the record of an attempt is put off for its nodes' last word. */
    private static final Duration FINAL_TIMEOUT = Duration.ofSeconds(5);

    private static final Duration FINAL_WAIT = Duration.ofMillis(100);
    private static final Duration REFRESH_WAIT = Duration.ofSeconds(1);
    private static final Duration KEPT_UNWANTED = Duration.ofMinutes(10);
    private static final int ATTEMPTS_PER_REQUEST = 50;

    private final Jobs jobs;
    private final NodeRequests requests;
    private final Map<AttemptKey, AttemptSamples> attempts = new ConcurrentHashMap<>();
    private final StepAllowance allowance = new StepAllowance();
    private final Set<String> beingPolled = ConcurrentHashMap.newKeySet();
    private volatile Set<String> busyNodes = Set.of();

    public UsageCollector(Jobs jobs, DevicePlugins plugins) {
        this.jobs = jobs;
        this.requests = new NodeRequests(plugins);
    }

    /** The latest sample of each pod of an attempt, by rank. A pod that no node has told of is missing. */
    public List<PodSample> latest(String jobUid, int attempt) {
        AttemptSamples samples = attempts.get(new AttemptKey(jobUid, attempt));
        return samples == null ? List.of() : samples.latestOfEachPod();
    }

    /** What its pods add up to, unless no node has told of any. */
    public Optional<MeasuredUsage> summary(AttemptOfJob attempt) {
        return Optional.ofNullable(attempts.get(attempt.key()))
                .flatMap(samples -> AttemptSummary.of(attempt, samples.all(), samples.answered()));
    }

    /** Asks every node that runs a job, without waiting, and tells how many those are. */
    public int poll(Instant now) {
        List<AttemptOfJob> running = jobs.readable().stream()
                .flatMap(job -> job.attempts().stream()
                        .filter(attempt -> attempt.isActive() && attempt.start().isPresent())
                        .map(attempt -> new AttemptOfJob(job, attempt)))
                .toList();
        Map<String, List<AttemptSamples>> byNode = byNode(running, now, (_, _) -> true);
        byNode.forEach((node, some) -> {
            if (beingPolled.add(node)) {
                var _ = ask(node, some, now, false).thenRun(() -> beingPolled.remove(node));
            }
        });
        attempts.values().stream()
                .filter(samples -> samples.lastWanted().plus(KEPT_UNWANTED).isBefore(now))
                .forEach(samples -> discard(samples.key()));
        busyNodes = Set.copyOf(byNode.keySet());
        return byNode.size();
    }

    /** For someone who waits for figures: asks the nodes, and gives a second to those that answered last time. */
    public void refresh(List<AttemptOfJob> wanted, Instant now) {
        await(
                byNode(wanted, now, (_, node) -> !requests.isFailing(node)).entrySet().stream()
                        .map(each -> ask(each.getKey(), each.getValue(), now, true)),
                REFRESH_WAIT);
    }

    /** Asks the nodes that still owe the final figures of these ended attempts, and waits a moment for all together. */
    public void requestFinalFigures(List<AttemptOfJob> ended, Instant now) {
        List<AttemptOfJob> recent = ended.stream()
                .filter(attempt -> !isForgottenByNodes(attempt, now))
                .toList();
        await(
                byNode(recent, now, AttemptSamples::beginFinalRequest).entrySet().stream()
                        .map(each -> ask(each.getKey(), each.getValue(), now, true)
                                .thenRun(() -> each.getValue()
                                        .forEach(samples -> samples.endFinalRequest(
                                                each.getKey(), requests.isFailing(each.getKey()))))),
                FINAL_WAIT);
    }

    /** Whether each node of an ended attempt has given its final figures, has failed to, or has had its time. */
    public boolean isSettled(AttemptOfJob ended, Instant now) {
        AttemptSamples samples = samplesOf(ended, now);
        return isForgottenByNodes(ended, now)
                || samples.isFinishedOn(ended.nodes())
                || !now.isBefore(samples.awaitedSince(now).plus(FINAL_TIMEOUT));
    }

    /** Once history has it. */
    public void forget(AttemptOfJob recorded) {
        discard(recorded.key());
    }

    /** How many of the nodes that run jobs failed their latest request. */
    public long unmeasuredNodes() {
        return busyNodes.stream().filter(requests::isFailing).count();
    }

    private void discard(AttemptKey key) {
        AttemptSamples samples = attempts.remove(key);
        if (samples != null) {
            samples.discard();
        }
    }

    private static boolean isForgottenByNodes(AttemptOfJob ended, Instant now) {
        return ended.attempt().end().orElse(now).plus(NodeUsage.KEPT).isBefore(now);
    }

    private AttemptSamples samplesOf(AttemptOfJob attempt, Instant now) {
        AttemptSamples samples = attempts.computeIfAbsent(
                attempt.key(),
                key -> new AttemptSamples(key, attempt.attempt().nodes().size(), allowance, now));
        samples.wantedAt(now);
        return samples;
    }

    private Map<String, List<AttemptSamples>> byNode(
            List<AttemptOfJob> some, Instant now, BiPredicate<AttemptSamples, String> isToBeAsked) {
        Map<String, List<AttemptSamples>> byNode = new TreeMap<>();
        for (AttemptOfJob attempt : some) {
            AttemptSamples samples = samplesOf(attempt, now);
            for (String node : attempt.nodes()) {
                if (isToBeAsked.test(samples, node)) {
                    byNode.computeIfAbsent(node, _ -> new ArrayList<>()).add(samples);
                }
            }
        }
        return byNode;
    }

    /** The future never fails. */
    private CompletableFuture<Void> ask(String node, List<AttemptSamples> all, Instant now, boolean urgent) {
        return CompletableFuture.allOf(all.stream()
                        .gather(Gatherers.windowFixed(ATTEMPTS_PER_REQUEST))
                        .map(some -> requests.ask(
                                        node,
                                        some.stream().map(AttemptSamples::key).toList(),
                                        urgent)
                                .thenAccept(answer -> some.forEach(samples -> samples.add(node, answer, now))))
                        .toArray(CompletableFuture<?>[]::new))
                .exceptionally(_ -> null);
    }

    private static void await(Stream<CompletableFuture<Void>> answers, Duration atMost) {
        CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, atMost.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
