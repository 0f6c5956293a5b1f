package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.PodTemplate.asking;
import static dev.fairlead.e2e.harness.PodTemplate.withoutGpus;
import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Manifest;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.PodTemplate;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workload;
import dev.fairlead.e2e.harness.Workstation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Fairlead stops and restarts workloads without fighting the controllers that make their pods. */
class WorkloadLifeTest {
    /** A controller that was going to make pods again would have done so by then. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void workloadsAreCancelledPreemptedTimedOutAndMended() {
        Workstation administrator = Workstation.ofAdministrator(cluster);

        sideBySide(
                this::aPreemptedJobGoesWholeAndComesBackUnharmed,
                () -> aCancelledJobStaysSuspended(administrator),
                this::aJobEndsAtItsTimeLimit,
                this::aStatefulSetsNewPodTakesThePlaceOfTheOld);
    }

    @Slow
    @Test
    void ownersGoOnMakingPods() {
        Workstation administrator = Workstation.ofAdministrator(cluster);

        sideBySide(
                () -> aDeploymentsNextPodIsANewJob(administrator),
                () -> cancellingAWaitingJobRemovesItsPods(administrator),
                () -> aJobThatIsResumedByHandIsANewJob(administrator),
                this::aBarePodEndsAtItsLimitAndKeepsItsLog,
                this::anIndexKeepsItsRankAndItsCard,
                this::aJobsWavesRunOnTheSameCards);
    }

    private void aPreemptedJobGoesWholeAndComesBackUnharmed() {
        cluster.patch("schedulingpolicy/default", "spec: {preemption: {by: PartitionTier}}");
        cluster.apply("Partition", "urgent", "priorityTier: 10, image: busybox:1");
        Workload victim =
                create(Manifest.job("victim", Manifest.indexed(2) + ", backoffLimit: 0", asking("gpu:a100:2")));
        List<Pod> first = victim.startedPods(2);
        Job job = victim.job().awaitState("Running");
        String id = job.status("id");

        // One of the victim's pods would make room enough.
        Job urgent = cluster.submit("urgent", "partition: urgent, gres: [gpu:a100:1]");

        assertThat(urgent.view().cards()).hasSize(1);
        assertThat(first).noneMatch(WorkloadLifeTest::stillRuns);
        assertThat(victim.pods()).allMatch(pod -> pod.node().isEmpty());
        urgent.finish();
        assertThat(victim.views(2))
                .flatExtracting(ContainerView::cards)
                .hasSize(4)
                .doesNotHaveDuplicates();
        victim.finish();
        assertThat(victim.awaitComplete().owningJob().at("/status/failed").asInt())
                .isZero();
        assertThat(victim.jobs()).containsExactly(job);
        assertThat(job.awaitState("Completed").status("id")).isEqualTo(id);
        assertThat(job.status("restarts")).isEqualTo("1");
    }

    private void aCancelledJobStaysSuspended(Workstation administrator) {
        Workload cancelled = create(Manifest.job("cancelled", "backoffLimit: 0", asking("shard:h100:1")));
        cancelled.startedPods(1);
        Job job = cancelled.job();

        administrator.run("scancel " + job.status("id"));

        staysStopped(cancelled, job.awaitState("Cancelled"));
    }

    private void aJobEndsAtItsTimeLimit() {
        Workload overrun =
                create(Manifest.job("overrun", "", asking("shard:h100:1").annotated("time", "4s")));

        Job job = overrun.job().awaitState("Timeout");

        assertThat(secondsRun(job)).isBetween(4L, 14L);
        staysStopped(overrun, job);
    }

    private void aStatefulSetsNewPodTakesThePlaceOfTheOld() {
        Workload bench = create(Manifest.statefulSet("bench", 1, asking("gpu:h100:1")));

        replaceLastPod(bench, 1);
    }

    private void anIndexKeepsItsRankAndItsCard() {
        Workload gang = create(Manifest.job("gang", Manifest.indexed(2), asking("gpu:a100:2")));
        Pod survivor = gang.startedPods(2).getFirst();
        Workload rival = create(Manifest.pod("rival", asking("gpu:a100:2")));
        rival.job().awaitReason("Resources");

        replaceLastPod(gang, 2);

        assertThat(survivor).matches(WorkloadLifeTest::stillRuns);
        assertThat(rival.pods()).allMatch(pod -> pod.node().isEmpty());
    }

    private static void replaceLastPod(Workload workload, int pods) {
        Pod old = workload.startedPods(pods).getLast();
        List<String> cards = ContainerView.of(old).cards();
        Job job = workload.job();

        Api.delete(old.path());

        Pod successor = workload.startedPods(pods).getLast();
        assertThat(uid(successor)).isNotEqualTo(uid(old));
        assertThat(ContainerView.of(successor).cards()).isNotEmpty().isEqualTo(cards);
        assertThat(List.of("jobId", "attempt", "rank"))
                .allSatisfy(field -> assertThat(successor.allocation().path(field))
                        .isEqualTo(old.allocation().path(field)));
        assertThat(workload.jobs()).containsExactly(job);
        assertThat(job.status("state")).isEqualTo("Running");
    }

    private void aDeploymentsNextPodIsANewJob(Workstation administrator) {
        Workload service = create(Manifest.deployment("service", 1, asking("shard:h100:1")));
        Pod first = service.startedPods(1).getFirst();
        Job job = service.job();

        administrator.run("scancel " + job.status("id"));

        job.awaitState("Cancelled");
        Pod next = service.startedPods(1).getFirst();
        assertThat(next.name()).isNotEqualTo(first.name());
        assertThat(ContainerView.of(next).cards()).hasSize(1);
        throughout(QUIET, () -> {
            assertThat(next).matches(WorkloadLifeTest::stillRuns);
            assertThat(service.jobs()).hasSize(2);
        });
    }

    private void cancellingAWaitingJobRemovesItsPods(Workstation administrator) {
        PodTemplate impossible = asking("gpu:h100:9");
        Workload bare = create(Manifest.pod("bare", impossible));
        Workload owned = create(Manifest.job("owned", "", impossible));

        administrator.run(
                "scancel %s %s".formatted(bare.job().status("id"), owned.job().status("id")));

        bare.job().awaitState("Cancelled");
        assertThat(bare.pods()).isEmpty();
        staysStopped(owned, owned.job().awaitState("Cancelled"));
        assertThat(bare.jobs()).hasSize(1);
    }

    private void aJobThatIsResumedByHandIsANewJob(Workstation administrator) {
        Workload again = create(Manifest.job("again", "", asking("shard:h100:1")));
        again.startedPods(1);
        String id = again.job().status("id");
        administrator.run("scancel " + id);
        again.job().awaitState("Cancelled");

        cluster.kubectl().run("patch", "job/again", "--type=merge", "--patch={\"spec\": {\"suspend\": false}}");

        assertThat(again.views(1).getFirst().cards()).hasSize(1);
        assertThat(again.job().awaitState("Running").status("id")).isNotEqualTo(id);
    }

    private void aBarePodEndsAtItsLimitAndKeepsItsLog() {
        Workload brief = create(Manifest.pod("brief", asking("shard:h100:1").annotated("time", "12s")));
        Workload deadline = create(Manifest.pod("deadline", withoutGpus().withSpec("activeDeadlineSeconds: 600")));

        Job job = brief.job().awaitState("Timeout");

        assertThat(secondsRun(job)).isBetween(12L, 22L);
        assertThat(brief.pods()).singleElement().matches(Pod::hasEnded);
        assertThat(brief.views(1).getFirst().cards()).hasSize(1);
        assertThat(deadline.job()
                        .awaitState("Running")
                        .status()
                        .at("/attempts/0/timeLimitSeconds")
                        .asInt())
                .isEqualTo(600);
    }

    private void aJobsWavesRunOnTheSameCards() {
        Workload waves = create(Manifest.job(
                "waves", "completions: 5, parallelism: 2", asking("gpu:h100:1").running(ContainerView.REPORT)));

        List<ContainerView> views = waves.awaitComplete().views(5);

        assertThat(views).allSatisfy(view -> assertThat(view.cards()).hasSize(1));
        assertThat(views.stream().map(ContainerView::cards).distinct()).hasSize(2);
        assertThat(waves.jobs()).hasSize(1);
        assertThat(waves.job().awaitState("Completed").status("lastAttempt")).isEqualTo("1");
    }

    /** Its Job is suspended and says why, has lost nothing of its backoffLimit, and makes neither pods nor jobs. */
    private static void staysStopped(Workload workload, Job job) {
        throughout(QUIET, () -> {
            assertThat(workload.isSuspended()).isTrue();
            assertThat(workload.pods()).isEmpty();
            assertThat(workload.jobs()).containsExactly(job);
        });
        assertThat(workload.owningJob().at("/status/failed").asInt()).isZero();
        eventually(() -> assertThat(workload.events("Job"))
                .anySatisfy(event -> assertThat(event).containsIgnoringCase("job " + job.status("id"))));
    }

    private static long secondsRun(Job job) {
        return Duration.between(Instant.parse(job.status("startTime")), Instant.parse(job.status("endTime")))
                .toSeconds();
    }

    private static boolean stillRuns(Pod pod) {
        Pod now = new Pod(Api.get(pod.path()));
        return uid(now).equals(uid(pod))
                && now.json().at("/status/containerStatuses/0/state").has("running");
    }

    private static String uid(Pod pod) {
        return pod.json().at("/metadata/uid").asText();
    }

    private Workload create(Manifest manifest) {
        return Workload.create(cluster, manifest);
    }
}
