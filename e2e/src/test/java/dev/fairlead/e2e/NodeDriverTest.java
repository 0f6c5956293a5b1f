package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.FakeDriver;
import dev.fairlead.e2e.harness.FakeDriver.Layout;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Node;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Values;
import dev.fairlead.e2e.harness.Workstation;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With no driverRoot set, a program in an image with glibc and no library path starts CUDA on exactly its cards. */
@Values(FakeDriver.WITHOUT_DRIVER_ROOT)
@Order(Order.DEFAULT + 3) // last, which spares an upgrade back to the usual values
class NodeDriverTest {
    private static final String CUDA_JOB = """
            gres: [gpu:a100:2]
            image: fairlead/shell:1
            command: [sh, -c, 'echo "path $LD_LIBRARY_PATH"; /programs/cuda-program; %s']
            template:
              spec:
                %s
                securityContext: {runAsUser: 1001}
                volumes: [{name: programs, hostPath: {path: /var/lib/fake-driver/programs}}]
                containers: [{name: job, volumeMounts: [{name: programs, mountPath: /programs}], %s}]
            """;

    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final Node node = cluster.node("node2");
    private final FakeDriver driver = new FakeDriver(cluster);

    @BeforeEach
    void installDriver() {
        driver.install(4);
    }

    @Slow
    @Test
    void autoWritesItsOwnCdiSpecificationForEachPlatformsDriver() {
        onEachPlatform("cdi");
    }

    @Slow
    @Test
    @Values(FakeDriver.WITHOUT_DRIVER_ROOT + "  injection: devices")
    void plainDevicesServeEachPlatformsDriver() {
        onEachPlatform("devices");
    }

    @Slow
    @Test
    @Values(FakeDriver.WITHOUT_DRIVER_ROOT + "  injection: env")
    void aHardenedNvidiaRuntimeServesInBothItsModesAndOneThatCannotIsNamed() {
        cluster.apply("{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: nvidia}, handler: nvidia}");
        cluster.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: mine}, data: {NVIDIA_VISIBLE_DEVICES: all}}");
        for (String mode : List.of("auto", "cdi")) {
            driver.installRuntime(mode);
            driver.layOut(Layout.GPU_OPERATOR).awaitInService(4);

            assertRunsOnItsCards(mode, "runtimeClassName: nvidia", "");
            assertRunsOnItsCards(mode + "-from", "runtimeClassName: nvidia", "envFrom: [{configMapRef: {name: mine}}]");
            takeAway(Layout.GPU_OPERATOR);
        }

        driver.change("sed -i s/true/false/ /var/lib/.config/nvidia-container-runtime/config.toml");
        driver.layOut(Layout.GPU_OPERATOR).awaitProblem("config.toml lets no container ask for cards");
        Job waiting = cluster.submit("waiting", "gres: [gpu:a100:1]");
        waiting.await("say why", status -> status.path("message").asText().contains("cannot inject cards"));
        assertThat(waiting.pods()).isEmpty();
    }

    @Slow
    @Test
    void theDriversFolderVanishesUnderARunningJobWhichFinishesOnce() {
        driver.layOut(Layout.GPU_OPERATOR).awaitInService(4);
        Job running =
                cluster.submit("running", CUDA_JOB.formatted("until [ -e /tmp/end ]; do sleep 0.2; done", "", ""));
        eventually(() -> assertThat(running.log()).contains("cuda card"));

        takeAway(Layout.GPU_OPERATOR);
        Job next = cluster.submit("next", CUDA_JOB.formatted("", "", ""));
        throughout(Duration.ofSeconds(30), () -> {
            assertThat(running.status("state")).isEqualTo("Running");
            assertThat(next.pods()).isEmpty();
        });
        driver.layOut(Layout.GPU_OPERATOR);

        assertThat(next.awaitState("Completed").log()).contains("cuda card");
        running.startedPods().getFirst().exec("touch", "/tmp/end");
        assertThat(running.awaitState("Completed").status("lastAttempt")).isEqualTo("1");
    }

    @Test
    void doctorProvesEachModeWithARealJobAndNamesWhatBreaksOne() {
        driver.layOut(Layout.GKE).awaitInService(4);
        Workstation administrator = Workstation.ofAdministrator(cluster);

        assertThat(administrator.run("fairlead doctor --gpu"))
                .contains(
                        "node1: gpu:1 ran, but the cards are simulated",
                        "node2: gpu:1 started CUDA, and saw exactly the card that it was given",
                        "node2: shard:1 started CUDA",
                        "node2: mps:3 started CUDA");
        eventually(() -> assertThat(cluster.kubectl().run("get", "batchjobs", "--output=name"))
                .isEmpty());
        assertThat(administrator.attempt("fairlead doctor --gpu node3").refusal())
                .contains("no node named node3");

        takeAway(Layout.GKE);
        cluster.afterwards(() -> driver.change("rm -r trees/GKE"));
        driver.change("echo cut short >trees/GKE/kubernetes/bin/nvidia/lib64/libcuda.so.1");
        driver.layOut(Layout.GKE).awaitInService(4);
        Command broken = administrator.attempt("fairlead doctor --gpu node2");
        assertThat(broken.exitCode()).isEqualTo(1);
        assertThat(broken.output())
                .contains("node2: gpu:1 failed: cannot load libcuda.so")
                .doesNotContain("node1: gpu:1");
    }

    @Slow
    @Test
    void besideNvidiasDraDriverNoCardIsHandedOut() {
        String socket = "/var/lib/kubelet/plugins_registry/gpu.nvidia.com-reg.sock";
        driver.layOut(Layout.GPU_OPERATOR).awaitInService(4);
        cluster.afterwards(() -> {
            driver.change("rm " + socket);
            within(
                    Duration.ofSeconds(60),
                    () -> assertThat(node.allocatable("fairlead.dev/gpu")).isEqualTo(4));
        });

        driver.change("programs/listen " + socket);

        eventually(() -> assertThat(node.allocatable("fairlead.dev/gpu")).isZero());
        Job job = cluster.submit("job", "gres: [gpu:a100:1]");
        job.await("say why", status -> status.path("message").asText().contains("NVIDIA's DRA driver"));
        assertThat(job.pods()).isEmpty();
        assertThat(Workstation.ofAdministrator(cluster)
                        .attempt("fairlead doctor")
                        .output())
                .contains("node2: DraDriver", "resources.gpus.enabled=false");
    }

    private void onEachPlatform(String injection) {
        for (Layout layout : Layout.values()) {
            driver.layOut(layout).awaitInService(4);
            assertThat(node.inventory().at("/status/injection").asText()).isEqualTo(injection);

            assertRunsOnItsCards(layout.name().toLowerCase(Locale.ROOT).replace('_', '-'), "", "");
            takeAway(layout);
        }
    }

    /** The plugin's variables would override the image's, so the path must stay unset. */
    private void assertRunsOnItsCards(String name, String ofPod, String ofContainer) {
        Job job =
                cluster.submit(name, CUDA_JOB.formatted("", ofPod, ofContainer)).awaitState("Completed");

        Stream<String> given = job.startedPods().getFirst().allocation().findValuesAsText("uuid").stream()
                .map(uuid -> uuid.replace(FakeDriver.UUID_START, "cuda card "));
        assertThat(job.log().lines())
                .as(name)
                .hasSize(3)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(Stream.of("path "), given).toList());
    }

    private void takeAway(Layout layout) {
        driver.takeAway(layout);
        driver.awaitProblem("driver not loaded");
        eventually(() -> assertThat(node.allocatable("fairlead.dev/gpu")).isZero());
    }
}
