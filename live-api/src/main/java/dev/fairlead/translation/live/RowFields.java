package dev.fairlead.translation.live;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Converts values to and from the forms that they have in rows. */
final class RowFields {
    private RowFields() {}

    /** Null for no limit. */
    static @Nullable Long seconds(@Nullable TimeLimit limit) {
        return limit == null || limit.isUnlimited() ? null : Long.valueOf(limit.seconds());
    }

    static @Nullable Long epochSecond(@Nullable String time) {
        return time == null ? null : Long.valueOf(Instant.parse(time).getEpochSecond());
    }

    /** Rounded up. Thousandths are added as doubles, so ten tenths may come to a little more than one. */
    static int wholeCpus(Tres size) {
        return (int) Math.ceilDiv(Math.round(size.get(Tres.CPU) * 1000), 1000);
    }

    static int firstTask(JobRow row) {
        return row.tasks() == null ? 0 : Integer.parseInt(row.tasks().split("[-,]", 2)[0]);
    }

    /** The number of its attempt. What has not been scheduled comes after every attempt. */
    static int attemptOrder(JobRow row) {
        JobDetail detail = row.detail();
        return detail == null || detail.attempt() == 0 ? Integer.MAX_VALUE : detail.attempt();
    }
}
