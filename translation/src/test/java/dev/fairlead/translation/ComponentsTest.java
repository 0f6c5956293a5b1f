package dev.fairlead.translation;

import static dev.fairlead.translation.Yaml.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Partition;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Taint;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComponentsTest {
    private static final Rulebook RULES = Rulebook.of(List.of(
            object(Account.class, "guests", "default: true"),
            object(Partition.class, "main", "default: true, image: site")));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodes: 2-4, tasks: 8, cpusPerTask: 2, memory: 2Gi, minCpus: 3
            tasksPerNode: 2, gpusPerNode: 2, gpusPerTask: 1, memoryPerGpu: 1Ti
            gpus: "h100:4", tasksPerGpu: 2, cpusPerGpu: 3, memoryPerCpu: 500M
            gres: ["shard:2"], exclusive: true, memory: all, constraint: a&b, nodeList: n1, exclude: n3
            """)
    void aComponentIsWrittenAsAJobIs(String fields) {
        assertThat(Components.requests(job("components: [{}, {" + fields + "}]")))
                .containsExactly(JobReader.request(job("nice: 0")), JobReader.request(job(fields)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            components: [{}, {memory: lots}]      | spec.components[1].memory: lots is not a quantity
            components: [{gres: ["gpu=2"]}, {}]   | spec.components[0].gres:
            components: [{}, {nodes: 4-2}]        | spec.components[1].nodes:
            components: [{}, {gpusPerTask: 1}]    | spec.components[1]: GPUs per task need a number of tasks
            components: [{}, {}], gpus: 1         | spec.gpus: a job with components says this within each
            components: [{}, {}], array: 1-2      | spec.array: a heterogeneous job cannot be an array
            components: [{tasks: 2}]              | spec.components: a heterogeneous job has from 2 to 16
            """)
    void aFaultIsNamedByItsField(String spec, String message) {
        var refused = (JobReading.Refused) JobReader.read(job(spec), RULES);

        assertThat(refused.sentence()).contains(message);
        assertThat(refused.lasting()).isTrue();
    }

    @Test
    void onlyAComponentThatAsksForCardsGetsPastTheTaintOfGpuNodes() {
        Node tainted = Node.named("n1")
                .taints(List.of(new Taint("nvidia.com/gpu", "", "NoSchedule")))
                .build();

        var read = (JobReading.Accepted) JobReader.read(job("components: [{tasks: 2}, {gpus: 1}]"), RULES);

        assertThat(read.nodeFilter().objectionTo(tainted)).isEmpty();
        assertThat(read.routes().getFirst().podSets())
                .map(component -> component.filter().objectionTo(tainted).isEmpty())
                .containsExactly(false, true);
    }

    private static BatchJob job(String spec) {
        return object(BatchJob.class, "job", spec);
    }
}
