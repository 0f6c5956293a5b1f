package dev.fairlead.operator;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.Qos;
import dev.fairlead.api.RequestReceipt;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PriorityList;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The request update, from the annotation to the pods. */
class UpdateTest {
    private static final String ALL_CARDS = "nodes: 2, gres: [gpu:2], timeLimit: 1h";

    private final TestCluster cluster = new TestCluster();

    @Test
    void anUpdatedJobKeepsItsPlaceItsDependentsAndItsSpec() {
        cluster.submit("blocker", ALL_CARDS, 20);
        long id = cluster.submit("job", "gres: [gpu:1], nodes: 2, exclude: other, timeLimit: 1h", 10);
        cluster.submit("next", "dependency: 'afterok:" + id + "'");
        cluster.after(3).submit("later", ALL_CARDS);
        String eligible = cluster.after(3).status("job").eligibleTime;
        String spec = storedSpec("job");

        update("job", "nodes=1 gres=gpu:2 memory=3Gi exclude=n1 jobName=two%20words");
        cluster.restartOperator();

        assertThat(cluster.status("job").eligibleTime).isEqualTo(eligible);
        assertThat(cluster.after(24).summary("job")).isEqualTo("Running None");
        assertThat(cluster.summary("later")).startsWith("Pending");
        assertThat(cluster.status("job").nodeList).isEqualTo("n2");
        assertThat(cluster.status("job").attempts.getFirst().nodes.getFirst().memoryMiB)
                .isEqualTo(3072);
        assertThat(variables("job-", "SLURM_JOB_NAME")).containsExactly("two words");
        assertThat(cluster.after(20).summary("next")).isEqualTo("Running None");
        assertThat(storedSpec("job")).isEqualTo(spec);
    }

    @Test
    void aStartThatWasDecidedBeforeAnUpdateIsNotStored() {
        cluster.objects.update(
                cluster.objects.create(BatchJob.class, "job", "spec: {command: [work], nodeList: n1}"),
                job -> job.getMetadata().getAnnotations().put(Fairlead.REQUEST_ANNOTATION, "update nodeList=n2"));

        assertThat(cluster.after(8).status("job").nodeList).isEqualTo("n2");
    }

    @Test
    void aDependencyCanBeMendedClearedOrAdded() {
        cluster.submit("first", "", 1);
        cluster.submit("blocker", ALL_CARDS, 30);
        cluster.submit("mended", "dependency: 'afternotok:first'");
        cluster.submit("cleared", "dependency: 'afterok:nothing'");
        cluster.submit("added", "gres: [gpu:1]");
        assertThat(cluster.after(12).summary("mended")).isEqualTo("Pending DependencyNeverSatisfied");

        update("mended", "dependency=afterok:blocker");
        update("cleared", "dependency=");
        update("added", "dependency=afterok:cleared");

        assertThat(cluster.after(6).summary("cleared")).isEqualTo("Running None");
        assertThat(cluster.summary("mended")).isEqualTo("Pending Dependency");
        assertThat(cluster.after(30).summary("mended")).isEqualTo("Running None");
        assertThat(cluster.summary("added")).isEqualTo("Pending Dependency");
    }

    @Test
    void anUpdatedDependencyThatWasMetStaysMet() {
        cluster.submit("first", "", 1);
        cluster.submit("blocker", ALL_CARDS);
        cluster.after(12).submit("job", "gres: [gpu:1]");
        update("job", "dependency=afterok:first");

        cluster.request("first", "hold");
        cluster.request("first", "requeue");
        cluster.restartOperator();

        assertThat(cluster.after(2).summary("job")).isEqualTo("Pending Resources");
    }

    @Test
    void aBeginTimeCountsFromTheUpdateAndANiceValueChangesTheOrder() {
        cluster.submit("blocker", ALL_CARDS, 30);
        cluster.submit("first", ALL_CARDS);
        cluster.submit("second", ALL_CARDS);
        cluster.submit("timed", "begin: now+1d");

        update("first", "nice=5000");
        cluster.after(20);
        update("timed", "begin=now+15s");

        assertThat(cluster.after(10).summary("timed")).isEqualTo("Pending BeginTime");
        assertThat(cluster.after(15).summary("timed")).isEqualTo("Running None");
        assertThat(cluster.summary("second")).isEqualTo("Running None");
    }

    @Test
    void singleTasksRunAndShowAsTheyWereUpdated() {
        cluster.submit("a", "array: 1-6%1, timeLimit: 1h");
        cluster.after(6);
        update("a", "2 dependency=afterok:nothing");
        update("a", "3 begin=now+1h");
        update("a", "4 timeLimit=10 cpusPerTask=3 jobName=wide");
        update("a", "6 nice=7 timeLimit=-20");
        update("a", "arrayThrottle=3");
        cluster.restartOperator();

        assertThat(cluster.after(8)
                        .ask(JobQuery.ALL.on(LiveApi.JOBS), JobList.class)
                        .jobs())
                .extracting(JobRow::tasks, JobRow::reason, JobRow::timeLimit, JobRow::cpus, JobRow::name)
                .containsExactly(
                        tuple("1", "None", 3600L, 1, "a"),
                        tuple("2", "Dependency", 3600L, 1, "a"),
                        tuple("3", "BeginTime", 3600L, 1, "a"),
                        tuple("4", "None", 600L, 3, "wide"),
                        tuple("5", "None", 3600L, 1, "a"),
                        tuple("6", "JobArrayTaskLimit", 2400L, 1, "a"));
        assertThat(variables("a-", "SLURM_JOB_NAME")).containsExactlyInAnyOrder("a", "wide", "a");
    }

