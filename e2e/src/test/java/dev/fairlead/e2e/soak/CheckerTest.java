package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Faults.Kind.CUT_OFF_NODE;
import static dev.fairlead.e2e.soak.Faults.Kind.DELETE_JOB;
import static dev.fairlead.e2e.soak.Faults.Kind.DELETE_POD;
import static dev.fairlead.e2e.soak.Faults.Kind.FAIL_CARD;
import static dev.fairlead.e2e.soak.Faults.Kind.KILL_OPERATOR;
import static dev.fairlead.e2e.soak.Faults.Kind.RESTART_KUBELET;
import static dev.fairlead.e2e.soak.WorkloadKind.DEPLOYMENT;
import static dev.fairlead.e2e.soak.WorkloadKind.INDEXED_JOB;
import static dev.fairlead.e2e.soak.WorkloadKind.JOB;
import static dev.fairlead.e2e.soak.WorkloadKind.POD;
import static dev.fairlead.e2e.soak.WorkloadKind.POD_GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.soak.FakeFindings.Job;
import dev.fairlead.e2e.soak.WorkloadLog.Binding;
import dev.fairlead.e2e.soak.WorkloadLog.Remains;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plants violations of each promise in the findings of a faultless run, and then the faults that do or do not excuse them. */
class CheckerTest {
    private static final String LARGE = "memory: " + Site.MOST_OF_THE_MEMORY + ", nodeList: node2, partition: ";
    private static final String GUEST = "reservation: window, account: " + Site.GUESTS;
    private static final String CANCELLED = "Cancelled the job.";
    private static final String TIMED_OUT = "reason: TimeLimit, state: TIMEOUT, timeLimit: 10";

    private final FakeFindings run = new FakeFindings();

    @BeforeEach
    void everyFeatureIsUsedAndEveryPromiseHolds() {
        sharer().done(100, 110);
        run.job("b", 0, "", "Completed").with("shard", 4, 0, 0).done(105, 115);
        victim("", "Completed").stopped(200, 220, "Preempted").done(240, 250);
        urgent().done(222, 232);
        run.job("once", 300, LARGE + Site.PREEMPTIBLE + ", noRequeue: true", "Preempted")
                .on("node2")
                .stopped(300, 320, "Preempted");
        run.job("urgent2", 315, LARGE + Site.URGENT, "Completed").on("node2").done(322, 332);
        run.job("unable", 305, LARGE + Site.URGENT, "Cancelled")
                .said(306, "JobLaunchFailure", "Nobody is preempted for it.")
                .asked(310, "cancel", CANCELLED);
        run.submitted.put("unable", run.submitted.get("unable").withFlaw("absent"));
        cancelled(412);
        held().asked(520, "release", "Released the job.").done(525, 535);
        endless().timedOut(600, 611, 10);
        dependent("second", "afternotok:endless").done(615, 625);
        dependent("third", "afterok:second").done(630, 640);
        run.job("never", 590, "dependency: 'afterok:endless'", "Cancelled")
                .said(612, "DependencyNeverSatisfied", "")
                .asked(613, "cancel", CANCELLED);
        limited("limited0", 0, 4).done(700, 710);
        limited("limited1", 1, 2).done(702, 720);
        limited("limited2", 2, 2).said(701, "AssocGrpJobsLimit", "").done(712, 722);
        run.timeline.reservations().add(new Timeline.Reservation("window", "node1", Site.GUESTS, 800, 860, 920));
        run.job("guest", 801, GUEST, "Timeout").timedOut(862, 893, 30);
        outsider().done(922, 932);
        rigid().said(846, "JobLaunchFailure", "It gave way").timedOut(925, 936, 10);
        run.timeline.addSlot("flexible", 1, new Timeline.Slot(1060, 5));
        flexible().timedOut(1045, 1056, 10);
        script("Completed").done(1200, 1210);
        run.scripts.add("script-9-1-0");
        pod("Completed").bound(1300, 1302, 1310, true);
        run.workload("team", POD_GROUP, 1290, "", "Completed").bound(1300, 1308, 1320, true);
        gang("Completed").bound(1400, 1402, 1410, true);
        run.workload("prey", JOB, 1490, LARGE + Site.PREEMPTIBLE, "Completed")
                .on("node2")
                .bound(1500, 1502, 1520, false)
                .row("reason: Preempted")
                .bound(1540, 1542, 1550, true);
        run.job("rush", 1515, LARGE + Site.URGENT, "Completed").on("node2").done(1522, 1532);
        dropped();
        service().bound(1700, 1708, 1711, false).row(TIMED_OUT);
        run.standIn("service", 2, 1690, "Cancelled").bound(1712, 1713, 1719, false);
        run.timeline.workloads().removed().put("service", 1718.0);

        isSound();
        assertThat(Coverage.gaps(run.findings())).isEmpty();
    }

