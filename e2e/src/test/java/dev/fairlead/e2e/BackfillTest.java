package dev.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackfillTest {
    private static final String QUICK_TO_STOP = ", template: {spec: {terminationGracePeriodSeconds: 1}}";

    /** For the kubelet to report the end, and for the operator to see it and to store the start. */
    private static final Duration SLACK = Duration.ofSeconds(10);

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void aShortJobRunsInTheGapBeforeAWideOneWhichThenStartsOnTime() {
        cluster.submit("first", "gres: [gpu:h100:8], timeLimit: 25s" + QUICK_TO_STOP)
                .awaitState("Running");
        Job wide = cluster.submit("wide", "nodes: 2, gres: [gpu:4], timeLimit: 5m");
        wide.await("have a planned start", status -> status.has("plannedStartTime"));
        Instant planned = Instant.parse(wide.status("plannedStartTime"));
        Job lengthy = cluster.submit("lengthy", "gres: [gpu:1], timeLimit: 5m");
        Job brief = cluster.submit("brief", "gres: [gpu:1], timeLimit: 10s, command: [ls, /dev]" + QUICK_TO_STOP);

        assertThat(brief.awaitState("Completed").status("nodeList")).isEqualTo("node2");
        assertThat(wide.status("reason")).isEqualTo("Resources");
        assertThat(lengthy.status("reason")).isEqualTo("Priority");

        Instant started = Instant.parse(wide.awaitState("Running").status("startTime"));
        assertThat(started).isBetween(planned.minus(SLACK), planned.plus(SLACK));
    }

    @Slow
    @Test
    void jobsThatAreSlowToStartInTheGapGiveWayOrAreShortened() {
        cluster.submit("first", "gres: [gpu:h100:8], timeLimit: 45s" + QUICK_TO_STOP)
                .awaitState("Running");
        Job wide = cluster.submit("wide", "nodes: 2, gres: [gpu:4], timeLimit: 5m");
        wide.await("have a planned start", status -> status.has("plannedStartTime"));
        Instant planned = Instant.parse(wide.status("plannedStartTime"));

        Job rigid = cluster.submit("rigid", "gres: [gpu:1], timeLimit: 25s" + slowToStart(35));
        Job flexible = cluster.submit("flexible", "gres: [gpu:1], timeLimit: 25s, timeMin: 2s" + slowToStart(22));

        rigid.await("give way", status -> status.at("/refusal/message").asText().contains("It gave way"));
        assertThat(flexible.awaitState("Running")
                        .status()
                        .at("/attempts/0/timeLimitSeconds")
                        .asInt())
                .isBetween(2, 24);
        assertThat(Instant.parse(wide.awaitState("Running").status("startTime")))
                .isBefore(planned.plus(SLACK));
        assertThat(flexible.status("state")).isEqualTo("Timeout");
        assertThat(rigid.status("restarts")).isEmpty();
    }

    private static String slowToStart(int seconds) {
        return ", template: {spec: {terminationGracePeriodSeconds: 1, initContainers: [{name: fetch, image: 'busybox:1',"
                + " command: [sleep, '" + seconds + "']}]}}";
    }
}
