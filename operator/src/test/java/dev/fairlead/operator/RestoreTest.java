package dev.fairlead.operator;

import static dev.fairlead.operator.MemoryCluster.JSON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobOrigin;
import dev.fairlead.api.RestoreProtocol;
import dev.fairlead.api.live.HistoryPage;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.operator.backup.RestoreReceiver;
import dev.fairlead.operator.history.SqlArchive;
import dev.fairlead.operator.store.ConfigMapApi;
import dev.fairlead.operator.store.DocumentCodec;
import dev.fairlead.operator.store.MemoryConfigMaps;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the operator makes of a restore. The test plays the part of the command. */
class RestoreTest {
    private static final String EVERY_CARD = "nodes: 2, gpusPerNode: 2";

    private final MemoryConfigMaps configMaps = new MemoryConfigMaps();
    private SqlArchive oldArchive;
    private SqlArchive archive;
    private TestCluster old;
    private TestCluster cluster;
    private RestoreReceiver receiver;

    @BeforeEach
    void makeTwoClusters(@TempDir Path directory) {
        oldArchive = SqlArchive.embedded(directory.resolve("old"));
        archive = SqlArchive.embedded(directory.resolve("new"));
        old = new TestCluster(new MemoryConfigMaps().newStore(), oldArchive);
        cluster = new TestCluster(configMaps.newStore(), archive);
        receiver = new RestoreReceiver(configMaps, archive, cluster.objects);
        configMaps.put(ConfigMapApi.blank(RestoreProtocol.CONFIG_MAP));
    }

    @AfterEach
    void closeTheDatabases() {
        oldArchive.close();
        archive.close();
    }

    @Test
    void waitingJobsKeepTheirPlacesAndFinishedOnesTheirOneRow() {
        long gone = old.submit("gone", "ttlSecondsAfterFinished: 0", 1);
        old.submit("done", "cpusPerTask: 1", 1);
        old.after(20).submit("blocker", "noRequeue: true, " + EVERY_CARD);
        old.after(5).submit("early", EVERY_CARD);
        old.after(5).submit("also-waits", EVERY_CARD);
        old.submit("dependent", "hold: true, dependency: 'afterok:" + gone + "'");
        old.submit("later", "begin: now+1h");
        long last = old.submit("much-later", "begin: now+3h");

        restoreTwoHoursLater();
        cluster.request("dependent", "release");
        cluster.after(10);

        assertThat(Stream.of("done", "blocker", "early", "also-waits", "dependent", "later", "much-later")
                        .map(cluster::summary))
                .containsExactly(
                        "Completed None",
                        "NodeFail NodeDown",
                        "Running None",
                        "Pending Resources",
                        "Running None",
                        "Running None",
                        "Pending BeginTime");
        assertThat(cluster.status("also-waits").id).isEqualTo(old.status("also-waits").id);
        assertThat(cluster.status("also-waits").eligibleTime).isEqualTo(old.status("also-waits").eligibleTime);
        assertThat(rows()).extracting(JobRow::object).containsOnlyOnce("gone", "done", "blocker");
        assertThat(archive.page(null, 10))
                .extracting(JobRow::object)
                .containsExactlyInAnyOrder("gone", "done", "blocker");
        assertThat(cluster.submit("new", "hold: true")).isGreaterThan(last);
    }

    @Test
    void whatAJobUsedComesAlongWithItsSteps() {
        old.submit("done", "nodeList: n1, script: 'srun work'", 10);
        new Reported(old.after(5), "done", 0)
                .cpu(1500)
                .step("0", 3, 0, 1000, 40)
                .ended()
                .send("n1");
        String withSteps = JobQuery.ALL.with(JobQuery.Flag.STEPS).on(LiveApi.HISTORY);
        var before =
                old.after(20).ask(withSteps, JobList.class).jobs().getFirst().measured();

        restoreTwoHoursLater();

        assertThat(before.orElseThrow().steps()).hasSize(1);
        assertThat(cluster.ask(withSteps, JobList.class).jobs().getFirst().measured())
                .isEqualTo(before);
    }

    @Test
    void aRunningJobIsRequeuedAndChargedOnceUpToTheBackup() {
        old.submit("running", "cpusPerTask: 1");
        Instant start = Instant.parse(old.after(100).status("running").startTime);
        long seconds = Duration.between(start, old.objects.instant()).toSeconds();

        restoreTwoHoursLater();
        cluster.request("running", "cancel");
        cluster.after(20);

        assertThat(cluster.status("running").restarts).isOne();
        assertThat(rows())
                .filteredOn(row -> row.detail().attempt() == 1)
                .extracting(JobRow::state, row -> row.end() - row.start())
                .containsExactly(tuple(SlurmState.REQUEUED, seconds));
        assertThat(state(cluster).at("/usage/associations/0/used/cpu").asDouble())
                .isEqualTo((double) seconds);
    }

