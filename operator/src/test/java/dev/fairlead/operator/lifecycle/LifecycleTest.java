package dev.fairlead.operator.lifecycle;

import static dev.fairlead.api.JobState.CANCELLED;
import static dev.fairlead.api.JobState.COMPLETED;
import static dev.fairlead.api.JobState.COMPLETING;
import static dev.fairlead.api.JobState.FAILED;
import static dev.fairlead.api.JobState.NODE_FAIL;
import static dev.fairlead.api.JobState.OUT_OF_MEMORY;
import static dev.fairlead.api.JobState.PENDING;
import static dev.fairlead.api.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.JobState;
import dev.fairlead.api.StatusCondition;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a job runs and ends, by what its pods say. */
class LifecycleTest {
    private static final String COMMAND = "command: [work]";

    @Test
    void aJobWaitsRunsAndCompletesWithOneEventForEach() {
        var story = new Story(COMMAND);
        assertThat(story.status().reason).isEqualTo("Resources");

        story.run("n1").after(90).exits(0, 0).after(5).step();

        assertThat(story.status().state).isEqualTo(COMPLETED);
        assertThat(story.status().endTime).isEqualTo("2030-01-01T00:01:30Z");
        assertThat(story.status().conditions).extracting(StatusCondition::type).contains("Complete", "Finished");
        assertThat(story.events).extracting(JobEvent::reason).containsExactly("Scheduled", "Started", "Completed");
    }

    @Test
    void aStepInWhichNothingHappensChangesNothing() {
        var story = new Story(COMMAND + ", array: '0-9'").scheduleTask(3, "n1").starts(0);
        String before = Serialization.asJson(story.status());

        assertThat(Serialization.asJson(story.after(60).step().status())).isEqualTo(before);
    }

    @Test
    void aGangFailsAsOneAndHoldsItsNodesUntilTheLastPodStops() {
        var story = new Story(COMMAND).run("n1", "n2").exits(1, 3);
        assertThat(story.status().state).isEqualTo(COMPLETING);

        story.exits(0, 143);

        assertThat(story.status().state).isEqualTo(FAILED);
        assertThat(story.status().exitCode).isEqualTo(3);
        assertThat(story.status().message).contains("on n2 exited with code 3");
    }

    @Test
    void aCommandJobNeedsEveryRankToSucceedAndAScriptJobOnlyItsScript() {
        assertThat(new Story(COMMAND).run("n1", "n2").exits(0, 0).status().state)
                .isEqualTo(RUNNING);
        assertThat(new Story("script: work")
                        .run("n1", "n2")
                        .exits(0, 0)
                        .exits(1, 143)
                        .status()
                        .state)
                .isEqualTo(COMPLETED);
    }

    @Test
    void anEvictedRankRequeuesTheGangThoughItsPeersCrashFirst() {
        var story = new Story(COMMAND).run("n1", "n2");

        story.unseen(0, story.terminated(0, 1, "Error"))
                .reports(1, story.terminated(1, 137, "Error") + ", reason: Evicted, message: low on disk");

        assertThat(story.status().state).isEqualTo(PENDING);
        assertThat(story.status().restarts).isEqualTo(1);
        assertThat(story.status().nodeList).isNull();
    }

    @ParameterizedTest
    @CsvSource({"143, 2, PENDING", "137, 2, PENDING", "143, 60, FAILED", "1, 2, FAILED"})
    void aContainerThatASignalEndedJustBeforeItsKubeletsDeletionWasStoppedForAnEarlierOne(
            int code, int later, JobState state) {
        var story = new Story(COMMAND).run("n1").after(5);

        story.unseen(0, story.terminated(0, code, "Error"))
                .after(later)
                .pod(
                        0,
                        pod -> pod.getMetadata()
                                .setDeletionTimestamp(story.now().toString()));

        assertThat(story.status().state).isEqualTo(state);
    }

    @Test
    void aPodDeletedAfterItSucceededIsNotRunAgain() {
        var story = new Story(COMMAND).run("n1").after(5);

        story.unseen(0, story.terminated(0, 0, "Completed"))
                .after(60)
                .pod(
                        0,
                        pod -> pod.getMetadata()
                                .setDeletionTimestamp(story.now().toString()));

        assertThat(story.status().state).isEqualTo(COMPLETED);
    }

    @Test
    void aFinalPhaseOverARunningContainerFreesNothing() {
        var story = new Story(COMMAND)
                .run("n1")
                .request("cancel")
                .pod(0, pod -> pod.getStatus().setPhase("Failed"));

        assertThat(story.status().state).isEqualTo(COMPLETING);
    }

    @Test
    void runningOutOfMemoryIsItsOwnState() {
        var story = new Story(COMMAND).run("n1");

        assertThat(story.reports(0, story.terminated(0, 137, "OOMKilled")).status().state)
                .isEqualTo(OUT_OF_MEMORY);
    }

