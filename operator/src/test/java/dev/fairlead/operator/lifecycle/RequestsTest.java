package dev.fairlead.operator.lifecycle;

import static dev.fairlead.api.JobState.COMPLETED;
import static dev.fairlead.api.JobState.PENDING;
import static dev.fairlead.api.JobState.PREEMPTED;
import static dev.fairlead.api.JobState.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Cancels, holds and requeues that a job's owner or its script asks for. */
class RequestsTest {
    private static final String COMMAND = "command: [work]";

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
    void aJobThatWasRefusedCannotBeRequeuedPastTheRefusal() {
        var status = new Story(COMMAND + ", array: 3-1").request("requeue").status();

        assertThat(status.request.message).contains("was refused");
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
}
