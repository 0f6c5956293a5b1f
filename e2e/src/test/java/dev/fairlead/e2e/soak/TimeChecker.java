package dev.fairlead.e2e.soak;

import dev.fairlead.e2e.soak.Timeline.Reservation;
import dev.fairlead.e2e.soak.Timeline.Slot;
import java.util.List;

/** Jobs keep to their time limits, to their slots and to reservations, and start about when they were planned to. */
record TimeChecker(Findings found, Exemptions exemptions, List<String> violations) {
    /** The kubelet sends TERM at most so long after a limit. */
    private static final double NODE_DELAY = 15;

    /** Faults hold up starts, so a planned one counts as missed only by more than a job's whole time limit. */
    private static final double LATE = 180;

    void check(List<Run> runs) {
        for (Run run : runs) {
            if (run.timedOut()) {
                checkTimeout(run);
            }
            if (run.hasRecord()) {
                checkLimit(run);
                checkPlannedStart(run);
                found.timeline().slotOf(run.job(), run.attempt()).ifPresent(slot -> checkSlot(run, slot));
                found.timeline().reservations().forEach(reservation -> checkReservation(run, reservation));
            }
        }
    }

    /** Only its reservation's close can cut a limit to less than the job accepts. */
    private void checkTimeout(Run run) {
        double least = run.work().spec().has("reservation") ? 0 : run.work().timeMin();
        // A workload's limit can pass before some of its containers, or any, have started.
        double seconds = run.work().isWorkload() && !run.isWhole() ? run.charged() : run.seconds();
        if (run.timeLimit() < least
                || (seconds < run.timeLimit() - Checker.ROUNDING && !exemptions.wasHitByFault(run))) {
            violations.add("timed out early: " + run + " after " + seconds + " s");
        }
    }

    /**
     * The operator enforces a limit as shortened. Whatever the faults, the node enforces the one that a BatchJob asked for,
     * but it knows of no workload's.
     */
    private void checkLimit(Run run) {
        double kubeletAway = exemptions
                .during(run, Faults.Kind.RESTART_KUBELET)
                .mapToDouble(fault -> fault.to() - fault.from() + NODE_DELAY)
                .sum();
        double longest = run.work().timeLimit() + NODE_DELAY + kubeletAway + Work.GRACE + 2 * Checker.ROUNDING;
        if ((!run.work().isWorkload() && run.ranks().stream().anyMatch(rank -> rank.end() - rank.start() > longest))
                || exemptions.hadTimeToStop(run, run.countsFrom() + run.timeLimit(), run.end())) {
            violations.add("over its limit: " + run + " ran for " + run.seconds() + " s");
        }
    }

    /** Limits, holds and the reservations that come later are not planned for. */
    private void checkPlannedStart(Run run) {
        Double planned = found.promised().get(run.job());
        if (planned == null
                || run.attempt() > 1
                || run.work().field("account").equals(SoakPolicy.LIMITED)
                || found.timeline().requestsOf(run.job(), "release").findAny().isPresent()) {
            return;
        }
        double reserved = found.timeline().reservations().stream()
                .filter(each -> each.known() < run.start() && planned < each.closes())
                .mapToDouble(each -> each.closes() - each.known())
                .sum();
        if (run.start() > planned + run.work().initSeconds() + reserved + LATE) {
            violations.add("late: " + run + " was planned for " + planned);
        }
    }

    private void checkSlot(Run run, Slot slot) {
        if (startedTooLate(run, slot)) {
            violations.add("did not give way: " + run + " with " + slot);
        } else if (run.timedOut()
                && run.timeLimit() > slot.minTime()
                && run.countsFrom() + run.timeLimit() + Work.GRACE > slot.endBy() + Checker.ROUNDING) {
            violations.add("not shortened: " + run + " with " + slot);
        }
    }

    private void checkReservation(Run run, Reservation reservation) {
        if (run.work().field("reservation").equals(reservation.name())) {
            if (!run.work().field("account").equals(reservation.account())
                    || !run.isOn(reservation.node())
                    || run.start() < reservation.opens() - 1
                    || exemptions.hadTimeToStop(run, reservation.closes(), run.end())) {
                violations.add("outside its reservation: " + run + " of " + reservation);
            }
        } else if (intrudes(run, reservation)) {
            violations.add("in a reservation of others: " + run + " in " + reservation);
        }
    }

    /** A job that had its nodes before the reservation was made is left to finish. */
    private boolean intrudes(Run run, Reservation reservation) {
        double submitted = found.timeline().submissionOf(run.job());
        double least = run.work().timeMin();
        return submitted > reservation.known()
                && run.isOn(reservation.node())
                && run.start() < reservation.closes() - 1
                && (submitted + least > reservation.opens()
                        || startedTooLate(run, new Slot(reservation.opens(), least))
                        || exemptions.hadTimeToStop(
                                run, Math.max(reservation.opens(), run.start() + least), run.end()));
    }

    /** A script's record begins too long after its container to tell. */
    private boolean startedTooLate(Run run, Slot slot) {
        return !run.work().isScript()
                && exemptions.hadTimeToStop(run, slot.endBy() - Work.GRACE - slot.minTime(), run.countsFrom());
    }
}
