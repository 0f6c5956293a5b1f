package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Manifest;
import dev.fairlead.e2e.harness.PodTemplate;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workload;
import dev.fairlead.e2e.harness.Workstation;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** sacct, sstat and seff on jobs whose use is known beforehand. */
class JobUsageTest {
    private static final String CARDS =
            "template: {metadata: {annotations: {simulated.fairlead.dev/usage: 'utilization=80,memory=10Gi'}}}";

    /** A line of sacct. */
    private record Line(String id, String outcome, String totalCpu, String maxRss, String tres) {
        static final String FORMAT = "--noconvert -nP -o JobID,State,ExitCode,TotalCPU,MaxRSS,TRESUsageInTot";

        static Line of(String text) {
            String[] fields = text.split("\\|", -1);
            return new Line(fields[0], fields[1] + " " + fields[2], fields[3], fields[4], fields[5]);
        }

        void hasUsed(double seconds, double mib) {
            assertThat(totalCpu).as("TotalCPU of %s", this).matches("00:\\d\\d\\.\\d{3}");
            assertThat(maxRss).as("MaxRSS of %s", this).matches("\\d+");
            assertThat(Double.parseDouble(totalCpu.substring(3)))
                    .as("TotalCPU of %s", this)
                    .isCloseTo(seconds, withinPercentage(10));
            assertThat(Double.parseDouble(maxRss) / (1 << 20))
                    .as("MaxRSS of %s", this)
                    .isCloseTo(mib, withinPercentage(10));
        }
    }

    @RegisterExtension
    final Cluster cluster = new Cluster();

    private Workstation alice;

    @BeforeEach
    void logIn() {
        alice = Workstation.of(cluster, "alice");
    }

    @Test
    void aJobThatBurnsAKnownAmountIsReportedWithinATenth() {
        sideBySide(this::aScript, this::aCommandOnACard, this::stepsOnTwoNodes);
    }

    private void aScript() {
        Job job = alice.sbatch("--mem=1G -w node1", "#!/bin/sh\n" + burn(3, 256));
        String id = job.awaitState("Completed").status("id");

        eventually(() -> {
            Map<String, Line> lines = sacct(id);
            assertThat(lines).containsOnlyKeys(id, id + ".batch");
            lines.values().forEach(line -> line.hasUsed(3, 256));
        });
    }

    /** Without an agent, the quarter of a second after the last sample can be lost, so it runs for twenty times as long. */
    private void aCommandOnACard() {
        Job job = cluster.submit(
                "command",
                "gres: [gpu:a100:1], cpusPerTask: 1, memory: 1Gi, %s, command: [sh, -c, '%s']"
                        .formatted(CARDS, burn(5, 128)));
        String id = job.awaitState("Completed").status("id");

        eventually(() -> {
            Map<String, Line> lines = sacct(id);
            assertThat(lines).containsOnlyKeys(id);
            lines.get(id).hasUsed(5, 128);
            assertThat(lines.get(id).tres).contains("gres/gpumem=" + (10L << 30), "gres/gpuutil=80");
            assertThat(alice.run("seff " + id))
                    .contains(
                            "CPU Utilized: 00:00:05",
                            " on node2: utilization 80.00%, memory 10.00 GB (25.00% of 40.00 GB)",
                            "Suggested request: --cpus-per-task=1 --mem=256M --gpus-per-node=1");
        });
    }

    private void stepsOnTwoNodes() {
        Job job = alice.sbatch("-N2 --mem=1G", """
            #!/bin/sh
            srun -J burn sh -c '%s; exit 3'
            srun sleep 600""".formatted(burn(2, 128)));
        String id = job.awaitState("Running").status("id");

        eventually(() -> assertThat(alice.run("sstat -anP -o JobID,NTasks,AllocCPUS,NodeList,MaxRSS " + id))
                .matches("%s\\.batch\\|1\\|1\\|node\\d\\|\\d.*\n%1$s\\.1\\|2\\|2\\|node\\[1-2]\\|\\d.*".formatted(id)));

        eventually(() -> {
            Map<String, Line> lines = sacct(id);
            assertThat(lines).containsOnlyKeys(id, id + ".batch", id + ".0", id + ".1");
            assertThat(lines.get(id + ".0").outcome).isEqualTo("FAILED 3:0");
            assertThat(lines.get(id + ".1").outcome).isEqualTo("RUNNING 0:0");
            lines.get(id + ".0").hasUsed(4, 128);
        });
    }

    @Slow
    @Test
    void anotherControllersPodIsMeasuredToo() {
        PodTemplate template = PodTemplate.withoutGpus()
                .withContainer("resources: {requests: {cpu: 1, memory: 512Mi}}")
                .running(burn(3, 128));
        String id = Workload.create(cluster, Manifest.pod("burn", template))
                .job()
                .awaitState("Completed")
                .status("id");

        eventually(() -> sacct(id).get(id).hasUsed(3, 128));
    }

    @Slow
    @Test
    void figuresOutliveTheOperatorTheJobAndItsCancelledStep() {
        Job job = alice.sbatch("--mem=1G -w node1", """
            #!/bin/sh
            srun sh -c '%s'
            srun sleep 600""".formatted(burn(2, 128)));
        String id = job.awaitState("Running").status("id");
        eventually(() -> assertThat(sacct(id)).containsKey(id + ".1"));

        Component.OPERATOR.restart();
        job.request("cancel").awaitState("Cancelled");
        job.delete();
        job.awaitGone();

        eventually(() -> {
            Map<String, Line> lines = sacct(id);
            assertThat(lines).containsOnlyKeys(id, id + ".batch", id + ".0", id + ".1");
            lines.get(id + ".0").hasUsed(2, 128);
            assertThat(lines.get(id + ".0").outcome).isEqualTo("COMPLETED 0:0");
            assertThat(lines.get(id + ".1").outcome).startsWith("CANCELLED");
        });
        assertThat(alice.run("sacct -XnP -o JobID -j " + id)).isEqualTo(id);
    }

    /**
     * Shell in which one process holds so much memory until it and its watcher have had so many seconds of CPU time.
     * {@code ulimit -t} will not do: it counts timer ticks, and on a busy machine ends a process 15% early.
     */
    private static String burn(int seconds, int mib) {
        return """
            (read p _ </proc/self/stat; echo $p; exec dd if=/dev/zero of=/dev/null bs=%dM) | (read p; t=0; \
            while [ $t -lt %d ]; do sleep 0.05; read a </proc/$p/stat; read b </proc/self/stat; t=0; \
            for c in "$a" "$b"; do set -- $c; shift 13; t=$((t+$1+$2+$3+$4)); done; done; kill -9 $p)""".formatted(mib, seconds * 100);
    }

    private Map<String, Line> sacct(String id) {
        return alice.run("sacct " + Line.FORMAT + " -j " + id)
                .lines()
                .map(Line::of)
                .collect(toMap(Line::id, line -> line));
    }
}
