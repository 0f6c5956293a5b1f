package dev.fairlead.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.kube.KubeException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The page follows the cluster, and says when it cannot. */
class FreshnessTest implements ClusterReader.Routes {
    @RegisterExtension
    final Page page = new Page();

    private final MadeUpCluster cluster = BusyCluster.small();
    private volatile Runnable beforeAnswer = () -> {};

    @Override
    public <T> T ask(String route, Class<T> type) {
        beforeAnswer.run();
        return cluster.ask(route, type);
    }

    @Test
    void aSilentClusterShowsInTheAgeWhereverThePageIsScrolledTo() {
        page.resize(Page.NARROW, 800);
        page.open(this);
        var reconnected = new CompletableFuture<Boolean>();
        beforeAnswer = reconnected::join;
        page.evaluate("scrollTo(0, document.body.scrollHeight)");

        page.advance(3);
        assertThat(page.text("#age, #trouble")).isEqualTo("Updated 3 s ago");
        page.advance(13);
        assertThat(page.text("#age, #trouble")).startsWith("Updated 16 s ago | This page is out of date");
        assertThat(page.isInView("#age") && page.isInView("#trouble")).isTrue();
        page.advance(20);
        page.awaitText("#trouble", "no answer came within 30 s");

        beforeAnswer = () -> {};
        cluster.waiting(130, "").nextPass();
        page.advance(3);
        page.awaitText("#summary", "7 waiting");
        assertThat(page.text("#age, #trouble")).isEqualTo("Updated 0 s ago");
        reconnected.complete(true);
    }

    @Test
    void anOperatorThatAnswersFromAnOldPassIsNotTakenForFresh() {
        page.open(this);

        cluster.waiting(130, "");
        page.advance(20);
        page.awaitText("#summary", "7 waiting");
        assertThat(page.text("#age, #trouble")).contains("Updated 20 s ago", "scheduler has not run since then");

        cluster.nextPass();
        page.advance(3);
        page.awaitText("#age", "Updated 0 s ago");
        assertThat(page.texts("#trouble")).isEmpty();
    }

    @Test
    void anOutageOutlastsHidingTheTab() {
        page.open(this);
        beforeAnswer = () -> {
            throw new KubeException("the operator does not answer");
        };
        page.advance(3);
        page.awaitText("#trouble", "out of date: the operator does not answer");

        page.evaluate("harness.hide(true)");
        page.advance(600);
        page.evaluate("harness.hide(false)");

        assertThat(page.text("#age, #trouble")).contains("Updated 10 min ago", "the operator does not answer");
    }

    @Test
    void aTabThatComesBackAsksAtOnceAndNoticesThatTheCommandHasEnded() {
        page.open(this);
        page.evaluate("harness.hide(true)");
        page.advance(600);
        cluster.waiting(130, "").nextPass();
        page.evaluate("harness.hide(false)");
        page.awaitText("#summary", "7 waiting");

        page.stopServer();
        page.advance(3);
        page.awaitText("#trouble", "fairlead dashboard no longer runs");
    }
}
