package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.dashboard.Page;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The command, from the browser that it opens to the live API's own engine. */
class DashboardCommandTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @RegisterExtension
    final Page page = new Page();

    @TempDir
    Path programs;

    private Thread command;

    @AfterEach
    void endTheCommand() throws InterruptedException {
        if (command != null) {
            command.interrupt();
            command.join();
        }
    }

    @Test
    void itOpensABrowserOnAPageThatAgreesWithTheCommands() throws IOException, InterruptedException {
        page.open(addressGivenToTheBrowser());

        assertThat(page.text("#summary li")).endsWith(tasks("R") + " running | " + tasks("PD") + " waiting");
        assertThat(page.texts("#queue button"))
                .containsExactlyInAnyOrderElementsOf(
                        cluster.output("squeue -h -o %i").lines().toList());
        assertThat(page.texts("#older, #trouble")).isEmpty();

        page.click("#queue [data-job='18'] button");
        page.awaitText("#job", "History");
        assertThat(page.text("#job")).contains(cluster.output("why 18").strip().replaceAll("\\s+", " "));
    }

    @Test
    void theAddressOnTheBrowsersCommandLineIsOfNoUseToAnotherUser() throws IOException, InterruptedException {
        URI given = addressGivenToTheBrowser();

        page.open(given);

        assertThat(given.toString()).doesNotContain(page.address().getPath());
        try (HttpClient http = HttpClient.newHttpClient()) {
            var again = http.send(HttpRequest.newBuilder(given).build(), HttpResponse.BodyHandlers.discarding());
            assertThat(again.statusCode()).isEqualTo(410);
        }
    }

    @Test
    void anOperatorWithoutTheNewerRouteIsShown() throws IOException, InterruptedException {
        cluster.on(LiveApi.OCCUPANCY, _ -> Answer.refusal(404, "there is no route"));

        page.open(addressGivenToTheBrowser());

        assertThat(page.text("#older, #trouble")).startsWith("This cluster's operator is of an older release");
        assertThat(page.text("#summary li")).endsWith(tasks("PD") + " waiting");
    }

    @Test
    void aPortThatCannotBeHadIsNamed() {
        assertThat(cluster.run("dashboard --port=70000").err()).contains("--port 70000: a port is a number");
        assertThat(cluster.run("dashboard --port=" + cluster.port()).err()).contains("--port " + cluster.port());
    }

    private long tasks(String state) {
        return cluster.output("squeue -h -r -t " + state).lines().count();
    }

    private URI addressGivenToTheBrowser() throws IOException, InterruptedException {
        Path told = programs.resolve("address");
        for (String name : List.of("xdg-open", "open")) {
            Path opener = Files.writeString(programs.resolve(name), "#!/bin/sh\necho \"$1\" >'" + told + "'\n");
            Files.setPosixFilePermissions(opener, PosixFilePermissions.fromString("rwx------"));
        }
        command = Thread.ofPlatform()
                .start(() -> cluster.runWith(Map.of("PATH", programs.toString()), List.of("dashboard")));
        for (int looks = 0; !Files.exists(told) || !Files.readString(told).endsWith("\n"); looks++) {
            assertThat(command.isAlive() && looks < 6000)
                    .as("a browser is opened")
                    .isTrue();
            Thread.sleep(10);
        }
        return URI.create(Files.readString(told).strip());
    }
}