    @Test
    void aCardServesOneWayAndWithinItsCount() {
        run.job("c", 0, "", "Completed").with("mps", 1, 0, 0).done(112, 122);
        catches("card mixed or overfilled");
        run.job("c", 0, "", "Completed").with("shard", 1, 0, 0).done(106, 116);
        catches("card mixed or overfilled");
        run.job("c", 0, "", "Completed").with("shard", 1, 0, 1).done(106, 116);
        catches("wrong cards");
    }

    @Test
    void aGangStartsWhole() {
        Testimony first = run.containers.removeFirst();
        run.containers.add(new Testimony(first.allocation(), "", first.devices(), 100, 110, 100, true));
        catches("partial gang");
    }

    @Test
    void aJobThatWaitsSaysWhy() {
        run.silent.add("a");
        catches("silent");
    }

    @Test
    void anImpossibleJobIsRefusedByName() {
        run.job("c", 0, "", "Pending");
        run.submitted.put("c", run.submitted.get("c").withFlaw("unheard-of"));
        catches("not refused by name");
    }

    @Test
    void noJobIsLost() {
        sharer();
        catches("lost: a is Completed");
        run.job("a", 0, "", "NodeFail").stopped(100, 105, "NodeDown");
        run.fault(CUT_OFF_NODE, "node1", 102, 132);
        catches("lost: a is NodeFail");
        run.statuses.remove("a");
        run.fault(DELETE_POD, "a", 102, 102);
        catches("lost: a is gone");
        run.fault(DELETE_JOB, "a", 102, 102);
        isSound();
    }

    @Test
    void aJobRunsAgainOnlyAfterAFaultOfItsOwnNodeOrCard() {
        sharer().done(100, 110).recorded(110, 111, true);
        catches("started twice or stopped");
        sharer().stopped(100, 110, "NodeDown").done(150, 160);
        run.fault(KILL_OPERATOR, "", 102, 105);
        run.fault(CUT_OFF_NODE, "node2", 102, 132);
        run.fault(CUT_OFF_NODE, "node1", 20, 50);
        run.fault(RESTART_KUBELET, "node2", 102, 105);
        run.timeline.faults().add(new Timeline.Fault(FAIL_CARD, "node1", 1, 102, 105));
        catches("started twice or stopped");

        run.timeline.faults().add(new Timeline.Fault(FAIL_CARD, "node1", 0, 102, 105));
        isSound();
        run.timeline.faults().clear();
        run.fault(CUT_OFF_NODE, "node1", 102, 132);
        isSound();
    }

    @Test
    void aRestartedKubeletMayRejectAPodThatHasEndedButNotOneThatRuns() {
        run.fault(RESTART_KUBELET, "node1", 108, 112);
        sharer().stopped(50, 110, "JobLaunchFailure").done(150, 160);
        catches("started twice or stopped");
        sharer().done(50, 110).row("reason: JobLaunchFailure").done(150, 160);
        isSound();
    }

