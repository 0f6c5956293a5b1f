package dev.fairlead.operator.lifecycle;

import static dev.fairlead.api.JobState.CANCELLED;
import static dev.fairlead.api.JobState.COMPLETED;
import static dev.fairlead.api.JobState.COMPLETING;
import static dev.fairlead.api.JobState.DEADLINE;
import static dev.fairlead.api.JobState.FAILED;
import static dev.fairlead.api.JobState.NODE_FAIL;
import static dev.fairlead.api.JobState.OUT_OF_MEMORY;
import static dev.fairlead.api.JobState.PENDING;
import static dev.fairlead.api.JobState.PREEMPTED;
import static dev.fairlead.api.JobState.RUNNING;
import static dev.fairlead.api.JobState.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.JobState;
import dev.fairlead.api.StatusCondition;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    void theTimeLimitCountsFromTheStartAndCanBeExtended() {
        var story = new Story(COMMAND).schedule("n1").after(100).starts(0);
        assertThat(story.wakeAt).contains(story.now().plusSeconds(3600));

        story.job.getSpec().timeLimit = new IntOrString("2h");
        story.job.getMetadata().setGeneration(2L);
        assertThat(story.after(7199).step().status().state).isEqualTo(RUNNING);

        story.after(1).step().exits(0, 143);
        assertThat(story.status().state).isEqualTo(TIMEOUT);
        assertThat(story.status().signal).isEqualTo(15);
    }

    @ParameterizedTest
    @CsvSource({
        "3600 0, 3605, 143, Error, TIMEOUT",
        "3600 0, 3605, 0, Completed, TIMEOUT",
        "3600 0, 3604, 0, Completed, COMPLETED",
        "60 0, 70, 143, Error, TIMEOUT",
        "3600 0, 3605, 255, Unknown, PENDING",
        "unlimited, 3605, 0, Completed, COMPLETED",
        "'', 3605, 0, Completed, COMPLETED"
    })
    void aJobThatItsNodeStoppedWhileTheOperatorWasAwayHasTimedOut(
            String nodesLimit, int seconds, int code, String reason, JobState state) {
        var story = new Story(COMMAND)
                .run("n1")
                .pod(0, pod -> pod.getMetadata().getAnnotations().put(NodeTimeLimit.ANNOTATION, nodesLimit))
                .after(seconds);

        assertThat(story.reports(0, story.terminated(0, code, reason)).status().state)
                .isEqualTo(state);
    }

    @Test
    void aJobThatItsNodeStoppedBeforeAnExtensionArrivedHasTimedOut() {
        var story = new Story(COMMAND)
                .run("n1")
                .pod(0, pod -> pod.getMetadata().getAnnotations().put(NodeTimeLimit.ANNOTATION, "unlimited"))
                .after(70);

        story.reports(0, story.terminated(0, 0, "Completed, message: " + NodeTimeLimit.VERDICT));

        assertThat(story.status().state).isEqualTo(TIMEOUT);
    }

    @Test
    void aSlowStartDoesNotCarryAJobPastItsDeadline() {
        var story = new Story(COMMAND + ", timeMin: 10, deadline: now+30m").schedule("n1");

        story.after(60).starts(0);

        assertThat(story.status().attempts.getFirst().timeLimitSeconds).isEqualTo(29 * 60);
    }

    @ParameterizedTest
    @CsvSource({
        "initContainerStatuses, create, PENDING",
        "initContainerStatuses, start, PENDING",
        "containerStatuses, create, PENDING",
        "containerStatuses, start, NODE_FAIL"
    })
    void aStartThatTheKubeletsRestartBreaksOffIsNoFailureOfTheJob(String list, String step, JobState state) {
        var story = new Story(COMMAND + ", noRequeue: true").schedule("n1");

        story.reports(0, """
                phase: Failed, %s: [{name: job, state: {terminated: {exitCode: 128, reason: StartError, \
                message: 'failed to %s containerd task: context canceled: unknown', \
                startedAt: '1970-01-01T00:00:00Z', finishedAt: '%s'}}}]""".formatted(list, step, story.now()));

        assertThat(story.status().state).isEqualTo(state);
    }

    @Test
    void aContainerThatCouldNotBeRunHasNotTimedOut() {
        var story = new Story(COMMAND)
                .schedule("n1")
                .pod(0, pod -> pod.getMetadata().getAnnotations().put(NodeTimeLimit.ANNOTATION, "3600 0"));

        story.reports(0, story.terminated(0, 128, "StartError").replaceFirst("2030", "1970"));

        assertThat(story.status().state).isEqualTo(FAILED);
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
    void aCancelThatMeetsACompletedJobChangesNothing() {
        var story = new Story(COMMAND).run("n1");

        story.unseen(0, story.terminated(0, 0, "Completed")).request("cancel");

        assertThat(story.status().state).isEqualTo(COMPLETED);
        assertThat(story.events).noneMatch(JobEvent::warning);
    }

    @Test
    void aStartProposedForACancelledOrHeldJobIsDropped() {
        assertThat(new Story(COMMAND).request("cancel").schedule("n1").status().attempts)
                .isEmpty();
        assertThat(new Story(COMMAND + ", hold: true").schedule("n1").status().attempts)
                .isEmpty();
        assertThat(new Story(COMMAND + ", hold: true")
                        .request("release")
                        .schedule("n1")
                        .status()
                        .attempts)
                .hasSize(1);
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
    void noRequeueEndsAPreemptedJobAndRefusesARequest() {
        var story = new Story(COMMAND + ", noRequeue: true").run("n1").request("requeue");
        assertThat(story.status().request.accepted).isFalse();

        story.interrupt(EndCause.preemption("For job 9.", true, Duration.ofSeconds(90)));
        assertThat(story.status().attempts.getLast().graceSeconds).isEqualTo(90);
        assertThat(story.exits(0, 143).status().state).isEqualTo(PREEMPTED);
    }

    @Test
    void eachValueOfARequestIsCarriedOutOnce() {
        var story = new Story(COMMAND)
                .run("n1")
                .exits(0, 1)
                .request("requeue")
                .run("n1")
                .exits(0, 0);
        assertThat(story.status().state).isEqualTo(COMPLETED);
        assertThat(story.status().exitCode).isZero();

        assertThat(story.request("requeue #2").status().restarts).isEqualTo(2);
        assertThat(story.status().endTime).isNull();
    }

    @Test
    void aRequestThatCannotBeReadSaysWhatOneLooksLike() {
        var receipt = new Story(COMMAND).request("abort").status().request;

        assertThat(receipt.accepted).isFalse();
        assertThat(receipt.message).contains("cancel 3-5");
    }

    @Test
    void aRefusalByTheKubeletBacksOffAvoidsTheNodeAndCostsNothing() {
        var story = new Story(COMMAND + ", noRequeue: true").schedule("n1", "n2");
        story.reports(1, "phase: Failed, reason: OutOfmemory, message: no room").reports(0, "phase: Failed");

        assertThat(story.status().state).isEqualTo(PENDING);
        assertThat(story.status().message).contains("OutOfmemory: no room");
        assertThat(story.status().refusal.nodes).containsExactly("n2");
        assertThat(story.status().restarts).isNull();
        assertThat(story.status().attempts.getLast().startTime).isNull();
    }

    @Test
    void aPodThatIsEvictedWhileItStartsBacksOff() {
        var story = new Story(COMMAND).schedule("n1").reports(0, "phase: Failed, reason: Evicted, message: disk full");

        assertThat(story.status().reason).isEqualTo("JobLaunchFailure");
        assertThat(story.wakeAt).contains(story.now().plusSeconds(2));
    }

    @Test
    void aRankThatRanIsChargedThoughItsPeersNodeFailedBeforeItStarted() {
        var story = new Story(COMMAND + ", noRequeue: true")
                .schedule("n1", "n2")
                .starts(0)
                .loses("n2")
                .exits(0, 143);

        assertThat(story.status().state).isEqualTo(NODE_FAIL);
        assertThat(story.status().attempts.getLast().startTime).isNotNull();
    }

    @Test
    void aJobWithAMinimumTimeIsCutShortAtItsDeadline() {
        var story = new Story(COMMAND + ", timeMin: 10, deadline: now+30m").schedule("n1");

        assertThat(story.status().attempts.getLast().timeLimitSeconds).isEqualTo(1800);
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
    void aMissingImageHoldsTheJob() {
        var story = new Story(COMMAND).schedule("n1");

        story.reports(
                        0,
                        "containerStatuses: [{name: job, state: {waiting: {reason: ErrImagePull, message: not found}}}]")
                .podsVanish();

        assertThat(story.status().reason).isEqualTo("JobHeldAdmin");
        assertThat(story.status().message).contains("ErrImagePull: not found");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: fairlead-setup, state: %s}                         | ErrImagePull      | JobLaunchFailure
            {name: fairlead-setup, state: %s}                         | ErrImageNeverPull | JobLaunchFailure
            {name: fairlead-peers, state: %s}                         | ImagePullBackOff  | JobLaunchFailure
            {name: fairlead-setup}, {name: fairlead-peers, state: %s} | ErrImagePull      | JobHeldAdmin
            {name: own, state: %s}, {name: fairlead-setup}            | ErrImagePull      | JobHeldAdmin
            """)
    void anImageThatCannotBePulledHoldsTheJobUnlessItIsTheAgents(String inits, String failure, String reason) {
        String waiting = "{waiting: {reason: " + failure + ", message: 401 Unauthorized}}";

        var story = new Story(COMMAND)
                .schedule("n1")
                .reports(0, "initContainerStatuses: [" + inits.formatted(waiting) + "]")
                .podsVanish();

        assertThat(story.status().reason).isEqualTo(reason);
        assertThat(story.status().message).contains(failure + ": 401 Unauthorized");
    }

    @Test
    void aPodThatNeverStartsIsGivenUpOnWithItsLastWarning() {
        var story = new Story(COMMAND).schedule("n1").after(600).step().podsVanish();

        assertThat(story.status().message).contains("did not start within 600 s: FailedMount");
    }

    @Test
    void aJobThatCanNoLongerMeetItsDeadlineEnds() {
        var story = new Story(COMMAND + ", deadline: now+1h10m");

        assertThat(story.after(600).step().status().state).isEqualTo(PENDING);
        assertThat(story.after(1).step().status().state).isEqualTo(DEADLINE);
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
    void aJobThatWasRefusedCannotBeRequeuedPastTheRefusal() {
        var status = new Story(COMMAND + ", array: 3-1").request("requeue").status();

        assertThat(status.request.message).contains("was refused");
    }

    @Test
    void anotherChangeToTheSpecDoesNotLengthenALimitThatWasCutShort() {
        var story = new Story(COMMAND + ", timeLimit: 48h, timeMin: 5").run("n1");

        story.job.getMetadata().setGeneration(2L);

        assertThat(story.step().status().attempts.getLast().timeLimitSeconds).isEqualTo(3600);
    }

    @Test
    void aJobThatIsRequeuedOnRequestAgesAfresh() {
        var story = new Story(COMMAND)
                .run("n1")
                .exits(0, 0)
                .after(86400)
                .request("requeue")
                .step();

        assertThat(story.status().eligibleTime).isEqualTo(story.now().toString());
    }

    @Test
    void aScriptThatAsksForItOnItsWayOutIsRequeuedAfterATimeoutButNotAfterACancel() {
        var late = new Story("script: work").run("n1").after(3600).step();
        var cancelled = new Story("script: work").run("n1").after(3600).step().request("cancel");

        for (Story story : List.of(late, cancelled)) {
            story.reports(0, story.terminated(0, 0, "Completed, message: 'fairlead: requeue'"));
        }

        assertThat(late.status().state).isEqualTo(PENDING);
        assertThat(late.status().restarts).isEqualTo(1);
        assertThat(cancelled.status().state).isEqualTo(TIMEOUT);
    }

    @Test
    void anArrayNamesEachOfItsNodesOnce() {
        var story = new Story(COMMAND + ", array: 1-3")
                .scheduleTask(1, "n2")
                .scheduleTask(2, "n1")
                .scheduleTask(3, "n2");

        assertThat(story.status().nodeList).isEqualTo("n[1-2]");
    }

    @Test
    void aPodThatIsBoundAfterItWasGivenUpOnRunsOnceUnlessItHasBeenDeleted() {
        for (boolean deleted : List.of(false, true)) {
            var story = new Story(COMMAND)
                    .schedule("n1")
                    .pod(0, pod -> pod.getSpec().setNodeName(null));
            story.reports(
                            0,
                            "conditions: [{type: PodScheduled, status: 'False', lastTransitionTime: '%s'}]"
                                    .formatted(story.now()))
                    .after(20)
                    .step();
            assertThat(story.status().attempts.getLast().reason).isEqualTo("JobLaunchFailure");

            story.unseen(0, "phase: Pending").pod(0, pod -> {
                pod.getSpec().setNodeName("n1");
                pod.getMetadata().setDeletionTimestamp(deleted ? story.now().toString() : null);
            });
            story.starts(0).after(2).exits(0, 0);

            assertThat(story.status().state).isEqualTo(deleted ? PENDING : COMPLETED);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "device plugin PreStartContainer rpc failed with err: endpoint &{} has been stopped, Starting",
        "device plugin PreStartContainer rpc failed with err: rpc error: code = Unavailable desc = EOF, Starting",
        "endpoint not found in cache for a registered resource: fairlead.dev/gpu, Starting",
        "device plugin PreStartContainer rpc failed with err: rpc error: code = FailedPrecondition, JobLaunchFailure"
    })
    void aRunningRankIsNotStoppedForOneWhoseDevicePluginIsRestarting(String message, String reason) {
        var story = new Story(COMMAND).schedule("n1", "n2").starts(0);

        story.reports(
                1,
                "containerStatuses: [{name: job, state: {waiting: {reason: CreateContainerConfigError, message: '%s'}}}]"
                        .formatted(message));

        assertThat(story.after(25).step().status().reason).isEqualTo(reason);
    }

    @Test
    void aContainerThatStartsAtItsKubeletsNextTryRunsOnce() {
        var story = new Story(COMMAND)
                .schedule("n1")
                .reports(0, "containerStatuses: [{name: job, state: {waiting: {reason: CreateContainerConfigError}}}]");
        assertThat(story.status().reason).isEqualTo("JobLaunchFailure");
        assertThat(story.after(2).step().wakeAt).contains(story.now().plusSeconds(5));

        story.starts(0).after(2).exits(0, 0);

        assertThat(story.status().state).isEqualTo(COMPLETED);
        assertThat(story.status().lastAttempt).isEqualTo(1);
    }
}
