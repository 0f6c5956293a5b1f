package dev.fairlead.extender;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The pods of one attempt. A rank can have several, since a replacement takes that of a pod that has stopped. */
final class Gang {
    record Key(String jobUid, int attempt) {}

    private final Set<String> uids = new HashSet<>();
    private final Map<Integer, Set<String>> presentByRank = new HashMap<>();
    private final Barrier created = new Barrier();
    private Barrier barrier = new Barrier();

    void see(AllocatedPod member) {
        uids.add(member.uid());
        if (member.bound()) {
            // Pods that were turned away before this was known need not wait again.
            barrier = barrier.isRefused() ? new Barrier() : barrier;
            barrier.open();
        }
        if (member.leaving()) {
            leave(member);
        } else if (presentByRank
                .computeIfAbsent(member.allocation().rank(), _ -> new HashSet<>())
                .add(member.uid())) {
            var _ = created.arrive(
                    member.allocation().rank(), member.allocation().pods());
        }
    }

    void forget(AllocatedPod member) {
        uids.remove(member.uid());
        leave(member);
    }

    boolean isEmpty() {
        return uids.isEmpty();
    }

    int presentRanks() {
        return presentByRank.size();
    }

    /** Opens when every rank has had a pod, and gives up when one leaves or no more come. */
    Barrier created() {
        return created;
    }

    /** The barrier at which the pod now waits. Once one has opened, it stays open for the rest of the attempt. */
    Barrier arrive(AllocatedPod member) {
        while (!barrier.arrive(member.allocation().rank(), member.allocation().pods())) {
            barrier = new Barrier();
        }
        return barrier;
    }

    private void leave(AllocatedPod member) {
        int rank = member.allocation().rank();
        Set<String> present = presentByRank.get(rank);
        if (present != null && present.remove(member.uid())) {
            presentByRank.remove(rank, Set.of());
            String reason = "pod " + member.name() + " has left the job's gang";
            created.refuse(reason);
            barrier.refuse(reason);
        }
    }
}