    @Test
    void everyRunIsChargedOnceAndForItsTime() {
        sharer().charged(80, 110).recorded(100, 110, true);
        catches("mischarged: attempt 1 of a ran for 10.0 s, and not 30.0");
        sharer().done(100, 110);
        run.history.add(run.history.getLast());
        catches("mischarged: attempt 1 of a has several rows");
        sharer().done(100, 110).withoutRow();
        run.fault(CUT_OFF_NODE, "node1", 102, 132);
        catches("mischarged: attempt 1 of a ran, and has no row");
    }

    @Test
    void chargesAddUp() {
        run.overcharged = 10;
        catches("usage total");
        run.overcharged = 0;
        run.containers.replaceAll(each -> new Testimony(
                each.allocation(), each.task(), each.devices(), each.start(), each.end() - 3, 0, each.done()));
        catches("biased charges");
    }

    @Test
    void anAttemptThatLeftNoRecordIsChargedOnlyIfItsNodeWasCutOff() {
        sharer().charged(30, 90).row("reason: NodeDown").done(150, 160);
        run.fault(CUT_OFF_NODE, "node2", 35, 65);
        catches("charged for nothing");
        run.fault(CUT_OFF_NODE, "node1", 35, 65);
        isSound();
    }

    @Test
    void aJobStartsAboutWhenItWasPlannedToUnlessAReservationCameLater() {
        run.promised.put("outsider", 700.0);
        isSound();
        run.promised.put("outsider", 600.0);
        catches("late");
    }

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
    void underNoRequeueNoFaultRepeatsARunUnlessAKubeletHidIt() {
        victim(", noRequeue: true", "Completed").stopped(200, 220, "Preempted").done(240, 250);
        catches("repeated under noRequeue");
        victim(", noRequeue: true", "Completed")
                .done(200, 205)
                .row("reason: NodeDown")
                .done(240, 250);
        run.fault(CUT_OFF_NODE, "node2", 195, 225);
        run.fault(RESTART_KUBELET, "node2", 199, 203);
        catches("repeated under noRequeue");
        victim(", noRequeue: true", "Completed").done(200, 205).withoutRow().done(240, 250);
        isSound();
    }

    @Test
    void underNoRequeueAJobMayEndWithoutHavingRunIfItsNodeWasCutOff() {
        run.job("c", 0, "noRequeue: true", "NodeFail").charged(30, 40).row("reason: NodeDown");
        catches("lost: c is NodeFail");
        run.fault(CUT_OFF_NODE, "node1", 25, 55);
        isSound();
    }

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

    @Test
    void onlyAJobThatIsStartingGivesWay() {
        sharer().stopped(50, 52, "None").gaveWay().done(150, 160);
        isSound();
        sharer().stopped(30, 90, "None").gaveWay().done(150, 160);
        catches("started twice or stopped");
    }

    @Test
    void aScriptRunsOnceAndOnItsFirstNode() {
        run.scripts.add("script-9-1-1");
        catches("script repeated");
        run.scripts.set(1, "script-9-1-0");
        catches("script repeated");
    }

    @Test
    void aScriptsStepRunsOnEveryNodeAndFailsOnlyIfOneIsCutOff() {
        run.containers.removeIf(
                each -> each.job().equals("script") && each.node().equals("node2"));
        catches("lost: script is Completed");
        script("Failed").stopped(1200, 1205, "NonZeroExitCode");
        catches("lost: script is Failed");
        run.fault(CUT_OFF_NODE, "node2", 1202, 1232);
        isSound();
    }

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

    @Test
    void aFeatureWhoseJobsNeverMetItIsAGap() {
        victim("", "Completed").done(200, 210);
        run.job("once", 300, "noRequeue: true", "Completed").done(300, 310);
        flexible().timedOut(1020, 1046, 25);

        isSound();
        assertThat(Coverage.gaps(run.findings()))
                .containsExactly(
                        "never exercised: preemptions",
                        "never exercised: slow_starts_shortened",
                        "never exercised: stops_under_no_requeue");
        assertThat(Coverage.of(new FakeFindings().findings()).values()).containsOnly(0L);
    }

