package dev.fairlead.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.kube.KubeException;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Choosing a job, and what the page then shows. */
class ChosenJobTest {
    @RegisterExtension
    final Page page = new Page();

    private final MadeUpCluster cluster = BusyCluster.small();

    @Test
    void aClickShowsItsCardsItsUseAndItsAttempts() {
        page.open(cluster);

        page.click("#queue tr[data-job='102'] td:nth-child(2)");

        page.awaitText("#job", "History");
        assertThat(page.text("#job"))
                .contains("Job 102 (finetune) is RUNNING.", "gpu03: card 0, card 1, card 2 (idle for 60 min)")
                .contains("Time 3 h 60 min", "CPUs 32 12 on average", "Memory 256 GiB 90 GiB at most")
                .contains("GPUs 4 1.87 on average", "gpu03 card 1 93% 64 GiB of 80 GiB")
                .contains("since 11:00 on gpu03: running 10:00 to 10:30 on gpu04: requeued, Preempted. It made room");
        assertThat(page.texts(".card .marked")).hasSize(4);

        page.click(".bar[data-job='101']");
        page.awaitText("#job", "CPUs 16 (given 192) not measured");
        assertThat(page.text("#job")).contains("gpu01: card 0,", "gpu02: card 0,");
        assertThat(page.texts(".card .marked")).hasSize(16);
    }

    @Test
    void aHeterogeneousJobShowsItsComponentsAndAWorkloadItsPodsAndTheirFractionsOfACpu() {
        page.open(cluster.running(130, "gpu[03,07]", """
                        detail: {options: {component-0: --cpus-per-task=4, component-1: '--gres=gpu:2'}, shares: [
                          {node: gpu07, cards: '', component: '0'}, {node: gpu03, cards: '', component: '1'}]}""")
                .holds("130", "gpu", 1, "gpu03", 6, 7)
                .running(131, "gpu05", """
                        cpus: 1, gpus: 0, detail: {options: {pod-sets: 'leader:1,worker:2'},
                          requested: {cpu: 0.75}, allocated: {cpu: 0.75}}"""));

        page.click("#queue [data-job='130'] button");
        page.awaitText("#job", "component 0: --cpus-per-task=4 component 1: --gres=gpu:2");
        assertThat(page.text("#job"))
                .contains("gpu03: component 1, card 6, card 7", "gpu07: component 0, no longer in the cluster");

        page.click("#queue [data-job='131'] button");
        page.awaitText("#job", "Pods: leader:1, worker:2");
        assertThat(page.text("#job")).contains("CPUs 0.75 not measured");
    }

    @Test
    void oneWaitingTaskIsShownWithoutItsSiblings() {
        page.open(page.serve(cluster).resolve("?job=110_5"));

        page.awaitText("#job", "History");
        assertThat(page.text("#job")).contains("110_5 is planned from 15:00").doesNotContain("110_3 is planned");
        assertThat(page.texts(".bar.marked b")).containsExactly("110_5");
    }

    @Test
    void anArrayThatOnlyHistoryHasIsNotJudgedByItsLastTask() {
        cluster.ended(7, "tasks: '1', nodeList: gpu01, state: FAILED").ended(7, "tasks: '2', nodeList: gpu02");

        page.open(page.serve(cluster).resolve("?job=7"));

        page.awaitText("#job", "Job 7 (train) is FAILED. 1 of 2 tasks completed.");
    }

    @Test
    void whenHistoryFailsTheRestIsStillShown() {
        page.open(new ClusterReader.Routes() {
            @Override
            public <T> T ask(String route, Class<T> type) {
                if (route.startsWith(LiveApi.HISTORY)) {
                    throw new KubeException(400, "more than 50000 records match");
                }
                return cluster.ask(route, type);
            }
        });

        page.click(".card [data-job='102']");

        page.awaitText("#job", "cannot be read just now: more than 50000 records match");
        assertThat(page.text("#job")).contains("Job 102 (finetune) is RUNNING.", "since 11:00 on gpu03");
    }

    @Test
    void allItsTimesAreInTheBrowsersZone() {
        page.liveIn("Asia/Kolkata");

        page.open(page.serve(cluster).resolve("?job=120"));

        page.awaitText("#job", "History");
        assertThat(page.text("#job")).contains("start by 2030-01-02T20:30:00", "120 is planned from 20:30");
    }

    @Test
    void aTapOnAPhoneTellsWhichCardAShareIsOf() {
        page.resize(Page.NARROW, 800);
        page.open(cluster);

        page.tap(".card [data-job='103']");

        page.awaitText("#job", "gpu03: 2 of 8 shards of card 4");
        page.awaitText("#job", "History");
        assertThat(page.isInView("#job-title")).isTrue();
        assertThat(page.clipped("#job p, #job li, #job td")).isEmpty();
    }

    @Test
    void theKeyboardReachesACardAndKeepsItsPlaceThroughARefresh() {
        page.open(cluster);
        page.search("105");
        page.tabTo(".card [data-job='105']");

        cluster.holds("130", "mps", 10, "gpu03", 5);
        page.advance(3);
        page.awaitText("#cards", "130");
        page.press("Enter");

        page.awaitText("#job:focus", "gpu03: 25 of 100 MPS shares of card 5");
        page.press("Escape");
        assertThat(page.texts("#job")).isEmpty();
        assertThat(page.texts(".card :focus")).containsExactly("105 25/100");
    }

    @Test
    void theAddressKeepsTheSearchAndTheChoice() {
        page.open(cluster.why("alternatives: [{options: --gres=gpu:2, nodeList: gpu03}]"));
        page.search("sweep carol");
        page.click("#queue [data-job^='110_[']");
        URI address = page.address();

        page.evaluate("history.back()");
        page.await("job.hidden");
        page.open(address);

        page.awaitText("#job", "It would start now with: --gres=gpu:2 (on gpu03)");
        assertThat(page.text("#job")).contains("Job 110_[3-6%2]", "gpu04: 110_6 is planned from 15:00");
        assertThat(page.texts("#queue button")).containsExactly("110_[3-6%2]", "110_1", "110_2");

        page.open(address.resolve(".?job=999"));
        page.awaitText("#job", "There is no job 999");
        page.open(address.resolve(".?job=%3Cb%3E"));
        page.awaitText("#job", "not a job id");
    }
}