    @Test
    void sprioAndWhyTellTasksApart() {
        cluster.submit("blocker", ALL_CARDS);
        long id = cluster.submit("a", "array: 1-2, gres: [gpu:1]");
        update("a", "2 nice=7");
        cluster.after(6);

        assertThat(cluster.ask(JobQuery.ALL.on(LiveApi.PRIORITIES), PriorityList.class)
                        .jobs())
                .extracting(row -> row.job().tasks() + " " + row.nice())
                .containsExactly("1 0", "2 7");
        String why = JobQuery.ALL.with(JobQuery.Filter.JOB, id + "_2").on(LiveApi.WHY);
        assertThat(cluster.ask(why, Explanation.class).job().tasks()).isEqualTo("2");
    }

    @Test
    void freeingOneTaskOfItsDependencyFreesNoOther() {
        cluster.submit("a", "array: 1-3, dependency: 'afterok:nothing'");

        update("a", "2 dependency=");

        assertThat(cluster.after(8).status("a").array.tasks).isEqualTo(Map.of("Running", "2", "Pending", "1,3"));
    }

    @Test
    void tasksThatHaveStartedKeepTheirSizeAndTheAnswerSaysSo() {
        cluster.submit("a", "array: 1-3%1");
        cluster.after(6).request("a", "update cpusPerTask=2 arrayThrottle=0");

        assertThat(cluster.status("a").request.accepted).isFalse();
        assertThat(cluster.status("a").request.message)
                .endsWith("2 of the array's tasks, but not of 1 that are no longer pending.");
        assertThat(cluster.after(6).status("a").attempts)
                .extracting(attempt -> attempt.nodes.getFirst().cpus)
                .containsExactly(1, 2, 2);
    }

    @Test
    void aRunningJobIsShortenedByItsOwnerAndRaisedOnlyByExtend() {
        cluster.submit("job", "timeLimit: 1h, timeMin: 30m");
        cluster.after(6);
        update("job", "timeLimit=20s");

        assertThat(refusal("job", "timeLimit=21s")).contains("only an administrator may raise");
        cluster.request("job", "extend timeLimit=+20s");

        assertThat(cluster.after(25).summary("job")).isEqualTo("Running None");
        assertThat(cluster.after(25).summary("job")).isEqualTo("Timeout TimeLimit");
        assertThat(refusal("job", "comment=late")).contains("already finished");
        cluster.request("job", "requeue");
        assertThat(cluster.after(6).summary("job")).isEqualTo("Running None");
    }

    @Test
    void aLaterEditOfTheSpecWinsForGood() {
        cluster.submit("job", "hold: true, timeLimit: 1h");
        update("job", "timeLimit=10 partition=spare");
        assertThat(cluster.status("job").timeLimit).isEqualTo("00:10:00");

        for (int hours : List.of(2, 1)) {
            cluster.change(BatchJob.class, "job", job -> {
                job.getSpec().timeLimit = new IntOrString(hours + "h");
                job.getMetadata().setGeneration(job.getMetadata().getGeneration() + 1);
            });
            assertThat(cluster.status("job").timeLimit).isEqualTo("0" + hours + ":00:00");
        }
        assertThat(cluster.status("job").partition).isEqualTo("spare");
    }

    @Test
    void limitsAreCheckedAgain() {
        cluster.create(Qos.class, "small", "spec: {limits: {maxTresPerJob: cpu=2, maxSubmitJobs: 1}}");
        cluster.delete(Account.class, "default");
        cluster.create(Account.class, "default", "spec: {default: true, qos: [normal, small]}");
        cluster.submit("job", "hold: true, qos: small");
        cluster.submit("other", "hold: true");

        assertThat(refusal("job", "cpusPerTask=3")).endsWith("(QOSMaxCpuPerJobLimit).");
        assertThat(refusal("other", "qos=small")).endsWith("(QOSMaxSubmitJobPerUserLimit).");
        update("job", "cpusPerTask=2");
    }

    @Test
    void aJobThatCannotRunCanBeRenamedAndMended() {
        cluster.submit("job", "nodes: 3");

        update("job", "jobName=other");
        update("job", "nodes=2");

        assertThat(cluster.after(8).summary("job")).isEqualTo("Running None");
    }

