package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.print.Field;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What squeue works out of a job's request, for scontrol and for JSON. What is unset is null. */
public record RequestValues(JobFacts job) {
    private static final List<Field<QueueLine>> FIELDS = new RequestFields(true, true).all();
    private static final Pattern INDEXES = Pattern.compile("(?<=IDX:)[\\d,-]+");

    /** The field of this name, which must be none that holds a user's own text. */
    public @Nullable String of(String field) {
        String text = Field.named(field, FIELDS).of(line());
        return text.equals("(null)") || text.equals("N/A") ? null : text;
    }

    public @Nullable Long start() {
        return line().start();
    }

    public @Nullable Long end() {
        return line().end();
    }

    public @Nullable Long eligible() {
        return line().eligible();
    }

    public @Nullable Long deadline() {
        return line().moment("deadline");
    }

    /** In MiB: for each CPU if {@link #memoryIsPerCpu}, and otherwise for each node or each GPU. */
    public double leastMemory() {
        return line().leastMemory();
    }

    public boolean memoryIsPerCpu() {
        return job.option("mem") == null && job.option("mem-per-gpu") == null;
    }

    public boolean isOneTask() {
        return requireNonNullElse(job.row().tasks(), "").matches("\\d+");
    }

    /** Such as {@code 3} or {@code 2-9%2}. */
    public @Nullable String tasks() {
        return job.row().tasks() == null || isOneTask() || job.row().throttle() == null
                ? job.row().tasks()
                : job.row().tasks() + "%" + job.row().throttle();
    }

    /** Such as {@code gpu:a100:4(IDX:0-3)}. */
    public static String cardsOf(JobDetail.Share share) {
        return INDEXES.matcher(share.cards())
                .replaceAll(found -> TaskSet.parse(found.group()).toString());
    }

    private QueueLine line() {
        return QueueLine.of(job);
    }
}
