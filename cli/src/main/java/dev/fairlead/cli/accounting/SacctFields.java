package dev.fairlead.cli.accounting;

import dev.fairlead.api.live.StepRow;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Tres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every field of sacct. Their order is that of {@code -o ALL}, and the start of a name stands for the first field that
 * has it, so a new field goes last.
 */
final class SacctFields {
    /** The fields of use that come before UID. */
    private static final List<String> FIRST_OF_USE = List.of(
            "TotalCPU",
            "MaxRSS",
            "MaxVMSize",
            "AveRSS",
            "AveCPU",
            "UserCPU",
            "SystemCPU",
            "MaxDiskRead",
            "MaxDiskWrite",
            "ConsumedEnergy");

    private SacctFields() {}

    static List<Field<Line>> in(SizeUnits units) {
        List<Field<Line>> ofUse = UsageFields.in(units).toList();
        return Stream.of(
                        ofAllocation(units),
                        FIRST_OF_USE.stream().map(name -> Field.of(name, 10, Field.named(name, ofUse).value())),
                        Stream.of("UID", "GID", "Group", "WCKey").map(name -> Field.<Line>of(name, 10, _ -> null)),
                        ofUse.stream().filter(field -> !FIRST_OF_USE.contains(field.name())))
                .flatMap(fields -> fields)
                .toList();
    }

    private static Stream<Field<Line>> ofAllocation(SizeUnits units) {
        return Stream.of(
                Field.of("JobID", -12, it -> it.row().label() + it.suffix()),
                Field.of("JobIDRaw", -12, it -> it.row().rawId() + it.suffix()),
                Field.of("JobName", 10, it -> either(it, StepRow::name, it.row().name())),
                Field.of("User", 9, it -> it.ofJob(it.row().owner())),
                Field.of("Partition", 10, it -> it.ofJob(it.row().partition())),
                Field.of("Account", 10, it -> it.row().account()),
                Field.of("QOS", 10, it -> it.ofJob(it.row().qos())),
                Field.of("Cluster", 10, _ -> "fairlead"),
                Field.of("State", 10, Line::state),
                Field.of("Reason", 22, it -> it.ofJob(it.row().reason())),
                Field.of("ExitCode", 8, Line::exitCode),
                Field.of("DerivedExitCode", 15, it -> it.ofJob(it.derivedExitCode())),
                Field.of("Submit", 19, Line::submit),
                Field.of("Eligible", 19, Line::eligible),
                Field.of("Start", 19, Line::start),
                Field.of("End", 19, Line::end),
                Field.of("Elapsed", 10, it -> Spelling.span(it.elapsed(), "")),
                Field.of("ElapsedRaw", 10, Line::elapsed),
                Field.of("Timelimit", 10, it -> it.ofJob(Spelling.span(it.row().timeLimit(), "UNLIMITED"))),
                Field.of("TimelimitRaw", 12, it -> it.ofJob(minutes(it.row().timeLimit()))),
                Field.of("CPUTime", 10, it -> Spelling.span(it.cpuSeconds(), "")),
                Field.of("CPUTimeRAW", 10, Line::cpuSeconds),
                Field.of("NodeList", 15, Line::nodeList),
                Field.of("NNodes", 8, it -> either(it, StepRow::nodes, it.row().nodes())),
                Field.of(
                        "AllocNodes",
                        10,
                        it -> either(
                                it, StepRow::nodes, it.job().detail().shares().size())),
                Field.of("AllocCPUS", 10, Line::cpus),
                Field.of("NCPUS", 10, Line::cpus),
                Field.of("NTasks", 8, it -> either(it, StepRow::tasks, null)),
                Field.of("ReqCPUS", 8, it -> either(it, StepRow::cpus, requested(it, Tres.CPU))),
                Field.of("ReqNodes", 8, it -> either(it, StepRow::nodes, requested(it, Tres.NODE))),
                Field.of("ReqMem", 10, it -> it.ofJob(units.requested(it.row().memoryMiB()))),
                Field.of("ReqTRES", 10, it -> it.ofJob(tres(it.job().detail().requested(), units))),
                Field.of("AllocTRES", 10, it -> tres(allocated(it), units)),
                Field.of("Priority", 10, it -> it.ofJob(it.row().priority())),
                Field.of("Restarts", 8, it -> it.ofJob(it.job().detail().restarts())),
                Field.of("Comment", 14, it -> it.ofJob(it.job().option("comment"))),
                Field.of("Constraints", 19, it -> it.ofJob(it.job().option("constraint"))),
                Field.of("Reservation", 20, it -> it.ofJob(it.job().option("reservation"))),
                Field.of("WorkDir", 20, it -> it.ofJob(it.job().option("chdir"))),
                Field.of("Namespace", 12, it -> it.row().namespace()),
                Field.of("Workload", 20, it -> it.row().workload()),
                Field.of("Message", -60, it -> it.ofJob(it.job().detail().message())));
    }

    private static @Nullable Object either(
            Line line, Function<StepRow, @Nullable Object> ofStep, @Nullable Object ofJob) {
        StepRow step = line.step();
        return step == null ? ofJob : ofStep.apply(step);
    }

    private static String minutes(@Nullable Long seconds) {
        return seconds == null ? "UNLIMITED" : Long.toString(Math.ceilDiv(seconds, 60));
    }

    /** Rounded up. */
    private static long requested(Line line, String name) {
        return Math.ceilDiv(Math.round(line.job().detail().requested().getOrDefault(name, 0.0) * 1000), 1000);
    }

    /** Steps share the memory of the job's pods, so a step has all of it on its nodes. */
    private static Map<String, Double> allocated(Line line) {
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
