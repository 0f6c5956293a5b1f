package dev.fairlead.plugin.usage;

import static dev.fairlead.plugin.usage.FakeNode.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fairlead.api.GpuMode;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.measured.CardUsage;
import dev.fairlead.api.measured.StepUsage;
import dev.fairlead.plugin.FakeDriver;
import dev.fairlead.plugin.Pods;
import dev.fairlead.plugin.driver.Watchdog;
import dev.fairlead.plugin.usage.FakeNode.Layout;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Through the stand-in for NVML, whose source says what its files mean. */
class CardUsageTest {
    @RegisterExtension
    final FakeDriver driver = new FakeDriver();

    private FakeNode node;
    private Sampler sampler;

    @BeforeEach
    void makeNode() {
        makeNode(Layout.USUAL, false);
    }

    private void makeNode(Layout layout, boolean limits) {
        node = new FakeNode(driver.file("node-" + layout.unified()), layout);
        var patient = new Watchdog(driver.nvml(), Duration.ofMinutes(1));
        sampler = Sampler.ofRealCards(node.meters, patient, node.cgroups, limits, node);
    }

    @Test
    void aWholeCardHasItsMeanItsPeakAndTheTimeOfItsLastWork() throws IOException {
        Pod pod = run("train", GpuMode.WHOLE, 1001);
        long first = sample("100", "");
        long busy = sample("90 70 80 0", "1001 C 3000 60 0 0");
        long last = sample("0 0", "1001 C 1000 0 0 0");

        assertThat(card(pod))
                .isEqualTo(new CardUsage(
                        0, "GPU-fake-0", last, first, busy, 0, 30.0, 10_000, 1000 * MIB, 3000 * MIB, 40960 * MIB));

        node.end(pod);
        assertThat(card(pod))
                .extracting(CardUsage::memoryBytes, CardUsage::maxMemoryBytes)
                .containsExactly(null, 3000 * MIB);
    }

    @Test
    void aLittleWorkAndWorkOfTheDecoderAreNotIdleness() throws IOException {
        Pod pod = run("train", GpuMode.WHOLE, 1001);

        long little = sample("0 0 1 0 0", "");
        assertThat(card(pod))
                .extracting(CardUsage::lastBusy, CardUsage::utilization)
                .containsExactly(little, 1);

        long decoding = sample("0", "1001 C 300 0 40 0");
        assertThat(card(pod).lastBusy()).isEqualTo(decoding);

        driver.write("state/card0/no-samples", "");
        sample("10 35", "");
        assertThat(card(pod).utilization()).isEqualTo(35);
    }

    @Test
    void whatWasNotMeasuredIsNotIdleTime() throws IOException {
        Pod pending = Pods.pending("train", GpuMode.WHOLE, 1, 0);
        node.meters.see(pending);
        sample("0", "");
        assertThat(card(pending).sampled()).isNull();

        Pod pod = node.run(pending);
        long first = sample("0", "");
        assertThat(card(pod).measuredSince()).isEqualTo(first);

        driver.write("state/card0/lost", "");
        sample("0", "");
        assertThat(card(pod))
                .extracting(CardUsage::measuredSince, CardUsage::utilization, CardUsage::memoryBytes)
                .containsOnlyNulls();

        driver.remove("state/card0/lost");
        long back = sample("0", "");
        assertThat(card(pod).measuredSince()).isEqualTo(back);

        node.pass(60);
        long afterPause = sample("0", "");
        assertThat(card(pod).measuredSince()).isEqualTo(afterPause);
    }

