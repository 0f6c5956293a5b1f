package dev.fairlead.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the page says of jobs, reservations and shares. */
class QueueAndPlanTest {
    @RegisterExtension
    final Page page = new Page();

    private final MadeUpCluster cluster = new MadeUpCluster().node("n1", 2, "").node("n2", 2, "");

    @Test
    void eachTaskOfAnArrayCountsAndHasItsOwnBar() {
        page.open(withArray()
                .waiting(11, "tasks: '1-9:2,20'")
                .waiting(12, "")
                .occupancy("plannedTasks: [{job: '10_2', start: T+60, nodeList: n1},"
                        + " {job: '10_3', start: T+90, nodeList: n2}]"));

        assertThat(page.text("#summary li")).endsWith("1 running | 26 waiting");
        assertThat(page.texts("#queue td:first-child")).contains("10_[2-20%4] 19 tasks", "11_[1-9:2,20] 6 tasks");
        assertThat(page.names(".bar.planned"))
                .containsExactly(
                        "10_2 train: planned on n1 from 13:00 to 15:00",
                        "10_3 train: planned on n2 from 13:30 to 15:30");
    }

    @Test
    void anOlderOperatorIsShownAsFarAsItTells() {
        page.open(withArray().withOlderOperator());

        assertThat(page.text("#older")).contains("older release");
        assertThat(page.text("#summary li")).endsWith("1 running | 19 waiting");
        assertThat(page.texts(".bar.planned b")).containsExactly("next of 10");
    }

    @Test
    void aSearchFindsATaskInAnyNotationAndSaysWhenNothingMatches() {
        page.open(withArray().waiting(110, "tasks: '1-9:2'").ended(7, "nodeList: n2"));

        for (String typed : List.of("10_7", "10_[2-20%4]", "10_[2-20", "10_[5,30]", "10 PENDING")) {
            page.search(typed);
            assertThat(page.texts("#queue button")).as(typed).containsExactly("10_[2-20%4]");
        }
        page.search("10_1");
        assertThat(page.texts("#queue button, .card .marked")).containsExactly("10_1", "10_1");
        page.search("n[2-99999999]");
        assertThat(page.texts(".node > span")).containsExactly("n2");
        page.search("110_4");
        assertThat(page.text("#found")).startsWith("Nothing matches “110_4”.");
        assertThat(page.texts(".pane > .hint")).contains("No node matches.", "No job matches.");

        page.search("7");
        page.click("#found [data-job]");
        page.awaitText("#job", "10:00 to 10:30 on n2: completed");
    }

    @Test
    void aJobsIdFindsThatJobAloneThoughNamesHaveItsDigits() {
        page.open(cluster.node("n100", 1, "").running(100, "n1", "").running(3, "n100", "name: top100"));

        page.search("100");
        assertThat(page.texts(".node > span, #queue button")).containsExactly("n1", "100");
        page.search("00");
        assertThat(page.texts("#queue button")).containsExactly("3");
    }

    @Test
    void theCountsOfJobsLeadToThoseJobs() {
        page.open(withArray().waiting(11, "name: running"));

        page.click("#summary [data-search='is:running']");
        assertThat(page.texts("#queue button")).containsExactly("10_1");
        page.click("#summary [data-search='is:pending']");
        assertThat(page.text("#found")).startsWith("Found 20 jobs");
    }

    @Test
    void aLongNamePushesNothingOutOfView() {
        page.open(cluster.waiting(
                        123_456,
                        "name: " + "w".repeat(38) + ", user: " + "u".repeat(30)
                                + ", reason: AssocGrpGRESRunMinutes, start: T+3000, tasks: '1-500,502-900'")
                .share("account: " + "a".repeat(60) + ", depth: 1"));

        for (int width : List.of(Page.WIDE, 700, Page.NARROW)) {
            page.resize(width, 800);
            assertThat(page.text("#queue")).contains("pending AssocGrpGRESRunMinutes Jan 4, 14:00");
            assertThat(page.clipped("#queue td, #shares td:not(:empty)")).isEmpty();
        }
    }

