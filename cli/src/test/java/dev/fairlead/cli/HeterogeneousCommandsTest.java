package dev.fairlead.cli;

import static dev.fairlead.cli.LoopbackCluster.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.cli.LoopbackCluster.Answer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HeterogeneousCommandsTest {
    private static final String JOB = """
        metadata: {name: %1$s, namespace: lab, uid: %1$s, resourceVersion: '1', creationTimestamp: '2030-01-02T08:00:00Z'}
        spec:
          script: srun a
          components: [{cpusPerTask: 4}, {nodes: 2, exclusive: true}]
        status: {account: physics, qos: normal, partition: gpu, %2$s}
        """;

    private static final String RUNNING = """
        id: 1, state: Running, lastAttempt: 1, attempts: [{
          number: 1, partition: gpu, account: physics, qos: normal,
          scheduledTime: '2030-01-02T11:00:00Z', startTime: '2030-01-02T11:00:00Z', nodes: [
            {name: n3, podSet: '0', tasks: 1, cpus: 4, memoryMiB: 512},
            {name: n1, podSet: '1', tasks: 1, cpus: 8, memoryMiB: 512},
            {name: n2, podSet: '1', tasks: 1, cpus: 8, memoryMiB: 512}]}]""";

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @Test
    void scontrolShowsEachComponent() throws IOException {
        List<JsonNode> jobs = List.of(
                tree(JOB.formatted("runs", RUNNING)),
                tree(JOB.formatted("waits", "id: 2, state: Pending, reason: Resources, message: It waits.")));
        cluster.stopOperator();
        cluster.on("GET .*/batchjobs$", _ -> Answer.of(Map.of("items", jobs)));

        assertThat(cluster.run("scontrol show job 1").out().lines())
                .map(String::strip)
                .containsSequence(
                        "Component=0 Hosts=n3 Options=--cpus-per-task=4",
                        "Component=1 Hosts=n[1-2] Options=--nodes=2 --exclusive");
        assertThat(cluster.run("scontrol show job 2").out().lines())
                .map(String::strip)
                .containsSequence("Component=0 Options=--cpus-per-task=4", "Component=1 Options=--nodes=2 --exclusive");
    }
}
