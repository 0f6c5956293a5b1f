package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What would become of a job if it were submitted now. Its holds, dependencies and begin time are not looked at.
 *
 * @param refused it could never run under this policy on these nodes, however long it waited
 * @param reason why it is refused or would wait, in Slurm's word; {@code None} if it would start at once
 * @param message the same in a sentence
 * @param note where its output will be, if not in the files that it names
 * @param start null unless a forecast was asked for and a start can be foreseen
 * @param warnings sentences on what it asks for and would run without; null if there are none
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Trial(
        boolean refused,
        String reason,
        String message,
        @Nullable String note,
        @Nullable Start start,
        @Nullable List<String> warnings) {

    public Trial(boolean refused, String reason, String message, @Nullable String note, @Nullable Start start) {
        this(refused, reason, message, note, start, null);
    }

    public Trial withWarnings(List<String> sentences) {
        return new Trial(refused, reason, message, note, start, sentences.isEmpty() ? null : sentences);
    }

    /**
     * When and where it would start, and what it would be given.
     *
     * @param id above that of every job that waits or runs
     * @param timeLimit in seconds; null if it has none
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Start(
            long id,
            long time,
            String partition,
            String account,
            String qos,
            @Nullable Long timeLimit,
            String nodeList,
            int cpus,
            Map<String, Double> allocated) {}
}
