package dev.fairlead.cli.accounting;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.translation.live.RowFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of a list of jobs and steps, such as {@code 12}, {@code 12.batch} or {@code 13_[1-3].0}. */
record StepSelection(String job, @Nullable String step, RowFilter filter) {

    static List<StepSelection> parse(List<String> lists) {
        return JobIds.entries(lists).map(StepSelection::of).toList();
    }

    private static StepSelection of(String entry) {
        String[] parts = entry.split("\\.", 2);
        if (parts[0].isEmpty()
                || (parts.length == 2 && !parts[1].matches("\\d{1,9}(\\+\\d{1,3})?|batch|extern|interactive"))) {
            throw new BadInputException("\"" + entry + "\" is not a job or a step; write 12, 12.0 or 12.batch");
        }
        List<String> job = JobIds.of(parts[0]);
        return new StepSelection(
                parts[0],
                parts.length == 1 ? null : parts[1].replaceFirst("^0+(?=\\d)", ""),
                new RowFilter(JobQuery.ALL.with(JobQuery.Filter.JOB, job)));
    }

    boolean names(JobRow row) {
        return filter.apply(row).findAny().isPresent();
    }

    /** A job's id stands for its own line and all its steps, and a step's for all its components. */
    boolean includes(HistoryLine line) {
        StepRow its = line.step();
        return (step == null || (its != null && (its.id() + "+").startsWith(step + "+"))) && names(line.row());
    }

    @Override
    public String toString() {
        return step == null ? job : job + "." + step;
    }
}
