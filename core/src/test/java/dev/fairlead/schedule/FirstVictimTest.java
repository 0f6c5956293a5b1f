package dev.fairlead.schedule;

import static dev.fairlead.schedule.JobAssert.assertThat;
import static dev.fairlead.schedule.TestCluster.cluster;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Preemption;
import dev.fairlead.schedule.TestJob.State;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Jobs that misuse their cards, in a partition that has them go first. */
class FirstVictimTest {
    @Test
    void oneGoesForAnEqualWithPreemptionOffButOnlyOnceThatWaits() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8").running("--gres=gpu:8 -w n1");
        var idle = first(cluster.submit("--gres=gpu:8"));
        assertThat(cluster.advance(ofSeconds(5)).victims()).isEmpty();

        var waiting = cluster.submit("--gres=gpu:8");

        assertThat(cluster.advance(ofSeconds(1)).victims()).containsExactly(idle);
        assertThat(waiting).runsOn("n2");
        assertThat(idle).is(State.WAITING);
    }

    @Test
    void aPassThatStopsEarlyStillFindsTheJobThatCanPreemptIt() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8").running("--gres=gpu:8 -w n1");
        var idle = cluster.decidingBy(Scheduler::decideChanges).submit("--gres=gpu:8");
        cluster.submit(40, "--gres=gpu:8 -w n1");
        var last = cluster.submit("--gres=gpu:8 -w n2");

        first(idle);

        assertThat(cluster.advance(ofSeconds(1)).victims()).containsExactly(idle);
        assertThat(last).runsOn("n2");
    }

    @Test
    void itStaysIfItsRoomWouldNotBeEnough() {
        var cluster = cluster().nodes("n1", "gpu:8").running("--gres=gpu:4");
        first(cluster.submit("--gres=gpu:4"));

        assertThat(cluster.submit("--gres=gpu:8")).is(State.WAITING);
        assertThat(cluster.advance(ofSeconds(5)).victims()).isEmpty();
    }

    @Test
    void itGoesBeforeASmallerJobOfALowerTier() {
        var cluster = tiers(Preemption.Mode.REQUEUE, Duration.ZERO).running("--gres=gpu:1");
        var idle = first(cluster.submit("-p high --gres=gpu:7"));

        cluster.submit("-p high --gres=gpu:1");

        assertThat(cluster.victims()).containsExactly(idle);
    }

    @Test
    void ofTwoTheSmallerGoes() {
        var cluster = cluster().nodes("n1", "gpu:8");
        first(cluster.submit("--gres=gpu:6"));
        var small = first(cluster.submit("--gres=gpu:2"));

        cluster.submit("--gres=gpu:1");

        assertThat(cluster.victims()).containsExactly(small);
    }

    @Test
    void itDoesNotGoForAJobThatItWouldPreemptInTurn() {
        var cluster = tiers(Preemption.Mode.REQUEUE, Duration.ZERO);
        first(cluster.submit("-p high --gres=gpu:8"));

        assertThat(cluster.submit("--gres=gpu:1")).is(State.WAITING);
        assertThat(cluster.advance(ofSeconds(5)).victims()).isEmpty();
    }

    @Test
    void whatProtectsOtherJobsDoesNotProtectIt() {
        var cluster = tiers(Preemption.Mode.OFF, Duration.ofDays(1));
        var idle = first(cluster.submit("--gres=gpu:8"));

        var waiting = cluster.submit("--gres=gpu:8");

        cluster.advance(ofSeconds(1));
        assertThat(waiting).runs();
        assertThat(idle).is(State.WAITING);
    }

    @Test
    void itIsNotRequeuedWhereVictimsAreCancelled() {
        var cluster = tiers(Preemption.Mode.CANCEL, Duration.ZERO);
        var idle = first(cluster.submit("--gres=gpu:8"));

        cluster.submit("--gres=gpu:8");

        cluster.advance(ofSeconds(1));
        assertThat(idle).is(State.PREEMPTED);
    }

    private static TestJob first(TestJob job) {
        job.running = job.running.withFirstVictim(true);
        job.cluster.settle();
        return job;
    }

    private static TestCluster tiers(Preemption.Mode mode, Duration exemptTime) {
        return cluster()
                .policy(policy -> policy.partition(
                                Partition.named("high").priorityTier(2).build())
                        .preemption(new Preemption(Preemption.By.PARTITION_TIER, mode, exemptTime)))
                .nodes("n1", "gpu:8");
    }
}