    @Test
    void aBarShowsItsIdWholeOrNotAtAll() {
        for (int minutes = 5; minutes < 120; minutes += 5) {
            cluster.waiting(1_234_500 + minutes, "plannedNodes: n1, start: T+0, timeLimit: " + 60 * minutes);
        }
        page.open(cluster);

        assertThat(page.strings("""
                [...document.querySelectorAll('.bar b')].map(id => {
                  const [text, bar] = [id, id.parentElement].map(each => each.getBoundingClientRect());
                  return text.top >= bar.bottom - 1 ? 'hidden' : text.right <= bar.right ? 'whole' : 'cut';
                })""")).containsOnly("hidden", "whole");
    }

    @Test
    void aReservationIsToldInFullHoweverFarAheadItIs() {
        page.open(cluster.reservation("name: firmware, start: T+14400, nodeList: 'n[1-2]', maintenance: true")
                .reservation("name: demo, start: T+2880, end: T+2940, nodeList: n2, users: [bob], accounts: [speech]"));

        assertThat(page.texts("#reservations li"))
                .containsExactly(
                        "demo reserves n2 from Jan 4, 12:00 to Jan 4, 13:00, for bob, account speech",
                        "firmware reserves n[1-2] from Jan 12, 12:00, with no end, for maintenance");
    }

    @Test
    void aNodeThatIsOutOfServiceDoesNotLookFree() {
        page.open(cluster.node("n3", 1, "state: DRAINED, reason: new fans")
                .node("n4", 0, "state: DOWN, reason: Kubelet stopped")
                .node("n5", 1, "state: DRAINING")
                .running(1, "n5", "")
                .node("n6", 1, "partitions: []"));

        assertThat(page.names(".bar.unavailable"))
                .containsExactly(
                        "n3 is drained: new fans",
                        "n4 is down: Kubelet stopped",
                        "n5 is draining",
                        "n6 is closed: in no partition that is up");
        assertThat(page.texts(".bar.running b")).containsExactly("1");
    }

    @Test
    void aPreemptedJobKeepsItsNodesOnlyUntilItMustBeGoneAndOneThatStartsHasABar() {
        page.open(cluster.running(1, "n[1-2]", "state: COMPLETING, reason: Preempted, nodes: 2")
                .waiting(2, "reason: Starting, nodeList: n1")
                .occupancy("stopping: {'1': T+2}"));

        assertThat(page.names(".bar"))
                .containsExactlyInAnyOrder(
                        "1 train: stopping on n1 from 11:00 to 12:02",
                        "1 train: stopping on n2 from 11:00 to 12:02",
                        "2 train: starting on n1 from 12:00 to 14:00");
        assertThat(page.text("#queue")).contains("completing Preempted on n[1-2]", "pending Starting on n1");
        assertThat(page.text("#summary li")).endsWith("0 running | 1 completing | 1 waiting");
    }

    @Test
    void whoeverHasTheirParentsSharesGetsNoVerdict() {
        page.open(cluster.share("account: lab, depth: 1, normShares: .5, effectiveUsage: .6")
                .share("account: lab, user: ann, depth: 2, shares: parent, effectiveUsage: .9, fairShare: 1")
                .share("account: lab, user: bob, partition: main, depth: 2, normShares: 1, effectiveUsage: .1"));

        assertThat(page.texts("#shares .member"))
                .containsExactly("ann 90.0% – as its parent 1.000", "bob in main 10.0% 100.0%");
        assertThat(page.names(".gauge")).containsExactly("over its share", "within its share");
    }

    private MadeUpCluster withArray() {
        return cluster.running(10, "n1", "tasks: '1', throttle: 4")
                .holds("10_1", "gpu", 1, "n1", 0)
                .waiting(10, "tasks: 2-20, throttle: 4, start: T+60, plannedNodes: n1");
    }
}
