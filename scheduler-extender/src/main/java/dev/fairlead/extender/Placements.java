package dev.fairlead.extender;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.CardRules;
import dev.fairlead.api.GpuCard;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Pod;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Which pods exist and which of them hold cards, as the watches tell it. The only addition is a claim, which stands
 * for a binding until the watch shows it, so that two pods that are bound at the same moment see each other.
 */
@Singleton
final class Placements {
    static final String NO_ALLOCATION = "the pod has no allocation from Fairlead's operator";

    sealed interface Outcome {}

    /** The pod may be bound once the barrier opens. */
    record Claimed(AllocatedPod member, Barrier barrier) implements Outcome {}

    record Refused(String reason) implements Outcome {}

    private final Map<String, AllocatedPod> members = new HashMap<>();
    private final Map<Gang.Key, Gang> gangs = new HashMap<>();
    private final Map<String, Map<String, AllocatedPod>> holdersByNode = new HashMap<>();
    private final Map<String, List<GpuCard>> cardsByNode = new HashMap<>();
    private boolean synced;

    /** Every pod that existed at the start has been seen. */
    synchronized void synced() {
        synced = true;
        notifyAll();
    }

    synchronized boolean isSynced() {
        return synced;
    }

    synchronized void seeCards(String node, List<GpuCard> cards) {
        cardsByNode.put(node, cards);
        cardsByNode.remove(node, List.of());
        notifyAll();
    }

    synchronized void see(Pod pod) {
        String uid = pod.getMetadata().getUid();
        PodAllocation allocation = PodAllocation.of(pod).orElse(null);
        AllocatedPod before = members.get(uid);
        if (before != null && !before.allocation().equals(allocation)) {
            forget(uid);
        }
        if (allocation == null) {
            return;
        }
        AllocatedPod member = AllocatedPod.of(pod, allocation);
        members.put(uid, member);
        gangOf(member).see(member);
        if (CardRules.hasLetGo(pod)) {
            release(member);
        } else if (member.bound()) {
            hold(member);
        }
        notifyAll();
    }

    synchronized void forget(String uid) {
        AllocatedPod member = members.remove(uid);
        if (member != null) {
            Gang gang = gangOf(member);
            gang.forget(member);
            if (gang.isEmpty()) {
                gangs.remove(member.gang());
            }
            release(member);
            notifyAll();
        }
    }

    /** Waits until the pod is known, and returns what it can wait at while the operator creates the rest of its gang. */
    synchronized Barrier creationOfGang(String uid, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        do {
            AllocatedPod member = members.get(uid);
            if (member != null) {
                return member.adopted() ? Barrier.OPEN : gangOf(member).created();
            }
        } while (awaitEvent(deadline));
        return Barrier.OPEN;
    }

    /** Waits until the pod may be bound to the node, and from then on counts its cards as held. */
    synchronized Outcome claim(String uid, String node, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            AllocatedPod member = members.get(uid);
            Optional<String> obstacle = member == null ? Optional.of(NO_ALLOCATION) : obstacle(member, node);
            if (member != null && obstacle.isEmpty()) {
                hold(member);
                // A BatchJob's own pods wait only for each other to exist.
                return new Claimed(member, member.adopted() ? gangOf(member).arrive(member) : Barrier.OPEN);
            }
            if (!awaitEvent(deadline)) {
                return new Refused(obstacle.orElseThrow());
            }
        }
    }

    /** Waits for a later version of the pod, and returns it if it is still to be bound by the same allocation. */
    synchronized Optional<AllocatedPod> awaitChange(AllocatedPod stale, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (stale.equals(members.get(stale.uid()))) {
            if (!awaitEvent(deadline)) {
                return Optional.empty();
            }
        }
        return Optional.ofNullable(members.get(stale.uid()))
                .filter(now -> now.allocation().equals(stale.allocation()) && !now.bound() && !now.leaving());
    }

    /** False if the deadline has passed. */
    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private synchronized boolean awaitEvent(long deadline) throws InterruptedException {
        long left = deadline - System.nanoTime();
        TimeUnit.NANOSECONDS.timedWait(this, left);
        return left > 0;
    }

    private Optional<String> obstacle(AllocatedPod member, String node) {
        PodAllocation allocation = member.allocation();
        if (!synced) {
            return Optional.of("the extender has not read the cluster's pods yet");
        }
        if (!allocation.node().equals(node)) {
            return Optional.of("Fairlead placed the pod on " + allocation.node());
        }
        if (member.leaving()) {
            return Optional.of("the pod is being deleted or has failed");
        }
        int present = gangOf(member).presentRanks();
        if (!member.adopted() && present < allocation.pods()) {
            return Optional.of("only %d of the job's %d pods exist".formatted(present, allocation.pods()));
        }
        Map<String, List<CardGrant>> held = new HashMap<>();
        holdersByNode.getOrDefault(node, Map.of()).forEach((otherUid, other) -> {
            if (!otherUid.equals(member.uid())) {
                held.put(
                        "pod " + other.namespace() + "/" + other.name(),
                        other.allocation().cards());
            }
        });
        return CardRules.refusal(allocation.cards(), cardsByNode.getOrDefault(node, List.of()), held);
    }

    private Gang gangOf(AllocatedPod member) {
        return gangs.computeIfAbsent(member.gang(), _ -> new Gang());
    }

    private void hold(AllocatedPod member) {
        holdersByNode
                .computeIfAbsent(member.allocation().node(), _ -> new HashMap<>())
                .put(member.uid(), member);
    }

    private void release(AllocatedPod member) {
        holdersByNode.computeIfPresent(member.allocation().node(), (_, holders) -> {
            holders.remove(member.uid());
            return holders.isEmpty() ? null : holders;
        });
    }
}