    @Test
    void aScriptThatOutlivesAProcessKilledForItsMemoryIsOutOfMemoryToo() {
        var story = new Story("script: x").run("n1", "n2");

        story.reports(0, story.terminated(0, 0, "Completed, message: 'fairlead: out of memory'"))
                .exits(1, 0);

        assertThat(story.status().state).isEqualTo(OUT_OF_MEMORY);
    }

    @Test
    void aJobThatOverfillsItsScratchFailsAndIsNotRequeued() {
        var story = new Story(COMMAND).run("n1");

        story.reports(
                0,
                "reason: Evicted, message: 'Usage of EmptyDir volume \"fairlead-tmp\" exceeds the limit \"1Gi\". ', "
                        + story.terminated(0, 137, "Error"));

        assertThat(story.status().state).isEqualTo(FAILED);
        assertThat(story.status().message).contains("$TMPDIR on n1", "--tmp", "1Gi");
    }

    @Test
    void aLostNodeRequeuesTheJobUntilItsRestartsAreUsedUp() {
        var story = new Story(COMMAND + ", maxRestarts: 1").run("n1").loses("n1");
        assertThat(story.status().state).isEqualTo(PENDING);

        story.run("n2").loses("n2");

        assertThat(story.status().state).isEqualTo(NODE_FAIL);
        assertThat(story.status().message).isEqualTo("Node n2 is silent.");
    }

    @Test
    void aSidecarThatAdmissionPutFirstIsNotTakenForTheJob() {
        var story = new Story(COMMAND).schedule("n1").pod(0, LifecycleTest::inject);

        story.reports(0, besideTheProxy("waiting: {reason: ContainerCreating}"));
        assertThat(story.status().startTime).isNull();

        story.reports(0, besideTheProxy(exited(3)));
        assertThat(story.status().state).isEqualTo(COMPLETING);
        assertThat(story.status().message).contains("Container job on n1 exited with code 3");
    }

    @Test
    void aJobThatHadEndedIsNotRunAgainWhenItsPodIsDeletedWithASidecarStillRunning() {
        var story = new Story(COMMAND).run("n1").pod(0, LifecycleTest::inject);

        story.unseen(0, besideTheProxy(exited(0)))
                .after(60)
                .pod(
                        0,
                        pod -> pod.getMetadata()
                                .setDeletionTimestamp(story.now().toString()))
                .podsVanish();

        assertThat(story.status().state).isEqualTo(COMPLETED);
    }

    private static void inject(Pod pod) {
        pod.getMetadata().getAnnotations().put(Fairlead.CONTAINER_ANNOTATION, "job");
        pod.getSpec()
                .getContainers()
                .addFirst(new ContainerBuilder().withName("proxy").build());
    }

    private static String besideTheProxy(String state) {
        return "phase: Running, containerStatuses: [{name: proxy, state: {running: {startedAt: '2030-01-01T00:00:00Z'}}},"
                + " {name: job, state: {" + state + "}}]";
    }

    private static String exited(int code) {
        return "terminated: {exitCode: %d, startedAt: '2030-01-01T00:00:00Z', finishedAt: '2030-01-01T00:00:00Z'}"
                .formatted(code);
    }

    @Test
    void anArrayOfAHundredThousandStaysSmallAndTracksEachTask() {
        var story = new Story(COMMAND + ", array: 1-100000");

        story.scheduleTask(1, "n1")
                .starts(0)
                .exits(0, 0)
                .scheduleTask(2, "n1")
                .starts(0)
                .exits(0, 5);
        story.request("cancel 10-100000")
                .request("requeue 2")
                .scheduleTask(3, "n1")
                .starts(0);

        assertThat(story.status().array.tasks)
                .isEqualTo(Map.of("Completed", "1", "Pending", "2,4-9", "Running", "3", "Cancelled", "10-100000"));
        assertThat(story.status().array.restarts).isEqualTo(Map.of("1", "2"));
        assertThat(Serialization.asJson(story.status())).hasSizeLessThan(2000);
        assertThat(story.request("cancel").exits(0, 143).status().state).isEqualTo(CANCELLED);
    }

    @Test
    void termsThatPassTheSchemaButMakeNoSenseFailTheJobByName() {
        var status = new Story(COMMAND + ", array: 3-1").status();

        assertThat(status.state).isEqualTo(FAILED);
        assertThat(status.message).startsWith("spec.array: the range '3-1' must rise");
    }

    @Test
    void anArrayNamesEachOfItsNodesOnce() {
        var story = new Story(COMMAND + ", array: 1-3")
                .scheduleTask(1, "n2")
                .scheduleTask(2, "n1")
                .scheduleTask(3, "n2");

        assertThat(story.status().nodeList).isEqualTo("n[1-2]");
    }
}
