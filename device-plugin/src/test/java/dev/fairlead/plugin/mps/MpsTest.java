package dev.fairlead.plugin.mps;

import static dev.fairlead.api.GpuMode.MPS;
import static dev.fairlead.api.GpuMode.SHARD;
import static dev.fairlead.api.GpuMode.WHOLE;
import static dev.fairlead.plugin.Pods.ended;
import static dev.fairlead.plugin.Pods.pending;
import static dev.fairlead.plugin.Pods.running;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.api.PodAllocation;
import dev.fairlead.plugin.FakeDriver;
import dev.fairlead.plugin.cluster.GpuPod.Traits;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plugin's side and the supervisor together, over their socket, with the stand-in daemon. */
class MpsTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final String LOG = "mps/GPU-fake-1/log/control.log";
    private static final String MODE = "state/card1/mode";

    @RegisterExtension
    final FakeDriver driver = new FakeDriver();

    private final GpuPods gpuPods = new GpuPods(() -> NOW);
    private final List<Process> clients = new ArrayList<>();
    private MpsFolder folder;
    private Supervisor supervisor;

    @BeforeEach
    void startSupervisor() throws IOException {
        folder = new MpsFolder(driver.file("mps"), driver.file("mps/shm"));
        supervisor = new Supervisor(folder, driver.host());
        Thread.startVirtualThread(supervisor::serve);
    }

    @AfterEach
    void stop() throws IOException {
        clients.forEach(Process::destroyForcibly);
        supervisor.close();
    }

    @Test
    void oneDaemonLastsFromTheFirstClientToTheLast() throws Exception {
        Pod first = pending("first", MPS, 50, 1);
        Pod second = pending("second", MPS, 50, 1);
        assertThat(admit(first).getMountsList())
                .extracting(Delivery.Mount::getHostPath)
                .containsExactly(
                        driver.file("mps/GPU-fake-1/pipe").toString(),
                        driver.file("mps/shm").toString());
        admit(second);
        driver.write("mps/shm/torch/left-over", "");

        gpuPods.see(ended(first));
        plugin().tend(NOW);
        assertThat(driver.read(LOG)).containsOnlyOnce("serving GPU-fake-1").doesNotContain("quit");
        assertThat(driver.read(MODE)).isEqualTo("3");
        assertThat(driver.file("mps/shm")).isNotEmptyDirectory();

        gpuPods.see(ended(second));
        plugin().tend(NOW);
        assertThat(driver.read(LOG)).endsWith("quit");
        assertThat(driver.file("mps/shm")).isEmptyDirectory();
        assertThat(driver.read(MODE)).isEqualTo("0");
    }

    @Test
    void theFormerComputeModeIsRestoredBeforeTheNextJobEvenIfBothPodsCrashed() throws Exception {
        driver.write(MODE, "2");
        admit(pending("mps", MPS, 50, 1));
        supervisor.close();

        admit(pending("whole", WHOLE, 1, 1));

        assertThat(driver.read(MODE)).isEqualTo("2");
    }

    @Test
    void shardsNeverGetAnExclusiveCard() throws Exception {
        driver.write(MODE, "3");

        admit(pending("shards", SHARD, 1, 1));

        assertThat(driver.read(MODE)).isEqualTo("0");
    }

    @Test
    void aJobWhoseDaemonDoesNotAnswerDoesNotStart() throws Exception {
        admit(pending("a", MPS, 50, 1));

        driver.write("state/mps-mute", "");
        assertThatThrownBy(() -> admit(pending("b", MPS, 50, 1)))
                .hasMessage("the MPS daemon of GPU-fake-1 does not answer");

        driver.remove("usr/bin");
        assertThatThrownBy(() -> admit(pending("c", MPS, 50, 2)))
                .hasMessageEndingWith("cannot start: no nvidia-cuda-mps-control under /");

        supervisor.close();
        assertThatThrownBy(() -> admit(pending("d", MPS, 50, 3)))
                .hasMessageEndingWith("fairlead-mps pod is not running");
    }

    @Test
    void aDaemonThatDiesUnderItsJobsIsReplaced() throws Exception {
        Pod pod = pending("a", MPS, 50, 1);
        admit(pod);
        gpuPods.see(running(pod));
        supervisor.close();
        startSupervisor();

        plugin().tend(NOW);

        assertThat(driver.read(LOG).lines())
                .filteredOn("serving GPU-fake-1"::equals)
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deleted", "expired"})
    void aClientIsCutOffJustBeforeItIsKilledAndItsNeighbourIsNot(String how) throws Exception {
        Pod doomed = running(pending("doomed", MPS, 50, 1));
        admit(doomed);
        attach("uid_other");
        long client = attach("uid_doomed");
        if (how.equals("deleted")) {
            doomed.getMetadata().setDeletionTimestamp(NOW.plusSeconds(30).toString());
        } else {
            doomed.getStatus().setStartTime(NOW.minusSeconds(600).toString());
            doomed.getSpec().setActiveDeadlineSeconds(1L);
        }
        gpuPods.see(doomed);

        plugin().tend(NOW.plusSeconds(20));
        assertThat(driver.read(LOG)).doesNotContain("terminate_client");

        plugin().tend(NOW.plusSeconds(28));
        assertThat(driver.read(LOG)).containsOnlyOnce("terminate_client").endsWith(" " + client);
    }

    @Test
    void aPodWithSharedMemoryOfItsOwnIsToldWhyItCannotUseMps() {
        var grant =
                PodAllocation.of(pending("a", MPS, 50, 1)).orElseThrow().cards().getFirst();

        assertThatThrownBy(() -> plugin().prepare(grant, new Traits(false, true, false, false), Delivery.newBuilder()))
                .hasMessageContaining("must share /dev/shm");
    }

    @Test
    void aSupervisorThatLeavesTheNodeLeavesNoComputeModeBehind() throws Exception {
        Pod pod = pending("a", MPS, 50, 1);
        admit(pod);
        gpuPods.see(running(pod));

        supervisor.close();
        supervisor.restoreComputeModes(driver.nvml());
        plugin().tend(NOW);
        assertThat(driver.read(MODE)).isEqualTo("0");

        startSupervisor();
        plugin().tend(NOW);
        assertThat(driver.read(MODE)).isEqualTo("3");
    }

    /** A new one each time, as after a crash. */
    private MpsCards plugin() {
        return new MpsCards(folder, driver.nvml(), gpuPods);
    }

    private Delivery.Builder admit(Pod pod) throws RefusedException {
        gpuPods.see(pod);
        var delivery = Delivery.newBuilder();
        plugin().prepare(
                        PodAllocation.of(pod).orElseThrow().cards().getFirst(),
                        new Traits(false, false, false, false),
                        delivery);
        return delivery;
    }

    private long attach(String podUid) throws IOException {
        var builder = new ProcessBuilder(
                driver.file("usr/bin/nvidia-cuda-mps-control").toString());
        builder.environment()
                .put("CUDA_MPS_PIPE_DIRECTORY", folder.pipes("GPU-fake-1").toString());
        Process client = builder.start();
        clients.add(client);
        try (var input = client.getOutputStream()) {
            input.write("attach\n".getBytes(UTF_8));
        }
        assertThat(client.inputReader().readLine()).startsWith("attached");
        driver.write(
                "proc/" + client.pid() + "/cgroup", "0::/kubepods.slice/kubepods-pod" + podUid + ".slice/cri.scope");
        return client.pid();
    }
}
