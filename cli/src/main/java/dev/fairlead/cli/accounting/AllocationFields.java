package dev.fairlead.cli.accounting;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Tres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The fields of sacct that say what a job or a step asked for and had, and how it ended. */
final class AllocationFields {
    private AllocationFields() {}

    static Map<String, Function<HistoryLine, @Nullable Object>> in(SacctFields.Style style) {
        SizeUnits units = style.units();
        Map<String, Function<HistoryLine, @Nullable Object>> fields = new HashMap<>();
        fields.put("JobID", it -> it.row().label() + it.suffix());
        fields.put("JobIDRaw", it -> it.row().rawId() + it.suffix());
        fields.put("JobName", it -> either(it, StepRow::name, it.row().name()));
        fields.put("User", it -> it.ofJob(it.row().owner()));
        fields.put("Partition", it -> it.ofJob(it.row().partition()));
        fields.put("Account", it -> it.row().account());
        fields.put("QOS", it -> it.ofJob(it.row().qos()));
        fields.put("AssocID", it -> SlurmIds.association(it.row()));
        fields.put(
                "QOSRAW",
                it -> it.ofJob(
                        it.row().qos().isEmpty() ? 0 : SlurmIds.qos(it.row().qos())));
        fields.put("Cluster", _ -> ReportedCluster.NAME);
        fields.put("State", HistoryLine::state);
        fields.put("Reason", it -> it.ofJob(it.row().reason()));
        fields.put("ExitCode", HistoryLine::exitCode);
        fields.put("DerivedExitCode", it -> it.ofJob(it.derivedExitCode()));
        fields.put("FailedNode", it -> it.ofJob(failedNode(it.row())));
        fields.put("Flags", it -> it.ofJob(flags(it.job())));
        fields.put("Submit", it -> it.times().submitText());
        fields.put("Eligible", it -> it.times().eligibleText());
        fields.put("Start", it -> it.times().startText());
        fields.put("End", it -> it.times().endText());
        fields.put("Elapsed", it -> Spelling.span(it.times().elapsed(), ""));
        fields.put("ElapsedRaw", it -> it.times().elapsed());
        fields.put("Planned", it -> it.ofJob(Spelling.span(it.times().planned(), "")));
        fields.put("PlannedCPU", it -> it.ofJob(Spelling.span(plannedCpu(it), "")));
        fields.put("PlannedCPURAW", it -> it.ofJob(plannedCpu(it)));
        fields.put("Timelimit", it -> it.ofJob(Spelling.span(it.row().timeLimit(), "UNLIMITED")));
        fields.put("TimelimitRaw", it -> it.ofJob(minutes(it.row().timeLimit())));
        fields.put("CPUTime", it -> Spelling.span(it.cpuSeconds(), ""));
        fields.put("CPUTimeRAW", HistoryLine::cpuSeconds);
        fields.put("NodeList", HistoryLine::nodeList);
        fields.put("NNodes", it -> either(it, StepRow::nodes, it.row().nodes()));
        fields.put(
                "AllocNodes",
                it -> either(it, StepRow::nodes, it.job().detail().shares().size()));
        fields.put("AllocCPUS", HistoryLine::cpus);
        fields.put("NCPUS", HistoryLine::cpus);
        fields.put("NTasks", it -> either(it, StepRow::tasks, null));
        fields.put("ReqCPUS", it -> either(it, StepRow::cpus, requested(it, Tres.CPU)));
        fields.put("ReqNodes", it -> either(it, StepRow::nodes, requested(it, Tres.NODE)));
        fields.put("ReqMem", it -> it.ofJob(units.requested(it.row().memoryMiB())));
        fields.put("ReqTRES", it -> it.ofJob(tres(it.job().detail().requested(), units)));
        fields.put("AllocTRES", it -> tres(allocated(it), units));
        fields.put("Priority", it -> it.ofJob(it.row().priority()));
        fields.put("Restarts", it -> it.ofJob(it.job().detail().restarts()));
        fields.put("StdIn", it -> it.ofJob(input(it.job(), style)));
        fields.put("StdOut", it -> it.ofJob(file(it.job(), "output", style)));
        fields.put("StdErr", it -> it.ofJob(file(it.job(), "error", style)));
        fields.put("Namespace", it -> it.row().namespace());
        fields.put("Workload", it -> it.row().workload());
        fields.put("Message", it -> it.ofJob(it.job().detail().message()));
        Map.of(
                        "Comment", "comment",
                        "Constraints", "constraint",
                        "Licenses", "licenses",
                        "Reservation", "reservation",
                        "WorkDir", "chdir")
                .forEach((name, option) ->
                        fields.put(name, it -> it.ofJob(it.job().option(option))));
        return fields;
    }

    /** Of several nodes, only the message tells which one failed. */
    private static @Nullable String failedNode(JobRow row) {
        return row.state() == SlurmState.NODE_FAIL && row.nodes() == 1 ? row.nodeList() : null;
    }

    private static String flags(JobFacts job) {
        return JobFilters.Flag.of(job).stream().map(JobFilters.Flag::toString).collect(joining(","));
    }

    private static long plannedCpu(HistoryLine line) {
        return line.times().planned() * requested(line, Tres.CPU);
    }

    private static @Nullable String input(JobFacts job, SacctFields.Style style) {
        return job.option("input") == null && job.option("batch") != null ? "/dev/null" : file(job, "input", style);
    }

    private static @Nullable String file(JobFacts job, String option, SacctFields.Style style) {
        return style.expandsPatterns()
                ? job.files().expanded(option)
                : job.files().pattern(option);
    }

    private static @Nullable Object either(
            HistoryLine line, Function<StepRow, @Nullable Object> ofStep, @Nullable Object ofJob) {
        StepRow step = line.step();
        return step == null ? ofJob : ofStep.apply(step);
    }

    private static String minutes(@Nullable Long seconds) {
        return seconds == null ? "UNLIMITED" : Long.toString(Math.ceilDiv(seconds, 60));
    }

    /** Rounded up. */
    private static long requested(HistoryLine line, String name) {
        return Math.ceilDiv(Math.round(line.job().detail().requested().getOrDefault(name, 0.0) * 1000), 1000);
    }

    /** Steps share the memory of the job's pods, so a step has all of it on its nodes. */
    static Map<String, Double> allocated(HistoryLine line) {
        StepRow step = line.step();
        if (step == null) {
            return line.job().detail().allocated();
        }
        List<String> nodes = HostList.expand(step.nodeList());
        Map<String, Double> amounts = new HashMap<>(Map.of(Tres.NODE, (double) step.nodes()));
        line.job().detail().shares().stream()
                .filter(share -> nodes.contains(share.node()))
                .forEach(share -> amounts.merge(Tres.MEMORY, (double) share.memoryMiB(), Double::sum));
        if (step.cpus() != null) {
            amounts.put(Tres.CPU, (double) step.cpus());
        }
        // Shards count as their fraction of a card.
        if (step.gpus() != null && step.gpus() > 0) {
            amounts.put(Tres.GPU, Math.min(step.gpus(), line.row().gpus()));
        }
        return amounts;
    }

    private static String tres(Map<String, Double> amounts, SizeUnits units) {
        return Spelling.sortedTres(amounts, mib -> units.requested(Math.round(mib)));
    }
}
