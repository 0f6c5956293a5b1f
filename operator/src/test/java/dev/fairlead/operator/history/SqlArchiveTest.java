package dev.fairlead.operator.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.Measurements;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.translation.live.Capacity;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlArchiveTest {
    private static final Instant NOW = Instant.ofEpochSecond(9000);
    private static final String AWKWARD = "größe'); DROP TABLE runs; --\0";

    @TempDir
    Path scratch;

    /** The driver asserts that a connection does not break in the middle of a batch. */
    @BeforeAll
    static void runTheDriverAsInProduction() {
        ClassLoader.getSystemClassLoader().setPackageAssertionStatus("org.postgresql", false);
    }

    @AfterEach
    void stopPostgreSql() throws Exception {
        postgreSql("stop");
    }

    @Test
    void theEmbeddedDatabaseKeepsFindsAndForgets() {
        try (SqlArchive archive = SqlArchive.embedded(scratch)) {
            fill(archive);
        }
        try (SqlArchive reopened = SqlArchive.embedded(scratch)) {
            check(reopened);
            checkMeasurements(reopened);
        }
    }

    @Test
    void soDoesPostgreSqlThroughAnOutage() throws Exception {
        String port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = Integer.toString(free.getLocalPort());
        }
        try (SqlArchive archive =
                SqlArchive.postgreSql("postgresql://fairlead:p%40ss@127.0.0.1:" + port + "/postgres")) {
            assertThatThrownBy(() -> fill(archive))
                    .isInstanceOf(ArchiveException.class)
                    .message()
                    .doesNotContain("p@ss", "p%40ss");
            postgreSql("start", "127.0.0.1", port);
            writeAsTheReleaseDid("jdbc:postgresql://127.0.0.1:" + port + "/postgres");
            assertThat(found(archive, JobQuery.ALL.with(JobQuery.Flag.STEPS))).hasSize(3);
            fill(archive);
            postgreSql("stop");
            assertThatThrownBy(() -> fill(archive)).isInstanceOf(ArchiveException.class);
            postgreSql("start", "127.0.0.1", port);
            check(archive);
            checkCapacities(archive);
            checkMeasurements(archive);
        }
    }

    /** Each file was written by the release of its format, and is never written again. */
    @Test
    void aDatabaseOfFormatOneOpensWholeWithNothingMeasuredAndTakesMeasurements() throws IOException {
        try (SqlArchive archive = SqlArchive.embedded(unpack("history-1"))) {
            assertThat(found(archive, JobQuery.ALL.with(JobQuery.Flag.STEPS)))
                    .hasSize(3)
                    .allMatch(row -> row.measured().isEmpty());
            check(archive);
            checkCapacities(archive);
            checkMeasurements(archive);
        }
    }

    @Test
    void aDatabaseOfFormatTwoOpensWhole() throws IOException {
        try (SqlArchive archive = SqlArchive.embedded(unpack("history-2"))) {
            assertThat(archive.page(null, 5)).containsExactly(measured(3, "c", 2));
        }
    }

    @Test
    void aDatabaseOfFormatThreeOpensWhole() throws IOException {
        try (SqlArchive archive = SqlArchive.embedded(unpack("history-3"))) {
            assertThat(archive.page(null, 5)).containsExactly(measured(3, "c", 2));
            assertThat(capacities(archive, JobQuery.ALL)).containsExactly(Map.entry(100L, capacity(8)));
        }
    }

    /** H2 keeps what a migration had done when its operator was killed, and copies a table to change it. */
    @Test
    void aMigrationThatWasCutShortRunsAgainAndLeavesTheReleasesTableAlone() throws IOException, SQLException {
        Path directory = unpack("history-1");
        try (Connection database = DriverManager.getConnection("jdbc:h2:file:" + directory.resolve("history"));
                Statement sql = database.createStatement()) {
            sql.execute("RUNSCRIPT FROM 'classpath:dev/fairlead/operator/history/V2__measured.sql'");
            try (ResultSet runs = sql.executeQuery("SELECT * FROM runs")) {
                assertThat(runs.getMetaData().getColumnCount()).isEqualTo(10);
            }
        }
        try (SqlArchive archive = SqlArchive.embedded(directory)) {
            check(archive);
            checkCapacities(archive);
            checkMeasurements(archive);
        }
    }

    @Test
    void aPageEndsOnceItHasManySteps() {
        try (SqlArchive archive = SqlArchive.embedded(scratch)) {
            int half = Archive.STEPS_PER_PAGE / 2;
            archive.restore(List.of(measured(1, "a", half), measured(2, "b", half), measured(3, "c", 1)), NOW);

            assertThat(archive.page(null, 5)).extracting(JobRow::id).containsExactly(1L, 2L);
        }
    }

    private Path unpack(String name) throws IOException {
        Path directory = Files.createDirectory(scratch.resolve(name));
        try (InputStream stored =
                new GZIPInputStream(Files.newInputStream(Path.of("src/test/resources/stored", name + ".mv.db.gz")))) {
            Files.copy(stored, directory.resolve("history.mv.db"));
        }
        return directory;
    }

    /** The release's schema, with the rows of its embedded database as they are. */
    private void writeAsTheReleaseDid(String url) throws IOException, SQLException {
        Flyway.configure()
                .dataSource(url, "fairlead", "p@ss")
                .locations("classpath:dev/fairlead/operator/history")
                .target("1")
                .load()
                .migrate();
        try (Connection from = DriverManager.getConnection(
                        "jdbc:h2:file:" + unpack("history-1").resolve("history"));
                PreparedStatement select = from.prepareStatement("SELECT * FROM runs");
                ResultSet rows = select.executeQuery();
                Connection to = DriverManager.getConnection(url, "fairlead", "p@ss");
                PreparedStatement insert =
                        to.prepareStatement("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
            while (rows.next()) {
                for (int column = 1; column <= 10; column++) {
                    insert.setObject(column, rows.getObject(column));
                }
                insert.executeUpdate();
            }
        }
    }

    private static void checkCapacities(SqlArchive archive) {
        archive.storeCapacity(Instant.ofEpochSecond(200), capacity(1));
        for (int cpus = 1; cpus <= 4; cpus++) {
            archive.storeCapacity(Instant.ofEpochSecond(100L * cpus), capacity(cpus));
        }

        assertThat(capacities(archive, JobQuery.ALL.between(250L, 350L)))
                .containsExactly(Map.entry(200L, capacity(2)), Map.entry(300L, capacity(3)));
        archive.forgetBefore(Instant.ofEpochSecond(350));
        assertThat(capacities(archive, JobQuery.ALL))
                .containsExactly(Map.entry(350L, capacity(3)), Map.entry(400L, capacity(4)));
    }

    static Capacity capacity(double cpus) {
        return new Capacity(Map.of("cpu", cpus), Map.of("cpu", 1.0), Map.of());
    }

    private static List<Map.Entry<Long, Capacity>> capacities(SqlArchive archive, JobQuery query) {
        List<Map.Entry<Long, Capacity>> found = new ArrayList<>();
        archive.capacities(query, (time, capacity) -> found.add(Map.entry(time.getEpochSecond(), capacity)));
        return found;
    }

    private static void checkMeasurements(SqlArchive archive) {
        JobRow stored = measured(3, "c", 2);
        JobRow restored = measured(4, "d", 300);
        archive.store(List.of(new Archive.Update("c", List.of(stored), List.of())), NOW);
        archive.restore(List.of(restored.withMeasured(null), measured(3, "c", 7)), NOW);
        archive.restore(List.of(restored), NOW);
        JobQuery both = JobQuery.ALL.with(JobQuery.Filter.JOB, List.of("3", "4"));

        assertThat(found(archive, both.with(JobQuery.Flag.STEPS))).containsExactlyInAnyOrder(stored, restored);
        assertThat(found(archive, both)).containsExactlyInAnyOrder(measured(3, "c", 0), measured(4, "d", 0));
        assertThat(archive.page(new Archive.Key("c", 0, ""), 5)).containsExactly(stored, restored);

        archive.forgetBefore(NOW);
        archive.restore(List.of(stored.withMeasured(null)), NOW);
        assertThat(archive.page(null, 5)).containsExactly(stored.withMeasured(null));
    }

    static JobRow measured(long id, String uid, int steps) {
        var used = new Measurements(1500L, 20L, null, 1L << 33, "n1", 1L << 34, 72.5, 1L << 35);
        var card = new MeasuredUsage.Card(0, 72.5, 1L << 35, 1L << 36);
        var step = new StepRow("0", AWKWARD, SlurmState.FAILED, 60, 70L, 3, null, 2, 4, 1, 1, "n1", used);
        return row(id, uid, 1, "train", 900)
                .withMeasured(new MeasuredUsage(
                        true,
                        used,
                        List.of(new MeasuredUsage.Rank(0, "n1", 1500L, 1L << 33, List.of(card))),
                        3,
                        Collections.nCopies(steps, step)));
    }

    static void fill(SqlArchive archive) {
        List<Archive.Update> updates = List.of(
                new Archive.Update("a", List.of(row(1, "a", 1, "train", 100), row(1, "a", 2, "train", 200)), List.of()),
                new Archive.Update("b", List.of(), List.of(row(2, "b", 0, AWKWARD, 300))));
        archive.store(updates, NOW);
        archive.store(updates, NOW);
    }

    private static void check(SqlArchive archive) {
        assertThat(found(archive, JobQuery.ALL.with(JobQuery.Filter.JOB, "1")))
                .containsExactlyInAnyOrder(row(1, "a", 1, "train", 100), row(1, "a", 2, "train", 200));
        assertThat(found(archive, JobQuery.ALL.with(JobQuery.Filter.NAME, AWKWARD)))
                .containsExactly(row(2, "b", 0, AWKWARD, 300));
        assertThat(found(archive, JobQuery.ALL.between(150L, null))).hasSize(2);
        List<JobRow> page = archive.page(null, 2);
        assertThat(page).containsExactly(row(1, "a", 1, "train", 100), row(1, "a", 2, "train", 200));
        archive.restore(List.of(row(1, "a", 2, "older", 200), row(1, "a", 10, "train", 240)), NOW);
        archive.store(List.of(new Archive.Update("a", List.of(row(1, "a", 2, "restored", 60)), List.of())), NOW);
        assertThat(archive.lastAttempts(List.of("a", "unknown"))).isEqualTo(Map.of("a", 10));
        assertThat(archive.page(Archive.Key.of(page.getFirst()), 5))
                .containsExactly(page.getLast(), row(1, "a", 10, "train", 240), row(2, "b", 0, AWKWARD, 300));
        assertThat(archive.firstFreeNumber()).isEqualTo(7);
        archive.forgetBefore(Instant.ofEpochSecond(250));
        assertThat(found(archive, JobQuery.ALL)).extracting(JobRow::id).containsExactly(2L);
    }

    private static List<JobRow> found(SqlArchive archive, JobQuery query) {
        List<JobRow> rows = new ArrayList<>();
        archive.search(query, rows::add);
        return rows;
    }

    private static JobRow row(long id, String uid, int attempt, String name, long end) {
        JobDetail detail = new JobDetail(
                uid,
                attempt,
                1,
                "It ended.",
                20L,
                2,
                Map.of("cpu", 4.0),
                Map.of("cpu", 4.0, "gres/gpu", 1.0),
                List.of(new JobDetail.Share("n1", 2, 4, 1024, "gpu:h100:1(IDX:0)")),
                true,
                3,
                15,
                "bob",
                Map.of("gres", "gpu:1"));
        return new JobRow(
                id,
                "4",
                id + 4,
                2,
                name,
                "vision",
                "train",
                "alice",
                "lab",
                "gpu",
                "normal",
                SlurmState.FAILED,
                "NonZeroExitCode",
                7,
                1,
                4,
                1024,
                1,
                "n1",
                null,
                600L,
                10,
                50L,
                end,
                detail);
    }

    private void postgreSql(String verb, String... address) throws Exception {
        Process script = new ProcessBuilder(Stream.concat(
                                Stream.of("bash", "../scripts/postgresql.sh", verb, scratch.toString()),
                                Stream.of(address))
                        .toList())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(script.getInputStream().readAllBytes(), UTF_8)).isEmpty();
        assertThat(script.waitFor()).isZero();
    }
}
