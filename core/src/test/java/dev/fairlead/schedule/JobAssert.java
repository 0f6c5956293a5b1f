package dev.fairlead.schedule;

import dev.fairlead.policy.Refusal;
import dev.fairlead.request.HostList;
import dev.fairlead.schedule.TestJob.State;
import java.time.Duration;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.Assertions;

/** What a story expects of a job. */
final class JobAssert extends AbstractAssert<JobAssert, TestJob> {
    private JobAssert(TestJob job) {
        super(job, JobAssert.class);
    }

    static JobAssert assertThat(TestJob job) {
        return new JobAssert(job);
    }

    JobAssert is(State state) {
        Assertions.assertThat(actual.state).as("%s", actual).isEqualTo(state);
        return this;
    }

    JobAssert runs() {
        is(State.RUNNING);
        Assertions.assertThat(actual.running.endingBy())
                .as("the end of %s", actual)
                .isNull();
        return this;
    }

    JobAssert runsOn(String nodes) {
        runs();
        Assertions.assertThat(actual.start.allocation().nodeNames()).isEqualTo(HostList.expand(nodes));
        return this;
    }

    /** Rank by rank, such as {@code head@n1}. */
    JobAssert hasPods(String... pods) {
        runs();
        Assertions.assertThat(actual.start.allocation().nodes())
                .extracting(share -> share.podSet() + "@" + share.node())
                .containsExactly(pods);
        return this;
    }

    JobAssert isRefused(String reason, String sentence) {
        is(State.REFUSED);
        Assertions.assertThat(actual.refusal).isEqualTo(new Refusal(reason, sentence));
        return this;
    }

    JobAssert withCards(Integer... indexes) {
        Assertions.assertThat(actual.cardIndexes()).containsExactly(indexes);
        return this;
    }

    JobAssert waitsFor(Reason reason) {
        is(State.WAITING);
        Assertions.assertThat(actual.wait.reason()).as("%s", actual).isEqualTo(reason);
        return this;
    }

    JobAssert saying(String sentence) {
        Assertions.assertThat(actual.wait.sentence()).isEqualTo(sentence);
        return this;
    }

    JobAssert startsIn(Duration delay) {
        is(State.WAITING);
        Assertions.assertThat(actual.wait.forecast()).as("%s", actual).isNotNull();
        Assertions.assertThat(Duration.between(
                        actual.cluster.now(), actual.wait.forecast().start()))
                .isEqualTo(delay);
        return this;
    }

    JobAssert on(String nodes) {
        Assertions.assertThat(actual.wait.forecast().nodes()).isEqualTo(HostList.expand(nodes));
        return this;
    }

    JobAssert hasNoStartTime() {
        Assertions.assertThat(actual.wait.forecast()).isNull();
        return this;
    }
}
