package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Faults.Kind.CUT_OFF_NODE;
import static dev.fairlead.e2e.soak.Faults.Kind.RESTART_KUBELET;

import org.junit.jupiter.api.Test;

/** Time limits, planned starts, slots and reservations. */
class TimeCheckerTest extends SoundFindings {
    @Test
    void aJobStartsAboutWhenItWasPlannedToUnlessAReservationCameLater() {
        run.promised.put("outsider", 700.0);
        isSound();
        run.promised.put("outsider", 600.0);
        catches("late");
    }

    @Test
    void aJobGetsItsWholeTimeLimit() {
        endless().timedOut(600, 603, 10);
        catches("timed out early");
        endless().timedOut(600, 606, 5);
        catches("timed out early");
    }

    @Test
    void theOperatorStopsAJobAtItsLimitAndWithoutOneTheNodeDoes() {
        endless().timedOut(577, 612, 10);
        catches("over its limit");
        run.operatorWorksExcept(560, 620);
        isSound();
        endless().timedOut(567, 612, 10);
        run.fault(CUT_OFF_NODE, "node1", 570, 600);
        catches("over its limit");
        run.fault(RESTART_KUBELET, "node1", 580, 585);
        isSound();
    }

    @Test
    void aReservationKeepsOutTheJobsThatCameAfterIt() {
        outsider().done(810, 820);
        catches("in a reservation of others");
        outsider().done(900, 910);
        catches("in a reservation of others");
        outsider().on("node2").done(900, 910);
        isSound();
        run.job("outsider", 790, "", "Completed").done(810, 900);
        isSound();
    }

    @Test
    void aJobInAReservationKeepsToItsWindowItsNodeAndItsAccount() {
        run.job("guest", 801, GUEST, "Timeout").timedOut(850, 881, 30);
        catches("outside its reservation");
        run.job("guest", 801, GUEST, "Timeout").timedOut(862, 953, 90);
        catches("outside its reservation");
        run.job("guest", 801, GUEST, "Timeout").on("node2").timedOut(862, 893, 30);
        catches("outside its reservation");
        run.job("guest", 801, "reservation: window", "Timeout").timedOut(862, 893, 30);
        catches("outside its reservation");
    }

    @Test
    void aSlowStartDoesNotRunIntoAReservationWhileAnOperatorRuns() {
        rigid().timedOut(895, 906, 10);
        catches("in a reservation of others");
        run.operatorWorksExcept(840, 890);
        isSound();
    }

    @Test
    void aSlowStartIsShortenedOrGivesWay() {
        flexible().timedOut(1045, 1071, 25);
        catches("not shortened");
        flexible().timedOut(1080, 1086, 5);
        catches("did not give way");
        run.operatorWorksExcept(1045, 1075);
        isSound();
    }
}
