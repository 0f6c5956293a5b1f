package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Faults.Kind.CUT_OFF_NODE;

import org.junit.jupiter.api.Test;

/** Preemption, dependencies and an account's limits. */
class PolicyCheckerTest extends SoundFindings {
    @Test
    void onlyAPreemptibleJobIsPreempted() {
        run.job("victim", 190, LARGE + "soak", "Completed")
                .on("node2")
                .stopped(200, 220, "Preempted")
                .done(240, 250);
        catches("wrongly preempted");
    }

    @Test
    void nobodyIsPreemptedForAJobThatCannotStart() {
        run.timeline.submitted().put("urgent2", 321.0);
        catches("wrongly preempted: attempt 1 of once");
    }

    @Test
    void aPreemptorWaitsUntilItsVictimHasStopped() {
        urgent().done(218, 228);
        catches("node overfilled");
    }

    @Test
    void aVictimIsRequeued() {
        victim("", "Preempted").stopped(200, 220, "Preempted");
        catches("lost: victim is Preempted");
    }

    @Test
    void aJobWaitsForTheOneThatItDependsOn() {
        dependent("second", "afternotok:endless").done(608, 618);
        catches("dependency broken");
        run.fault(CUT_OFF_NODE, "node1", 601, 631);
        isSound();
        dependent("third", "afterok:second").done(612, 622);
        catches("dependency broken: attempt 1 of third");
    }

    @Test
    void aDependencyGoesByTheOutcome() {
        dependent("third", "afternotok:second").done(630, 640);
        catches("dependency broken");
        dependent("third", "afterok:endless").done(630, 640);
        catches("dependency broken");
        run.job("third", 590, "dependency: 'afterok:second'", "Cancelled").asked(630, "cancel", CANCELLED);
        catches("dependency not seen as met");
    }

    @Test
    void anAccountKeepsToItsLimitsOnJobsAndOnGpus() {
        limited("limited2", 2, 1).done(705, 715);
        catches("over the account's limit");
        limited("limited2", 2, 7).done(712, 722);
        catches("over the account's limit");
        run.fault(CUT_OFF_NODE, "node1", 690, 720);
        isSound();
    }
}
