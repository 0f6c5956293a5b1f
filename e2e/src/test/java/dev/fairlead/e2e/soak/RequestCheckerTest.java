package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Faults.Kind.CUT_OFF_NODE;
import static dev.fairlead.e2e.soak.Faults.Kind.DELETE_POD;

import org.junit.jupiter.api.Test;

/** Cancels and holds. */
class RequestCheckerTest extends SoundFindings {
    @Test
    void aCancelStopsAJobAsSoonAsAnOperatorRuns() {
        cancelled(450);
        catches("ran after its cancel");
        run.operatorWorksExcept(412, 445);
        isSound();
    }

    @Test
    void aCancelDoesNotReachANodeThatIsCutOff() {
        cancelled(450);
        run.fault(CUT_OFF_NODE, "node2", 405, 435);
        catches("ran after its cancel");
        run.fault(CUT_OFF_NODE, "node1", 405, 435);
        isSound();
    }

    @Test
    void aCancelledJobNeitherStartsNorEndsOtherwise() {
        run.job("cancelled", 390, "", "Cancelled")
                .asked(395, "cancel", CANCELLED)
                .stopped(400, 402, "None");
        catches("ran after its cancel");
        run.job("cancelled", 390, "", "Completed").done(400, 410).asked(405, "cancel", CANCELLED);
        catches("not cancelled");
    }

    @Test
    void aHeldJobNeitherStartsNorGetsNodes() {
        held().asked(520, "release", "Released the job.").done(515, 535);
        catches("started while held");
        held().done(525, 535).asked(520, "release", "Released the job.");
        catches("started while held");
    }

    @Test
    void anAdministratorsHoldLeavesARunAloneButBindsTheOwner() {
        run.job("held", 490, "", "Completed")
                .stopped(500, 510, "Evicted")
                .asked(495, "adminhold", "Held the job.")
                .asked(512, "urelease", "Released the job.")
                .done(515, 525);
        run.fault(DELETE_POD, "held", 509, 509);
        catches("started while held: attempt 2");
        run.timeline.requests().add(new Timeline.Request("held", "release", 513, 1, 514, "Released the job.", 1));
        isSound();
    }
}
