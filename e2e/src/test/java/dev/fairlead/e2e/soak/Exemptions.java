package dev.fairlead.e2e.soak;

import dev.fairlead.e2e.soak.Faults.Kind;
import dev.fairlead.e2e.soak.Timeline.Change;
import dev.fairlead.e2e.soak.Timeline.Fault;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The exceptions that the manual makes to its promises, and whether a fault brought one about. */
final class Exemptions {
    /** Longer than a node takes to be declared lost while the operator is restarting. */
    static final double NODE_LOSS_SECONDS = 90;

    /** The seconds of its own work within which the operator and a kubelet must have stopped a container. */
    static final int SECONDS_TO_STOP = 20;

    /** A node or a card takes a few seconds more to be seen as back. */
    private static final double RECOVERY_SECONDS = 15;

    /** For so long, a container's start or end may not have been reported. */
    private static final double REPORT_SECONDS = 30;

    /** A kubelet's watch can take this long to come back. */
    private static final double RECONNECT_SECONDS = 45;

    private static final Set<Kind> MAY_FAIL_A_START = Set.of(
            Kind.KILL_PLUGIN,
            Kind.FAIL_CARD,
            Kind.KILL_EXTENDER,
            Kind.KILL_SCHEDULER,
            Kind.RESTART_API_SERVER,
            Kind.THROTTLE,
            Kind.LOSE_ANSWERS,
            Kind.UPGRADE);

    private final Timeline timeline;
    private final NavigableSet<Double> working = new TreeSet<>();

    Exemptions(Timeline timeline) {
        this.timeline = timeline;
        for (List<Change> changes : timeline.changes().values()) {
            String before = "";
            for (Change change : changes) {
                if (!change.state().equals(before) && !change.state().equals("Pending")) {
                    working.add(Math.floor(change.at()));
                }
                before = change.state();
            }
        }
    }

    /** The seconds in which some job was seen to start or to end, so that an operator was at work. */
    int workingSeconds() {
        return working.size();
    }

    /**
     * Whether the operator had time enough in this span to stop the attempt. Faults follow each other too
     * closely for a promise that holds "while an operator runs" to be checked between them. So this counts the seconds in
     * which one was seen at work and the attempt's kubelets could hear it.
     */
    boolean hadTimeToStop(Run run, double from, double to) {
        List<Fault> disconnections = timeline.faults().stream()
                .filter(fault -> fault.kind() == Kind.RESTART_API_SERVER
                        || ((fault.kind() == Kind.CUT_OFF_NODE || fault.kind() == Kind.RESTART_KUBELET)
                                && run.isOn(fault.target())))
                .toList();
        return working.tailSet(from).stream()
                        .takeWhile(second -> second < to)
                        .filter(second -> disconnections.stream()
                                .noneMatch(fault -> fault.from() <= second && second < fault.to() + RECONNECT_SECONDS))
                        .count()
                > SECONDS_TO_STOP;
    }

    /** Whether anything may rightly have ended the attempt early, or have kept its end from being known. */
    boolean mayStop(Run run) {
        return wasHitByFault(run) || gaveWay(run) || run.endedFor("Preempted");
    }

    boolean wasHitByFault(Run run) {
        return wasDeleted(run) || wasCutOff(run) || lostCard(run) || wasRejected(run) || wasRefused(run);
    }

    /** Its containers may start just as it gives way, but it cannot have been running for long. */
    boolean gaveWay(Run run) {
        double lastStart =
                run.ranks().stream().mapToDouble(ContainerRecord::start).max().orElse(run.start());
        // One delay until the start would have been seen, and one until the container stops.
        double midway = (lastStart + run.end()) / 2;
        return run.row().at("/detail/message").asText().contains("It gave way")
                && !(run.isWhole() && hadTimeToStop(run, lastStart, midway) && hadTimeToStop(run, midway, run.end()));
    }

    boolean wasCutOff(Run run) {
        return during(run, Kind.CUT_OFF_NODE).findAny().isPresent();
    }

    /** Whether it may have been given up on while it ran, so that its times and its room say little. */
    boolean mayHaveRunUnseen(Run run) {
        return wasCutOff(run) || during(run, Kind.RESTART_KUBELET).findAny().isPresent();
    }

    /** A restarted kubelet erases the status of a pod that it rejects, and with it a start that nobody had seen. */
    boolean mayBeHidden(Run run) {
        return run.rows().isEmpty() && run.work().nodes() == 1 && wasRejected(run);
    }

    Stream<Fault> during(Run run, Kind kind) {
        return timeline.faults().stream()
                .filter(fault -> fault.kind() == kind
                        && run.isOn(fault.target())
                        && fault.from() < run.end() + REPORT_SECONDS
                        && Math.min(run.start(), run.chargedFrom()) < fault.to() + RECOVERY_SECONDS);
    }

    private boolean wasDeleted(Run run) {
        Double removed = timeline.workloads().removed().get(run.work().workload());
        return timeline.faults().stream().anyMatch(fault -> fault.target().equals(run.job()))
                || (removed != null && removed < run.end() + Checker.ROUNDING);
    }

    /** A workload runs from its binding on, so a pod that a fault keeps from being bound or admitted ends a run. */
    private boolean wasRefused(Run run) {
        return run.work().isWorkload()
                && run.endedFor("JobLaunchFailure")
                && !run.isWhole()
                && timeline.faults().stream()
                        .anyMatch(fault -> MAY_FAIL_A_START.contains(fault.kind())
                                && (fault.target().isEmpty() || run.isOn(fault.target()))
                                && fault.from() < run.end() + Checker.ROUNDING
                                && run.countsFrom() < fault.to() + RECOVERY_SECONDS);
    }

    private boolean lostCard(Run run) {
        return during(run, Kind.FAIL_CARD)
                .anyMatch(fault -> (!run.isWhole() && run.endedFor("NodeDown"))
                        || run.ranks().stream()
                                .anyMatch(rank -> rank.node().equals(fault.target())
                                        && rank.devices().contains(fault.card())));
    }

    /** A kubelet that restarts keeps the containers that run, but may reject a pod that is starting or has just ended. */
    private boolean wasRejected(Run run) {
        return (run.rows().isEmpty() || run.endedFor("JobLaunchFailure") || run.endedFor("NodeDown"))
                && during(run, Kind.RESTART_KUBELET)
                        .anyMatch(fault -> !run.isWhole()
                                || run.ranks().stream()
                                        .anyMatch(
                                                rank -> rank.done() || rank.start() > fault.from() - RECOVERY_SECONDS));
    }
}
