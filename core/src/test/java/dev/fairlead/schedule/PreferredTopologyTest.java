package dev.fairlead.schedule;

import static dev.fairlead.schedule.JobAssert.assertThat;
import static dev.fairlead.schedule.Racks.WHOLE;
import static dev.fairlead.schedule.Racks.halfBusyRacks;
import static dev.fairlead.schedule.Racks.racks;
import static dev.fairlead.schedule.Reason.RESOURCES;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cluster.Topology;
import org.junit.jupiter.api.Test;

class PreferredTopologyTest {
    @Test
    void aJobWaitsForARackThatComesWithinItsPatience() {
        var cluster = halfBusyRacks();

        var job = cluster.submit("-N4 -t 60 --switches=1@30" + WHOLE);
        assertThat(job)
                .waitsFor(RESOURCES)
                .startsIn(ofMinutes(30))
                .saying("It could start now across 2 racks, or at 2030-01-01T00:30:00Z in one, as it prefers.");
        assertThat(cluster.submit("-N6 -t 40" + WHOLE)).startsIn(ofMinutes(90));

        cluster.advance(ofMinutes(30));
        assertThat(job).runsOn("a[1-4]");
    }

    @Test
    void itStartsAtOnceIfTheRackComesAnyLater() {
        assertThat(halfBusyRacks().submit("-N4 --switches=1@29:59" + WHOLE)).runsOn("a[3-4],b[3-4]");
    }

    @Test
    void orIfNoRackCouldEverHoldIt() {
        assertThat(halfBusyRacks().submit("-N5 --switches=1@600" + WHOLE)).runs();
    }

    @Test
    void itStopsWaitingAsSoonAsItsRackIsLost() {
        var cluster = halfBusyRacks();
        var job = cluster.submit("-N4 -t 20 --switches=1@40" + WHOLE);

        cluster.advance(ofMinutes(5)).running("-p high -w a3 -t 60" + WHOLE);

        assertThat(job).runsOn("b[3-4],c[3-4]");
    }

    @Test
    void aJobThatOverrunsKeepsItWaitingOnlyAsLongAsItsPatienceLasts() {
        var cluster = halfBusyRacks();
        var job = cluster.submit("-N4 --switches=1@32" + WHOLE);

        cluster.stall(ofMinutes(31));
        assertThat(job).waitsFor(RESOURCES);
        cluster.stall(ofMinutes(1));
        assertThat(job).runsOn("a[3-4],b[3-4]");
    }

    @Test
    void aJobThatGainsNoAgeYetIsNoMorePatientForThat() {
        var cluster = halfBusyRacks();
        var job = cluster.enqueue("alice", JobText.parse("-N4 --switches=1@10" + WHOLE));
        job.waiting = job.waiting.withEligible(cluster.now().plus(ofMinutes(100)));

        cluster.settle();

        assertThat(job).runs();
    }

    @Test
    void severalSwitchesMayBeAllowed() {
        assertThat(halfBusyRacks().submit("-N6 --switches=2@60" + WHOLE))
                .startsIn(ofMinutes(30))
                .saying("It could start now across 3 racks, or at 2030-01-01T00:30:00Z in at most 2 racks, as it"
                        + " prefers.");
    }

    @Test
    void aPreferenceWithoutATimeHasTheTopologysPatience() {
        var patient = new Topology(TopologyWorkloads.BLOCKS_AND_RACKS.levels(), ofMinutes(45));

        assertThat(halfBusyRacks().submit("-N4 --switches=1" + WHOLE)).runs();
        assertThat(halfBusyRacks().policy(policy -> policy.topology(patient)).submit("-N4 --switches=1" + WHOLE))
                .startsIn(ofMinutes(30));
    }

    @Test
    void aWorkloadWaitsLikewise() {
        assertThat(halfBusyRacks().submit("{head 1; w 4 gpu:4} --topology-preferred=rack@30"))
                .startsIn(ofMinutes(30));
        assertThat(halfBusyRacks().submit("{head 1; w 4 gpu:4} --topology-preferred=rack@20"))
                .runs();
    }

    @Test
    void nobodyIsStoppedForAJobThatCouldStartNow() {
        var cluster = halfBusyRacks();

        assertThat(cluster.submit("-p high -N4 --switches=1@60" + WHOLE)).startsIn(ofMinutes(30));
        assertThat(cluster.victims()).isEmpty();
    }

    @Test
    void aJobThatCannotHaveItsRackPreemptsLikeAnyOther() {
        var cluster = racks("x/a=a[1-2]", "x/b=b[1-2]").running("-p high -w a1,b1" + WHOLE);
        cluster.running("-w a2" + WHOLE);

        var urgent = cluster.submit("-p high -N2 --switches=1@60" + WHOLE);
        cluster.advance(ofMinutes(1));

        assertThat(urgent).runsOn("a2,b2");
    }
}
