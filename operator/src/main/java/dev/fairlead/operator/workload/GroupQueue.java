package dev.fairlead.operator.workload;

import dev.fairlead.operator.cache.GroupKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The groups that are to be looked at, each from some time on. A group is with one thread at a time. */
final class GroupQueue {
    private record Entry(GroupKey key, Instant due, long order) {}

    private final Map<GroupKey, Entry> entries = new HashMap<>();
    private final NavigableSet<Entry> byTime =
            new TreeSet<>(Comparator.comparing(Entry::due).thenComparingLong(Entry::order));
    private final Set<GroupKey> taken = new HashSet<>();
    private long added;

    /** If the group is in the queue already, the earlier time holds. */
    synchronized void add(GroupKey key, Instant due) {
        Entry known = entries.get(key);
        if (known != null && !known.due.isAfter(due)) {
            return;
        }
        if (known != null) {
            byTime.remove(known);
        }
        Entry entry = new Entry(key, due, added++);
        entries.put(key, entry);
        if (!taken.contains(key)) {
            offer(entry);
        }
    }

    /** It must be followed by {@link #release}. */
    synchronized Optional<GroupKey> take(Instant now) {
        if (byTime.isEmpty() || byTime.getFirst().due.isAfter(now)) {
            return Optional.empty();
        }
        GroupKey key = byTime.removeFirst().key;
        entries.remove(key);
        taken.add(key);
        return Optional.of(key);
    }

    synchronized void release(GroupKey key) {
        taken.remove(key);
        Optional.ofNullable(entries.get(key)).ifPresent(this::offer);
    }

    /** Returns when a group may be due. */
    @SuppressWarnings("WaitNotInLoop") // The caller's round is the loop.
    synchronized void await(Instant now, Duration longest) throws InterruptedException {
        Instant latest = now.plus(longest);
        Instant until = byTime.isEmpty() || byTime.getFirst().due.isAfter(latest) ? latest : byTime.getFirst().due;
        if (until.isAfter(now)) {
            wait(Duration.between(now, until).toMillis() + 1);
        }
    }

    private void offer(Entry entry) {
        byTime.add(entry);
        notifyAll();
    }
}
