package dev.fairlead.plugin.usage;

import static dev.fairlead.plugin.usage.FakeNode.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.GpuMode;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.api.measured.StepUsage;
import dev.fairlead.plugin.FakeDriver;
import dev.fairlead.plugin.Pods;
import dev.fairlead.plugin.usage.FakeNode.Layout;
import dev.fairlead.step.StepEvent;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class StepUsageTest {
    @TempDir
    Path root;

    private FakeNode node;
    private Pod pod;

    @BeforeEach
    void runScript() {
        node = new FakeNode(root, Layout.USUAL);
        pod = node.run(FakeNode.withAgent(Pods.pending("train", GpuMode.WHOLE, 1)));
    }

    @Test
    void eachTaskHasItsDescendantsAndTheAgentIsNobodys() throws IOException {
        node.log(pod, "began batch 100 1 10 batch\nbegan 0 200 2 20,30 train it\nallocated 0 200 8 1\n");
        node.process(1001, 5, "loader", 400, 0, 25);
        node.process(1010, 1001, "bash", 50, 100, 2);
        node.process(1011, 1010, "loader", 200, 0, 20);
        node.process(1020, 1001, "a) S (b", 1000, 0, 100);
        node.process(1021, 1020, "worker", 2000, 0, 200);
        node.process(1030, 1001, "python", 500, 0, 50);
        node.cgroup(pod, "", 4250, 0, 0);
        node.cgroup(pod, "j0b", 4250, 397, 0, 1030, 1021, 1020, 1011, 1010, 1001, 1099);

        PodUsage usage = node.usage(pod);
        assertThat(usage).extracting(PodUsage::cpuMillis, PodUsage::rssBytes).containsExactly(3850L, 352 * MIB);
        assertThat(usage.steps())
                .containsExactly(
                        new StepUsage(
                                "batch", "batch", 1, 100, null, null, null, 150L, 2 * MIB, 2 * MIB, null, null, null,
                                null, null),
                        new StepUsage(
                                "0",
                                "train it",
                                2,
                                200,
                                null,
                                null,
                                null,
                                3500L,
                                350 * MIB,
                                300 * MIB,
                                null,
                                null,
                                null,
                                8,
                                1));

        // The second task ends, and the first one's worker becomes the agent's child.
        node.process(1021, 1001, "worker", 3000, 0, 10);
        node.cgroup(pod, "j0b", 5250, 157, 0, 1021, 1020, 1011, 1010, 1001);
        assertThat(step("0"))
                .extracting(StepUsage::cpuMillis, StepUsage::rssBytes, StepUsage::maxRssBytes)
                .containsExactly(4500L, 110 * MIB, 300 * MIB);

        node.log(pod, "ended 0 900 0 9 4000 800 1000\n");
        assertThat(step("0"))
                .isEqualTo(new StepUsage(
                        "0", "train it", 2, 200, 900L, 0, 9, 4800L, null, 300 * MIB, null, null, 800L, 8, 1));
    }

    @Test
    void pagesThatForkedProcessesShareCountOnce() throws IOException {
        node.log(pod, "began batch 100 1 10 batch\n");
        node.process(1001, 5, "loader", 0, 0, 25);
        node.process(1010, 1001, "python", 0, 0, 100);
        node.process(1011, 1010, "python", 0, 0, 100);
        node.cgroup(pod, "", 0, 0, 0);
        node.cgroup(pod, "j0b", 0, 130, 0, 1001, 1010, 1011);

        assertThat(step("batch").maxRssBytes()).isEqualTo(105 * MIB);
    }

    @Test
    void theLastLinesAreReadAfterTheKubeletHasRemovedTheLog() throws IOException {
        node.log(pod, "began batch 100 1 10 batch\nbegan 0 200 1 20 cut off\nended bat");
        assertThat(step("batch").ended()).isNull();

        node.log(pod, "ch 900 3 0 70 30 5000\n");
        Files.delete(node.stepLog(pod));
        node.end(pod);

        PodUsage usage = node.usage(pod);
        assertThat(usage).extracting(PodUsage::cpuMillis, PodUsage::maxRssBytes).containsExactly(100L, 5000L);
        assertThat(usage.steps())
                .containsExactly(
                        new StepUsage(
                                "batch", "batch", 1, 100, 900L, 3, null, 100L, null, 5000L, null, null, 30L, null,
                                null),
                        new StepUsage(
                                "0", "cut off", 1, 200, null, null, null, null, null, null, null, null, null, null,
                                null));
    }

    @Test
    void whatIsNoEventIsPassedOver() throws IOException {
        node.log(
                pod,
                "\nnonsense\nended 7 1 0 0 - - -\n" + "x".repeat(1 << 16) + "began 5 1 1 - the end of that line\n");
        Files.write(node.stepLog(pod), new byte[] {-1, -2, 0, '\n'}, StandardOpenOption.APPEND);
        node.log(pod, "began 0 1 1 - first\nbegan 0 2 1 - again\nbegan 1 1 1 - \u001b[2Jé\n");

        assertThat(node.usage(pod).steps()).extracting(StepUsage::name).containsExactly("first", "?[2Jé");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void onlyARegularFileIsRead() throws Exception {
        Path log = node.stepLog(pod);
        Files.createSymbolicLink(log, Files.writeString(root.resolve("elsewhere"), "began 0 1 1 - not the job's\n"));
        assertThat(node.usage(pod).steps()).isEmpty();

        Files.delete(log);
        FakeDriver.run("mkfifo", log.toString());
        assertThat(node.usage(pod).steps()).isEmpty();

        Files.delete(log);
        node.log(pod, "began 0 1 1 - the job's\n");
        assertThat(node.usage(pod).steps()).hasSize(1);
    }

    @Test
    void onePodsManyStepsLeaveAnotherItsFirstOnes() {
        var allowance = new Semaphore(10);
        var greedy = new PodSteps(allowance);
        var other = new PodSteps(allowance);
        for (PodSteps steps : List.of(greedy, other)) {
            IntStream.range(0, 100)
                    .forEach(id -> steps.accept(new StepEvent.Began("" + id, Instant.EPOCH, "x", 1, List.of())));
        }

        assertThat(greedy.usage()).hasSize(PodSteps.GUARANTEED + 10);
        assertThat(other.usage()).hasSize(PodSteps.GUARANTEED);
        assertThat(greedy.close()).isEqualTo(90 - PodSteps.GUARANTEED);
        assertThat(allowance.availablePermits()).isEqualTo(10);
    }

    private StepUsage step(String id) {
        return node.usage(pod).steps().stream()
                .filter(step -> step.id().equals(id))
                .findFirst()
                .orElseThrow();
    }
}
