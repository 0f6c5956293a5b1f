package dev.fairlead.plugin.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.Pods;
import dev.fairlead.plugin.cluster.GpuPods;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShareCountsTest {
    @Test
    void aCardInUseKeepsItsCountThroughARestartUntilItHasBeenIdleAMoment() {
        var gpuPods = new GpuPods(InstantSource.system());
        gpuPods.see(Pods.pending("a", GpuMode.SHARD, 2, 0));
        var counts = new ShareCounts(cards(8));
        Instant now = Instant.EPOCH;

        assertThat(counts.apply(cards(20), gpuPods.all(), now))
                .extracting(GpuCard::shards)
                .containsExactly(8, 20);
        assertThat(counts.apply(cards(20), List.of(), now.plusSeconds(1)))
                .extracting(GpuCard::shards)
                .containsExactly(8, 20);
        assertThat(counts.apply(cards(20), List.of(), now.plusSeconds(4)))
                .extracting(GpuCard::shards)
                .containsExactly(20, 20);
    }

    private static List<GpuCard> cards(int shards) {
        return Stream.of(0, 1)
                .map(n -> GpuCard.of(n, "GPU-fake-" + n, List.of("a100"), 0).withShares(shards, 0))
                .toList();
    }
}
