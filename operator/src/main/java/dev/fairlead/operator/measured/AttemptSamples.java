package dev.fairlead.operator.measured;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.api.measured.PodUsage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the nodes have said of one attempt's pods, and which of them it is still worth asking. For any thread. */
final class AttemptSamples {
    /** A job writes its own step log, so its pods share a bound on what it can make the operator hold. */
    private static final int MOST_STEP_PARTS = 20_000;

    /** A node has forgotten a pod that has been missing from its answers for so long. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(1);

    /** A plugin that restarts begins its peaks and means anew, so the last sample from each of its runs is kept. */
    private record Series(String pod, long measuredSince) {}

    private final AttemptKey key;
    private final int mostStepsOfAPod;
    private final StepAllowance allowance;

    /** What each series has taken of the allowance. */
    private final Map<Series, Integer> taken = new HashMap<>();

    private final Map<Series, PodSample> samples = new LinkedHashMap<>();

    /** By node, when it was asked for its latest answer. */
    private final Map<String, Instant> answered = new HashMap<>();

    /** The nodes that have nothing more to say, or cannot say it, now that the attempt has ended. */
    private final Set<String> finished = new HashSet<>();

    /** The nodes whose latest answer had a pod that had not ended. */
    private final Set<String> stillMeasuring = new HashSet<>();

    private final Set<String> beingAsked = new HashSet<>();
    private @Nullable Instant awaitedSince;
    private volatile Instant lastWanted;
    private boolean discarded;
    private Instant nextCombining = Instant.EPOCH;

    AttemptSamples(AttemptKey key, int pods, StepAllowance allowance, Instant now) {
        this.key = key;
        this.allowance = allowance;
        this.mostStepsOfAPod = Math.ceilDiv(MOST_STEP_PARTS, Math.max(1, pods));
        this.lastWanted = now;
    }

    AttemptKey key() {
        return key;
    }

    synchronized void add(String node, NodeUsage answer, Instant asked) {
        answered.put(node, asked);
        stillMeasuring.remove(node);
        for (PodUsage pod : answer.pods()) {
            if (key.equals(new AttemptKey(pod.jobUid(), pod.attempt()))) {
                Series series = new Series(pod.uid(), pod.measuredSince());
                PodSample kept = samples.merge(
                        series, new PodSample(node, answer.time(), asked, bounded(series, pod)), AttemptSamples::later);
                if (!kept.usage().ended()) {
                    stillMeasuring.add(node);
                }
            }
        }
        if (!asked.isBefore(nextCombining)) {
            nextCombining = asked.plus(FORGOTTEN_AFTER);
            combineForgottenPods();
        }
    }

    /** In the order in which their series began. */
    synchronized List<PodSample> all() {
        return List.copyOf(samples.values());
    }

    synchronized List<PodSample> latestOfEachPod() {
        Map<String, PodSample> byPod = new HashMap<>();
        samples.values().forEach(sample -> byPod.put(sample.usage().uid(), sample));
        return byPod.values().stream()
                .sorted(Comparator.comparingInt(sample -> sample.usage().rank()))
                .toList();
    }

    synchronized Set<String> answered() {
        return Set.copyOf(answered.keySet());
    }

    /** Tells whether the node is to be asked for its final figures now. If so, {@link #endFinalRequest} must follow. */
    synchronized boolean beginFinalRequest(String node) {
        return !finished.contains(node) && beingAsked.add(node);
    }

    synchronized void endFinalRequest(String node, boolean failed) {
        beingAsked.remove(node);
        if (failed || !stillMeasuring.contains(node)) {
            finished.add(node);
        }
    }

    synchronized boolean isFinishedOn(Collection<String> nodes) {
        return finished.containsAll(nodes);
    }

    /** The time of the first call. */
    synchronized Instant awaitedSince(Instant now) {
        if (awaitedSince == null) {
            awaitedSince = now;
        }
        return awaitedSince;
    }

    void wantedAt(Instant now) {
        lastWanted = now;
    }

    Instant lastWanted() {
        return lastWanted;
    }

    /** Gives back its part of the allowance. An answer that comes later takes none. */
    synchronized void discard() {
        discarded = true;
        taken.values().forEach(allowance::giveBack);
        taken.clear();
    }

    /**
     * A workload may replace its pods any number of times, so the ended pods of a rank become one sample. That must wait
     * until their node has forgotten them, or its next answer would have them counted again.
     */
    private void combineForgottenPods() {
        Map<Integer, Set<String>> byRank = latestOfEachPod().stream()
                .filter(this::isForgotten)
                .map(PodSample::usage)
                .collect(groupingBy(PodUsage::rank, mapping(PodUsage::uid, toSet())));
        byRank.values().removeIf(pods -> pods.size() < 2);
        byRank.forEach((rank, pods) -> {
            List<Series> all = samples.keySet().stream()
                    .filter(series -> pods.contains(series.pod))
                    .toList();
            List<PodSample> removed = all.stream().map(this::remove).toList();
            String uid = "ended-" + rank;
            samples.put(new Series(uid, 0), PodTotals.combined(uid, removed));
        });
    }

    private boolean isForgotten(PodSample sample) {
        return sample.usage().ended()
                && sample.asked().plus(FORGOTTEN_AFTER).isBefore(answered.getOrDefault(sample.node(), Instant.MIN));
    }

    private PodSample remove(Series series) {
        allowance.giveBack(Objects.requireNonNullElse(taken.remove(series), 0));
        return Objects.requireNonNull(samples.remove(series));
    }

    /** Answers can overtake each other. */
    private static PodSample later(PodSample known, PodSample fresh) {
        if (known.usage().ended() != fresh.usage().ended()) {
            return known.usage().ended() ? known : fresh;
        }
        return known.asked().isAfter(fresh.asked()) ? known : fresh;
    }

    private PodUsage bounded(Series series, PodUsage pod) {
        int wanted = Math.min(pod.steps().size(), mostStepsOfAPod);
        int room = StepAllowance.GUARANTEED + taken.getOrDefault(series, 0);
        if (wanted > room && !discarded) {
            int more = allowance.take(wanted - room);
            taken.merge(series, more, Integer::sum);
            room += more;
        }
        int kept = Math.min(wanted, room);
        return kept == pod.steps().size()
                ? pod
                : new PodUsage(
                        pod.uid(),
                        pod.jobUid(),
                        pod.attempt(),
                        pod.rank(),
                        pod.measuredSince(),
                        pod.ended(),
                        pod.cpuMillis(),
                        pod.systemCpuMillis(),
                        pod.rssBytes(),
                        pod.maxRssBytes(),
                        pod.oomKills(),
                        pod.cards(),
                        pod.steps().subList(0, kept));
    }
}
