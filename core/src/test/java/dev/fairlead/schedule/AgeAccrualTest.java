package dev.fairlead.schedule;

import static dev.fairlead.schedule.TestCluster.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Qos;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgeAccrualTest {
    private static final Instant LATER = START.plusSeconds(100);
    private static final Instant MUCH_LATER = START.plusSeconds(200);

    private final AgeAccrual accrual = new AgeAccrual();
    private final TestCluster cluster =
            TestCluster.cluster().nodes("n1", "gpu:1").running("--exclusive -t 60");

    @Test
    void withoutALimitTheJobsAreNotLookedAt() {
        cluster.submit(2, "-t 5");

        Snapshot snapshot = cluster.snapshot();

        assertThat(accrual.apply(snapshot.policy(), snapshot.waiting(), START)).isSameAs(snapshot.waiting());
    }

    @Test
    void aJobKeepsItsTurnThoughItChangesOrAnOlderOneReturns() {
        cluster.policy(policy -> policy.qos(Qos.named("normal")
                .limits(Limits.builder().maxJobsAccrue(1).build())
                .build()));
        List<TestJob> jobs = cluster.submit(2, "-t 5");
        WaitingJob first = jobs.getFirst().waiting;
        WaitingJob second = jobs.getLast().waiting;

        assertThat(accruing(START, second, first)).containsExactly(first);
        assertThat(accruing(LATER, second)).containsExactly(second.withEligible(LATER));
        assertThat(accruing(MUCH_LATER, first, second.withMayPreempt(false)))
                .containsExactly(second.withMayPreempt(false).withEligible(LATER));
    }

    private List<WaitingJob> accruing(Instant now, WaitingJob... waiting) {
        return accrual.apply(cluster.snapshot().policy(), List.of(waiting), now).stream()
                .filter(job -> !job.eligible().isAfter(now))
                .toList();
    }
}
