package dev.fairlead.plugin.handoff;

import static dev.fairlead.api.NvidiaName.OFFERED;
import static dev.fairlead.api.NvidiaName.WITHDRAWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.api.NvidiaName;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.plugin.Pods;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.driver.Scan;
import dev.fairlead.plugin.inject.Injection;
import dev.fairlead.plugin.kubelet.Endpoint;
import dev.fairlead.plugin.kubelet.FakeRegistry;
import dev.fairlead.plugin.kubelet.PodResourcesClient;
import dev.fairlead.plugin.kubelet.UnixSockets;
import dev.fairlead.plugin.mps.Sharing;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Taint;
import io.grpc.Server;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NvidiaNameEndpointTest {
    private static final List<GpuCard> CARDS = List.of(
            GpuCard.of(0, "GPU-fake-0", List.of("a100"), 40960), GpuCard.of(1, "GPU-fake-1", List.of("a100"), 40960));

    @TempDir
    Path sockets;

    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private final GpuPods gpuPods = new GpuPods(() -> now);
    private final NodeProfile profile = new NodeProfile();
    private final Node node = new NodeBuilder()
            .withNewMetadata()
            .withName("n1")
            .endMetadata()
            .withNewSpec()
            .endSpec()
            .withNewStatus()
            .addToCapacity(GpuMode.WHOLE.resource(), new Quantity("2"))
            .endStatus()
            .build();
    private FakeRegistry kubelet;
    private Server server;
    private Endpoint endpoint;
    private NvidiaPluginDetector detector;
    private NvidiaNameEndpoint name;
    private boolean leftToNvidia;

    @BeforeEach
    void start() throws IOException {
        profile.setSpec(new NodeProfileSpec());
        profile.getSpec().advertiseNvidiaGpu = true;
        kubelet = new FakeRegistry(sockets);
        server = UnixSockets.serve(sockets.resolve("kubelet.sock"), kubelet);
        startPlugin(null);
    }

    @AfterEach
    void stop() throws InterruptedException {
        endpoint.close();
        server.shutdownNow().awaitTermination();
    }

    @Test
    void theNameIsOfferedOnlyWhileTheTaintIsThere() throws Exception {
        assertThat(turn(1)).isNull();
        assertSilence();

        offer();

        node.getSpec().getTaints().clear();
        assertThat(turn(1)).isEqualTo(WITHDRAWN);
        assertHeard("0 devices");
        assertThat(leftToNvidia).isFalse();
    }

    @Test
    void turnedOffUnderARunningPodItIsLetGoOnceTheNodeShowsNoneOfIt() throws Exception {
        offer();
        gpuPods.see(Pods.running(Pods.underNvidiasName("ours", 0)));

        profile.getSpec().advertiseNvidiaGpu = false;
        assertThat(turn(10)).isEqualTo(WITHDRAWN);
        assertHeard("0 devices");
        shows(0, 0);
        assertThat(turn(1)).isNull();
        assertHeard("disconnected");

        node.getSpec().getTaints().clear();
        turn(1);
        assertThat(leftToNvidia).isFalse();
    }

    @Test
    void whatAnEarlierPluginLeftInTheCapacityIsNotNvidias() throws Exception {
        shows(2, 0);
        startPlugin(OFFERED);

        assertThat(turn(240)).isEqualTo(WITHDRAWN);
        assertThat(leftToNvidia).isFalse();
        assertSilence();
    }

    @Test
    void healthyDevicesLongAfterTheWithdrawalAreAnotherPlugins() {
        shows(2, 2);
        startPlugin(WITHDRAWN);

        assertThat(turn(61)).isNull();
        turn(1);
        assertThat(leftToNvidia).isTrue();
    }

    @Test
    void aPodThatBypassedTheQueueIsNoSignOfNvidiasPluginUnlessItRuns() throws Exception {
        offer();

        gpuPods.see(Pods.asking("stray", "nvidia.com/gpu", 1));
        assertThat(turn(1)).isEqualTo(OFFERED);

        gpuPods.see(Pods.running(Pods.asking("stray", "nvidia.com/gpu", 1)));
        assertThat(turn(1)).isEqualTo(WITHDRAWN);
        assertThat(leftToNvidia).isTrue();
    }

    @Test
    void whenNvidiasPluginTakesTheNameTheKubeletHearsNoMoreUntilThatHasGone() throws Exception {
        offer();

        try (var _ = listen("nvidia-gpu.sock")) {
            assertThat(turn(1)).isNull();
            assertThat(leftToNvidia).isTrue();
            turn(600);
            assertSilence();
        }
        turn(1);
        assertHeard("0 devices");
        shows(0, 0);

        assertThat(turn(20)).isEqualTo(OFFERED);
        assertThat(List.of(heard(), heard(), heard()))
                .containsExactlyInAnyOrder("disconnected", "registered nvidia.com/gpu", "2 devices");
    }

    @Test
    void whenNvidiasPluginOffersOnlyOtherNamesThisOneIsWithdrawn() throws Exception {
        offer();

        try (var _ = listen("nvidia-mig-1g.5gb.sock")) {
            assertThat(turn(1)).isEqualTo(WITHDRAWN);
            assertHeard("0 devices");
        }
    }

    private void startPlugin(NvidiaName before) {
        var handOff = new HandOff("n1", new PodResourcesClient(sockets), gpuPods, Sharing.NONE, Duration.ZERO);
        endpoint = Endpoint.forNvidiaName(sockets, handOff);
        detector = new NvidiaPluginDetector(sockets, false, now);
        name = new NvidiaNameEndpoint(endpoint, detector, before, now);
    }

    private void offer() throws InterruptedException {
        node.getSpec().getTaints().add(new Taint(QueueTaint.EFFECT, QueueTaint.KEY, null, null));
        assertThat(turn(1)).isEqualTo(OFFERED);
        assertHeard("registered nvidia.com/gpu");
        assertHeard("2 devices");
        shows(2, 2);
        assertThat(turn(1)).isEqualTo(OFFERED);
    }

    private NvidiaName turn(int secondsLater) {
        now = now.plusSeconds(secondsLater);
        leftToNvidia = detector.serves(node, name.state(), gpuPods.all(), now);
        var scan = new Scan(List.of(), List.of(), Map.of(), "1", null);
        var offer = new Offer(CARDS, scan, new Injection.Simulated(), leftToNvidia, null);
        name.advertise(node, NodeSettings.of(node, List.of(profile)), offer, now);
        return name.state();
    }

    private void shows(int capacity, int allocatable) {
        node.getStatus().getCapacity().put("nvidia.com/gpu", new Quantity(Integer.toString(capacity)));
        node.getStatus().getAllocatable().put("nvidia.com/gpu", new Quantity(Integer.toString(allocatable)));
    }

    private ServerSocketChannel listen(String socket) throws IOException {
        return ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(sockets.resolve(socket)));
    }

    private String heard() throws InterruptedException {
        return kubelet.next(Duration.ofSeconds(30));
    }

    private void assertHeard(String news) throws InterruptedException {
        assertThat(heard()).isEqualTo(news);
    }

    private void assertSilence() throws InterruptedException {
        assertThat(kubelet.next(Duration.ofMillis(300))).isEqualTo("nothing");
    }
}