    @Test
    void aJobThatWasStartingRunsOnlyIfItMayRunTwice() {
        old.submit("once", "noRequeue: true");
        old.submit("again", "cpusPerTask: 1");
        assertThat(old.summary("once")).isEqualTo("Pending Starting");

        restoreTwoHoursLater();

        assertThat(cluster.after(10).summary("once")).isEqualTo("NodeFail NodeDown");
        assertThat(cluster.summary("again")).isEqualTo("Running None");
    }

    @Test
    void historyOfSeveralPagesArrivesWholeAndOnceHoweverOftenItIsSent() {
        old.submit("job", "cpusPerTask: 1", 1);
        old.after(10);
        String row = JSON.asJson(oldArchive.page(null, 1).getFirst());
        oldArchive.restore(
                IntStream.range(0, 2100)
                        .mapToObj(copy -> JSON.unmarshal(row.replace("\"uid-", "\"uid-" + copy + "-"), JobRow.class))
                        .toList(),
                old.objects.instant());

        sendHistory();
        sendHistory();

        assertThat(archive.page(null, 5000)).hasSize(2101);
    }

    @Test
    void whatTheOperatorCannotStoreItSaysSo() {
        assertThat(send(RestoreProtocol.Message.STATE, "{\"now\": 1}")).contains("Cannot construct");
    }

    @Test
    void whatHistoryKnowsOfTheTimeAfterTheBackupStaysAndFulfilsNoDependency() {
        old.submit("ran", EVERY_CARD, 200);
        old.submit("once", "noRequeue: true", 200);
        old.submit("waited", "dependency: 'afterok:ran'", 30);
        Backup backup = backUp(old.after(50));
        List<JobRow> real =
                old.after(300).ask(LiveApi.BACKUP_HISTORY, HistoryPage.class).rows();
        assertThat(real).hasSize(3).extracting(JobRow::state).containsOnly(SlurmState.COMPLETED);

        restoreTwoHoursLater(backup);

        assertThat(cluster.after(10).summary("waited")).isEqualTo("Pending Dependency");
        assertThat(cluster.summary("once")).isEqualTo("NodeFail NodeDown");
        assertThat(rows()).containsAll(real);
        assertThat(archive.page(null, 10)).containsAll(real);
    }

    @Test
    void aJobThatRanAfterTheBackupRunsAgainUnderANewAttempt() {
        old.submit("job", "begin: now+60", 30);
        Backup backup = backUp(old);
        List<JobRow> real =
                old.after(120).ask(LiveApi.BACKUP_HISTORY, HistoryPage.class).rows();

        restoreTwoHoursLater(backup);
        cluster.after(10).request("job", "cancel");
        cluster.after(40);

        assertThat(archive.page(null, 10))
                .containsAll(real)
                .extracting(row -> row.detail().attempt(), JobRow::state)
                .containsExactly(tuple(1, SlurmState.COMPLETED), tuple(2, SlurmState.CANCELLED));
    }

    @Test
    void aRestoreThatIsGivenUpLeavesNoJobAndNoNumberThatComesAgain() {
        cluster.submit("own", "ttlSecondsAfterFinished: 0", 1);
        cluster.after(20);
        old.submit("running", "cpusPerTask: 1");
        Backup backup = backUp(old.after(10));
        old.submit("many", "hold: true, array: 1-500");
        long last = old.submit("after-the-numbers", "cpusPerTask: 1", 1);
        old.after(10);

        restoreAllButTheState(backup);
        cluster.objects.all(BatchJob.class).forEach(job -> cluster.objects.delete(job, null));
        resume();

        assertThat(cluster.after(20).objects.all(BatchJob.class)).isEmpty();
        assertThat(cluster.submit("new", "hold: true")).isGreaterThan(last);
    }

    @Test
    void numbersAreRaisedAndNeverLowered() {
        assertThat(send(RestoreProtocol.Message.NUMBERS, "5000")).isEmpty();
        assertThat(send(RestoreProtocol.Message.NUMBERS, "7")).isEmpty();
        resume();

        assertThat(cluster.submit("new", "hold: true")).isEqualTo(5000);
    }

