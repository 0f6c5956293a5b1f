package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.WorkloadKind.DEPLOYMENT;
import static dev.fairlead.e2e.soak.WorkloadKind.INDEXED_JOB;
import static dev.fairlead.e2e.soak.WorkloadKind.JOB;
import static dev.fairlead.e2e.soak.WorkloadKind.POD;
import static dev.fairlead.e2e.soak.WorkloadKind.POD_GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.soak.FakeFindings.Job;
import dev.fairlead.e2e.soak.WorkloadLog.Remains;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/**
 * The findings of a run in which every feature is used and every promise holds. The checkers' tests plant violations in
 * them, and then the faults that do or do not excuse those.
 */
abstract class SoundFindings {
    static final String LARGE = "memory: " + SoakPolicy.MOST_OF_THE_MEMORY + ", nodeList: node2, partition: ";
    static final String GUEST = "reservation: window, account: " + SoakPolicy.GUESTS;
    static final String CANCELLED = "Cancelled the job.";
    static final String TIMED_OUT = "reason: TimeLimit, state: TIMEOUT, timeLimit: 10";

    final FakeFindings run = new FakeFindings();

    @BeforeEach
    void everyFeatureIsUsedAndEveryPromiseHolds() {
        sharer().done(100, 110);
        run.job("b", 0, "", "Completed").with("shard", 4, 0, 0).done(105, 115);
        victim("", "Completed").stopped(200, 220, "Preempted").done(240, 250);
        urgent().done(222, 232);
        run.job("once", 300, LARGE + SoakPolicy.PREEMPTIBLE + ", noRequeue: true", "Preempted")
                .on("node2")
                .stopped(300, 320, "Preempted");
        run.job("urgent2", 315, LARGE + SoakPolicy.URGENT, "Completed")
                .on("node2")
                .done(322, 332);
        run.job("unable", 305, LARGE + SoakPolicy.URGENT, "Cancelled")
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
        run.timeline.reservations().add(new Timeline.Reservation("window", "node1", SoakPolicy.GUESTS, 800, 860, 920));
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
        run.workload("prey", JOB, 1490, LARGE + SoakPolicy.PREEMPTIBLE, "Completed")
                .on("node2")
                .bound(1500, 1502, 1520, false)
                .row("reason: Preempted")
                .bound(1540, 1542, 1550, true);
        run.job("rush", 1515, LARGE + SoakPolicy.URGENT, "Completed")
                .on("node2")
                .done(1522, 1532);
        dropped();
        service().bound(1700, 1708, 1711, false).row(TIMED_OUT);
        run.standIn("service", 2, 1690, "Cancelled").bound(1712, 1713, 1719, false);
        run.timeline.workloads().removed().put("service", 1718.0);

        isSound();
        assertThat(Coverage.gaps(run.findings())).isEmpty();
    }

    Job sharer() {
        return run.job("a", 0, "", "Completed").with("shard", 4, 0, 0);
    }

    Job victim(String fields, String state) {
        return run.job("victim", 190, LARGE + SoakPolicy.PREEMPTIBLE + fields, state)
                .on("node2");
    }

    Job urgent() {
        return run.job("urgent", 215, LARGE + SoakPolicy.URGENT, "Completed").on("node2");
    }

    void cancelled(int end) {
        run.job("cancelled", 390, "", "Cancelled").stopped(400, end, "None").asked(410, "cancel", CANCELLED);
    }

    Job held() {
        return run.job("held", 490, "hold: true", "Completed").said(491, "JobHeldUser", "");
    }

    Job endless() {
        return run.job("endless", 560, "timeLimit: 10s", "Timeout");
    }

    Job dependent(String name, String dependency) {
        return run.job(name, 590, "dependency: '" + dependency + "'", "Completed")
                .on("node2")
                .said(591, "Dependency", "");
    }

    Job limited(String name, int card, int eighths) {
        return run.job(name, 690, "account: " + SoakPolicy.LIMITED, "Completed").with("shard", eighths, card, card);
    }

    Job outsider() {
        return run.job("outsider", 801, "", "Completed").said(802, "ReqNodeNotAvail", "It would run into reservation");
    }

    Job rigid() {
        return run.job("rigid", 801, "timeLimit: 10s" + Work.slowToStart(90), "Timeout");
    }

    Job flexible() {
        return run.job("flexible", 1000, "timeLimit: 25s, timeMin: 5s" + Work.slowToStart(32), "Timeout");
    }

    Job script(String state) {
        return run.job("script", 1190, "nodes: 2" + Work.SCRIPT, state);
    }

    Job pod(String state) {
        return run.workload("pod", POD, 1290, "", state);
    }

    Job gang(String state) {
        return run.workload("gang", INDEXED_JOB, 1370, "", state);
    }

    private void dropped() {
        run.workload("dropped", JOB, 1590, "", "Cancelled")
                .bound(1600, 1602, 1612, false)
                .asked(1610, "cancel", CANCELLED);
        run.timeline.workloads().remains().put("dropped", new Remains(List.of(), true, false));
    }

    Job service() {
        return run.workload("service", DEPLOYMENT, 1640, "timeLimit: 10s", "Timeout");
    }

    void catches(String violation) {
        assertThat(violations()).singleElement().asString().startsWith(violation);
    }

    void isSound() {
        assertThat(violations()).isEmpty();
    }

    private List<String> violations() {
        return Checker.violations(run.findings());
    }
}
