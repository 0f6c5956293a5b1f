package dev.fairlead.operator.reconcile;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Rations the writes that only say why a job waits. A flood of submissions needs one for each job, and would otherwise
 * keep every reconciler busy while starts and ends queue behind it. Owners take turns, so that a flood does not keep
 * anyone else waiting for a job number either.
 */
final class StatusWriteLimiter {
    private final int atOnce;
    private final Predicate<ResourceID> exists;
    private final Consumer<ResourceID> call;
    private final Set<ResourceID> admitted = new HashSet<>();
    private final LinkedHashMap<String, LinkedHashSet<ResourceID>> waiting = new LinkedHashMap<>();

    /** Lets in so many jobs at a time, and calls one that was turned away when its turn has come. */
    StatusWriteLimiter(int atOnce, Predicate<ResourceID> exists, Consumer<ResourceID> call) {
        this.atOnce = atOnce;
        this.exists = exists;
        this.call = call;
    }

    synchronized boolean admit(String owner, ResourceID job) {
        if (admitted.contains(job) || (admitted.size() < atOnce && admitted.add(job))) {
            return true;
        }
        defer(owner, job);
        return false;
    }

    /** Puts the job in the queue, though there may be room for it now. */
    synchronized void defer(String owner, ResourceID job) {
        waiting.computeIfAbsent(owner, _ -> new LinkedHashSet<>()).add(job);
    }

    /** Ends the job's turn, if it has one. */
    void leave(ResourceID job) {
        synchronized (this) {
            admitted.remove(job);
        }
        callNext();
    }

    synchronized int deferred() {
        return waiting.values().stream().mapToInt(Set::size).sum();
    }

    void callNext() {
        admitWaiting().forEach(call);
    }

    private synchronized List<ResourceID> admitWaiting() {
        List<ResourceID> called = new ArrayList<>();
        while (admitted.size() < atOnce && !waiting.isEmpty()) {
            var line = waiting.pollFirstEntry();
            ResourceID next = line.getValue().removeFirst();
            if (!line.getValue().isEmpty()) {
                waiting.put(line.getKey(), line.getValue());
            }
            if (exists.test(next) && admitted.add(next)) {
                called.add(next);
            }
        }
        return called;
    }
}