    @Test
    void savedFindingsAreJudgedAlikeAndTellTheLifeOfEachJobThatIsNamed(@TempDir Path folder) throws IOException {
        cancelled(450);
        run.fault(KILL_OPERATOR, "", 395, 398);
        run.fault(DELETE_POD, "b", 105, 105);
        Diagnosis.save(run.findings(), folder.resolve("findings.json"));

        Findings found = Diagnosis.load(folder.resolve("findings.json"));

        assertThat(Coverage.of(found)).isEqualTo(Coverage.of(run.findings()));
        assertThat(Diagnosis.of(found, Checker.violations(found)))
                .containsSubsequence(
                        "ran after its cancel: attempt 1 of cancelled\n",
                        "390.0 2023-11-14T22:19:50Z submitted",
                        "KILL_OPERATOR",
                        "charged for 50.0 s",
                        "verb=cancel",
                        "was stopped",
                        "Cancelled")
                .doesNotContain("DELETE_POD", "victim");
    }

    private Job sharer() {
        return run.job("a", 0, "", "Completed").with("shard", 4, 0, 0);
    }

    private Job victim(String fields, String state) {
        return run.job("victim", 190, LARGE + Site.PREEMPTIBLE + fields, state).on("node2");
    }

    private Job urgent() {
        return run.job("urgent", 215, LARGE + Site.URGENT, "Completed").on("node2");
    }

    private void cancelled(int end) {
        run.job("cancelled", 390, "", "Cancelled").stopped(400, end, "None").asked(410, "cancel", CANCELLED);
    }

    private Job held() {
        return run.job("held", 490, "hold: true", "Completed").said(491, "JobHeldUser", "");
    }

    private Job endless() {
        return run.job("endless", 560, "timeLimit: 10s", "Timeout");
    }

    private Job dependent(String name, String dependency) {
        return run.job(name, 590, "dependency: '" + dependency + "'", "Completed")
                .on("node2")
                .said(591, "Dependency", "");
    }

    private Job limited(String name, int card, int eighths) {
        return run.job(name, 690, "account: " + Site.LIMITED, "Completed").with("shard", eighths, card, card);
    }

    private Job outsider() {
        return run.job("outsider", 801, "", "Completed").said(802, "ReqNodeNotAvail", "It would run into reservation");
    }

    private Job rigid() {
        return run.job("rigid", 801, "timeLimit: 10s" + Work.slowToStart(90), "Timeout");
    }

    private Job flexible() {
        return run.job("flexible", 1000, "timeLimit: 25s, timeMin: 5s" + Work.slowToStart(32), "Timeout");
    }

    private Job script(String state) {
        return run.job("script", 1190, "nodes: 2" + Work.SCRIPT, state);
    }

    private Job pod(String state) {
        return run.workload("pod", POD, 1290, "", state);
    }

    private Job gang(String state) {
        return run.workload("gang", INDEXED_JOB, 1370, "", state);
    }

    private void dropped() {
        run.workload("dropped", JOB, 1590, "", "Cancelled")
                .bound(1600, 1602, 1612, false)
                .asked(1610, "cancel", CANCELLED);
        run.timeline.workloads().remains().put("dropped", new Remains(List.of(), true, false));
    }

    private Job service() {
        return run.workload("service", DEPLOYMENT, 1640, "timeLimit: 10s", "Timeout");
    }

    private void catches(String violation) {
        assertThat(violations()).singleElement().asString().startsWith(violation);
    }

    private void isSound() {
        assertThat(violations()).isEmpty();
    }

    private List<String> violations() {
        return Checker.violations(run.findings());
    }
}
