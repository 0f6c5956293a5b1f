package dev.fairlead.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The page as a whole. Its screenshots are left in target/, and docs/ has two of them. */
class DashboardTest {
    private static final String MARKUP = "<img src=x onerror=document.title=1>";
    private static final String VIOLATIONS = """
            axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'best-practice'], preload: false,
                     resultTypes: ['violations']})
              .then(({violations}) => violations.map(({id, nodes}) => id + ': ' + nodes[0].html + nodes[0].failureSummary))""";

    @RegisterExtension
    final Page page = new Page();

    @Test
    void itIsAccessibleInLightAndDarkWideAndNarrowWithNothingFromOutside() throws IOException {
        page.resize(1440, 830);
        page.open(BusyCluster.small());
        page.screenshot("dashboard");
        page.resize(Page.NARROW, 2200);
        page.screenshot("dashboard-phone");
        page.resize(1440, 900);
        page.click(".card [data-job='102']");
        page.awaitText("#job", "History");
        page.evaluate(Browser.resource("/axe.min.js") + ";0");

        Set<String> backgrounds = new HashSet<>();
        for (String scheme : List.of("light", "dark")) {
            page.prefer(scheme);
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor")
                    .asText());
            for (int width : List.of(1440, Page.NARROW)) {
                page.resize(width, 900);
                page.screenshot("dashboard-" + scheme + "-" + width);
                assertThat(page.strings(VIOLATIONS)).as(scheme + " " + width).isEmpty();
            }
        }
        assertThat(backgrounds).hasSize(2);
        page.evaluate("document.getElementById('close').textContent = ''");
        assertThat(
                        page.strings(
                                "axe.run('#close', {runOnly: ['button-name'], preload: false}).then(found => found.violations.map(each => each.id))"))
                .as("a planted fault")
                .contains("button-name");
        assertThat(page.strings("performance.getEntriesByType('resource').map(each => each.name)"))
                .isNotEmpty()
                .allMatch(name -> name.startsWith(page.address().resolve(".").toString()));
    }

    @Test
    void aLargeClusterIsPagedAndSearchedAndNamesStayText() {
        page.open(BusyCluster.of(100, 500).waiting(501, "name: '" + MARKUP + "', plannedNodes: gpu0099, start: T+5"));
        assertThat(page.text("#summary li")).isEqualTo("800 of 800 cards in use | 200 running | 301 waiting");
        assertThat(page.texts("#queue tr")).hasSize(100);
        assertThat(page.texts(".node > span")).hasSize(60);

        page.click("#more-cards");
        assertThat(page.texts(".node > span")).hasSize(100);

        page.search("onerror");
        page.click("#queue button");
        page.awaitText("#job", "Job 501 (" + MARKUP + ") is PENDING");
        assertThat(page.texts(".node > span, #queue td:nth-child(2)")).containsExactly("gpu0099", MARKUP);
        assertThat(page.evaluate("document.images.length").asInt()).isZero();
    }

    @Test
    void itAnswersOnlyReadsAndOnlyWithItsOwnFilesUnderItsOwnPath() throws IOException, InterruptedException {
        URI address = page.serve(new MadeUpCluster());
        try (HttpClient http = HttpClient.newHttpClient()) {
            for (String path : List.of("/contents", "PageServer.class", "%2e%2e/simulate/report.html", "none.js")) {
                var request = HttpRequest.newBuilder(address.resolve(path)).build();
                assertThat(http.send(request, HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .as(path)
                        .isEqualTo(404);
            }
            var change = HttpRequest.newBuilder(address).DELETE().build();
            assertThat(http.send(change, HttpResponse.BodyHandlers.discarding()).statusCode())
                    .isEqualTo(405);
        }
    }
}
