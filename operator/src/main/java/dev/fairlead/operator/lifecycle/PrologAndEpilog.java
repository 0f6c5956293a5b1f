package dev.fairlead.operator.lifecycle;

import dev.fairlead.request.HostList;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.ProgramProgress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The part of a job's step that follows its prologs and epilogs.
 *
 * <p>No pod of an attempt exists until the prologs of all its nodes have passed, so an attempt whose prolog fails has
 * provably not run. Prologs that have begun on a node run to their end whatever becomes of the job, or its owner could
 * leave an epilog something half made to fail on. A stopping attempt holds its resources until its epilogs have ended,
 * except on a lost node, which is owed its epilog until it returns.
 */
final class PrologAndEpilog {
    /** A job whose prologs fail on so many nodes may itself be at fault, and must not go on to drain the rest. */
    private static final int MOST_DRAINS = 2;

    final List<Lifecycle.Drain> drains = new ArrayList<>();

    private final StatusDraft draft;
    private final Observation observed;

    PrologAndEpilog(StatusDraft draft, Observation observed) {
        this.draft = draft;
        this.observed = observed;
    }

    /** For an attempt that has just been scheduled. */
    Attempt awaitPrologs(Attempt attempt) {
        List<String> nodes = nodesOf(attempt).stream()
                .filter(node -> has(ProgramKind.PROLOG, attempt, node))
                .toList();
        return nodes.isEmpty()
                ? attempt
                : draft.setPrograms(attempt, attempt.programs().withProlog(nodes, null));
    }

    void watchPrologs(Attempt attempt) {
        ProgramProgress progress = attempt.programs();
        if (!progress.inProlog()) {
            return;
        }
        List<String> awaited = new ArrayList<>();
        List<String> reached = new ArrayList<>(progress.epilogNodes());
        List<EndCause> causes = new ArrayList<>();
        for (String node : progress.prologNodes()) {
            ProgramReport report = observed.program(ProgramKind.PROLOG, attempt, node);
            var loss = observed.nodeLoss(node).map(EndCause::nodeFailure);
            loss.ifPresent(causes::add);
            switch (report) {
                case ProgramReport.None _ -> {}
                case ProgramReport.Due _ -> {
                    if (attempt.ending().isEmpty() && loss.isEmpty()) {
                        awaited.add(node);
                    }
                }
                case ProgramReport.Underway _ -> (loss.isEmpty() ? awaited : reached).add(node);
                case ProgramReport.Passed _ -> reached.add(node);
                case ProgramReport.Failed(String reason) -> {
                    reached.add(node);
                    causes.add(afterFailedProlog(attempt, node, reason));
                }
                case ProgramReport.Prevented(var cause, String reason, boolean reachedNode) -> {
                    if (reachedNode) {
                        reached.add(node);
                    }
                    causes.add(EndCause.passingRefusal(
                            cause, "The prolog could not run on " + node + ": " + reason, node));
                }
            }
        }
        Attempt next = draft.setPrograms(
                attempt,
                progress.withProlog(awaited, awaited.isEmpty() ? draft.now : null)
                        .withEpilog(reached, null));
        if (!causes.isEmpty()) {
            draft.stop(next, causes.getFirst());
        }
    }

    /** For an attempt whose containers stopped at this time, and whose pods had reached these nodes. */
    Attempt awaitEpilogs(Attempt attempt, Set<String> withPods, Instant stopped) {
        Set<String> reached = new HashSet<>(withPods);
        reached.addAll(attempt.programs().epilogNodes());
        List<String> owed = nodesOf(attempt).stream()
                .filter(node -> reached.contains(node) && has(ProgramKind.EPILOG, attempt, node))
                .toList();
        return draft.setPrograms(attempt, attempt.programs().withEpilog(owed, owed.isEmpty() ? null : stopped));
    }

    void watchEpilogs(Attempt attempt) {
        ProgramProgress progress = attempt.programs();
        if (!progress.inEpilog()) {
            return;
        }
        List<String> owed = new ArrayList<>();
        for (String node : progress.epilogNodes()) {
            switch (observed.program(ProgramKind.EPILOG, attempt, node)) {
                case ProgramReport.None _, ProgramReport.Passed _ -> {}
                case ProgramReport.Failed(String reason) -> drain(ProgramKind.EPILOG, attempt, node, reason);
                case ProgramReport.Due _, ProgramReport.Underway _, ProgramReport.Prevented _ -> owed.add(node);
            }
        }
        draft.setPrograms(attempt, progress.withEpilog(owed, progress.epilogStart()));
    }

    /** Whether it waits for an epilog on a node that can be heard from. */
    boolean holdsBack(Attempt attempt) {
        return ProgramKind.EPILOG.awaitedOn(attempt).stream()
                .anyMatch(node -> observed.nodeLoss(node).isEmpty());
    }

    /** What the attempt waits for, as a sentence; empty if it is neither. */
    String describe(Attempt attempt) {
        for (ProgramKind kind : ProgramKind.values()) {
            List<String> nodes = kind.awaitedOn(attempt);
            for (String node : nodes) {
                if (observed.program(kind, attempt, node) instanceof ProgramReport.Underway(String obstacle)
                        && obstacle != null) {
                    return "Its " + kind.word() + " cannot run on " + node + " yet: " + obstacle;
                }
            }
            if (!nodes.isEmpty()) {
                return "Its " + kind.word() + " is running on " + HostList.compress(nodes) + ".";
            }
        }
        return "";
    }

    private EndCause afterFailedProlog(Attempt attempt, String node, String reason) {
        Set<String> failedOn = drainedByPrologs();
        boolean mayDrain = failedOn.size() < MOST_DRAINS || failedOn.contains(node);
        if (mayDrain) {
            drain(ProgramKind.PROLOG, attempt, node, reason);
        }
        failedOn.add(node);
        var cause = EndCause.interruptedStart("The prolog failed on " + node + ": " + reason, mayDrain ? null : node);
        if (failedOn.size() >= MOST_DRAINS) {
            draft.holds.holdAsAdministrator(
                    draft.terms.tasks(), "Its prologs have failed on more than one node. " + cause.message());
        }
        return cause;
    }

    /** The nodes that are drained for this job's prologs, or are about to be. */
    private Set<String> drainedByPrologs() {
        Pattern own = Pattern.compile("prolog of job " + draft.status.id + "[ _]");
        Map<String, String> reasons = new HashMap<>(observed.drains(ProgramKind.PROLOG.cause()));
        drains.forEach(drain -> reasons.put(drain.node(), drain.reason()));
        reasons.values().removeIf(reason -> !own.matcher(reason).lookingAt());
        return new HashSet<>(reasons.keySet());
    }

    private boolean has(ProgramKind kind, Attempt attempt, String node) {
        return !(observed.program(kind, attempt, node) instanceof ProgramReport.None);
    }

    private void drain(ProgramKind kind, Attempt attempt, String node, String reason) {
        String job = draft.status.id
                + (attempt.task().isPresent() ? "_" + attempt.task().getAsInt() : "");
        String words = kind.word() + " of job " + job + " failed: " + reason;
        drains.add(new Lifecycle.Drain(node, kind.cause(), words));
        draft.events.add(new JobEvent(true, "NodeDrained", "Node " + node + " is drained, since the " + words));
    }

    private static List<String> nodesOf(Attempt attempt) {
        return attempt.assignment().allocation().nodeNames();
    }
}