    /** The first job has the processes 1001 and 1002, and the second 2001. Process 9 is an MPS server or a stranger. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SHARD | 90 | 1001 C 100 30 0 0; 1002 G 50 20 0 0; 2001 C 700 40 0 0 | 50 | 150 | 40 | 700
            SHARD | 90 | 1001 C 100 90 0 0; 2001 C 700 0 0 0                    | 90 | 100 | 0  | 700
            SHARD | 90 | 1001 C 100 0 0 0; 1001 G 100 0 0 0                     | 90 | 100 | 0  | 0
            SHARD | 90 | 1001 C 100 0 0 0; 2001 C -1 0 0 0                      |    | 100 |    |
            SHARD | 90 | 1001 C 100 30 0 0; 9 C 700 60 0 0                      | 30 | 100 |    |
            SHARD | 90 | 1001 C 100 4000 0 0; 2001 C 700 0 0 0                  |    | 100 |    | 700
            SHARD | 90 | 9 H 700 0 0 0                                          |    |     |    |
            SHARD | 0  | 1001 C 100 0 0 0; 2001 C 700 0 0 0                     | 0  | 100 | 0  | 700
            MPS   | 90 | 9 C 30 90 0 0; 1001 M 100 0 0 0; 2001 M 700 0 0 0      |    | 100 |    | 700
            MPS   | 90 | 9 C 30 0 0 0; 1001 M 100 90 0 0; 2001 M 700 0 0 0      | 90 | 100 |    | 700
            MPS   | 90 | 9 C 30 90 0 0; 1001 M 100 0 0 0                        | 90 | 100 | 0  | 0
            MPS   | 0  | 9 C 30 0 0 0; 1001 M 100 0 0 0; 2001 M 700 0 0 0       | 0  | 100 | 0  | 700
            """)
    void aSharedCardIsDividedByProcessAndWhatCannotBeToldIsBlank(
            GpuMode mode,
            String utilization,
            String processes,
            Integer firstPercent,
            Long firstMebibytes,
            Integer secondPercent,
            Long secondMebibytes)
            throws IOException {
        Pod first = run("first", mode, 1001, 1002);
        Pod second = run("second", mode, 2001);

        sample(utilization, processes.replace("; ", "\n"));

        assertThat(card(first).utilization()).isEqualTo(firstPercent);
        assertThat(card(second).utilization()).isEqualTo(secondPercent);
        assertThat(card(first).memoryBytes()).isEqualTo(firstMebibytes == null ? null : firstMebibytes * MIB);
        assertThat(card(second).memoryBytes()).isEqualTo(secondMebibytes == null ? null : secondMebibytes * MIB);
    }

    @Test
    void anMpsJobThatCanBeMeasuredOnlyWhileIdleHasNoMean() throws IOException {
        Pod pod = run("first", GpuMode.MPS, 1001);
        run("second", GpuMode.MPS, 2001);
        for (String utilization : new String[] {"0", "0", "95", "95", "95"}) {
            sample(utilization, "1001 M 100 0 0 0\n2001 M 700 0 0 0");
        }

        assertThat(card(pod))
                .extracting(CardUsage::meanUtilization, CardUsage::measuredMillis)
                .containsExactly(null, 5000L);
    }

    @ParameterizedTest
    @CsvSource({"WHOLE", "SHARD"})
    void aMigSliceHasMemoryAndNoUtilization(GpuMode mode) throws IOException {
        driver.write("state/card0/slices", "12");
        Pod pending = Pods.pending("train", mode, 1, 0);
        pending.getMetadata()
                .getAnnotations()
                .compute(PodAllocation.ANNOTATION, (_, text) -> text.replace("GPU-fake-0", "MIG-fake-0-2"));
        Pod pod = run(pending, 1001);

        sample("0", "1001 C 900 0 0 2\n2001 C 4000 0 0 1");

        assertThat(card(pod))
                .extracting(CardUsage::measuredSince, CardUsage::memoryBytes, CardUsage::cardMemoryBytes)
                .containsExactly(null, 900 * MIB, 4864 * MIB);
    }

    @Test
    void moreProcessesThanTheUsualRoomAreAllCounted() throws IOException {
        Pod pod = run(
                "train",
                GpuMode.SHARD,
                IntStream.range(1001, 1301).asLongStream().toArray());

        sample(
                "0",
                IntStream.range(1001, 1301)
                        .mapToObj(pid -> pid + " C 2 0 0 0\n")
                        .collect(Collectors.joining()));

        assertThat(card(pod).memoryBytes()).isEqualTo(600 * MIB);
    }

    @Test
    void aStepHasWhatItsProcessesDoOnAllTheJobsCards() throws IOException {
        Pod pod = run(FakeNode.withAgent(Pods.pending("train", GpuMode.WHOLE, 1, 0, 1)), 1001, 1010, 1020);
        node.process(1001, 5, "loader", 0, 0, 1);
        node.process(1010, 1001, "bash", 0, 0, 1);
        node.process(1020, 1001, "python", 0, 0, 1);
        node.log(pod, "began batch 1 1 10 batch\nbegan 0 2 1 20 python\n");
        driver.write("state/card1/utilization", "70");
        driver.write("state/card1/processes", "1020 C 200 70 0 0");

        sample("80", "1020 C 100 80 0 0");
        sample("80", "1020 C 100 80 0 0");

        assertThat(node.usage(pod).steps())
                .extracting(StepUsage::gpuUtilization, StepUsage::maxGpuMemoryBytes)
                .containsExactly(tuple(0.0, 0L), tuple(150.0, 300 * MIB));
    }

    @Test
    void whenAskedTheDriverHoldsEachShardJobToItsPartOnce() throws IOException {
        run("before", GpuMode.SHARD, 1001);
        sample("0", "");
        assertThat(driver.file("state/card0/limits")).doesNotExist();

        makeNode(new Layout(false, "kubepods/pod%s", "%s"), true);
        run("old-kernel", GpuMode.SHARD, 1001);
        sample("0", "");
        assertThat(driver.file("state/card0/limits")).doesNotExist();

        makeNode(Layout.USUAL, true);
        run("whole", GpuMode.WHOLE, 1001);
        run(Pods.pending("quarter", GpuMode.SHARD, 2, 0), 2001);
        driver.write("state/card0/failing", "SetMemoryLimits");
        sample("0", "");
        driver.remove("state/card0/failing");
        sample("0", "");
        sample("0", "");

        String pod = "/sys/fs/cgroup/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-poduid_quarter.slice";
        long part = (40960 - 512) * MIB / 4;
        assertThat(driver.read("state/card0/limits").lines())
                .containsExactlyInAnyOrder(pod + " 0 " + part, pod + "/cri-containerd-j0b.scope 0 " + part);
    }

    private Pod run(String name, GpuMode mode, long... pids) {
        return run(Pods.pending(name, mode, 1, 0), pids);
    }

    private Pod run(Pod pending, long... pids) {
        Pod pod = node.run(pending);
        node.cgroup(pod, "", 0, 0, 0);
        node.cgroup(pod, "j0b", 0, 10, 0, pids);
        return pod;
    }

    /** Returns its time. */
    private long sample(String utilization, String processes) throws IOException {
        driver.write("state/card0/utilization", utilization);
        driver.write("state/card0/processes", processes);
        node.pass(5);
        sampler.sampleCards();
        return node.millis();
    }

    private CardUsage card(Pod pod) {
        return node.usage(pod).cards().getFirst();
    }
}
