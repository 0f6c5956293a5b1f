package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Faults.Kind.CUT_OFF_NODE;
import static dev.fairlead.e2e.soak.Faults.Kind.DELETE_JOB;
import static dev.fairlead.e2e.soak.Faults.Kind.DELETE_POD;
import static dev.fairlead.e2e.soak.Faults.Kind.FAIL_CARD;
import static dev.fairlead.e2e.soak.Faults.Kind.KILL_OPERATOR;
import static dev.fairlead.e2e.soak.Faults.Kind.RESTART_KUBELET;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cards, gangs, repeats and outcomes, and what is reported of a whole soak. */
class CheckerTest extends SoundFindings {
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
        ContainerRecord first = run.containers.removeFirst();
        run.containers.add(new ContainerRecord(first.allocation(), "", first.devices(), 100, 110, 100, true));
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
}
