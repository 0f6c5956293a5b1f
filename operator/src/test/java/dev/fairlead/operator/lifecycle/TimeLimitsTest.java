package dev.fairlead.operator.lifecycle;

import static dev.fairlead.api.JobState.DEADLINE;
import static dev.fairlead.api.JobState.FAILED;
import static dev.fairlead.api.JobState.PENDING;
import static dev.fairlead.api.JobState.RUNNING;
import static dev.fairlead.api.JobState.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.JobState;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Time limits and deadlines. */
class TimeLimitsTest {
    private static final String COMMAND = "command: [work]";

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

    @Test
    void aContainerThatCouldNotBeRunHasNotTimedOut() {
        var story = new Story(COMMAND)
                .schedule("n1")
                .pod(0, pod -> pod.getMetadata().getAnnotations().put(NodeTimeLimit.ANNOTATION, "3600 0"));

        story.reports(0, story.terminated(0, 128, "StartError").replaceFirst("2030", "1970"));

        assertThat(story.status().state).isEqualTo(FAILED);
    }

    @Test
    void aJobWithAMinimumTimeIsCutShortAtItsDeadline() {
        var story = new Story(COMMAND + ", timeMin: 10, deadline: now+30m").schedule("n1");

        assertThat(story.status().attempts.getLast().timeLimitSeconds).isEqualTo(1800);
    }

    @Test
    void aJobThatCanNoLongerMeetItsDeadlineEnds() {
        var story = new Story(COMMAND + ", deadline: now+1h10m");

        assertThat(story.after(600).step().status().state).isEqualTo(PENDING);
        assertThat(story.after(1).step().status().state).isEqualTo(DEADLINE);
    }

    @Test
    void anotherChangeToTheSpecDoesNotLengthenALimitThatWasCutShort() {
        var story = new Story(COMMAND + ", timeLimit: 48h, timeMin: 5").run("n1");

        story.job.getMetadata().setGeneration(2L);

        assertThat(story.step().status().attempts.getLast().timeLimitSeconds).isEqualTo(3600);
    }
}