    /** History is not in it. It is sent as it is at the restore, as if its database had outlived the old cluster. */
    private record Backup(Instant time, JsonNode state, List<BatchJob> jobs) {}

    private static Backup backUp(TestCluster of) {
        return new Backup(
                of.objects.instant(),
                state(of),
                of.objects.all(BatchJob.class).stream().map(JSON::clone).toList());
    }

    private void restoreTwoHoursLater() {
        restoreTwoHoursLater(backUp(old));
    }

    private void restoreTwoHoursLater(Backup backup) {
        restoreAllButTheState(backup);
        assertThat(send(RestoreProtocol.Message.STATE, backup.state.toString().replace("uid-", "new-uid-")))
                .isEmpty();
        resume();
    }

    private void restoreAllButTheState(Backup backup) {
        assertThat(send(
                        RestoreProtocol.Message.NUMBERS,
                        backup.state.at("/numbers/next").toString()))
                .isEmpty();
        sendHistory();
        for (BatchJob saved : backup.jobs.reversed()) {
            BatchJob job = cluster.objects.create(saved);
            BatchJobStatus status = JSON.clone(saved.getStatus());
            status.origin = new JobOrigin();
            status.origin.uid = saved.getMetadata().getUid();
            status.origin.submitTime = saved.getMetadata().getCreationTimestamp();
            status.origin.backupTime = backup.time.toString();
            status.origin.lastAttempt =
                    Math.max(Objects.requireNonNullElse(status.lastAttempt, 0), lastInHistory(status.origin.uid));
            cluster.objects.update(job, next -> {
                next.setStatus(status);
                next.getMetadata().setUid("new-" + status.origin.uid);
                next.getMetadata().setCreationTimestamp("2030-01-01T02:00:00Z");
            });
        }
        IntStream.range(0, 7200).forEach(_ -> cluster.objects.tick());
    }

    private int lastInHistory(String uid) {
        assertThat(send(RestoreProtocol.Message.LAST_ATTEMPTS, JSON.asJson(List.of(uid))))
                .isEmpty();
        String reply =
                configMaps.stored.get(RestoreProtocol.CONFIG_MAP).getData().get(RestoreProtocol.REPLY);
        return JSON.unmarshal(reply, JsonNode.class).path(uid).asInt();
    }

    private void resume() {
        configMaps.stored.remove(RestoreProtocol.CONFIG_MAP);
        assertThat(receiver.serve()).isFalse();
        cluster.restartOperator();
    }

    private void sendHistory() {
        for (String query = ""; query != null; ) {
            HistoryPage page = old.ask(LiveApi.BACKUP_HISTORY + "?" + query, HistoryPage.class);
            assertThat(send(RestoreProtocol.Message.HISTORY, JSON.asJson(page.rows())))
                    .isEmpty();
            query = page.next();
        }
    }

    /** In two pieces. Returns the operator's problem with it. */
    private String send(RestoreProtocol.Message message, String json) {
        byte[] bytes = DocumentCodec.encode(parsed(json));
        List<byte[]> pieces = List.of(Arrays.copyOf(bytes, 9), Arrays.copyOfRange(bytes, 9, bytes.length));
        for (int piece = 1; piece <= 2; piece++) {
            ConfigMap request = configMaps.get(RestoreProtocol.CONFIG_MAP).orElseThrow();
            request.setData(Map.of(
                    RestoreProtocol.REQUEST, UUID.randomUUID().toString(),
                    RestoreProtocol.MESSAGE, message.name(),
                    RestoreProtocol.PIECE, Integer.toString(piece),
                    RestoreProtocol.PIECES, "2"));
            request.setBinaryData(
                    Map.of(RestoreProtocol.PAYLOAD, Base64.getEncoder().encodeToString(pieces.get(piece - 1))));
            configMaps.put(request);
            assertThat(receiver.serve()).isTrue();
        }
        return configMaps.stored.get(RestoreProtocol.CONFIG_MAP).getData().get(RestoreProtocol.PROBLEM);
    }

    private static JsonNode parsed(String json) {
        return JSON.unmarshal("{\"value\": " + json + "}", JsonNode.class).get("value");
    }

    private List<JobRow> rows() {
        return cluster.ask(JobQuery.ALL.with(JobQuery.Flag.DUPLICATES).on(LiveApi.HISTORY), JobList.class)
                .jobs();
    }

    private static JsonNode state(TestCluster of) {
        return new ObjectMapper().valueToTree(of.ask(LiveApi.BACKUP_STATE, Object.class));
    }
}
