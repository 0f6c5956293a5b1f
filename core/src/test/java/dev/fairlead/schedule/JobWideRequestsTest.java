package dev.fairlead.schedule;

import static dev.fairlead.schedule.JobAssert.assertThat;
import static dev.fairlead.schedule.Reason.LICENSES;
import static dev.fairlead.schedule.Reason.RESOURCES;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Preemption;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.TimeLimit;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Licences, preferred features, and nodes that are kept for one owner. */
class JobWideRequestsTest {
    private final TestCluster cluster = TestCluster.cluster()
            .nodes("n1", "gpu:4", node -> node.weight(1).features(Set.of("old")))
            .nodes("n2", "gpu:4", node -> node.weight(2).features(Set.of("fast")))
            .policy(policy -> policy.licenses(Licenses.parse("matlab:3,ansys")));

    @ParameterizedTest
    @ValueSource(strings = {"", "-N2", "{-c2; -c3}"})
    void aJobIsPlannedForWhenItsLicencesAreFreeAndOnlyShortJobsPassIt(String shape) {
        cluster.running("-L matlab:2 -t 60");
        TestJob all = cluster.submit(shape + " -L matlab:3 -t 30");
        TestJob tooLong = cluster.submit("-L matlab -t 61");
        TestJob brief = cluster.submit("-L matlab -t 60");

        assertThat(all)
                .waitsFor(LICENSES)
                .startsIn(ofMinutes(60))
                .saying("It waits for the licences matlab:3, which running jobs hold or jobs ahead of it will need.");
        assertThat(tooLong).waitsFor(LICENSES).startsIn(ofMinutes(90));
        assertThat(brief).runs();
        assertThat(cluster.submit("-L ansys -t 600")).runs();
        cluster.advance(ofMinutes(60));
        assertThat(all).runs();
        assertThat(all.start.allocation().footprint().total().get("license/matlab"))
                .isEqualTo(3);
    }

    @Test
    void licencesAndNodesMustBeFreeTogether() {
        cluster.running("-w n1 --exclusive -t 30").running("-w n2 --exclusive -t 40");
        cluster.submit("-w n2 -L ansys -t 60");

        assertThat(cluster.submit("-w n1 -L ansys -t 20")).startsIn(ofMinutes(100));
        assertThat(cluster.submit("-w n1 -L ansys -t 10")).startsIn(ofMinutes(30));
    }

    @Test
    void aJobWithAMinimumTimeGetsTheGapBeforeItsLicenceIsNeeded() {
        cluster.running("-L matlab -t 45").submit("-L matlab:3 -t 30");

        TestJob flexible = cluster.submit("-L matlab -t 120 --time-min=10");

        assertThat(flexible.start.timeLimit()).isEqualTo(TimeLimit.ofMinutes(45));
        assertThat(flexible.start.window().endBy()).isEqualTo(TestCluster.START.plus(ofMinutes(45)));
    }

    @Test
    void licencesThatDoNotExistAreRefused() {
        assertThat(cluster.submit("-L nastran"))
                .isRefused("BadConstraints", "The SchedulingPolicy has no licence nastran.");
        assertThat(cluster.submit("-L matlab:4"))
                .isRefused("BadConstraints", "The SchedulingPolicy has 3 of licence matlab; the job asks for 4.");
    }

    @Test
    void nobodyIsPreemptedForAJobThatWouldStillLackALicence() {
        preemptByTier().running("-p high -w n2 -L ansys -t 30").running("-w n1 --exclusive -t 600");

        TestJob urgent = cluster.submit("-p high -w n1 -L ansys -t 10");

        assertThat(cluster.victims()).isEmpty();
        cluster.advance(ofMinutes(31));
        assertThat(cluster.victims()).hasSize(1);
        assertThat(urgent).runsOn("n1");
    }

    @Test
    void preferredNodesAreTakenOnlyIfTheyAreFree() {
        assertThat(cluster.submit("--prefer=fast --exclusive -t 30")).runsOn("n2");
        assertThat(cluster.submit("--prefer=fast -t 30")).runsOn("n1");
        assertThat(cluster.submit("--prefer=unheard -t 30")).runsOn("n1");
    }

    @Test
    void aJobPlannedByItsConstraintStartsOnPreferredNodesThatComeFreeSooner() {
        cluster.running("-w n1 --exclusive -t 60");
        TestJob early = cluster.submit("-w n2 --exclusive -t 90");
        cluster.submit(40, "-w n1 --exclusive -t 1");
        TestJob job = cluster.submit("--prefer=fast -C old -t 30");
        assertThat(job).startsIn(ofMinutes(100)).on("n1");

        cluster.decidingBy(Scheduler::decideChanges).withoutDeepPlans().end(early);

        assertThat(job).runsOn("n2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-N2", "{-c2; -c3}"})
    void nodesOfOneOwnerTakeOnlyThatOwnersJobs(String shape) {
        TestJob first = submit("alice", shape + " --exclusive=user -t 60");
        TestJob other = submit("bob", shape + " -t 30");
        TestJob own = submit("alice", shape + " -t 60");
        TestJob tooLong = submit("alice", shape + " --exclusive=user -t 61");

        assertThat(first).runs();
        assertThat(other).waitsFor(RESOURCES).startsIn(ofMinutes(60));
        assertThat(other.wait.sentence()).endsWith("one of them shares no node with another owner.");
        assertThat(own).runs();
        assertThat(tooLong).startsIn(ofMinutes(90));
    }

    @Test
    void aJobThatWantsNodesOfItsOwnWaitsForOthersToLeaveAndIsNotStarved() {
        submit("bob", "-w n1 -t 20");
        TestJob alone = submit("alice", "-w n1 --exclusive=user -t 30");

        assertThat(alone).startsIn(ofMinutes(20));
        assertThat(submit("bob", "-w n1 -t 21")).startsIn(ofMinutes(50));
        assertThat(submit("bob", "-w n1 -t 60 --time-min=5").start.timeLimit()).isEqualTo(TimeLimit.ofMinutes(20));
        assertThat(submit("alice", "-w n1 -t 600")).runs();
    }

    @Test
    void aPreemptorThatWantsANodeOfItsOwnStopsEveryOtherOwnersJobThere() {
        preemptByTier();
        TestJob bobs = submit("bob", "-w n1 -t 60");
        submit("alice", "-w n1 -t 60");

        TestJob urgent = submit("alice", "-p high -w n1 --exclusive=user -t 10");
        cluster.advance(ofMinutes(1));

        assertThat(cluster.victims()).containsExactly(bobs);
        assertThat(urgent).runs();
    }

    private TestCluster preemptByTier() {
        return cluster.policy(policy -> policy.partition(
                        Partition.named("high").priorityTier(2).build())
                .preemption(new Preemption(Preemption.By.PARTITION_TIER, Preemption.Mode.REQUEUE, Duration.ZERO)));
    }

    private TestJob submit(String user, String options) {
        TestJob job = cluster.enqueue(user, JobText.parse(options));
        cluster.settle();
        return job;
    }
}
