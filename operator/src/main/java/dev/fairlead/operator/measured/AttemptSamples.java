package dev.fairlead.operator.measured;

import dev.fairlead.api.measured.PodUsage;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the nodes have said of one attempt's pods, and which of them it is still worth asking. For any thread. */
final class AttemptSamples {

    /** A plugin that restarts begins its peaks and means anew, so the last sample from each of its runs is kept. */
    private record Series(String pod, long measuredSince) {}

    private final Map<Series, PodSample> samples = new LinkedHashMap<>();
    private final Set<String> answered = new HashSet<>();

    /** The nodes that have nothing more to say, or cannot say it, now that the attempt has ended. */
    private final Set<String> finished = new HashSet<>();

    private final Set<String> beingAsked = new HashSet<>();
    private @Nullable Instant firstFinalRequest;
    private Instant lastWanted = Instant.EPOCH;

    synchronized void add(String node, List<PodSample> answer) {
        answered.add(node);
        for (PodSample sample : answer) {
            samples.merge(
                    new Series(sample.usage().uid(), sample.usage().measuredSince()),
                    sample,
                    (known, fresh) -> known.usage().ended() || known.asked().isAfter(fresh.asked()) ? known : fresh);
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
        return Set.copyOf(answered);
    }

    /** Tells whether the node is to be asked for its final figures now. If so, {@link #endFinalRequest} must follow. */
    synchronized boolean beginFinalRequest(String node) {
        return !finished.contains(node) && beingAsked.add(node);
    }

    /** The pods are those of the answer, and none if the request failed. */
    synchronized void endFinalRequest(String node, List<PodUsage> pods) {
        beingAsked.remove(node);
        if (pods.stream().allMatch(PodUsage::ended)) {
            finished.add(node);
        }
    }

    synchronized boolean isFinishedOn(Set<String> nodes) {
        return finished.containsAll(nodes);
    }

    /** The time of the first call. */
    synchronized Instant awaitedSince(Instant now) {
        if (firstFinalRequest == null) {
            firstFinalRequest = now;
        }
        return firstFinalRequest;
    }

    synchronized AttemptSamples wantedAt(Instant now) {
        lastWanted = now;
        return this;
    }

    synchronized Instant lastWanted() {
        return lastWanted;
    }
}