    @Test
    void aRefusalSaysWhatIsWrongAndChangesNothing() {
        cluster.submit("job", "hold: true");
        Map.ofEntries(
                        entry("", "an update names fields"),
                        entry("image=other", "\"image\" is not a field that can be updated"),
                        entry("nice=5 loose", "\"loose\" is not FIELD=VALUE"),
                        entry("comment=50%", "written as %25"),
                        entry("comment=%00", "comment: cannot hold a zero byte"),
                        entry("comment=" + "x".repeat(1025), "comment: may have at most 1024 characters"),
                        entry("nice=-5", "nice: \"-5\" is not a number from 0"),
                        entry("tasks=9999999999", "tasks: "),
                        entry("nodes=x", "spec.nodes: "),
                        entry("nodes=3", "(PartitionConfig)"),
                        entry("memory=5", "quantity with its unit"),
                        entry("memory=1Gi memoryPerCpu=1Gi", "cannot be combined"),
                        entry("gres=gpu:1,shard:1", "(BadConstraints)"),
                        entry("begin=2030-13-45", "begin: \"2030-13-45\" is not a time"),
                        entry("timeLimit=", "timeLimit: "),
                        entry("timeLimit=+5", "has no time limit to add to"),
                        entry("partition=none", "(PartitionConfig)"),
                        entry("dependency=afterok:job", "cannot depend on itself"),
                        entry("dependency=soon", "is not a dependency"),
                        entry("mailUser=a%0Ab", "mailUser: "),
                        entry("output=out", "only in a job with a script"),
                        entry("arrayThrottle=2", "is for arrays"),
                        entry("3 nice=1", "the job is not an array"))
                .forEach((words, cause) -> assertThat(refusal("job", words)).contains(cause));

        assertThat(cluster.status("job").updates).isNull();
    }

    @Test
    void theTasksOfAnArrayDifferInSoManyWaysAtMost() {
        cluster.submit("a", "array: 0-200, hold: true");
        for (int task = 1; task < 100; task++) {
            update("a", task + " nice=" + task);
        }

        assertThat(refusal("a", "100 nice=100")).contains("at most 100 ways");
        update("a", "100 nice=99");
        cluster.request("a", "cancel 1");
        update("a", "101 nice=101");
    }

    @Test
    void aWorkloadTakesANewLimitButKeepsTheSizeOfItsPods() {
        WorkloadCluster workloads = new WorkloadCluster();
        workloads.cluster.submit("blocker", ALL_CARDS);
        new Manifests(workloads.cluster.objects).pod("pod", "", 1);

        assertThat(workloads.after(6).request("pod", "update timeLimit=10")).isEqualTo("Updated timeLimit.");
        assertThat(workloads.status("pod").timeLimit).isEqualTo("00:10:00");
        assertThat(workloads.request("pod", "update nodes=2")).contains("comes from the pods of Pod pod");
    }

    @Test
    void theSiteCancelsJobsWhoseDependencyFailsUnlessTheySayOtherwise() {
        cluster.delete(SchedulingPolicy.class, "default");
        cluster.create(SchedulingPolicy.class, "default", "spec: {killOnInvalidDependency: true}");
        cluster.submit("first", "", 5);
        cluster.submit("usual", "dependency: 'afternotok:first'");
        cluster.submit("patient", "dependency: 'afternotok:first', killOnInvalidDependency: false");
        cluster.submit("held", "dependency: 'afternotok:first', hold: true");
        cluster.submit("clean-up", "dependency: 'afterany:usual'");
        cluster.submit("a", "array: 1-2, dependency: 'afternotok:first'");
        update("a", "2 dependency=afterok:nothing");
        cluster.after(25);

        assertThat(Stream.of("usual", "patient", "held", "clean-up").map(cluster::summary))
                .containsExactly(
                        "Cancelled DependencyNeverSatisfied",
                        "Pending DependencyNeverSatisfied",
                        "Pending JobHeldUser",
                        "Running None");
        assertThat(cluster.status("a").array.tasks).isEqualTo(Map.of("Cancelled", "1", "Pending", "2"));
    }

    private void update(String job, String words) {
        cluster.request(job, "update " + words);
        RequestReceipt receipt = cluster.status(job).request;
        assertThat(receipt.value).isEqualTo("update " + words);
        assertThat(receipt.accepted).as(receipt.message).isTrue();
    }

    private String refusal(String job, String words) {
        cluster.request(job, "update " + words);
        assertThat(cluster.status(job).request.accepted).as(words).isFalse();
        return cluster.status(job).request.message;
    }

    private String storedSpec(String name) {
        return cluster.objects.all(BatchJob.class).stream()
                .filter(job -> job.getMetadata().getName().equals(name))
                .map(job -> MemoryCluster.JSON.asJson(job.getSpec()))
                .findFirst()
                .orElseThrow();
    }

    private List<String> variables(String podPrefix, String name) {
        return cluster.objects.all(Pod.class).stream()
                .filter(pod -> pod.getMetadata().getName().startsWith(podPrefix))
                .flatMap(pod -> pod.getSpec().getContainers().getFirst().getEnv().stream())
                .filter(variable -> variable.getName().equals(name))
                .map(EnvVar::getValue)
                .toList();
    }
}
