package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.Slot;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.request.Licenses;
import dev.fairlead.schedule.BootWindows.Boot;
import dev.fairlead.schedule.Prospect.Booked;
import dev.fairlead.schedule.Prospect.NewNodes;
import dev.fairlead.select.Claim;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.HostSet;
import dev.fairlead.select.PodSetsShape;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says, during one pass, why a job that only lacks room waits. It must be asked in the order of the queue. */
final class WaitCauses {
    private final PassInput input;
    private final BookingCalendar calendar;
    private final ScaleUpRequests scaleUps;

    /** The nodes that some job ahead is waiting for. */
    private final BitSet contested = new BitSet();

    WaitCauses(PassInput input, BookingCalendar calendar, ScaleUpRequests scaleUps) {
        this.input = input;
        this.calendar = calendar;
        this.scaleUps = scaleUps;
    }

    /** Whether a job ahead is waiting for any of the slot's nodes. */
    boolean isContested(Slot slot) {
        return slot.claims().stream().anyMatch(claim -> contested.get(claim.host()));
    }

    Cause withSlot(WaitingEntry queued, Booked booked) {
        PartitionChoice choice = queued.choices.get(booked.route());
        Cause newNodes = booked.newNodes() == NewNodes.AWAITED && !scaleUps.isClosedTo(booked.slot())
                ? ofNewNodes(booked.slot())
                : null;
        if (newNodes == null) {
            return of(queued.job, choice, booked.slot());
        }
        choice.allNodes().addTo(contested);
        return newNodes;
    }

    Cause withoutSlot(WaitingJob job, PartitionChoice choice) {
        return of(job, choice, null);
    }

    /** Null if all of the slot's nodes have come. No sentence counts or names them, so none changes as they do. */
    private @Nullable Cause ofNewNodes(Slot slot) {
        List<Boot> absent = input.boots().of(slot);
        if (absent.isEmpty()) {
            return null;
        }
        for (Boot boot : absent) {
            NodePool.Backoff backoff = boot.pool().backoff();
            if (boot.backsOff() && backoff != null) {
                return new Cause(
                        Reason.REQ_NODE_NOT_AVAIL,
                        "It needs new nodes of pool " + boot.pool().name() + ", but " + backoff.cause()
                                + ". They will be asked for again at "
                                + backoff.until().truncatedTo(ChronoUnit.SECONDS) + ".");
            }
        }
        List<String> pools =
                absent.stream().map(boot -> boot.pool().name()).distinct().toList();
        String names = (pools.size() == 1 ? "pool " : "pools ") + String.join(" and ", pools);
        return new Cause(Reason.RESOURCES, "It waits for new nodes of " + names + ".");
    }

    private Cause of(WaitingJob job, PartitionChoice choice, @Nullable Slot slot) {
        Reservations reservations = input.nodes().reservations;
        Cause reserved =
                slot == null || reservations.isEmpty() ? null : reservations.causeOfDelay(job, slot, calendar.now());
        if (reserved != null) {
            return reserved;
        }
        if (!calendar.licenses().areFree(choice.request(), calendar.now())) {
            return new Cause(
                    Reason.LICENSES,
                    "It waits for the licences "
                            + Licenses.format(choice.request().licenses())
                            + ", which running jobs hold or jobs ahead of it will need.");
        }
        HostSet nodes = choice.allNodes();
        boolean isBehind = nodes.intersects(contested);
        nodes.addTo(contested);
        if (isBehind) {
            return choice.behindOthers();
        }
        Fleet fleet = input.nodes().fleet;
        String next = slot == null
                ? nodes.describe(fleet) + "."
                : fleet.names().of(input.nodes().namesOf(slot)) + whatItWaitsFor(job, choice, slot);
        return new Cause(Reason.RESOURCES, "It is next in line for " + next);
    }

    /** The end of the sentence of a job that is next in line. */
    private String whatItWaitsFor(WaitingJob job, PartitionChoice choice, Slot slot) {
        String checked = input.healthChecks().nodeThatDelays(slot);
        if (checked != null) {
            return ", and waits for the health check of " + checked + " to end.";
        }
        OptionalInt last = calendar.lastBefore(slot);
        if (last.isEmpty()) {
            return ".";
        }
        RunningJob blocker = input.running().get(last.getAsInt()).job;
        boolean endless = blocker.timeLimit().isUnlimited() && blocker.endingBy() == null;
        return ", and " + podSetBehind(last.getAsInt(), choice, slot) + "waits for job " + blocker.id() + " to end"
                + (endless ? ", which has no time limit." : ".") + exclusion(job, choice, blocker);
    }

    private static String exclusion(WaitingJob job, PartitionChoice choice, RunningJob blocker) {
        boolean either =
                choice.route().jobWide().exclusiveUser() || blocker.allocation().exclusiveUser();
        return either && !job.payer().owner().equals(blocker.payer().owner())
                ? " The two have different owners, and one of them shares no node with another owner."
                : "";
    }

    /** If the job has several, the largest pod set that is to have one of this running job's nodes, and a space. */
    private String podSetBehind(int holder, PartitionChoice choice, Slot slot) {
        if (!(choice.request().job() instanceof PodSetsShape job)
                || job.podSets().size() == 1) {
            return "";
        }
        BitSet hosts = new BitSet();
        IntStream.of(calendar.hostsOf(holder)).forEach(hosts::set);
        return slot.claims().stream()
                .filter(claim -> hosts.get(claim.host()))
                .map(Claim::podSet)
                .min(Comparator.comparingInt(job.largestFirst()::indexOf))
                .map(set -> job.podSet(set).describe() + " ")
                .orElse("");
    }
}
