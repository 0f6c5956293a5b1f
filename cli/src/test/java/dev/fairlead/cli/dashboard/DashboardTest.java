package dev.fairlead.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.kube.KubeException;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The page in a real browser. Its screenshots are left in target/. */
class DashboardTest {
    private static final String MARKUP = "<img src=x onerror=document.title=1>";
    private static final AtomicReference<Supplier<PageServer.Contents>> cluster = new AtomicReference<>();
    private static PageServer server;
    private static Browser browser;

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        server = new PageServer(0, () -> cluster.get().get());
        browser = new Browser(
                Files.createTempDirectory(Path.of("target"), "chromium").toAbsolutePath());
    }

    @AfterAll
    static void stop() {
        browser.close();
        server.close();
    }

    @Test
    void itShowsCardsPlanQueueAndSharesInLightAndDarkWithNothingFromOutside() throws IOException, InterruptedException {
        open(BusyCluster.of(8, 12, "pretrain"), "62 of 64 cards in use");

        assertThat(
                        browser.evaluate(
                                "['.card.gpu', '.card.shard', '.card.mps', '.card.fault', '.bar.planned', '.bar.reserved', '#queue tr', '.gauge'].map(s => document.querySelectorAll(s).length).join()"))
                .isEqualTo("56,4,2,1,12,2,26,6");
        assertThat(browser.evaluate(
                        "performance.getEntriesByType('resource').every(each => each.name.startsWith(location.href))"))
                .isEqualTo("true");
        Set<String> backgrounds = new HashSet<>();
        for (String scheme : List.of("dark", "light")) {
            browser.prefer(scheme);
            backgrounds.add(browser.evaluate("getComputedStyle(document.body).backgroundColor"));
            browser.screenshot(Path.of("target/dashboard-" + scheme + ".png"));
        }
        assertThat(backgrounds).hasSize(2);
    }

    @Test
    void aLargeClusterIsSearchedAndPagedByKeyboardAndNamesStayText() throws InterruptedException {
        open(BusyCluster.of(1000, 10_000, MARKUP), "10,000 waiting");
        assertThat(browser.evaluate("queue.rows.length + ' ' + cards.children.length"))
                .isEqualTo("100 1000");

        browser.type("/\t\t\t\t\r");
        assertThat(browser.evaluate("plan.children.length")).isEqualTo("80");

        browser.type("/onerror");
        assertThat(
                        browser.evaluate(
                                "[queue.rows.length, cards.children.length, queue.rows[0].cells[1].textContent, document.images.length].join()"))
                .isEqualTo("1,1," + MARKUP + " (JobSet/llama),0");
    }

    @Test
    void itFollowsTheClusterAndSaysWhenItCannot() throws InterruptedException {
        open(BusyCluster.of(2, 1, "a"), "1 waiting");

        cluster.set(() -> BusyCluster.of(2, 5, "a"));
        browser.awaitText("#summary", "5 waiting");
        cluster.set(() -> {
            throw new KubeException("the operator does not answer");
        });
        browser.awaitText("#trouble", "out of date: the operator does not answer");
    }

    @Test
    void itAnswersOnlyReadsAndOnlyUnderItsOwnPath() throws IOException, InterruptedException {
        try (HttpClient http = HttpClient.newHttpClient()) {
            assertThat(http.send(
                                    HttpRequest.newBuilder(server.address().resolve("/contents"))
                                            .build(),
                                    HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(404);
            assertThat(http.send(
                                    HttpRequest.newBuilder(server.address())
                                            .DELETE()
                                            .build(),
                                    HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(405);
        }
    }

    private static void open(PageServer.Contents contents, String summary) throws InterruptedException {
        cluster.set(() -> contents);
        browser.open(server.address());
        browser.awaitText("#summary", summary);
    }
}
