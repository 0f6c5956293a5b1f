package dev.fairlead.operator.history;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.StepRow;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row as the three columns of JSON that hold it. */
record StoredRow(
        String job, @Nullable String measured, @Nullable String steps) {
    /** A driver holds hundreds of rows at once, or all of them, so only a few steps come with their row. */
    private static final String FEW_STEPS = "CASE WHEN CHAR_LENGTH(steps) <= 2000 THEN steps END";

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

    /** A query, up to its WHERE, whose results {@link #read} takes. */
    static String select(boolean withSteps) {
        return "SELECT job, measured, " + (withSteps ? FEW_STEPS : "'[]'") + ", job_uid, attempt FROM runs"
                + " LEFT JOIN measurements ON run_job_uid = job_uid AND run_attempt = attempt";
    }

    static JobRow read(ResultSet result) throws SQLException, IOException {
        JobRow row = JSON.readValue(result.getString(1), JobRow.class);
        String measured = result.getString(2);
        if (measured == null) {
            return row;
        }
        String few = result.getString(3);
        StepRow[] steps = JSON.readValue(few == null ? manySteps(result) : few, StepRow[].class);
        return row.withMeasured(JSON.readValue(measured, MeasuredUsage.class).withSteps(List.of(steps)));
    }

    private static String manySteps(ResultSet result) throws SQLException {
        try (PreparedStatement select = result.getStatement()
                .getConnection()
                .prepareStatement("SELECT steps FROM measurements WHERE run_job_uid = ? AND run_attempt = ?")) {
            select.setString(1, result.getString(4));
            select.setInt(2, result.getInt(5));
            try (ResultSet found = select.executeQuery()) {
                // The row may have been pruned just now.
                return found.next() ? found.getString(1) : "[]";
            }
        }
    }
}
