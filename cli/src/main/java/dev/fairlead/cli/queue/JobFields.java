package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.Logins;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of squeue's jobs. Where the start of a name fits several, the earliest is meant. */
final class JobFields {
    private static final Set<SlurmState> WITH_A_REASON =
            Set.of(SlurmState.PENDING, SlurmState.FAILED, SlurmState.TIMEOUT);
    private static final String ELLIPSIS = "...";

    private final int longestTaskList;
    private final List<Field<QueueLine>> plain;
    private final List<Field<QueueLine>> detailed;
    private final List<Field<QueueLine>> others;
    private final Field<QueueLine> derivedExitCode;

    /**
     * @param longestTaskList in characters; 0 for no bound
     * @param highestStepExitCode called only for the field that shows it
     */
    JobFields(RequestFields request, Logins logins, int longestTaskList, ToIntFunction<JobRow> highestStepExitCode) {
        this.longestTaskList = longestTaskList;
        plain = plain();
        detailed = Stream.concat(request.all().stream(), detailed().stream()).toList();
        derivedExitCode = of(' ', "DerivedEC", "DERIVED_EC", row -> highestStepExitCode.applyAsInt(row) + ":0");
        List<Field<QueueLine>> lookedUp = List.of(
                of('U', "UserID", "UID", row -> logins.uid(row.user())),
                of('g', "GroupName", "GROUP", row -> logins.group(row.user())),
                of('G', "GroupID", "GROUP", row -> logins.gid(row.user())),
                derivedExitCode);
        others = Stream.concat(lookedUp.stream(), UnsetFields.ofJobs().stream()).toList();
    }

    List<Field<QueueLine>> all() {
        return Stream.of(plain, detailed, others).flatMap(List::stream).toList();
    }

    /** Each row's detail is asked for only then. */
    boolean needsDetail(Field<QueueLine> field) {
        return detailed.contains(field);
    }

    static boolean needsPlan(Field<QueueLine> field) {
        return List.of("StartTime", "EndTime", "SchedNodes").contains(field.name());
    }

    boolean needsSteps(Field<QueueLine> field) {
        return field.equals(derivedExitCode);
    }

    private List<Field<QueueLine>> plain() {
        return List.of(
                of('i', "JobArrayID", "JOBID", this::label),
                of('A', "JobID", "JOBID", JobRow::rawId),
                of('F', "ArrayJobID", "ARRAY_JOB_ID", JobRow::id),
                of('K', "ArrayTaskID", "ARRAY_TASK_ID", row -> row.tasks() == null ? "N/A" : tasks(row)),
                of('j', "Name", "NAME", JobRow::name),
                of('u', "UserName", "USER", JobRow::owner),
                of('a', "Account", "ACCOUNT", JobRow::account),
                Field.of('P', "Partition", "PARTITION", QueueLine::partition),
                of('q', "QOS", "QOS", JobRow::qos),
                of('T', "State", "STATE", JobRow::state),
                of('t', "StateCompact", "ST", row -> row.state().code()),
                of('r', "Reason", "REASON", JobRow::reason),
                of('R', "ReasonList", "NODELIST(REASON)", JobFields::nodesOrReason),
                of('N', "NodeList", "NODELIST", JobRow::nodeList),
                of('Y', "SchedNodes", "SCHEDNODES", row -> Spelling.orNull(row.plannedNodes())),
                Field.of(
                        'B',
                        "BatchHost",
                        "EXEC_HOST",
                        it -> requireNonNullElse(it.job().firstNode(), "n/a")),
                of('D', "NumNodes", "NODES", JobRow::nodes),
                of('C', "NumCPUs", "CPUS", JobRow::cpus),
                Field.of('Q', "PriorityLong", "PRIORITY", QueueLine::priority),
                Field.of('p', "Priority", "PRIORITY", it -> normalised((double) it.priority())),
                Field.of(
                        'M',
                        "TimeUsed",
                        "TIME",
                        it -> Spelling.shortSpan(it.job().elapsed(), "")),
                of('l', "TimeLimit", "TIME_LIMIT", row -> Spelling.shortSpan(row.timeLimit(), "UNLIMITED")),
                Field.of('L', "TimeLeft", "TIME_LEFT", it -> Spelling.shortSpan(it.timeLeft(), "UNLIMITED")),
                time('V', "SubmitTime", "SUBMIT_TIME", it -> it.row().submit()),
                of(' ', "Namespace", "NAMESPACE", JobRow::namespace),
                of(' ', "Workload", "WORKLOAD", row -> Spelling.orNull(row.workload())),
                of(' ', "Object", "OBJECT", JobRow::object),
                of(' ', "MaxCPUs", "MAX_CPUS", JobRow::cpus),
                Field.of(' ', "PendingTime", "PENDING_TIME", QueueLine::secondsPending),
                time(' ', "LastSchedEval", "LAST_SCHED_EVAL", JobFields::lastConsidered));
    }

