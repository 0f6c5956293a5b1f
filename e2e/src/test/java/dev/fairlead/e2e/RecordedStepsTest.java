package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import dev.fairlead.e2e.harness.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the scripts of steps.yaml, and compares what they print, write and end as with what they did under Slurm. */
class RecordedStepsTest {
    /** What Slurm's daemons say of themselves. What srun says of a request or a task is compared. */
    private static final Pattern CHATTER = Pattern.compile(
            "slurmstepd.*|fairlead.*|User defined signal.*|srun: (Force|forcing|got|launch/|Job step aborted|error: \\*\\*\\*).*");
    /** These wait for no timer. The two with GPUs fall into different batches, so each has the first cards. */
    private static final List<String> QUICK = List.of(
            "ntasks-per-node",
            "exit-codes",
            "stdin",
            "gpus-per-task",
            "gpus-of-step",
            "export-inherited",
            "requeue-append");

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void theQuickCasesGoAsInSlurm() throws IOException {
        check(QUICK::contains, 5);
    }

    @Slow
    @Test
    void theCasesThatWaitForATimeLimitGoAsInSlurm() throws IOException {
        check(name -> name.matches("signal.*|timeout.*"), 7);
    }

    @Slow
    @Test
    void theOtherCasesGoAsInSlurm() throws IOException {
        cluster.patch("node/control", "metadata: {labels: {fairlead.dev/managed: 'true'}}");
        check(name -> !QUICK.contains(name) && !name.matches("signal.*|timeout.*"), 1);
    }

    private void check(Predicate<String> chosen, int atOnce) throws IOException {
        cluster.apply("Partition", "main", Workstation.PARTITION);
        // Slurm's nodes were alike, so spare tasks went to the first. Here packing would prefer the node
        // with fewer cards.
        cluster.apply("NodeProfile", "later", "nodeNames: [node2], weight: 100");
        Workstation alice = Workstation.of(cluster, "alice");
        cluster.apply("Identity", "alice", "uid: 2001, home: " + alice.home());
        ObjectNode cases = Yaml.mapping(Files.readString(Checkout.file("e2e/src/test/resources/steps.yaml")));
        SoftAssertions softly = new SoftAssertions();
        cases.propertyStream()
                .filter(each -> chosen.test(each.getKey()))
                .gather(Gatherers.windowFixed(atOnce))
                .forEach(batch -> batch.stream()
                        .map(each -> new Trial(alice, each.getKey(), (ObjectNode) each.getValue()))
                        .toList()
                        .forEach(trial -> trial.check(softly)));
        softly.assertAll();
    }

    private static final class Trial {
        private final Workstation alice;
        private final String name;
        private final ObjectNode recorded;
        private final List<String> nodes;
        private final Job job;

        Trial(Workstation alice, String name, ObjectNode recorded) {
            this.alice = alice;
            this.name = name;
            this.recorded = recorded.setAll(recorded.withObjectProperty("fairlead"));
            String options = recorded.path("options").asText();
            int count = Integer.parseInt(options.replaceFirst("-N (\\d).*|.*", "0$1"));
            nodes = count == 3 ? List.of("control", "node1", "node2") : List.of("node1", "node2", "control");
            alice.run("mkdir -m 777 " + name);
            job = alice.sbatch(
                    "-p main -D %s -o ../%s.out -w %s %s"
                            .formatted(name, name, String.join(",", nodes.subList(0, Math.max(1, count))), options),
                    translated(recorded.path("script").asText()));
        }

        void check(SoftAssertions softly) {
            within(
                    Duration.ofMinutes(3),
                    () -> assertThat(job.status("endTime"))
                            .as("the end of %s", name)
                            .isNotEmpty());
            String id = job.status("id");
            String ends = recorded.path("ends").asText();
            softly.assertThat(alice.run("sacct -XnP -o State,ExitCode -j " + id))
                    .as(name)
                    .isEqualTo(ends);
            List<String> printed = lines(alice.read(name + ".out"));
            List<String> expected = lines(
                    translated(recorded.path("output").asText()).replaceAll("(?i)(job |missing/)(\\d+|ID)", "$1" + id));
            softly.assertThat(printed.stream().sorted())
                    .as(name)
                    .isEqualTo(expected.stream().sorted().toList());
            if (name.startsWith("background")) {
                softly.assertThat(printed)
                        .as("the order in %s", name)
                        .filteredOn(line -> !line.startsWith("srun"))
                        .isEqualTo(expected.stream()
                                .filter(line -> !line.startsWith("srun"))
                                .toList());
            }
            recorded.path("files")
                    .forEachEntry((file, text) -> softly.assertThat(
                                    alice.read(name + "/" + file.replaceFirst("(?<=^(job|task|demo)-)\\d+", id))
                                            .lines())
                            .as("%s of %s", file, name)
                            .containsExactlyInAnyOrderElementsOf(
                                    text.asText().lines().toList()));
        }

        private String translated(String text) {
            return Pattern.compile("(?<![\\w\\\\])n([123])\\b")
                    .matcher(text)
                    .replaceAll(node -> nodes.get(Integer.parseInt(node.group(1)) - 1))
                    .replace("/home/alice", alice.home().toString());
        }

        /** Slurm reports tasks that end alike in one line. */
        private static List<String> lines(String text) {
            return text.lines()
                    .map(String::stripTrailing)
                    .filter(line -> !CHATTER.matcher(line).matches() && !line.endsWith(": Terminated"))
                    .toList();
        }
    }
}
