package dev.fairlead.operator.lifecycle;

import static dev.fairlead.api.JobState.COMPLETED;
import static dev.fairlead.api.JobState.NODE_FAIL;
import static dev.fairlead.api.JobState.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.JobState;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Attempts whose pods Kubernetes refuses, or that do not all start. */
class FailedStartTest {
    private static final String COMMAND = "command: [work]";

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
    void theTimeToBindAGangCountsFromItsLastPodAndGrowsWithItsSize() {
        var story = new Story(COMMAND)
                .schedule(IntStream.range(0, 100).mapToObj(rank -> "n" + rank).toArray(String[]::new));
        story.reports(
                0,
                "conditions: [{type: PodScheduled, status: 'False', lastTransitionTime: '%s'}]".formatted(story.now()));

        story.after(60)
                .pod(
                        99,
                        pod -> pod.getMetadata()
                                .setCreationTimestamp(story.now().toString()));

        assertThat(story.after(29).step().status().refusal).isNull();
        assertThat(story.after(1).step().status().refusal.nodes).containsExactly("n0");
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
