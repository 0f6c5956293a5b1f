package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.operator.MemoryPrograms.Exits;
import dev.fairlead.operator.MemoryPrograms.Run;
import dev.fairlead.operator.usage.Checkpoint;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When prologs and epilogs run, what they are given, and how the plan allows for them. */
class PrologTest extends WithPrograms {
    private static final String QUICK_TO_STOP = ", template: {spec: {terminationGracePeriodSeconds: 5}}";

    @Test
    void theyRunAroundAJobWithItsCardsAndAreNotCharged() {
        long id = cluster.submit("job", "user: alice, nodes: 2, gpusPerNode: 2, ttlSecondsAfterFinished: 60", 10);
        assertThat(cluster.status("job").message).isEqualTo("Its prolog is running on n[1-2].");
        assertThat(cluster.after(50).summary("job")).isEqualTo("Completed None");

        programs.assertTheySurround(cluster.nodes.runs);
        assertThat(cluster.nodes.runs).hasSize(2);
        Run epilog = programs.of("job", "epilog").getFirst();
        assertThat(epilog.pod.getMetadata().getNamespace()).isEqualTo("fairlead");
        assertThat(epilog.pod.getSpec().getServiceAccountName()).isEqualTo("fairlead-program");
        assertThat(container(epilog).getResources().getLimits()).containsEntry("fairlead.dev/gpu", new Quantity("2"));
        assertThat(epilog.environment())
                .containsAllEntriesOf(Map.of(
                        "SLURM_JOB_ID", Long.toString(id),
                        "SLURM_JOB_USER", "alice",
                        "SLURM_JOB_GPUS", "0,1",
                        "SLURM_JOB_NODELIST", "n[1-2]",
                        "SLURM_JOB_EXIT_CODE2", "0:0",
                        "SLURM_SCRIPT_CONTEXT", "epilog_slurmd",
                        "SLURMD_NODENAME", epilog.allocation.node()));
        assertThat(programPods()).isEmpty();

        Instant start = cluster.nodes.runs.getFirst().start;
        Instant end = cluster.nodes.runs.stream()
                .map(run -> run.end)
                .max(Instant::compareTo)
                .orElseThrow();
        cluster.after(70);
        assertThat(chargedCpuSeconds())
                .isEqualTo(2.0 * Duration.between(start, end).toSeconds());
    }

