package dev.fairlead.operator.history;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.StepRow;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row as the three columns of JSON that hold it. */
record StoredRow(
        String job, @Nullable String measured, @Nullable String steps) {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    static StoredRow of(JobRow row) throws IOException {
        String job = JSON.writeValueAsString(row.withMeasured(null));
        MeasuredUsage measured = row.measured().orElse(null);
        return measured == null
                ? new StoredRow(job, null, null)
                : new StoredRow(
                        job,
                        JSON.writeValueAsString(measured.withSteps(List.of())),
                        JSON.writeValueAsString(measured.steps()));
    }

    /** From the first three columns of a result. */
    static JobRow read(ResultSet result) throws SQLException, IOException {
        JobRow row = JSON.readValue(result.getString(1), JobRow.class);
        String measured = result.getString(2);
        String steps = result.getString(3);
        return measured == null
                ? row
                : row.withMeasured(JSON.readValue(measured, MeasuredUsage.class)
                        .withSteps(steps == null ? List.of() : List.of(JSON.readValue(steps, StepRow[].class))));
    }
}
