package dev.fairlead.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.StateDamage;
import dev.fairlead.operator.history.SqlArchive;
import dev.fairlead.operator.store.ConfigMapStore;
import dev.fairlead.operator.store.MemoryConfigMaps;
import dev.fairlead.operator.usage.Checkpoint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operator starts on state ConfigMaps that are gone, or that hold what it would never have written. */
class LostStateTest {
    private static final String NUMBERS = "fairlead-job-ids";
    private static final String USAGE = "fairlead-usage";
    private static final String ENDED = "fairlead-ended-jobs";

    private final MemoryConfigMaps configMaps = new MemoryConfigMaps();
    private final ConfigMapStore store = configMaps.newStore();
    private SqlArchive archive;
    private TestCluster cluster;

    @BeforeEach
    void start(@TempDir Path directory) {
        archive = SqlArchive.embedded(directory);
        cluster = new TestCluster(store, archive);
    }

    @AfterEach
    void stop() {
        archive.close();
    }

    @Test
    void theEndedJobsAloneKeepANumberFromComingAgain() {
        long first = cluster.submit("array", "array: 1-30, hold: true");
        cluster.delete("array");
        archive.forgetBefore(Instant.parse("2100-01-01T00:00:00Z"));

        configMaps.stored.remove(NUMBERS);
        cluster.restartOperator();

        assertThat(cluster.submit("next", "hold: true")).isEqualTo(first + 31);
    }

    @Test
    void soDoesHistoryAloneWithTheTasksThatNeverStarted() {
        cluster.submit("earlier", "hold: true");
        long first = cluster.submit("array", "array: 0-58:2%2");
        cluster.after(5).delete("array");
        cluster.after(60).delete("earlier");

        configMaps.stored.clear();
        cluster.restartOperator();

        assertThat(cluster.submit("next", "hold: true")).isEqualTo(first + 31);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{", "null", "{}", "{'next': -4}"})
    void damagedNumbersGoOnAboveTheLast(String json) throws IOException {
        long last = cluster.submit("last", "hold: true");
        cluster.delete("last");

        restartOn(NUMBERS, json);

        assertThat(cluster.submit("next", "hold: true")).isEqualTo(last + 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{'jobs': [null]}",
                "{'jobs': [{'id': 1, 'namespace': 'team', 'name': 'first', 'array': false, 'tasks': '0', 'succeeded': '0', 'began': 'soon', 'removed': 'then', 'expired': true}]}"
            })
    void withoutTheEndedJobsADependentWaitsAndOthersRun(String json) throws IOException {
        long first = cluster.submit("first", "ttlSecondsAfterFinished: 0", 1);
        cluster.after(20);

        restartOn(ENDED, json);

        cluster.submit("dependent", "dependency: 'afterok:" + first + "'");
        cluster.submit("other", "cpusPerTask: 1");
        assertThat(cluster.after(5).summary("other")).isEqualTo("Running None");
        assertThat(cluster.status("dependent").message).contains("there is no job " + first);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{'chargedUntil': 1, 'running': [], 'settled': {}, 'decayedToMillis': 1, 'qos': {}, 'associations': [{'account': 'a'}]}"
            })
    void withoutUsageARunningJobIsChargedFromItsStartAndLetGo(String json) throws IOException {
        cluster.submit("job", "ttlSecondsAfterFinished: 0", 90);
        Instant start = Instant.parse(cluster.after(80).status("job").startTime);

        restartOn(USAGE, json);
        cluster.after(40);

        assertThat(cluster.objects.all(BatchJob.class)).isEmpty();
        JobRow row = cluster.ask(LiveApi.HISTORY, JobList.class).jobs().getFirst();
        assertThat(store.named(USAGE, Checkpoint.class).load().orElseThrow().associations())
                .singleElement()
                .satisfies(entry ->
                        assertThat(entry.used()).containsEntry("cpu", (double) (row.end() - start.getEpochSecond())));
    }

    /** Also checks that the damage is reported. */
    private void restartOn(String name, String json) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new GZIPOutputStream(bytes)) {
            zip.write(json.replace('\'', '"').getBytes(UTF_8));
        }
        configMaps
                .stored
                .get(name)
                .getBinaryData()
                .put("value.json.gz", Base64.getEncoder().encodeToString(bytes.toByteArray()));
        cluster.restartOperator();
        store.lookForDamage();
        assertThat(cluster.ask(LiveApi.STATE_DAMAGE, StateDamage.class).copies())
                .singleElement()
                .satisfies(copy -> assertThat(copy.explanation()).startsWith(name + " could not be read"));
    }
}
