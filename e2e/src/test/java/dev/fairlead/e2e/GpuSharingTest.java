package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which cards jobs get, read from the devices and variables inside their containers. */
class GpuSharingTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void wholeCardsAndShardsKeepOffEachOther() {
        cluster.apply("NodeProfile", "twenty-shards", "nodeNames: [node1], shardsPerGpu: 20");
        eventually(() -> assertThat(cluster.node("node1").allocatable("fairlead.dev/shard"))
                .isEqualTo(160));
        Map<String, Long> sharded = jobsByCard(cluster.submit(6, "sharded", "gres: [shard:h100:4]"));
        assertThat(sharded.values()).containsExactlyInAnyOrder(5L, 1L);

        Job one = cluster.submit("one", "gres: [gpu:h100:1]");
        Job five = cluster.submit("five", "gres: [gpu:h100:5]");
        assertThat(jobsByCard(List.of(one, five)).keySet()).hasSize(6).doesNotContainAnyElementsOf(sharded.keySet());

        Job seventhWholeCard = cluster.submit("seventh", "gres: [gpu:h100:1]").awaitReason("Resources");
        assertThat(seventhWholeCard.pods()).isEmpty();
        seventhWholeCard.delete();

        Job fits = cluster.submit("fits", "gres: [shard:h100:16]");
        assertThat(fits.view().cards()).isSubsetOf(sharded.keySet());
        assertThat(cluster.submit("overflow", "gres: [shard:h100:1]")
                        .awaitReason("Resources")
                        .pods())
                .isEmpty();
    }

    @ParameterizedTest(name = "{0} jobs of mps:{1}")
    @CsvSource({"4, 100", "8, 50"})
    void everyCardServesMpsAtOnce(int count, String percent) {
        List<Job> jobs = cluster.submit(count, "mps", "gres: [mps:a100:" + percent + "]");

        assertThat(jobsByCard(jobs).values()).hasSize(4).containsOnly(count / 4L);
        assertThat(jobs)
                .allSatisfy(job -> assertThat(job.awaitState("Running").view().environment())
                        .containsEntry("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", percent));
    }

    @Slow
    @Test
    void aBurstOfHalfCardJobsPutsTwoOnEachCard() {
        List<Job> jobs = cluster.submit(16, "half", "gres: [shard:h100:4]");

        assertThat(jobsByCard(jobs).values()).hasSize(8).containsOnly(2L);
    }

    @Slow
    @Test
    void aSuccessorGetsExactlyTheCardsThatWereFreed() {
        List<Job> jobs = cluster.submit(4, "pair", "gres: [gpu:h100:2]");
        assertThat(jobsByCard(jobs)).hasSize(8);
        List<String> freed = jobs.get(1).view().cards();
        Job successor = cluster.submit("successor", "gres: [gpu:h100:2]").awaitReason("Resources");

        jobs.get(1).delete();

        assertThat(successor.view().cards()).containsExactlyElementsOf(freed);
    }

    @Test
    void twoGpusAreTwoDevicesAndNeverSlicesOfOne() {
        Job pair = cluster.submit("pair", "gres: [gpu:a100:2]");
        assertThat(pair.view().devices()).hasSize(2);
        assertThat(pair.view().uuids()).hasSize(2).doesNotHaveDuplicates();
        cluster.submit("sliver", "gres: [shard:a100:1]").awaitState("Running");

        // One whole card and seven eighths of another are free.
        assertThat(cluster.submit("second-pair", "gres: [gpu:a100:2]")
                        .awaitReason("Resources")
                        .pods())
                .isEmpty();
    }

    @Test
    void aJobWithoutGpusSeesNoneWhateverItsEnvironmentSays() {
        ContainerView view = cluster.submit("cpu", """
                env: {NVIDIA_VISIBLE_DEVICES: all, CUDA_VISIBLE_DEVICES: "0,1"}
                template: {spec: {containers: [{name: job, env: [{name: NVIDIA_VISIBLE_DEVICES, value: all}]}]}}
                """).view();

        assertThat(view.devices()).isEmpty();
        assertThat(view.environment())
                .containsEntry("NVIDIA_VISIBLE_DEVICES", "void")
                .containsEntry("CUDA_VISIBLE_DEVICES", "");
    }

    @Test
    void oneCardServesShardsThenAWholeJobThenMps() {
        cluster.submit("other-cards", "gres: [gpu:a100:3]").awaitState("Running");
        Job shards = cluster.submit("shards", "gres: [shard:a100:2]");
        List<String> card = shards.view().cards();
        assertThat(card).hasSize(1);

        Job whole = cluster.submit("whole", "gres: [gpu:a100:1]").awaitReason("Resources");
        shards.finish();
        assertThat(whole.view().cards()).isEqualTo(card);
        assertThat(whole.view().environment()).doesNotContainKey("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE");

        Job mps = cluster.submit("mps", "gres: [mps:a100:30]").awaitReason("Resources");
        whole.finish();
        assertThat(mps.view().cards()).isEqualTo(card);
        assertThat(mps.view().environment()).containsEntry("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "30");
    }

    /** Waits for the jobs to start, checks that each sees the cards that its status names, and counts them by card. */
    private static Map<String, Long> jobsByCard(List<Job> jobs) {
        return jobs.stream()
                .flatMap(job -> {
                    ContainerView view = job.view();
                    assertThat(view.uuids()).as(job.name()).containsExactlyInAnyOrderElementsOf(job.allocatedUuids());
                    assertThat(view.devices()).as(job.name()).hasSameSizeAs(view.uuids());
                    return view.cards().stream();
                })
                .collect(groupingBy(identity(), counting()));
    }
}
