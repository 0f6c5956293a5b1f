package dev.fairlead.cli.queue;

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
        String text = Field.named(field, FIELDS).of(QueueLine.of(job));
        return text.equals("(null)") || text.equals("N/A") ? null : text;
    }

    /** Such as {@code gpu:a100:4(IDX:0-3)}. */
    public static String cardsOf(JobDetail.Share share) {
        return INDEXES.matcher(share.cards())
                .replaceAll(found -> TaskSet.parse(found.group()).toString());
    }
}
