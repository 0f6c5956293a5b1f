package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.Measurements;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.SortOrder;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.Logins;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A running step's line of {@code squeue --steps}. */
record StepLine(JobFacts job, StepRow step) {

    /** A script is listed even before its node has told of it. */
    static Stream<StepLine> of(JobFacts job) {
        JobRow row = job.row();
        List<StepRow> told = row.measured().map(MeasuredUsage::steps).orElse(List.of());
        Stream<StepRow> running =
                told.stream().filter(step -> step.end() == null && !step.state().hasEnded());
        boolean lacksScript = job.option("batch") != null
                && told.stream().noneMatch(step -> step.id().equals(StepRow.BATCH));
        return Stream.concat(running, lacksScript ? Stream.of(script(job)) : Stream.empty())
                .map(step -> new StepLine(job, step));
    }

    /** Any other field shows its job's value. */
    static List<Field<StepLine>> fields(List<Field<QueueLine>> ofJobs, Logins logins) {
        List<Field<StepLine>> own = List.of(
                Field.of('i', "StepID", "STEPID", it -> it.job.row().label() + "." + it.step.id()),
                Field.of('j', "StepName", "NAME", it -> it.step.name()),
                Field.of(' ', "Name", "NAME", it -> it.step.name()),
                Field.of(' ', "StepState", "STATE", it -> it.step.state()),
                Field.of('N', "Nodes", "NODELIST", it -> it.step.nodeList()),
                Field.of(' ', "NodeList", "NODELIST", it -> it.step.nodeList()),
                Field.of('A', "NumTasks", "TASKS", it -> it.step.tasks()),
                Field.of(' ', "NumCPUs", "NUM_CPUS", StepLine::cpus),
                Field.of('S', "StartTime", "START_TIME", it -> it.job.spelling().time(it.step.start(), "")),
                Field.of('M', "TimeUsed", "TIME", it -> Spelling.shortSpan(it.job.now() - it.step.start(), "")),
                Field.of('P', "Partition", "PARTITION", it -> it.job.row().partition()),
                Field.of('u', "UserName", "USER", it -> it.job.row().owner()),
                Field.of('U', "UserID", "UID", it -> logins.uid(it.job.row().user())));
        Stream<Field<StepLine>> inherited = ofJobs.stream()
                .map(field ->
                        Field.of(field.letter(), field.name(), field.header(), it -> field.of(QueueLine.of(it.job))));
        return Stream.concat(Stream.concat(own.stream(), UnsetFields.ofSteps().stream()), inherited)
                .toList();
    }

    static Comparator<StepLine> order(String keys, List<Field<StepLine>> fields) {
        return SortOrder.of(keys, key -> switch (key) {
            case "cluster" -> (_, _) -> 0;
            case "i" ->
                Comparator.comparingLong((StepLine it) -> it.job.row().id())
                        .thenComparingInt(it -> it.job.firstTask())
                        .thenComparing(StepLine::isScript);
            case "S" -> Comparator.comparingLong(it -> it.step.start());
            case "M" -> Comparator.comparingLong(it -> -it.step.start());
            default -> SortOrder.byField(key, fields);
        });
    }

    /** Whether one of these names it, such as {@code 12}, {@code 12.0} or {@code 13_1.batch}. */
    boolean isAmong(List<String> names) {
        JobRow row = job.row();
        return names.stream().map(name -> name.split("\\.", 2)).anyMatch(parts -> {
            List<String> ids = List.of(row.label(), Long.toString(row.id()), Long.toString(row.rawId()));
            return ids.contains(parts[0]) && (parts.length == 1 || (step.id() + "+").startsWith(parts[1] + "+"));
        });
    }

    /** As in Slurm, the script holds none against other steps. */
    int cpus() {
        return isScript() ? 0 : requireNonNullElse(step.cpus(), 0);
    }

    private boolean isScript() {
        return step.id().equals(StepRow.BATCH);
    }

    private static StepRow script(JobFacts job) {
        return new StepRow(
                StepRow.BATCH,
                StepRow.BATCH,
                job.row().state(),
                requireNonNullElse(job.row().start(), job.now()),
                null,
                null,
                null,
                1,
                null,
                null,
                1,
                requireNonNullElse(job.firstNode(), ""),
                Measurements.NONE);
    }
}
