package dev.fairlead.operator;

import static dev.fairlead.api.live.JobQuery.ALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.UsageReport;
import dev.fairlead.translation.live.BadQueryException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From jobs that run and end, through the database, to the rows of sacct and sreport. */
class HistoryTest {
    private static final JobQuery EVERY_ATTEMPT = ALL.with(JobQuery.Flag.DUPLICATES);
    private static final String EVERY_CARD = "nodes: 2, gpusPerNode: 2";

    private final TestCluster cluster = new TestCluster();
    private SqlHistory history;

    @TempDir
    Path directory;

    @BeforeEach
    void open() {
        history = new SqlHistory(cluster, directory);
    }

    @AfterEach
    void close() {
        history.close();
    }

    @Test
    void aJobHasOneRowWhileTheClusterHoldsItAndTheSameOneAfterwards() {
        cluster.submit("job", "gres: [gpu:1], user: alice, comment: größe", 10);
        assertThat(rows(ALL)).containsExactly("1 PENDING");
        cluster.after(8);
        assertThat(rows(ALL)).containsExactly("1 RUNNING");

        cluster.after(15);
        JobRow held = only(ALL);
        removeAllJobs();

        assertThat(only(ALL)).isEqualTo(held);
        assertThat(held)
                .extracting(JobRow::state, JobRow::owner, JobRow::account, JobRow::nodeList, JobRow::gpus)
                .containsExactly(SlurmState.COMPLETED, "alice", "default", "n1", 1.0);
        assertThat(held.detail().options()).containsEntry("comment", "größe");
    }

    @Test
    void aQueryWithTooManyRecordsIsTheCallersToNarrow() {
        cluster.submit("job", "", 1);
        cluster.after(15);
        JobRow row = only(ALL);
        removeAllJobs();
        cluster.objects.history.clear();
        for (int copy = 0; copy <= 50_000; copy++) {
            cluster.objects.history.put("copy " + copy, row);
        }

        assertThatThrownBy(() -> cluster.ask(LiveApi.HISTORY, JobList.class))
                .isInstanceOf(BadQueryException.class)
                .hasMessageContaining("ask for a shorter time");
    }

    @Test
    void aRequeuedJobShowsItsLatestAttemptOrAllOfThem() {
        cluster.submit("low", "partition: spare, " + EVERY_CARD, 20);
        cluster.after(10).submit("high", EVERY_CARD, 10);

        cluster.after(10);
        assertThat(rows(ALL)).containsExactly("1 PENDING", "2 RUNNING");
        assertThat(rows(EVERY_ATTEMPT)).containsExactly("1 REQUEUED", "1 PENDING", "2 RUNNING");

        cluster.after(50);
        removeAllJobs();
        assertThat(rows(ALL)).containsExactly("1 COMPLETED", "2 COMPLETED");
        assertThat(history.jobs(EVERY_ATTEMPT.with(Filter.JOB, "1")).jobs())
                .extracting(row -> row.detail().attempt(), JobRow::state, JobRow::reason)
                .containsExactly(tuple(1, SlurmState.REQUEUED, "Preempted"), tuple(2, SlurmState.COMPLETED, "None"));
    }

    @Test
    void aJobThatIsCancelledWhileItWaitsAgainEndsAsCancelled() {
        cluster.submit("job", "");
        cluster.after(8).request("job", "hold");
        cluster.request("job", "requeue");
        cluster.after(8).request("job", "cancel");
        removeAllJobs();

        assertThat(rows(ALL)).containsExactly("1 CANCELLED");
        assertThat(rows(EVERY_ATTEMPT)).containsExactly("1 REQUEUED", "1 CANCELLED");
    }

    @Test
    void aJobThatNeverStartedIsKeptWhetherItWasCancelledOrDeleted() {
        cluster.submit("cancelled", "hold: true");
        cluster.submit("deleted", "hold: true");
        cluster.after(3).request("cancelled", "cancel #by=bob");
        long cancelled = now();
        cluster.after(3);
        removeAllJobs();

        assertThat(history.jobs(ALL).jobs())
                .extracting(
                        JobRow::state,
                        JobRow::start,
                        JobRow::nodeList,
                        row -> row.detail().cancelledBy())
                .containsExactly(
                        tuple(SlurmState.CANCELLED, null, null, "bob"), tuple(SlurmState.CANCELLED, null, null, null));
        assertThat(history.jobs(ALL).jobs()).extracting(JobRow::end).containsExactly(cancelled, cancelled + 3);
        assertThat(history.usage(ALL).rows()).isEmpty();
    }

    @Test
    void anArrayHasARowForEachTaskThatRanAndOneForThoseThatDidNot() {
        cluster.submit("array", "array: 0-5%2", 5);
        cluster.after(2).request("array", "cancel 4");
        cluster.request("array", "cancel 3,5");
        cluster.after(35);
        List<String> expected = List.of("1_0 COMPLETED", "1_1 COMPLETED", "1_2 COMPLETED", "1_[3-5%2] CANCELLED");
        assertThat(rows(ALL)).isEqualTo(expected);

        removeAllJobs();

        assertThat(rows(ALL)).isEqualTo(expected);
        assertThat(rows(ALL.with(Filter.JOB, "1_[2-3]"))).containsExactly("1_2 COMPLETED", "1_3 CANCELLED");
        assertThat(rows(ALL.with(Filter.JOB, "3"))).as("a task's own number").containsExactly("1_1 COMPLETED");
    }

