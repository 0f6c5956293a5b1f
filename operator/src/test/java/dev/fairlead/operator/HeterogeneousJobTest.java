package dev.fairlead.operator;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.step.Briefing;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.Variables;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HeterogeneousJobTest {
    private static final String PAIR = """
            script: work, timeLimit: 10m, components: [
              {nodes: 1, tasks: 2, cpusPerTask: 2, memoryPerCpu: 1Gi},
              {nodes: 2, tasksPerNode: 2, gres: ["gpu:2"], memoryPerCpu: 500Mi}]""";

    private final TestCluster cluster = new TestCluster();

    @BeforeEach
    void addAThirdNode() {
        cluster.objects.addNode("n0", 8, 0);
        cluster.operator.settle();
    }

    @Test
    void eachPodHasItsOwnComponentsResourcesAndVariables() {
        cluster.submit("pair", PAIR);

        assertThat(cluster.after(10).summary("pair")).isEqualTo("Running None");
        assertThat(pods())
                .extracting(
                        pod -> variables(pod).get("FAIRLEAD_COMPONENT"),
                        pod -> variables(pod).get("SLURM_JOB_NODELIST"),
                        pod -> variables(pod).get("SLURM_NODEID"),
                        pod -> variables(pod).get("NODE_RANK"),
                        pod -> variables(pod).get("SLURM_CPUS_PER_TASK"),
                        pod -> limit(pod, "cpu") + " " + limit(pod, "memory") + " " + limit(pod, "fairlead.dev/gpu"),
                        pod -> pod.getSpec().getTolerations().stream()
                                .anyMatch(toleration -> "nvidia.com/gpu".equals(toleration.getKey())))
                .containsExactly(
                        tuple("0", "n0", "0", "0", "2", "4 4096Mi null", false),
                        tuple("1", "n[1-2]", "0", "1", null, "2 1000Mi 2", true),
                        tuple("1", "n[1-2]", "1", "2", null, "2 1000Mi 2", true));
        assertThat(Briefing.parse(
                                pods().getFirst().getMetadata().getAnnotations().get("fairlead.dev/briefing"))
                        .nodes())
                .map(JobNode::component)
                .containsExactly(0, 1, 1);
    }

    /** What Slurm 24.11 told the script of such a job, but for the names of its nodes. */
    @Test
    void theScriptIsToldOfEveryComponent() {
        cluster.submit("pair", PAIR);
        cluster.after(10);

        assertThat(variables(pods().getFirst()))
                .containsAllEntriesOf(Variables.unpack("""
                        SLURM_HET_SIZE=2 SLURM_PACK_SIZE=2 SLURM_JOB_NUM_NODES=1 SLURM_NTASKS=2 SLURM_MEM_PER_CPU=1024
                        SLURM_JOB_NODELIST_HET_GROUP_0=n0 SLURM_JOB_NODELIST_HET_GROUP_1=n[1-2]
                        SLURM_JOB_NUM_NODES_HET_GROUP_0=1 SLURM_JOB_NUM_NODES_HET_GROUP_1=2
                        SLURM_JOB_CPUS_PER_NODE_HET_GROUP_0=4 SLURM_JOB_CPUS_PER_NODE_HET_GROUP_1=2(x2)
                        SLURM_TASKS_PER_NODE_HET_GROUP_0=2 SLURM_TASKS_PER_NODE_HET_GROUP_1=2(x2)
                        SLURM_MEM_PER_CPU_HET_GROUP_0=1024 SLURM_MEM_PER_CPU_HET_GROUP_1=500
                        SLURM_NTASKS_HET_GROUP_0=2 SLURM_CPUS_PER_TASK_HET_GROUP_0=2 SLURM_NTASKS_PER_NODE_HET_GROUP_1=2
                        SLURM_JOB_PARTITION_HET_GROUP_1=main SLURM_JOB_QOS_HET_GROUP_1=normal
                        SLURM_JOB_NODELIST_PACK_GROUP_1=n[1-2]""".replaceAll("\\s", "\0")))
                .doesNotContainKeys("SLURM_CPUS_PER_TASK_HET_GROUP_1", "SLURM_NTASKS_PER_NODE_HET_GROUP_0");
    }

    @Test
    void noComponentStartsBeforeAllCanAndItsRowHasTheirTotals() {
        cluster.submit("ahead", "gres: [gpu:1], timeLimit: 1m", 20);
        long id = cluster.submit("pair", PAIR, 30);
        cluster.submit("held", PAIR + ", hold: true");

        assertThat(cluster.after(10).summary("pair")).isEqualTo("Pending Resources");
        assertThat(pods()).isEmpty();
        assertTotals(LiveApi.JOBS, id);
        assertTotals(LiveApi.JOBS, id + 1);
        assertThat(cluster.after(25).summary("pair")).isEqualTo("Running None");
        assertTotals(LiveApi.JOBS, id);
        assertThat(cluster.after(60).summary("pair")).isEqualTo("Completed None");
        assertTotals(LiveApi.HISTORY, id);
    }

    @Test
    void allComponentsArePreemptedTogetherAndComeBackTogether() {
        cluster.submit("pair", PAIR + ", partition: spare");
        cluster.after(10).submit("urgent", "gres: [gpu:1]", 100);

        assertThat(cluster.after(60).summary("urgent")).isEqualTo("Running None");
        assertThat(running()).isEmpty();
        cluster.restartOperator();
        assertThat(cluster.after(120).summary("pair")).isEqualTo("Running None");
        assertThat(running()).hasSize(3);
    }

    private void assertTotals(String route, long id) {
        JobQuery query =
                JobQuery.ALL.with(JobQuery.Filter.JOB, Long.toString(id)).with(JobQuery.Flag.DETAIL);
        assertThat(cluster.ask(query.on(route), JobList.class).jobs())
                .extracting(
                        JobRow::nodes,
                        JobRow::cpus,
                        JobRow::memoryMiB,
                        JobRow::gpus,
                        row -> row.detail().taskCount())
                .containsExactly(tuple(3, 8, 6096L, 4.0, 6));
    }

    private List<Pod> pods() {
        return cluster.objects.all(Pod.class).stream()
                .filter(pod -> pod.getMetadata().getName().startsWith("pair-"))
                .sorted(Comparator.comparing(pod -> pod.getMetadata().getName()))
                .toList();
    }

    private List<Pod> running() {
        return pods().stream()
                .filter(pod -> "Running".equals(pod.getStatus().getPhase()))
                .toList();
    }

    private static String limit(Pod pod, String resource) {
        return String.valueOf(pod.getSpec()
                .getContainers()
                .getFirst()
                .getResources()
                .getLimits()
                .get(resource));
    }

    private static Map<String, String> variables(Pod pod) {
        return pod.getSpec().getContainers().getFirst().getEnv().stream()
                .collect(toMap(EnvVar::getName, EnvVar::getValue));
    }
}
