package dev.fairlead.cli.accounting;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.Measurements;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.queue.JobFacts;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line of sacct or sstat: a job, or one of its steps.
 *
 * @param eligibleTime the job's; null if it has never been eligible
 * @param cut the time to which its start and end are truncated, if any
 */
record HistoryLine(
        JobFacts job,
        @Nullable StepRow step,
        @Nullable Long eligibleTime,
        @Nullable TimeWindow cut) {
    private static final Pattern CARD_INDEXES = Pattern.compile("IDX:([\\d,-]+)");

    static HistoryLine of(JobFacts job) {
        return new HistoryLine(job, null, job.detail().eligible(), null);
    }

    HistoryLine cutTo(TimeWindow window) {
        return new HistoryLine(job, step, eligibleTime, window);
    }

    /** One for each task. */
    Stream<HistoryLine> unfolded() {
        return job.unfolded().map(task -> new HistoryLine(task, step, eligibleTime, cut));
    }

    /** A script is a step even if nothing was measured, and its times and its end are the job's. */
    Stream<HistoryLine> steps() {
        List<StepRow> told = job.row().measured().map(MeasuredUsage::steps).orElse(List.of());
        Stream<StepRow> script = job.hasStarted() && job.option("batch") != null
                ? Stream.of(script(
                        job,
                        told.stream()
                                .filter(step -> isScript(step))
                                .map(StepRow::used)
                                .findFirst()
                                .orElse(Measurements.NONE)))
                : Stream.empty();
        return Stream.concat(script, told.stream().filter(step -> !isScript(step)))
                .map(step -> new HistoryLine(job, step, eligibleTime, cut));
    }

    private static StepRow script(JobFacts job, Measurements used) {
        JobRow row = job.row();
        SlurmState state = switch (row.state()) {
            case PENDING, RUNNING, COMPLETING -> SlurmState.RUNNING;
            case COMPLETED, FAILED, OUT_OF_MEMORY -> row.state();
            case CANCELLED, TIMEOUT, NODE_FAIL, PREEMPTED, DEADLINE, REQUEUED -> SlurmState.CANCELLED;
        };
        JobDetail.Share first = job.detail().shares().getFirst();
        return new StepRow(
                StepRow.BATCH,
                StepRow.BATCH,
                state,
                requireNonNull(row.start()),
                row.end(),
                null,
                null,
                1,
                first.cpus(),
                CARD_INDEXES
                        .matcher(first.cards())
                        .results()
                        .mapToInt(found -> TaskSet.parse(found.group(1)).size())
                        .sum(),
                1,
                first.node(),
                used);
    }

    private static boolean isScript(StepRow step) {
        return step.id().equals(StepRow.BATCH);
    }

    boolean isScript() {
        return step != null && isScript(step);
    }

    JobRow row() {
        return job.row();
    }

    /** For a field that is blank on a step's line. */
    @Nullable
    Object ofJob(@Nullable Object value) {
        return step == null ? value : null;
    }

    String suffix() {
        return step == null ? "" : "." + step.id();
    }

    boolean runs() {
        return (step == null ? row().state() : step.state()) == SlurmState.RUNNING;
    }

    String state() {
        String canceller = job.detail().cancelledBy();
        return step != null ? step.state().name() : row().state() + (canceller == null ? "" : " by " + canceller);
    }

    /** {@code CODE:SIGNAL}; blank for a step whose pod went before its agent could tell. */
    String exitCode() {
        if (step == null || isScript(step)) {
            return job.exitCode();
        } else if (step.state() == SlurmState.OUT_OF_MEMORY) {
            return "0:125";
        } else if (step.signal() != null) {
            return "0:" + step.signal();
        }
        return step.exitCode() != null ? step.exitCode() + ":0" : runs() ? "0:0" : "";
    }

    /** The highest among its steps, or without any its own. */
    String derivedExitCode() {
        return row().measured()
                .map(MeasuredUsage::highestStepExitCode)
                .map(code -> code + ":0")
                .orElse(job.exitCode());
    }

    LineTimes times() {
        return LineTimes.of(this);
    }

    /** None until it has nodes. */
    @Nullable
    Integer cpus() {
        return step == null ? Integer.valueOf(row().nodeList() == null ? 0 : row().cpus()) : step.cpus();
    }

    /** The seconds of CPU that it held, used or not. */
    @Nullable
    Long cpuSeconds() {
        Integer cpus = cpus();
        return cpus == null ? null : Long.valueOf(times().elapsed() * cpus);
    }

    String nodeList() {
        return step == null ? requireNonNullElse(row().nodeList(), "None assigned") : step.nodeList();
    }

    Measurements used() {
        return step != null
                ? step.used()
                : row().measured().map(MeasuredUsage::used).orElse(Measurements.NONE);
    }

    /** What its averages are over: a step's tasks, or a job's pods. */
    int parts() {
        return Math.max(
                1,
                step != null
                        ? step.tasks()
                        : row().measured().map(it -> it.ranks().size()).orElse(0));
    }
}