    @Test
    void aWindowLeavesOutWhatEndedBeforeItAndWhatWasSubmittedAfterIt() {
        cluster.submit("early", "", 2);
        cluster.after(15).submit("late", "", 2);
        cluster.after(15);
        long earlyEnd = only(ALL.with(Filter.NAME, "early")).end();
        long lateSubmit = only(ALL.with(Filter.NAME, "late")).submit();

        inTheClusterAndAfterwards(() -> {
            assertThat(rows(ALL.between(earlyEnd, lateSubmit))).containsExactly("1 COMPLETED", "2 COMPLETED");
            assertThat(rows(ALL.between(earlyEnd + 1, null))).containsExactly("2 COMPLETED");
            assertThat(rows(ALL.between(null, lateSubmit - 1))).containsExactly("1 COMPLETED");
            assertThat(rows(ALL.between(earlyEnd + 1, lateSubmit - 1))).isEmpty();
        });
    }

    @Test
    void filtersChooseAmongTheJobs() {
        cluster.submit("first", "user: alice, nodeList: n1", 2);
        cluster.submit("second", "user: bob, nodeList: n2, partition: spare", 2);
        cluster.submit("third", "user: bob, hold: true");
        cluster.after(15).request("third", "cancel");

        inTheClusterAndAfterwards(() -> {
            assertThat(rows(ALL.with(Filter.USER, "bob"))).containsExactly("2 COMPLETED", "3 CANCELLED");
            assertThat(rows(ALL.with(Filter.NAME, List.of("first", "third"))))
                    .containsExactly("1 COMPLETED", "3 CANCELLED");
            assertThat(rows(ALL.with(Filter.PARTITION, "spare"))).containsExactly("2 COMPLETED");
            assertThat(rows(ALL.with(Filter.NODE, "n[2-3]"))).containsExactly("2 COMPLETED");
            assertThat(rows(ALL.with(Filter.USER, "bob").with(Filter.STATE, "CANCELLED")))
                    .containsExactly("3 CANCELLED");
            assertThat(rows(ALL.with(Filter.ACCOUNT, "other"))).isEmpty();
        });
    }

    @Test
    void usageCountsOnlyTheSecondsWithinTheWindow() {
        cluster.submit("ended", "user: alice, gres: [gpu:2]", 10);
        cluster.submit("running", "user: bob, gres: [gpu:1]");
        cluster.after(25).delete("ended");
        JobRow ended = only(ALL.with(Filter.NAME, "ended"));
        JobRow running = only(ALL.with(Filter.NAME, "running"));

        assertThat(gpuSeconds(ALL))
                .isEqualTo(
                        Map.of("alice", 2.0 * (ended.end() - ended.start()), "bob", 1.0 * (now() - running.start())));
        assertThat(gpuSeconds(ALL.between(ended.end() - 3, ended.end() + 2)))
                .isEqualTo(Map.of("alice", 6.0, "bob", 5.0));
        assertThat(gpuSeconds(ALL.between(ended.end() + 1, ended.end() + 2))).isEqualTo(Map.of("bob", 1.0));
    }

    @Test
    void aRestartLosesNoRowAndRepeatsNone() {
        cluster.submit("gone", "", 2);
        cluster.submit("kept", "", 2);
        cluster.submit("cancelled", "hold: true");
        cluster.after(15).request("cancelled", "cancel");
        cluster.delete("gone");

        history.restart();
        cluster.submit("later", "", 2);
        cluster.after(15);

        inTheClusterAndAfterwards(() -> assertThat(rows(EVERY_ATTEMPT))
                .containsExactly("1 COMPLETED", "2 COMPLETED", "3 CANCELLED", "4 COMPLETED"));
    }

    @Test
    void rowsAreForgottenAfterTheRetention() {
        cluster.submit("early", "", 2);
        cluster.after(15).submit("late", "", 2);
        cluster.after(15);
        removeAllJobs();

        history.flushAt(
                Instant.ofEpochSecond(only(ALL.with(Filter.NAME, "late")).end()).plus(SqlHistory.RETENTION));

        assertThat(rows(ALL)).containsExactly("2 COMPLETED");
    }

    private void inTheClusterAndAfterwards(Runnable check) {
        check.run();
        removeAllJobs();
        check.run();
    }

    private void removeAllJobs() {
        cluster.objects
                .all(BatchJob.class)
                .forEach(job -> cluster.delete(job.getMetadata().getName()));
        for (int second = 0;
                second < 120 && !cluster.objects.all(BatchJob.class).isEmpty();
                second++) {
            cluster.after(1);
        }
        assertThat(cluster.objects.all(BatchJob.class)).isEmpty();
    }

    /** Each as its id and state, such as "1_2 COMPLETED". */
    private List<String> rows(JobQuery query) {
        JobList list = history.jobs(query);
        assertThat(list.warnings()).isEmpty();
        return list.jobs().stream().map(row -> row.label() + " " + row.state()).toList();
    }

    private JobRow only(JobQuery query) {
        List<JobRow> rows = history.jobs(query).jobs();
        assertThat(rows).hasSize(1);
        return rows.getFirst();
    }

    private Map<String, Double> gpuSeconds(JobQuery query) {
        return history.usage(query).rows().stream()
                .collect(Collectors.toMap(
                        UsageReport.Row::owner, row -> row.seconds().get("gres/gpu")));
    }

    private long now() {
        return cluster.objects.instant().getEpochSecond();
    }
}
