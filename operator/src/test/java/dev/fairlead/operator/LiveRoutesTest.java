package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Occupancy;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.UsageReport;
import dev.fairlead.operator.usage.Checkpoint;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The rows behind squeue, sacct, sreport and why. */
class LiveRoutesTest {
    private final TestCluster cluster = new TestCluster();

    @Test
    void anArrayHasARowForEachRunningTaskAndOneForTheRestOfEachKind() {
        cluster.submit("array", "array: 1-9, gres: [gpu:2], timeLimit: 1h");
        cluster.after(10).request("array", "hold 8-9");
        cluster.request("array", "cancel 7");
        cluster.request("array", "adminhold 5-6");

        assertThat(rows(LiveApi.JOBS, JobQuery.ALL))
                .extracting(JobRow::tasks, JobRow::rawId, JobRow::state, JobRow::reason)
                .containsExactly(
                        tuple("1", 2L, SlurmState.RUNNING, "None"),
                        tuple("2", 3L, SlurmState.RUNNING, "None"),
                        tuple("3-4", 1L, SlurmState.PENDING, "Resources"),
                        tuple("5-6", 1L, SlurmState.PENDING, "JobHeldAdmin"),
                        tuple("8-9", 1L, SlurmState.PENDING, "JobHeldUser"));
    }

    @Test
    void eachWaitingTaskOfAnArrayHasItsOwnPlaceInThePlan() {
        long array = cluster.submit("array", "array: 1-4, exclusive: true, timeLimit: 1h");
        cluster.after(10);

        assertThat(cluster.ask(LiveApi.OCCUPANCY, Occupancy.class).plannedTasks())
                .extracting(Occupancy.PlannedTask::job, Occupancy.PlannedTask::nodeList)
                .containsExactly(tuple(array + "_3", "n1"), tuple(array + "_4", "n2"));
    }

    @Test
    void aTasksNumberNamesThatTaskAloneWhetherItRunsOrWaits() {
        long array = cluster.submit("array", "array: 1-4%1");
        long next = cluster.submit("next", "hold: true");
        cluster.after(10).restartOperator();

        List<String> numbers = List.of(Long.toString(array + 1), Long.toString(array + 4));
        assertThat(rows(LiveApi.JOBS, JobQuery.ALL.with(JobQuery.Filter.JOB, numbers)))
                .extracting(JobRow::tasks, JobRow::rawId, JobRow::state)
                .containsExactly(tuple("1", array + 1, SlurmState.RUNNING), tuple("4", array + 4, SlurmState.PENDING));
        assertThat(next).isEqualTo(array + 5);
    }

    @Test
    void historyFindsATaskThatNeverStartedByItsOwnNumber() {
        long array = cluster.submit("array", "array: 1-6%1");
        cluster.after(10).request("array", "cancel 5-6");
        cluster.after(10);

        List<String> numbers = List.of(Long.toString(array + 3), Long.toString(array + 6));
        assertThat(rows(LiveApi.HISTORY, JobQuery.ALL.with(JobQuery.Filter.JOB, numbers)))
                .extracting(JobRow::tasks, JobRow::rawId, JobRow::state)
                .containsExactly(
                        tuple("3", array + 3, SlurmState.PENDING), tuple("6", array + 6, SlurmState.CANCELLED));
    }

    @Test
    void anArrayThatWasStoredWithoutAFirstTaskIdKeepsTheNumbersThatItsTasksHave() {
        long array = cluster.submit("array", "array: 1-4%2");
        cluster.after(10).change(BatchJob.class, "array", job -> job.getStatus().firstTaskId = null);
        cluster.restartOperator();

        assertThat(rows(LiveApi.JOBS, JobQuery.ALL))
                .extracting(JobRow::tasks, JobRow::rawId)
                .containsExactly(tuple("1", array), tuple("2", array + 1), tuple("3-4", array));
    }

