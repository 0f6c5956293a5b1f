package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Manifest;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.PodTemplate;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workload;
import dev.fairlead.e2e.harness.Workstation;
import dev.fairlead.e2e.harness.Yaml;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The two nodes are in one block. Rack a has node2 and rack b has node1, and so b comes first: domains are in the order
 * of their first nodes' names. Ranks that go against names need more nodes, which the operator's TopologyTest has.
 */
class TopologyTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private Workstation shell;

    @BeforeEach
    void describeTheNetwork() {
        cluster.patch("node/node1", "metadata: {labels: {example.org/rack: b}}");
        cluster.patch("node/node2", "metadata: {labels: {example.org/rack: a}}");
        cluster.patch(
                "schedulingpolicy/default",
                "spec: {topology: {levels: [{name: block}, {name: rack, label: example.org/rack}]}}");
        cluster.apply("NodeProfile", "block", "topology: {block: one}");
        shell = Workstation.ofAdministrator(cluster);
        eventually(() -> assertThat(shell.run("scontrol show topology"))
                .contains("SwitchName=a Level=0 LinkSpeed=1 Nodes=node2", "SwitchName=b Level=0")
                .contains("SwitchName=one Level=1 LinkSpeed=1 Nodes=node[1-2]"));
    }

    @Test
    void aJobStaysWithinItsLevelAndFollowsTheLabels() {
        Job inRack = cluster.submit("in-rack", "nodes: 2, topologyRequired: rack, command: ['true']");
        Job inBlock = cluster.submit(
                "in-block", "nodes: 2, topologyRequired: block, command: [sh, -c, 'echo $SLURM_TOPOLOGY_ADDR']");

        assertThat(inBlock.awaitState("Completed").pods())
                .extracting(pod -> pod.log().strip())
                .containsExactly("one.b.node1", "one.a.node2");
        inRack.await(
                "say that no rack holds it",
                status -> status.path("message").asText().contains("rack"));
        assertThat(inRack.pods()).isEmpty();

        cluster.patch("node/node1", "metadata: {labels: {example.org/rack: a}}");
        inRack.awaitState("Completed");
    }

    @Slow
    @Test
    void srunsTasksLearnTheirAddressesAndTheirSegment() {
        cluster.apply("Partition", "shell", Workstation.PARTITION);

        Job job = shell.sbatch("-p shell -N2 --segment=1 --switches=2@1", """
            #!/bin/bash
            scontrol show hostnames
            srun sh -c 'echo $SLURM_PROCID $SLURM_TOPOLOGY_ADDR $SLURM_TOPOLOGY_ADDR_PATTERN $SLURM_JOB_SEGMENT_SIZE' | sort
            """);

        assertThat(shell.outputOf(job.awaitState("Completed"))).isEqualTo("""
            node1
            node2
            0 one.b.node1 switch.switch.node 1
            1 one.a.node2 switch.switch.node 1
            """);
        assertThat(shell.run("scontrol show job " + job.status("id"))).contains("Switches=2@00:01:00");
    }

    @Slow
    @Test
    void aWorkloadWaitsForTheRackThatKueuesAnnotationRequires() {
        PodTemplate apart = PodTemplate.withoutGpus()
                .withContainer("ports: [{containerPort: 29500, hostPort: 29500}]")
                .withAnnotation("kueue.x-k8s.io/podset-required-topology", "example.org/rack");
        Workload pair = Workload.create(cluster, Manifest.job("pair", Manifest.indexed(2), apart));

        pair.job()
                .await(
                        "say that no rack holds it",
                        status -> status.path("message").asText().contains("rack"));
        assertThat(pair.pods()).extracting(Pod::node).containsOnly("");

        cluster.patch("node/node1", "metadata: {labels: {example.org/rack: a}}");
        assertThat(pair.startedPods(2)).extracting(Pod::node).containsExactlyInAnyOrder("node1", "node2");
    }

    @Slow
    @Test
    void theApiServerRefusesWhatContradictsItself() {
        assertThat(cluster.kubectl()
                        .given(Job.manifest("both", "switches: 1, topologyPreferred: rack")
                                .toString())
                        .attempt("create", "-f", "-")
                        .refusal())
                .contains("only one of switches and topologyPreferred");
        assertThat(cluster.kubectl()
                        .attempt(
                                "patch",
                                "schedulingpolicy/default",
                                "--type=merge",
                                "--patch=" + Yaml.mapping("spec: {topology: {preset: GKE}}"))
                        .refusal())
                .contains("needs either preset or levels");
    }
}
