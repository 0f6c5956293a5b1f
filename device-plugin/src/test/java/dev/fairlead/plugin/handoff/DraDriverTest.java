package dev.fairlead.plugin.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.plugin.Pods;
import dev.fairlead.plugin.cluster.GpuPods;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DraDriverTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @TempDir
    Path sockets;

    private final GpuPods gpuPods = new GpuPods(() -> NOW);

    @ParameterizedTest
    @CsvSource({
        "gpu.nvidia.com-reg.sock, true",
        "gpu.nvidia.com-08a5-reg.sock, true",
        "compute-domain.nvidia.com-reg.sock, false"
    })
    void onlyTheDriverForGpusCountsAndOnlyWhileItListens(String name, boolean counts) throws Exception {
        var dra = new DraDriver(sockets, false, NOW);
        try (var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            socket.bind(UnixDomainSocketAddress.of(sockets.resolve(name)));
            assertThat(dra.problem(gpuPods, NOW).isPresent()).isEqualTo(counts);
        }

        assertThat(dra.problem(gpuPods, NOW.plusSeconds(40))).isEmpty();
    }

    @Test
    void podsWithClaimsKeepTheCardsClosedOnlyWhereTheDriverHasBeen() {
        Pod pod = Pods.running(Pods.asking("claimant", "cpu", 1));
        pod.getSpec().setResourceClaims(List.of(new PodResourceClaim("gpu", "mine", null)));
        gpuPods.see(pod);
        assertThat(new DraDriver(sockets, false, NOW).problem(gpuPods, NOW)).isEmpty();

        var dra = new DraDriver(sockets, true, NOW);
        assertThat(List.of(30, 60, 90))
                .allMatch(seconds ->
                        dra.problem(gpuPods, NOW.plusSeconds(seconds)).isPresent());

        gpuPods.see(Pods.ended(pod));
        assertThat(dra.problem(gpuPods, NOW.plusSeconds(130))).isEmpty();
    }
}
