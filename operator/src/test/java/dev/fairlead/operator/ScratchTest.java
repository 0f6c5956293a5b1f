package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScratchTest {
    private final TestCluster cluster = new TestCluster();

    @BeforeEach
    void giveOneNodeADisk() {
        cluster.change(
                Node.class,
                "n2",
                node -> node.getStatus().getAllocatable().put("ephemeral-storage", new Quantity("100Gi")));
    }

    @Test
    void jobsWaitForTheDiskThatTheyAskFor() {
        cluster.submit("plain", "hold: true");
        cluster.submit("first", "tmp: 60Gi");
        cluster.submit("second", "tmp: 60Gi");
        cluster.submit("third", "tmp: 30Gi, timeLimit: 1");

        cluster.after(8);

        assertThat(cluster.status("first").nodeList).isEqualTo("n2");
        assertThat(cluster.summary("second")).isEqualTo("Pending Resources");
        assertThat(cluster.status("third").nodeList).isEqualTo("n2");
    }

    @Test
    void moreThanAnyNodeHasIsSaidAtOnce() {
        cluster.submit("huge", "tmp: 1Ti");

        assertThat(cluster.status("huge").message).contains("ephemeral-storage");
    }

    @Test
    void theSizeLimitsTheVolumeAndIsAddedToWhatTheTemplateAsksFor() {
        cluster.submit(
                "own",
                "tmp: 10Gi, template: {spec: {containers: [{name: job, resources: {limits: {ephemeral-storage: 1Gi}}}]}}");

        PodSpec pod = cluster.objects.all(Pod.class).getFirst().getSpec();
        var resources = pod.getContainers().getFirst().getResources();
        assertThat(resources.getRequests()).containsEntry("ephemeral-storage", new Quantity("11Gi"));
        assertThat(resources.getLimits()).containsEntry("ephemeral-storage", new Quantity("11Gi"));
        assertThat(pod.getVolumes())
                .filteredOn(volume -> volume.getName().equals("fairlead-tmp"))
                .map(volume -> volume.getEmptyDir().getSizeLimit())
                .containsExactly(new Quantity("10Gi"));
    }
}
