package dev.fairlead.plugin.usage;

import static dev.fairlead.plugin.usage.FakeNode.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.GpuMode;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.plugin.Pods;
import dev.fairlead.plugin.usage.FakeNode.Layout;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CgroupUsageTest {
    private final Pod pending = Pods.pending("train", GpuMode.WHOLE, 1);

    @TempDir
    Path root;

    private FakeNode node;

    @BeforeEach
    void makeNode() {
        node = new FakeNode(root.resolve("usual"), Layout.USUAL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kubepods/pod%1$s                                                           | %s
            kubepods/burstable/pod%1$s                                                 | %s
            kubepods/besteffort/pod%1$s                                                | crio-%s
            docker/4f2a/my.root/kubepods/burstable/pod%1$s                             | %s
            kubepods.slice/kubepods-pod%2$s.slice                                      | cri-containerd-%s.scope
            kubepods.slice/kubepods-besteffort.slice/kubepods-besteffort-pod%2$s.slice | crio-%s.scope
            kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod%2$s.slice   | docker-%s.scope
            kubelet.slice/kubelet-kubepods.slice/kubelet-kubepods-burstable.slice/kubelet-kubepods-burstable-pod%2$s.slice | cri-containerd-%s.scope
            """)
    void eachLayoutOfEachVersionGivesTheJobsContainerAlone(String podFolder, String containerFolder) {
        for (boolean unified : new boolean[] {false, true}) {
            node = new FakeNode(root.resolve("v" + unified), new Layout(unified, podFolder, containerFolder));
            Pod pod = node.run(pending);
            node.cgroup(pod, "", 8400, 999, 3);
            node.cgroup(pod, "sidecar", 400, 50, 2);
            node.cgroup(pod, "j0b", 8000, 200, 1);

            assertThat(node.usage(pod))
                    .extracting(PodUsage::cpuMillis, PodUsage::systemCpuMillis, PodUsage::rssBytes, PodUsage::oomKills)
                    .containsExactly(8000L, 2000L, 200 * MIB, 1L);
        }
    }

    @Test
    void theJobsLastMomentsCountAndThoseOfItsInitContainerDoNot() {
        node.meters.see(FakeNode.withInitContainer(pending));
        node.cgroup(pending, "", 1020, 0, 0);
        node.cgroup(pending, "pause", 20, 1, 0);
        node.cgroup(pending, "setup", 1000, 900, 0);
        node.pass(1);
        assertThat(node.usage(pending).cpuMillis()).isNull();

        // The job is at its peak before the kubelet has said which container it is.
        node.removeCgroup(pending, "setup");
        node.cgroup(pending, "", 1020 + 700 + 100, 0, 0);
        node.cgroup(pending, "j0b", 100, 300, 0);
        node.pass(1);
        Pod pod = node.run(pending);
        node.cgroup(pod, "", 1720 + 2000, 0, 0);
        node.cgroup(pod, "j0b", 2000, 100, 0);
        node.pass(1);
        node.removeCgroup(pod, "j0b");
        node.cgroup(pod, "", 1720 + 2600, 0, 1);
        node.pass(1);
        node.removeCgroup(pod, "");
        node.end(pod);

        assertThat(node.usage(pod))
                .extracting(
                        PodUsage::ended,
                        PodUsage::cpuMillis,
                        PodUsage::rssBytes,
                        PodUsage::maxRssBytes,
                        PodUsage::oomKills)
                .containsExactly(true, 2600L, null, 300 * MIB, 1L);
    }

    @Test
    void aCommandThatEndsBetweenTwoSamplesHasItsTimeAndNoMemory() {
        Pod pod = node.run(pending);
        node.cgroup(pod, "", 170, 0, 0);
        node.cgroup(pod, "pause", 20, 1, 0);

        assertThat(node.usage(pod))
                .extracting(PodUsage::cpuMillis, PodUsage::maxRssBytes)
                .containsExactly(150L, null);
    }

    @Test
    void aWorkloadHasAllItsContainersAndAllTheirRuns() {
        pending.getMetadata().getAnnotations().put(PodAllocation.ADOPTED_ANNOTATION, "2030-01-01T00:00:00Z");
        Pod pod = node.run(pending);
        pod.getStatus()
                .getContainerStatuses()
                .add(new ContainerStatusBuilder()
                        .withName("other")
                        .withContainerID("cri-o://first")
                        .build());
        node.meters.see(pod);
        node.cgroup(pod, "", 3050, 0, 0);
        node.cgroup(pod, "j0b", 1000, 100, 0);
        node.cgroup(pod, "conmon-j0b", 50, 9, 0);
        node.cgroup(pod, "first", 2000, 60, 0);
        node.pass(1);

        pod.getStatus().getContainerStatuses().getLast().setContainerID("cri-o://third");
        node.meters.see(pod);
        node.removeCgroup(pod, "first");
        node.cgroup(pod, "", 3550, 0, 0);
        node.cgroup(pod, "third", 500, 10, 0);

        assertThat(node.usage(pod))
                .extracting(PodUsage::cpuMillis, PodUsage::rssBytes, PodUsage::maxRssBytes)
                .containsExactly(3500L, 110 * MIB, 160 * MIB);
    }

    @Test
    void aContainerThatRestartsMoreOftenThanIsRememberedLosesNoTime() {
        Pod pod = node.run(FakeNode.withInitContainer(pending));
        for (int run = 1; run <= 260; run++) {
            String id = "run" + run + "x";
            pod.getStatus().getContainerStatuses().getFirst().setContainerID("containerd://" + id);
            node.meters.see(pod);
            node.cgroup(pod, "", 5000 + run * 100L, 0, 0);
            node.cgroup(pod, id, 100, 1, 0);
            node.pass(1);
            node.removeCgroup(pod, id);
        }

        assertThat(node.usage(pod).cpuMillis()).isEqualTo(26_000);
    }

    @Test
    void theOldestEndedPodMakesRoom() {
        PodUsage first = node.usage(node.run(pending));
        PodUsage later = node.usage(node.run(Pods.pending("later", GpuMode.WHOLE, 1)));
        var ended = new EndedPods();
        ended.add(first, node.instant());
        for (int count = 0; count < EndedPods.MOST_ROWS; count++) {
            ended.add(later, node.instant());
        }

        assertThat(ended.all().map(PodUsage::uid).distinct()).containsExactly("uid-later");
    }

    @Test
    void withoutACgroupNothingIsZero() {
        assertThat(node.usage(node.run(pending)))
                .extracting(PodUsage::cpuMillis, PodUsage::rssBytes, PodUsage::maxRssBytes, PodUsage::oomKills)
                .containsOnlyNulls();
    }

    @Test
    void aPodThatHasGoneIsRememberedForAnHourAndOthersPodsAreNotMeasured() {
        node.meters.see(Pods.running(Pods.asking("foreign", "nvidia.com/gpu", 1)));
        node.meters.see(Pods.ended(Pods.pending("before-the-plugin", GpuMode.WHOLE, 1)));
        Pod pod = node.run(pending);
        assertThat(node.meters.live()).extracting(meter -> meter.pod().uid()).containsExactly("uid-train");

        node.meters.forget("uid-train");
        node.pass(1);
        node.pass(NodeUsage.KEPT.toSeconds());
        assertThat(node.meters.live()).isEmpty();
        assertThat(node.usage(pod).ended()).isTrue();
        assertThat(node.meters.of(Set.of(new AttemptKey("train", 2))).pods()).isEmpty();

        node.pass(1);
        assertThat(node.meters.of(Set.of(new AttemptKey("train", 1))).pods()).isEmpty();
    }
}
