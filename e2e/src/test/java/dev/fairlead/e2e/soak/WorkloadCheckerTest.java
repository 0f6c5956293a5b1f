package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Faults.Kind.CUT_OFF_NODE;
import static dev.fairlead.e2e.soak.Faults.Kind.DELETE_POD;
import static dev.fairlead.e2e.soak.Faults.Kind.KILL_OPERATOR;
import static dev.fairlead.e2e.soak.WorkloadKind.POD;

import dev.fairlead.e2e.soak.FakeFindings.Job;
import dev.fairlead.e2e.soak.WorkloadLog.Binding;
import dev.fairlead.e2e.soak.WorkloadLog.Remains;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The promises as they apply to other controllers' pods. */
class WorkloadCheckerTest extends SoundFindings {
    @Test
    void aWorkloadsPodSharesCardsByTheSameRules() {
        run.workload("pod", POD, 90, "", "Completed").with("mps", 1, 0, 0).bound(100, 102, 104, true);
        catches("card mixed or overfilled");
        pod("Completed").with("gpu", 8, 1, 2).bound(1300, 1302, 1310, true);
        catches("wrong cards");
    }

    @Test
    void noPodIsBoundWithoutAStoredStartOrElsewhere() {
        pod("Completed").bound(1300, 1302, 1310, true).adopted(0, 1, 1300, new Binding("node1", 1300, 1300, 0));
        catches("bound without a stored start");
        pod("Completed").bound(1300, 1302, 1310, true).adopted(0, 1, 1300, new Binding("node2", 1300, 1300, 1));
        catches("bound without a stored start");
    }

    @Test
    void noFaultLetsAPodBeBoundBeforeItsGroupIsAdopted() {
        gang("Completed").bound(1400, 1402, 1420, true).adopted(1, 2, 1410, new Binding("node1", 1410, 1410, 1));
        run.fault(CUT_OFF_NODE, "node1", 1395, 1425);
        catches("partial group");
    }

    @Test
    void aGroupIsBoundWholeUnlessAFaultEndsItsAttempt() {
        Job gang = gang("Completed").charged(1380, 1390).row("reason: JobLaunchFailure");
        gang.adopted(0, 2, 1380, new Binding("node1", 1380, 1380, 1)).adopted(1, 2, 1380, null);
        gang.bound(1400, 1402, 1410, true);
        run.fault(KILL_OPERATOR, "", 1379, 1382);
        catches("partial group");
        run.fault(Faults.Kind.KILL_EXTENDER, "", 1379, 1382);
        isSound();
    }

    @Test
    void aGroupIsNotSplitIntoSmallerOnes() {
        Binding binding = new Binding("node1", 1400, 1400, 1);
        gang("Completed")
                .bound(1400, 1402, 1410, true)
                .adopted(0, 1, 1400, binding)
                .adopted(1, 1, 1400, binding);
        catches("partial group");
    }

    @Test
    void aWorkloadIsChargedOnceAndFromItsBinding() {
        pod("Completed")
                .charged(1308, 1310)
                .adopted(0, 1, 1300, new Binding("node1", 1300, 1300, 1))
                .ran(0, 1308, 1310, true);
        catches("mischarged: attempt 1 of pod-1 ran for 10.0 s, and not 2.0");
        pod("Completed").bound(1300, 1302, 1310, true);
        run.history.add(run.history.getLast());
        catches("mischarged: attempt 1 of pod-1 has several rows");
    }

    @Test
    void onlyTheOperatorEnforcesAWorkloadsLimitWhichCountsFromItsBinding() {
        service().bound(1700, 1701, 1703, false).row(TIMED_OUT);
        catches("timed out early");
        service().bound(1650, 1652, 1711, false).row(TIMED_OUT);
        catches("over its limit");
        run.operatorWorksExcept(1655, 1705);
        isSound();
    }

    @Test
    void anOwnerMakesAPodAgainOnlyAfterAFault() {
        gang("Completed").bound(1400, 1402, 1410, true).ran(1, 1405, 1410, true);
        catches("started twice or stopped");
        run.fault(DELETE_POD, "gang-1", 1404, 1404);
        isSound();
        pod("Completed").bound(1300, 1302, 1305, true).ran(0, 1306, 1310, true);
        run.fault(DELETE_POD, "pod-1", 1304, 1304);
        catches("started twice or stopped");
    }

    @Test
    void aCancelledJobGetsNoOtherAndStopsPromptly() {
        run.standIn("dropped", 2, 1590, "Cancelled");
        catches("queued again");
        run.submitted.remove("dropped-2");
        run.standIn("dropped", 1, 1590, "Cancelled")
                .bound(1600, 1602, 1650, false)
                .asked(1610, "cancel", CANCELLED);
        catches("ran after its cancel");
    }

    @Test
    void noWorkloadIsLeftWaitingOrSuspendedOrLost() {
        Map<String, Remains> remains = run.timeline.workloads().remains();
        remains.put("gang", new Remains(List.of("gang-1-abcde"), false, false));
        catches("left waiting: gang");
        remains.put("gang", new Remains(List.of(), true, false));
        catches("left suspended: gang");
        remains.put("gang", new Remains(List.of(), false, false));
        catches("lost: gang");
        gang("Running").bound(1400, 1402, 1410, true);
        catches("left waiting: gang");
        gang("Failed").bound(1400, 1402, 1410, true);
        catches("lost: gang");
    }

    @Test
    void aBarePodIsLostOnlyToAFaultOfItsOwn() {
        pod("Failed")
                .charged(1300, 1302)
                .row("reason: JobLaunchFailure")
                .adopted(0, 1, 1300, new Binding("node1", 1300, 1300, 1));
        run.fault(Faults.Kind.KILL_PLUGIN, "node2", 1299, 1303);
        catches("lost: pod");
        run.fault(Faults.Kind.KILL_PLUGIN, "node1", 1299, 1303);
        isSound();
    }
}
