package dev.fairlead.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.driver.Watchdog;
import dev.fairlead.plugin.handoff.Offer;
import dev.fairlead.plugin.health.CardTracker;
import dev.fairlead.plugin.inject.Injection;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HardwareTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @RegisterExtension
    final FakeDriver driver = new FakeDriver();

    @Test
    void aMissingDriverIsAProblemOnlyWhereThereShouldBeCards() throws Exception {
        driver.remove("usr");
        driver.write("sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
        driver.write("sys/bus/pci/devices/0000:01:00.0/class", "0x020000\n");
        assertThat(hardware().check(0, false, NOW).problem()).isNull();
        assertThat(hardware().check(4, false, NOW).problem().reason()).isEqualTo("DriverNotLoaded");

        driver.write("sys/bus/pci/devices/0000:01:00.0/class", "0x030200\n");
        assertThat(hardware().check(0, false, NOW).problem().reason()).isEqualTo("DriverNotLoaded");
    }

    @Test
    void atRestTheDriverIsLeftFreeToBeReplaced() {
        assertThat(hardware().check(4, true, NOW).cards()).hasSize(4);

        assertThat(Path.of("/proc/self/maps"))
                .content()
                .doesNotContain(driver.file("usr").toString());
    }

    @Test
    void metricsTellEachCardsHealthModeAndJobsUnderDcgmsLabels() throws Exception {
        driver.write("state/card1/ecc", "1");
        driver.write("state/card3/slices", "2");
        var gpuPods = new GpuPods(() -> NOW);
        gpuPods.see(Pods.pending("a", GpuMode.SHARD, 2, 0));
        gpuPods.see(Pods.pending("b", GpuMode.SHARD, 4, 0));
        var found = hardware().check(4, false, NOW);

        var offer = new Offer(found.cards(), found.scan(), found.injection(), false, null);
        String text = Metrics.scrape("n1", offer, gpuPods.all(), Optional.empty());

        assertThat(text.replace('"', '\'').lines())
                .containsOnlyOnce(
                        "# TYPE fairlead_gpu_mode gauge",
                        "# TYPE fairlead_gpu_info gauge",
                        "fairlead_gpu_mode{GPU_I_ID='',UUID='GPU-fake-0',index='0',mode='shard',node='n1'} 1.0",
                        "fairlead_gpu_allocated_ratio{GPU_I_ID='',UUID='GPU-fake-0',index='0',node='n1'} 0.75",
                        "fairlead_gpu_job_ratio{GPU_I_ID='',UUID='GPU-fake-0',index='0',job_id='7',job_name='a',job_namespace='lab',job_pod='a',node='n1'} 0.25",
                        "fairlead_gpu_healthy{GPU_I_ID='',UUID='GPU-fake-1',index='1',node='n1',reason='UncorrectableEcc'} 0.0",
                        "fairlead_gpu_info{GPU_I_ID='8',UUID='GPU-fake-3',index='3',node='n1',simulated='false',type='1g.5gb'} 1");
    }

    @Test
    @Timeout(30)
    void aDriverThatHangsStopsNewJobsButRequeuesNoneUntilItNamesTheCard() throws Exception {
        driver.nvml().scan(4);
        var watchdog = new Watchdog(driver.nvml(), Duration.ofSeconds(1));
        var hardware = new Hardware(
                watchdog,
                new CardTracker(List.of(), Duration.ZERO, NOW),
                _ -> new Injection.Devices(driver.host()),
                Duration.ZERO,
                true);
        hardware.check(4, false, NOW);

        driver.raiseXid(2, 119, -1);
        driver.write("state/hung", "");
        var meanwhile = hardware.check(4, false, NOW);
        var refusal = catchThrowable(() -> watchdog.computeMode("GPU-fake-0"));
        driver.remove("state/hung");

        assertThat(meanwhile.problem()).isEqualTo(Watchdog.NOT_ANSWERING);
        assertThat(meanwhile.cards()).hasSize(4).allMatch(GpuCard::healthy);
        assertThat(refusal).hasMessage("the driver does not answer");
        var afterwards = Stream.generate(() -> hardware.check(4, false, NOW))
                .filter(found -> found.problem() == null)
                .findFirst()
                .orElseThrow();
        assertThat(afterwards.cards()).extracting(GpuCard::healthy).containsExactly(true, true, false, true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GetHandleByIndex", "GetUUID", "GetMemoryInfo"})
    void aFatalXidThatLeavesItsCardUnreadableEndsTheJobsOfThatCardAlone(String call) throws Exception {
        Hardware hardware = hardware();
        hardware.check(4, false, NOW);

        driver.raiseXid(1, 63, -1);
        driver.raiseXid(2, 119, -1);
        driver.write("state/card1/failing", call);
        driver.write("state/card2/failing", call);

        assertThat(reasonsAtTheNextCheck(hardware)).containsExactly("", "NvmlError", "Xid", "");
    }

    @Test
    void aFatalXidOutlivesAFailureOfTheWholeDriverAndKeepsToItsSlice() throws Exception {
        driver.write("state/card0/slices", "12");
        driver.write("state/card1/slices", "12");
        Hardware hardware = hardware();
        hardware.check(4, false, NOW);

        driver.raiseXid(0, 48, 8);
        driver.raiseXid(1, 48, -1);
        driver.write("state/failing", "GetCount");

        assertThat(reasonsAtTheNextCheck(hardware))
                .containsExactly("NvmlError", "Xid", "Xid", "Xid", "NvmlError", "NvmlError");
    }

    @Test
    void aFatalXidOfACardThatTheSessionNeverNamedGoesToTheUnreadable() throws Exception {
        Hardware hardware = hardware();
        hardware.check(4, true, NOW);
        driver.write("state/card2/failing", "GetUUID");
        driver.nvml().scan(4);

        driver.raiseXid(2, 119, -1);

        assertThat(reasonsAtTheNextCheck(hardware)).containsExactly("", "", "Xid", "");
    }

    @Test
    void faultyMemoryIsReportedThoughALaterCallFails() throws Exception {
        Hardware hardware = hardware();
        hardware.check(4, false, NOW);

        driver.write("state/card1/ecc", "1");
        driver.write("state/card1/failing", "GetRemappedRows");

        assertThat(reasonsAtTheNextCheck(hardware)).containsExactly("", "UncorrectableEcc", "", "");
    }

    private static List<String> reasonsAtTheNextCheck(Hardware hardware) {
        return hardware.check(4, false, NOW.plusSeconds(5)).cards().stream()
                .map(card -> card.healthy() ? "" : card.problem().reason())
                .toList();
    }

    private Hardware hardware() {
        var tracker = new CardTracker(List.of(), Duration.ZERO, NOW);
        return new Hardware(
                driver.nvml(),
                tracker,
                _ -> new Injection.Devices(driver.host()),
                Duration.ofSeconds(5),
                driver.host().hasNvidiaHardware());
    }
}
