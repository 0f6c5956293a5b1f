package dev.fairlead.plugin.usage;

import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.PodUsage;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/** The final figures of pods, kept until the operator has surely asked for them, or for as long as there is room. */
final class EndedPods {
    /** A pod, each of its cards and each of its steps count as one, at about 250 bytes. */
    static final int MOST_ROWS = 20_000;

    private record Entry(PodUsage usage, Instant ended) {
        int rows() {
            return 1 + usage.cards().size() + usage.steps().size();
        }
    }

    private final Deque<Entry> entries = new ArrayDeque<>();
    private int rows;

    void add(PodUsage usage, Instant now) {
        var entry = new Entry(usage, now);
        entries.add(entry);
        rows += entry.rows();
        expire(now);
    }

    void expire(Instant now) {
        while (!entries.isEmpty()
                && (rows > MOST_ROWS || now.isAfter(entries.getFirst().ended.plus(NodeUsage.KEPT)))) {
            rows -= entries.removeFirst().rows();
        }
    }

    Stream<PodUsage> all() {
        return entries.stream().map(Entry::usage);
    }
}
