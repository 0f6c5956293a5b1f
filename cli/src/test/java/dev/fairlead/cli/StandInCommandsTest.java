package dev.fairlead.cli;

import static dev.fairlead.cli.LoopbackCluster.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.cli.LoopbackCluster.Answer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How the commands show a workload. They have only the statuses here, from which the operator makes its rows too. */
class StandInCommandsTest {
    private static final String JOB = """
        metadata: {name: %1$s-x1, namespace: lab, uid: %1$s, resourceVersion: '1', creationTimestamp: '2030-01-02T08:00:00Z'}
        spec:
          jobName: %1$s
          workload:
            group: g
            kind: JobSet
            name: %1$s
            podSets:
              - {name: head, count: 1, requests: {cpu: 100m, memory: 512Mi}}
              - {name: workers, count: 2, requests: {cpu: 1200m, memory: 1024Mi, fairlead.dev/gpu: '1'}}
        status: {account: physics, qos: normal, partition: gpu, %2$s}
        """;

    private static final String RUNNING = """
        id: 1, state: Running, lastAttempt: 1, attempts: [{
          number: 1, partition: gpu, account: physics, qos: normal,
          scheduledTime: '2030-01-02T11:00:00Z', startTime: '2030-01-02T11:00:00Z', nodes: [
            {name: n1, podSet: head, tasks: 1, cpus: 1, cpuMillis: 100, memoryMiB: 512},
            {name: n1, podSet: workers, tasks: 1, cpus: 2, cpuMillis: 1200, memoryMiB: 1024,
             cards: [{index: 0, uuid: a, type: l4, mode: gpu, count: 1, of: 1}]},
            {name: n1, podSet: workers, tasks: 1, cpus: 2, cpuMillis: 1200, memoryMiB: 1024,
             cards: [{index: 1, uuid: b, type: l4, mode: gpu, count: 1, of: 1}]}]}]""";

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @BeforeEach
    void holdOneThatRunsAndOneThatWaits() throws IOException {
        List<JsonNode> jobs = List.of(
                tree(JOB.formatted("runs", RUNNING)),
                tree(JOB.formatted("waits", "id: 2, state: Pending, reason: Resources, message: It waits.")));
        cluster.stopOperator();
        cluster.on("GET .*/batchjobs$", _ -> Answer.of(Map.of("items", jobs)));
    }

    @Test
    void podsOfOneNodeCountAsOneNodeAndFractionsOfCpusAreAddedBeforeTheyAreRounded() {
        assertThat(cluster.run("squeue -h -S i -O Workload,UserName,NumNodes,NumCPUs,NumTasks,ReasonList")
                        .out()
                        .replaceAll(" +", " ")
                        .lines())
                .map(String::strip)
                .containsExactly("JobSet/runs lab 1 3 3 n1", "JobSet/waits lab 1 3 3 (Resources)");
        assertThat(cluster.run("sacct -anP -S 2030-01-01 -o JobID,Workload,AllocNodes,ReqCPUS,ReqMem")
                        .out()
                        .lines())
                .containsExactly("1|JobSet/runs|1|3|2.50G", "2|JobSet/waits|0|3|2.50G");
    }

    @Test
    void scontrolAndWhyNameTheWorkload() {
        assertThat(cluster.run("scontrol -d show job 1").out())
                .contains("Workload=JobSet/runs PodSets=head:1,workers:2", "BatchFlag=0", "cpu=2.5,", "gres/gpu=2")
                .containsOnlyOnce(" Nodes=n1")
                .contains("Nodes=n1 CPUs=3 CPU_IDs=0-2 Mem=2560 GRES=gpu:l4:2(IDX:0-1)");
        assertThat(cluster.run("why 2").out()).startsWith("Job 2 (waits, for JobSet/waits) is PENDING");
    }

    @Test
    void aLogIsThatOfTheLatestPodThatHasTheRankWhateverItsNameAndLabels() throws IOException {
        List<JsonNode> pods = List.of(pod("replaced", 1, 2, 1), pod("worker", 1, 2, 2), pod("stranger-1-2", 9, 2, 3));
        cluster.on("GET .*/pods$", _ -> Answer.of(Map.of("items", pods)));
        cluster.on("GET .*/pods/worker$", _ -> Answer.of(pods.get(1)));
        cluster.on("GET .*/pods/worker/log$", request -> Answer.of(request.query()));

        assertThat(cluster.run("logs -f --rank 2 runs").out()).startsWith("container=main&");
        assertThat(cluster.run("logs -f --rank 3 runs").err()).contains("has no log of rank 3");
    }

    private static JsonNode pod(String name, long job, int rank, int second) throws IOException {
        JsonNode pod = tree("""
            metadata:
              name: %s
              creationTimestamp: '2030-01-02T11:00:0%dZ'
              annotations: {kubectl.kubernetes.io/default-container: main}
            spec: {containers: [{name: proxy}, {name: main}]}
            status: {containerStatuses: [{name: main, state: {running: {startedAt: '2030-01-02T11:00:09Z'}}}]}
            """.formatted(name, second));
        ((ObjectNode) pod.at("/metadata/annotations"))
                .put(
                        PodAllocation.ANNOTATION,
                        new PodAllocation("runs-x1", "runs", job, 1, rank, 3, "n1", List.of()).toAnnotation());
        return pod;
    }
}
