package dev.fairlead.plugin.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.plugin.Pods;
import dev.fairlead.plugin.cluster.GpuPods;
import io.fabric8.kubernetes.api.model.Node;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NeighbourTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @TempDir
    Path sockets;

    @Test
    void itsSocketShowsItBeforeTheNodeDoesButAStaleOneDoesNot() throws Exception {
        var nvidiaPlugin = new NvidiaPluginDetector(sockets, false, NOW);
        try (var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            socket.bind(UnixDomainSocketAddress.of(sockets.resolve("nvidia-gpu.sock")));
            assertThat(nvidiaPlugin.serves(new Node(), null, List.of(), NOW)).isTrue();
        }

        assertThat(nvidiaPlugin.serves(new Node(), null, List.of(), NOW.plusSeconds(10)))
                .as("during a restart of the kubelet")
                .isTrue();
        assertThat(nvidiaPlugin.serves(new Node(), null, List.of(), NOW.plusSeconds(20)))
                .isFalse();
    }

    @Test
    void theCardsAreNotTakenOverWhileAPodHasOneFromIt() {
        var nvidiaPlugin = new NvidiaPluginDetector(sockets, false, NOW);
        var gpuPods = new GpuPods(InstantSource.system());

        gpuPods.see(Pods.asking("web", "nvidia.com/gpu", 0));
        assertThat(nvidiaPlugin.serves(new Node(), null, gpuPods.all(), NOW)).isFalse();

        gpuPods.see(Pods.running(Pods.asking("old", "nvidia.com/mig-1g.5gb", 1)));
        assertThat(nvidiaPlugin.serves(new Node(), null, gpuPods.all(), NOW)).isTrue();
    }
}
