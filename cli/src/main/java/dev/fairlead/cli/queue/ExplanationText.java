package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.PriorityList;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.schedule.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An explanation in the words of {@code fairlead why}. */
public final class ExplanationText {
    private final List<String> text = new ArrayList<>();
    private final Spelling spelling;

    private ExplanationText(Spelling spelling) {
        this.spelling = spelling;
    }

    /** Its lines. The rows are all those of the job, which are several for an array. */
    public static List<String> of(Explanation why, List<JobRow> rows, Spelling spelling) {
        ExplanationText explanation = new ExplanationText(spelling);
        explanation.describe(why, new ArrayTasks(rows));
        return List.copyOf(explanation.text);
    }

    private void describe(Explanation why, ArrayTasks tasks) {
        JobRow row = why.job();
        Reason reason = new Reason(row.reason());
        boolean isSummary = tasks.areSeveral() && row.state().hasEnded();
        say("Job " + (isSummary ? Long.toString(row.id()) : row.label()) + " (" + row.name()
                + (row.workload() == null ? "" : ", for " + row.workload())
                + ") is "
                + row.state()
                + (isSummary || reason.equals(Reason.NONE) ? "" : ", for the reason " + reason) + ". "
                + (isSummary ? tasks.outcome() : requireNonNull(row.detail()).message()));
        if (tasks.areSeveral()) {
            section("Its tasks:", tasks.byState());
        }
        if (row.state() != SlurmState.PENDING || row.nodeList() != null) {
            return;
        }
        Long start = row.start();
        if (start != null) {
            say("It should start by " + spelling.time(start, "") + ", in " + Spelling.shortSpan(start - why.now(), "")
                    + (row.plannedNodes() == null ? "" : ", on " + row.plannedNodes())
                    + ", unless a job of higher priority comes.");
        } else if (why.points() != null) {
            say("No start can be foreseen: a limit holds it, or it waits for a job that has no time limit."
                    + (row.tasks() == null ? "" : " Of an array, only the next tasks are planned."));
        }
        section(
                new Reason(why.job().reason()).equals(Reason.LICENSES)
                        ? "Holding its licences:"
                        : "Running where it is planned:",
                why.inTheWay().stream()
                        .map(other -> name(other) + " on " + other.nodeList() + ", until "
                                + spelling.time(new JobFacts(other, why.now(), spelling).end(), "it ends")));
        section(
                why.aheadCount() == 1 ? "1 job is ahead of it:" : why.aheadCount() + " jobs are ahead of it:",
                why.ahead().stream().map(rival -> name(rival.job()) + ": " + rival.because()));
        PriorityList.Points points = why.points();
        if (points != null) {
            section(
                    String.format(
                            Locale.ROOT,
                            "Its priority is %d: fair share %.0f, age %.0f, QOS %.0f, partition %.0f, size %.0f. Its fair share comes about so:",
                            row.priority(),
                            points.fairShare(),
                            points.age(),
                            points.qos(),
                            points.partition(),
                            points.jobSize()),
                    why.standing().stream());
        }
        section(
                "It would start now with:",
                why.alternatives().stream().map(other -> other.options() + "  (on " + other.nodeList() + ")"));
    }

    private void section(String heading, Stream<String> entries) {
        List<String> lines = entries.toList();
        if (!lines.isEmpty()) {
            say("");
            say(heading);
            lines.forEach(line -> say("  " + line));
        }
    }

    private static String name(JobRow row) {
        return row.label() + " (" + row.name() + ", of " + row.owner() + " in " + row.account() + ")";
    }

    private void say(String line) {
        text.add(Printable.of(line));
    }
}