    @Test
    void historyKeepsEveryAttemptOfAJobThatIsGone() {
        cluster.submit("job", "gres: [gpu:1], ttlSecondsAfterFinished: 1", 20);
        cluster.after(10).request("job", "requeue");
        assertThat(cluster.after(60).objects.all(BatchJob.class)).isEmpty();

        List<JobRow> all = rows(LiveApi.HISTORY, JobQuery.ALL.with(JobQuery.Flag.DUPLICATES));

        assertThat(all).extracting(JobRow::state).containsExactly(SlurmState.REQUEUED, SlurmState.COMPLETED);
        assertThat(rows(LiveApi.HISTORY, JobQuery.ALL)).containsExactly(all.getLast());
        assertThat(cluster.ask(JobQuery.ALL.on(LiveApi.USAGE), UsageReport.class)
                        .rows())
                .singleElement()
                .extracting(row -> row.seconds().get("gres/gpu"))
                .isEqualTo(
                        all.stream().mapToDouble(row -> row.end() - row.start()).sum());
    }

    @Test
    void anAttemptThatMayHaveRunOnALostNodeHasARowAndACharge() {
        cluster.submit("job", "user: alice, nodeList: n1, noRequeue: true");
        cluster.after(1);
        for (int second = 0; second < 30; second++) {
            cluster.objects.tick();
        }
        cluster.objects.delete(cluster.objects.all(Node.class).getFirst(), null);
        cluster.restartOperator();

        assertThat(cluster.after(60).summary("job")).isEqualTo("NodeFail NodeDown");
        assertThat(rows(LiveApi.HISTORY, JobQuery.ALL))
                .extracting(JobRow::state, row -> row.end() - row.start())
                .containsExactly(tuple(SlurmState.NODE_FAIL, 31L));
        assertThat(cluster.server
                        .named("fairlead-usage", Checkpoint.class)
                        .load()
                        .orElseThrow()
                        .associations())
                .extracting(entry -> entry.used().get("cpu"))
                .containsExactly(31.0);
    }

    @Test
    void aCancelledJobNamesWhoCancelledIt() {
        cluster.submit("job", "");
        cluster.after(5).request("job", "cancel #by=bob");

        JobRow row = cluster.after(10)
                .ask(JobQuery.ALL.on(LiveApi.HISTORY), JobList.class)
                .jobs()
                .getFirst();

        assertThat(row.state()).isEqualTo(SlurmState.CANCELLED);
        assertThat(row.detail().cancelledBy()).isEqualTo("bob");
        assertThat(row.detail().exitCode()).isEqualTo(143);
    }

    @Test
    void whyNamesWhoIsAheadAndWhatWouldStartNow() {
        cluster.submit("running", "nodes: 2, gpusPerNode: 1, timeLimit: 1h");
        long ahead = cluster.submit("ahead", "gres: [gpu:2], timeLimit: 1h");
        long job = cluster.submit("job", "gres: [gpu:2], timeLimit: 30m");

        Explanation why = cluster.ask(
                JobQuery.ALL.with(JobQuery.Filter.JOB, Long.toString(job)).on(LiveApi.WHY), Explanation.class);

        assertThat(why.ahead()).extracting(rival -> rival.job().id()).containsExactly(ahead);
        assertThat(why.alternatives())
                .extracting(Explanation.Alternative::options)
                .containsExactly("--gres=gpu:1");
    }

    @Test
    void theStatusAndWhyKeepTheCauseOfARefusalUntilTheJobStarts() {
        long job = cluster.submit("job", "nodeList: n1");
        String why = JobQuery.ALL.with(JobQuery.Filter.JOB, Long.toString(job)).on(LiveApi.WHY);
        cluster.change(Pod.class, "job-1-1-0", pod -> {
            pod.getSpec().setNodeName("n1");
            pod.setStatus(new PodStatusBuilder()
                    .withPhase("Failed")
                    .withReason("OutOfcpu")
                    .withMessage("no room")
                    .build());
        });

        Set<String> reasons = new HashSet<>();
        for (int second = 0; second < 30 && cluster.status("job").startTime == null; second++) {
            reasons.add(cluster.status("job").reason);
            assertThat(cluster.status("job").message).containsOnlyOnce("OutOfcpu: no room");
            assertThat(cluster.ask(why, Explanation.class).job().detail().message())
                    .containsOnlyOnce("OutOfcpu: no room");
            cluster.after(1);
        }

        assertThat(reasons).contains("JobLaunchFailure", "ReqNodeNotAvail", "Starting");
        assertThat(cluster.status("job").message).isEqualTo("The job is running.");
    }

    private List<JobRow> rows(String route, JobQuery query) {
        return cluster.ask(query.on(route), JobList.class).jobs();
    }
}