    @Test
    void thoseOfThePartitionRunInsideThoseOfTheNode() {
        cluster.create(Partition.class, "own", "spec: {image: shell, prolog: %s, epilog: %1$s}".formatted(PROGRAM));
        cluster.submit("job", "partition: own", 1);
        cluster.after(40);

        List<Run> runs = programs.all();
        assertThat(runs)
                .extracting(run -> run.pod.getMetadata().getName().replaceAll("-\\d+", ""))
                .containsExactly("prolog-node", "prolog-partition", "epilog-partition", "epilog-node");
        for (int next = 1; next < runs.size(); next++) {
            assertThat(runs.get(next).start).isAfter(runs.get(next - 1).end);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancel", "requeue", "delete"})
    void anOwnerWhoStopsAJobInItsPrologCutsNothingShort(String how) {
        programs.conduct.put("prolog n1", new Exits(15, 0, ""));
        cluster.submit("job", "nodeList: n1");
        cluster.after(5);
        if (how.equals("delete")) {
            cluster.delete("job");
        } else {
            cluster.request("job", how);
        }
        cluster.after(3).restartOperator();
        cluster.after(22);

        Run prolog = programs.all().getFirst();
        assertThat(Duration.between(prolog.start, prolog.end)).isGreaterThanOrEqualTo(Duration.ofSeconds(15));
        assertThat(programs.of("job", "epilog")).singleElement().matches(epilog -> epilog.start.isAfter(prolog.end));
        assertThat(cluster.nodes.runs).isEmpty();
        assertThat(drains("n1")).isEmpty();
    }

    @Test
    void nothingOfAJobsOwnReachesThemButShortPlainText() {
        cluster.submit("job", """
                jobName: "$(PATH)\\0\\n", workingDirectory: /%s, env: {LD_PRELOAD: /tmp/mine.so},
                template: {metadata: {labels: {mine: x}}, spec: {volumes: [{name: mine, emptyDir: {}}]}}""".formatted("x".repeat(3000)));
        Run prolog = cluster.after(5).nodes.programs.all().getFirst();

        assertThat(prolog.environment()).containsEntry("SLURM_JOB_NAME", "$$(PATH)  ");
        assertThat(prolog.environment().get("SLURM_JOB_WORK_DIR")).hasSize(1024);
        assertThat(MemoryCluster.JSON.asJson(prolog.pod)).doesNotContain("mine");
    }

    @Test
    void aJobThatFitsAGapOnlyWithoutThemIsNotBackfilled() {
        planWideJob();
        cluster.submit("long", "gpus: 1, timeLimit: 70s" + QUICK_TO_STOP);

        assertThat(cluster.summary("long")).isEqualTo("Pending Priority");
    }

    @Test
    void theJobAheadIsOnTimeThoughEachTakesAllOfItsTimeoutAndTheStartIsLate() {
        Instant planned = planWideJob();
        programs.conduct.put("prolog n2", new Exits(17, 0, ""));
        programs.conduct.put("epilog n2", new Exits(17, 0, ""));
        cluster.delayStartsOf("slow", 30).submit("slow", "gpus: 1, timeLimit: 60s, timeMin: 5s" + QUICK_TO_STOP);
        assertThat(cluster.summary("slow")).isEqualTo("Pending Starting");

        cluster.after((int) Duration.between(cluster.objects.instant(), planned).toSeconds());
        assertThat(cluster.summary("slow")).isEqualTo("Timeout TimeLimit");
        assertThat(cluster.status("wide").lastAttempt).isEqualTo(1);
    }

    @Test
    void aJobOnNodesWithoutThemStoresNothingAboutThem() {
        cluster.delete(NodeProfile.class, "programs");
        cluster.submit("job", "gpus: 1", 1);

        assertThat(cluster.after(10).summary("job")).isEqualTo("Completed None");
        assertThat(MemoryCluster.JSON.asJson(cluster.status("job"))).doesNotContain("prolog", "epilog");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodeNames: [n2]              | 23
            nodeSelector: {pool: large}  | 23
            nodeNames: [n1, n2]          | 3603
            nodeSelector: {pool: small}  | 3603
            """)
    void aProfileCountsOnlyForThePartitionsWhoseNodesItMaySelect(String selects, long booked) {
        cluster.change(Node.class, "n1", node -> node.getMetadata().getLabels().put("pool", "small"));
        cluster.create(Partition.class, "own", "spec: {image: shell, nodes: n1, nodeSelector: {pool: small}}");
        cluster.create(
                NodeProfile.class,
                "slow",
                "spec: {%s, epilog: {container: {image: tools}, timeout: 1h}}".formatted(selects));
        cluster.submit("job", "partition: own");

        assertThat(cluster.status("job").attempts.getFirst().epilogSeconds).isEqualTo(booked);
    }

    /** Leaves n2 free for about 120 s, and returns the wide job's planned start. */
    private Instant planWideJob() {
        cluster.submit("first", "nodeList: n1, gpus: 2, timeLimit: 95s" + QUICK_TO_STOP);
        JobAttempt first = cluster.after(10).status("first").attempts.getFirst();
        cluster.submit("wide", "nodes: 2, gpusPerNode: 2, timeLimit: 1h", 10);
        Instant planned = Instant.parse(cluster.status("wide").plannedStartTime);
        assertThat(planned).isEqualTo(Instant.parse(first.startTime).plusSeconds(95 + 5 + 23));
        return planned;
    }

    private double chargedCpuSeconds() {
        Checkpoint stored =
                cluster.server.named("fairlead-usage", Checkpoint.class).load().orElseThrow();
        return stored.associations().getFirst().used().get("cpu");
    }
}
