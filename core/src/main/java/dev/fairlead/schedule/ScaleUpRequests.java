package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import dev.fairlead.policy.Backfill;
import dev.fairlead.schedule.Prospect.Booked;
import dev.fairlead.schedule.Prospect.NewNodes;
import dev.fairlead.schedule.WaitingEntry.Progress;
import dev.fairlead.select.Claim;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out, during one pass, for which jobs nodes are to be asked for now.
 *
 * <p>A node is of no use to a job that a limit will stop when it comes. So slots on absent nodes are checked against
 * limits of their own, which count the jobs ahead that will have started by then as well as those that run.
 */
final class ScaleUpRequests {
    private record Asked(WaitingEntry queued, Slot slot) {}

    private final PassInput input;
    private final List<Asked> asked = new ArrayList<>();
    private final boolean isStrict;

    /** When the slowest pool's nodes would be there. */
    private final long horizon;

    /** In strict order, the nodes that a job ahead will still keep from all others when they come. */
    private final BitSet closed = new BitSet();

    /** Null if no node can be added. */
    private final @Nullable EligibilityCheck limits;

    ScaleUpRequests(PassInput input) {
        this.input = input;
        isStrict = input.snapshot().policy().backfill().mode() == Backfill.Mode.OFF;
        horizon = input.snapshot().pools().stream()
                .mapToLong(input.boots()::readyIfAskedNow)
                .max()
                .orElse(input.now());
        limits = input.nodes().absent.isEmpty() ? null : new EligibilityCheck(input, List.of());
    }

    /** For slots that may have absent nodes. */
    LimitFitter fitter() {
        return new LimitFitter(input.nodes(), Objects.requireNonNull(limits));
    }

    void noteStart(WaitingEntry queued, PartitionChoice choice, Slot slot) {
        if (limits != null) {
            limits.count(queued.job, choice, slot);
        }
    }

    /** Whether, in strict order, a job ahead would keep the slot's nodes from it. */
    boolean isClosedTo(Slot slot) {
        return slot.claims().stream().anyMatch(claim -> closed.get(claim.host()));
    }

    /** Returns whether nodes are to be asked for on this job's account. */
    boolean noteBooking(WaitingEntry queued, Booked booked) {
        if (limits == null) {
            return false;
        }
        PartitionChoice choice = queued.choices.get(booked.route());
        Slot slot = booked.slot();
        boolean asks = booked.newNodes() != NewNodes.NONE && input.boots().areDue(slot) && !isClosedTo(slot);
        if (asks) {
            asked.add(new Asked(queued, slot));
        } else if (isStrict && slot.start() > horizon) {
            choice.allNodes().addTo(closed);
        }
        if (slot.start() <= horizon) {
            limits.count(queued.job, choice, slot);
        }
        return asks;
    }

    /** Once the pass is over. A job may have started in one partition after it was booked in another. */
    List<Scaling.Request> requests() {
        List<Scaling.Request> requests = new ArrayList<>();
        BitSet counted = new BitSet();
        for (Asked each : asked) {
            Map<String, Integer> nodes = new HashMap<>();
            for (Claim claim : each.slot().claims()) {
                AbsentNodes.Place place =
                        input.nodes().absent.placeOf(input.nodes().fleet.host(claim.host()));
                if (place != null && each.queued().progress != Progress.STARTED && !counted.get(claim.host())) {
                    counted.set(claim.host());
                    nodes.merge(place.pool(), 1, Integer::sum);
                }
            }
            if (!nodes.isEmpty()) {
                requests.add(new Scaling.Request(each.queued().job.id(), nodes));
            }
        }
        return requests;
    }

    /** The slots whose nodes are being asked for. */
    List<Slot> slots() {
        return asked.stream().map(Asked::slot).toList();
    }
}
