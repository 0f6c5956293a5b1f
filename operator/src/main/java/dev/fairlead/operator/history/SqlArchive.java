package dev.fairlead.operator.history;

import static dev.fairlead.operator.history.Database.batch;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.array.TaskSet;
import dev.fairlead.translation.live.Capacity;
import dev.fairlead.translation.live.RowFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** History in H2 or PostgreSQL, with one schema and one dialect for both. */
public final class SqlArchive implements Archive, AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** An attempt has one row, whatever its state. The tasks that never started have one for each state. */
    private static final String INSERT_IF_ABSENT = """
            INSERT INTO runs (job_uid, attempt, state, job_id, raw_id, owner, job_name, submitted, ended, job)
            SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?
            WHERE NOT EXISTS (SELECT 1 FROM runs WHERE job_uid = ? AND attempt = ? AND (attempt > 0 OR state = ?))""";

    /** Stored whether or not the row is new, since a backup can have a stand-in's attempt both without and with figures. */
    private static final String MEASURED_IF_ABSENT = """
            INSERT INTO measurements (run_job_uid, run_attempt, run_ended, measured, steps)
            SELECT ?, ?, ?, ?, ?
            WHERE NOT EXISTS (SELECT 1 FROM measurements WHERE run_job_uid = ? AND run_attempt = ?)""";

    private final Database database;

    private SqlArchive(Database database) {
        this.database = database;
    }

    public static SqlArchive embedded(Path directory) {
        return new SqlArchive(Database.embedded(directory));
    }

    /** Takes JDBC's URL, or the {@code postgresql://USER:PASSWORD@HOST/DATABASE} that most tools hand out. */
    public static SqlArchive postgreSql(String url) {
        return new SqlArchive(Database.postgreSql(url));
    }

    @Override
    public void store(List<Update> updates, Instant now) {
        database.write(connection -> {
            try (PreparedStatement delete =
                            connection.prepareStatement("DELETE FROM runs WHERE job_uid = ? AND attempt = 0");
                    PreparedStatement insert = connection.prepareStatement(INSERT_IF_ABSENT);
                    PreparedStatement measured = connection.prepareStatement(MEASURED_IF_ABSENT)) {
                for (Update update : updates) {
                    batch(delete, update.jobUid());
                    for (JobRow row : Stream.concat(update.attempts().stream(), update.unstarted().stream())
                            .toList()) {
                        insert(insert, measured, update.jobUid(), row, now);
                    }
                }
                delete.executeBatch();
                insert.executeBatch();
                measured.executeBatch();
            }
        });
    }

    @Override
    public void restore(List<JobRow> rows, Instant now) {
        database.write(connection -> {
            try (PreparedStatement insert = connection.prepareStatement(INSERT_IF_ABSENT);
                    PreparedStatement measured = connection.prepareStatement(MEASURED_IF_ABSENT)) {
                for (JobRow row : rows) {
                    insert(insert, measured, Key.of(row).jobUid(), row, now);
                }
                insert.executeBatch();
                measured.executeBatch();
            }
        });
    }

    @Override
    public Map<String, Integer> lastAttempts(List<String> jobUids) {
        Map<String, Integer> last = new HashMap<>();
        if (!jobUids.isEmpty()) {
            List<Object> values = new ArrayList<>();
            String among = among("job_uid", Set.copyOf(jobUids), values);
            database.query(
                    "SELECT job_uid, MAX(attempt) FROM runs WHERE " + among + " GROUP BY job_uid",
                    values,
                    row -> last.put(row.getString(1), row.getInt(2)));
        }
        return last;
    }

    @Override
    public List<JobRow> page(@Nullable Key after, int size) {
        Key key = requireNonNullElse(after, new Key("", 0, ""));
        List<JobRow> rows = new ArrayList<>();
        AtomicInteger steps = new AtomicInteger();
        database.query(
                StoredRow.select(true)
                        + " WHERE job_uid >= ? AND (job_uid, attempt, state) > (?, ?, ?) ORDER BY job_uid, attempt, state LIMIT ?",
                List.of(key.jobUid(), key.jobUid(), key.attempt(), key.state(), size),
                found -> {
                    if (steps.get() < STEPS_PER_PAGE) {
                        rows.add(StoredRow.read(found));
                        steps.addAndGet(Archive.stepsOf(rows.getLast()));
                    }
                });
        return rows;
    }

    @Override
    public void storeCapacity(Instant since, Capacity capacity) {
        database.write(connection -> {
            try (PreparedStatement delete = connection.prepareStatement("DELETE FROM capacities WHERE since = ?");
                    PreparedStatement insert = connection.prepareStatement("INSERT INTO capacities VALUES (?, ?)")) {
                batch(delete, since.getEpochSecond());
                batch(insert, since.getEpochSecond(), JSON.writeValueAsString(capacity));
                delete.executeBatch();
                insert.executeBatch();
            }
        });
    }

    @Override
    public void capacities(JobQuery query, BiConsumer<Instant, Capacity> found) {
        database.query(
                """
                SELECT since, capacity FROM capacities
                WHERE since >= (SELECT COALESCE(MAX(since), 0) FROM capacities WHERE since <= ?) AND since <= ?
                ORDER BY since""",
                List.of(requireNonNullElse(query.since(), 0L), requireNonNullElse(query.until(), Long.MAX_VALUE)),
                row -> found.accept(
                        Instant.ofEpochSecond(row.getLong(1)), JSON.readValue(row.getString(2), Capacity.class)));
    }

    @Override
    public void forgetBefore(Instant time) {
        database.write(connection -> {
            for (String sql : List.of(
                    "DELETE FROM runs WHERE ended < ?",
                    "DELETE FROM measurements WHERE run_ended < ?",
                    "DELETE FROM capacities WHERE since < (SELECT MAX(since) FROM capacities WHERE since <= ?)")) {
                try (PreparedStatement delete = connection.prepareStatement(sql)) {
                    batch(delete, time.getEpochSecond());
                    delete.executeBatch();
                }
            }
            // Otherwise the nodes would seem to have been idle while the jobs that are forgotten ran.
            try (PreparedStatement update =
                    connection.prepareStatement("UPDATE capacities SET since = ? WHERE since < ?")) {
                batch(update, time.getEpochSecond(), time.getEpochSecond());
                update.executeBatch();
            }
        });
    }

    @Override
    public void search(JobQuery query, Consumer<JobRow> found) {
        List<Object> values = new ArrayList<>(
                List.of(requireNonNullElse(query.since(), 0L), requireNonNullElse(query.until(), Long.MAX_VALUE)));
        Set<Long> numbers = new RowFilter(query).numbers();
        String sql = StoredRow.select(query.has(JobQuery.Flag.STEPS))
                + " WHERE ended >= ? AND submitted <= ? AND "
                + among("owner", query.values(JobQuery.Filter.USER), values)
                + " AND " + among("job_name", query.values(JobQuery.Filter.NAME), values)
                + " AND (" + among("job_id", numbers, values) + " OR " + among("raw_id", numbers, values) + ")";
        select(sql, values, found);
    }

    /** A row for several tasks has only its job's number, so the tasks of the last job are counted. */
    @Override
    public long firstFreeNumber() {
        List<JobRow> last = new ArrayList<>();
        select(StoredRow.select(false) + " WHERE job_id = (SELECT MAX(job_id) FROM runs)", List.of(), last::add);
        int tasks = last.stream()
                .map(row -> TaskSet.parse(requireNonNullElse(row.tasks(), "0")))
                .reduce(TaskSet.NONE, TaskSet::plus)
                .size();
        return last.stream()
                .mapToLong(row -> Math.max(row.id() + tasks + (tasks > 1 ? 1 : 0), row.rawId() + 1))
                .max()
                .orElse(1);
    }

    @Override
    public void close() {
        database.close();
    }

    private void select(String sql, List<Object> values, Consumer<JobRow> found) {
        database.query(sql, values, row -> found.accept(StoredRow.read(row)));
    }

    private static void insert(
            PreparedStatement insert, PreparedStatement measured, String jobUid, JobRow row, Instant now)
            throws SQLException, IOException {
        StoredRow stored = StoredRow.of(row);
        int attempt = Key.of(row).attempt();
        long ended = requireNonNullElse(row.end(), now.getEpochSecond());
        if (stored.measured() != null) {
            batch(measured, jobUid, attempt, ended, stored.measured(), stored.steps(), jobUid, attempt);
        }
        batch(
                insert,
                jobUid,
                attempt,
                row.state().name(),
                row.id(),
                row.rawId(),
                row.owner(),
                row.name(),
                row.submit(),
                ended,
                stored.job(),
                jobUid,
                attempt,
                row.state().name());
    }

    private static String among(String column, Set<?> wanted, List<Object> values) {
        values.addAll(wanted);
        return wanted.isEmpty()
                ? "TRUE"
                : column + " IN (" + String.join(", ", Collections.nCopies(wanted.size(), "?")) + ")";
    }
}
