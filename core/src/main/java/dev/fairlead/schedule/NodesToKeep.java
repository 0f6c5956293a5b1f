package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.schedule.Prospect.Booked;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The idle members of pools that a plan needs soon, or that it could not replace with a new node. */
final class NodesToKeep {
    private NodesToKeep() {}

    /** @param asked the slots for whose other nodes the autoscaler is being asked, however long those take */
    static Set<String> of(PassInput input, List<WaitingEntry> planned, List<Slot> asked) {
        Snapshot snapshot = input.snapshot();
        if (snapshot.pools().isEmpty()) {
            return Set.of();
        }
        Map<String, Long> firstUse = new HashMap<>();
        Set<String> needed = new HashSet<>();
        for (WaitingEntry queued : planned) {
            if (queued.found instanceof Booked booked) {
                Slot slot = booked.slot();
                input.nodes().namesOf(slot).forEach(node -> firstUse.merge(node, slot.start(), Math::min));
                needed.addAll(
                        queued.choices.get(booked.route()).route().demand().nodeList());
            }
        }
        asked.forEach(slot -> needed.addAll(input.nodes().namesOf(slot)));
        Set<String> keep = new HashSet<>();
        for (NodePool pool : snapshot.pools()) {
            for (Reservation reservation : snapshot.reservations()) {
                if (!reservation.maintenance()
                        && !reservation.endedBy(snapshot.now())
                        && !holdsAll(reservation, pool, input.nodes().absent)) {
                    pool.members().stream()
                            .filter(reservation.nodes()::contains)
                            .forEach(keep::add);
                }
            }
            long soon = input.now() + pool.keepAhead().toSeconds();
            pool.members().stream()
                    .filter(node -> needed.contains(node) || firstUse.getOrDefault(node, Long.MAX_VALUE) <= soon)
                    .forEach(keep::add);
        }
        snapshot.running().forEach(job -> job.allocation().nodes().forEach(share -> keep.remove(share.node())));
        return keep;
    }

    /** Such a reservation is taken to hold whichever nodes the pool has, so it needs none in particular. */
    private static boolean holdsAll(Reservation reservation, NodePool pool, AbsentNodes absent) {
        return reservation.nodes().containsAll(pool.members())
                && absent.of(pool.name()).stream()
                        .allMatch(node -> reservation.nodes().contains(node.name()));
    }
}