    private static List<Field<QueueLine>> detailed() {
        return List.of(
                time('S', "StartTime", "START_TIME", it -> it.job().start()),
                Field.of('e', "EndTime", "END_TIME", JobFields::end),
                of(' ', "AssocID", "ASSOC_ID", SlurmIds::association),
                Field.of(
                        ' ',
                        "tres-alloc",
                        "TRES_ALLOC",
                        it -> Spelling.tres(it.job().tres())),
                Field.of(' ', "NumTasks", "TASKS", it -> it.job().detail().taskCount()),
                Field.of(
                        ' ',
                        "RestartCnt",
                        "RESTART_COUNT",
                        it -> it.job().detail().restarts()),
                Field.of(' ', "Message", "MESSAGE", it -> it.job().detail().message()),
                Field.of(' ', "exit_code", "EXIT_CODE", it -> it.job().exitCode()),
                time(' ', "EligibleTime", "ELIGIBLE_TIME", it -> it.job().eligible()),
                time(' ', "AccrueTime", "ACCRUE_TIME", JobFields::accruesFrom));
    }

    /** As a part of the highest that Slurm has. */
    static String normalised(double priority) {
        return String.format(Locale.ROOT, "%.14f", priority / 4294967295.0);
    }

    private static Field<QueueLine> of(
            char letter, String name, String header, Function<JobRow, @Nullable Object> value) {
        return Field.of(letter, name, header, it -> value.apply(it.row()));
    }

    private static Field<QueueLine> time(
            char letter, String name, String header, Function<QueueLine, @Nullable Long> value) {
        return Field.of(letter, name, header, it -> it.job().spelling().time(value.apply(it), "N/A"));
    }

    private String label(JobRow row) {
        return row.label().endsWith("]") ? row.id() + "_[" + tasks(row) + "]" : row.label();
    }

    private String tasks(JobRow row) {
        String all = row.label().replaceAll("^\\d+_\\[?|]$", "");
        // Slurm's bound counts the byte that ends a string in C.
        return longestTaskList == 0
                        || all.length() < longestTaskList
                        || !row.label().endsWith("]")
                ? all
                : all.substring(0, Math.max(0, longestTaskList - 1 - ELLIPSIS.length())) + ELLIPSIS;
    }

    private static String nodesOrReason(JobRow row) {
        return WITH_A_REASON.contains(row.state()) ? "(" + row.reason() + ")" : requireNonNullElse(row.nodeList(), "");
    }

    private static String end(QueueLine line) {
        return line.job().spelling().time(line.job().end(), line.job().hasStarted() ? "NONE" : "N/A");
    }

    private static @Nullable Long accruesFrom(QueueLine line) {
        return line.job().waits() ? line.job().detail().eligible() : line.job().eligible();
    }

    /** Every pass considers every job that waits. */
    private static @Nullable Long lastConsidered(QueueLine line) {
        return line.job().waits() ? Long.valueOf(line.job().now()) : line.job().start();
    }
}
