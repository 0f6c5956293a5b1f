package dev.fairlead.e2e.soak;

import static java.util.stream.Collectors.toSet;

import dev.fairlead.e2e.soak.Timeline.Change;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** How often a soak really put each feature to the test. A job that was only submitted for one does not count. */
final class Coverage {
    private final Findings found;
    private final Timeline timeline;
    private final List<Run> runs;
    private final Set<String> ran;

    private Coverage(Findings found) {
        this.found = found;
        this.timeline = found.timeline();
        this.runs = Run.all(found).stream().filter(Run::hasRecord).toList();
        this.ran = runs.stream().map(Run::job).collect(toSet());
    }

    static Map<String, Long> of(Findings found) {
        return new Coverage(found).count();
    }

    static List<String> gaps(Findings found) {
        return of(found).entrySet().stream()
                .filter(feature -> feature.getValue() == 0)
                .map(feature -> "never exercised: " + feature.getKey())
                .toList();
    }

    private Map<String, Long> count() {
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("preemptions", runs(run -> run.endedFor("Preempted") && wasStopped(run)));
        counts.put("preemptions_vetoed", jobs(job -> said(job, "Nobody is preempted for it")));
        counts.put("cancels_of_running_jobs", runs(this::wasStoppedByCancel));
        counts.put("cancels_before_a_start", jobs(job -> timeline.cancelOf(job).isPresent() && !ran.contains(job)));
        counts.put("holds", jobs(job -> waitedFor(job, "JobHeld") && ran.contains(job)));
        counts.put("timeouts", runs(run -> run.timedOut() && wasStopped(run)));
        counts.put("dependencies_met", jobs(job -> waitedFor(job, "Dependency") && ran.contains(job)));
        counts.put("dependencies_never_met", jobs(job -> waitedFor(job, "DependencyNever") && !ran.contains(job)));
        counts.put("waits_for_a_limit", jobs(job -> waitedFor(job, "AssocGrp") && ran.contains(job)));
        counts.put("runs_in_a_reservation", runs(run -> run.work().spec().has("reservation")));
        counts.put("waits_for_a_reservation", jobs(job -> said(job, "run into reservation") && ran.contains(job)));
        counts.put("slow_starts", runs(run -> run.attempt() == 1 && run.work().initSeconds() > 0));
        counts.put("slow_starts_that_gave_way", jobs(job -> said(job, "It gave way")));
        counts.put(
                "slow_starts_shortened",
                runs(run -> run.work().spec().has("timeMin")
                        && run.timeLimit() < run.work().timeLimit()));
        counts.put(
                "stops_under_no_requeue",
                runs(run -> run.work().spec().has("noRequeue")
                        && List.of("NodeFail", "Preempted").contains(found.stateOf(run.job()))));
        counts.put(
                "multi_node_scripts", runs(run -> run.work().isMultiNodeScript() && run.isWhole() && !wasStopped(run)));
        for (WorkloadKind kind : WorkloadKind.values()) {
            counts.put(
                    "workloads_of_kind_" + kind.name().toLowerCase(Locale.ROOT),
                    workloadRuns(run -> run.work().kind() == kind && run.isWhole()));
        }
        counts.put("workloads_preempted", workloadRuns(run -> run.endedFor("Preempted") && wasStopped(run)));
        counts.put("workloads_cancelled", workloadRuns(this::wasStoppedByCancel));
        counts.put("workloads_timed_out", workloadRuns(run -> run.timedOut() && wasStopped(run)));
        return counts;
    }

    private long runs(Predicate<Run> test) {
        return runs.stream()
                .filter(run -> !run.work().isWorkload())
                .filter(test)
                .count();
    }

    private long workloadRuns(Predicate<Run> test) {
        return runs.stream().filter(run -> run.work().isWorkload()).filter(test).count();
    }

    private long jobs(Predicate<String> test) {
        return found.submitted().stream()
                .filter(work -> !work.isWorkload())
                .map(Work::name)
                .filter(test)
                .count();
    }

    private static boolean wasStopped(Run run) {
        return !run.ranks().stream().allMatch(ContainerRecord::done);
    }

    private boolean wasStoppedByCancel(Run run) {
        return wasStopped(run)
                && timeline.cancelOf(run.job())
                        .filter(cancel -> cancel.sent() < run.end())
                        .isPresent();
    }

    private boolean waitedFor(String job, String reason) {
        return timeline.changesOf(job).stream().map(Change::reason).anyMatch(each -> each.startsWith(reason));
    }

    private boolean said(String job, String words) {
        return timeline.changesOf(job).stream().map(Change::message).anyMatch(each -> each.contains(words));
    }
}
