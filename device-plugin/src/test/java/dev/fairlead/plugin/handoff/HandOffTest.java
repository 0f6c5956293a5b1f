package dev.fairlead.plugin.handoff;

import static dev.fairlead.api.GpuMode.MPS;
import static dev.fairlead.api.GpuMode.SHARD;
import static dev.fairlead.api.GpuMode.WHOLE;
import static dev.fairlead.plugin.Pods.asking;
import static dev.fairlead.plugin.Pods.ended;
import static dev.fairlead.plugin.Pods.pending;
import static dev.fairlead.plugin.Pods.running;
import static dev.fairlead.plugin.Pods.underNvidiasName;
import static dev.fairlead.plugin.kubelet.CardResource.NVIDIA_GPU;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.FakeDriver;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.driver.Scan;
import dev.fairlead.plugin.health.CardTracker;
import dev.fairlead.plugin.inject.Injection;
import dev.fairlead.plugin.kubelet.CardResource;
import dev.fairlead.plugin.kubelet.DeviceId;
import dev.fairlead.plugin.kubelet.FakeKubelet;
import dev.fairlead.plugin.kubelet.PodResourcesClient;
import dev.fairlead.plugin.kubelet.UnixSockets;
import dev.fairlead.plugin.mps.Sharing;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.grpc.Server;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HandOffTest {
    @RegisterExtension
    final FakeDriver driver = new FakeDriver();

    private Instant now = Instant.EPOCH;
    private final GpuPods gpuPods = new GpuPods(() -> now);
    private final FakeKubelet kubelet = new FakeKubelet();
    private Server server;
    private HandOff handOff;

    @BeforeEach
    void start() throws Exception {
        server = UnixSockets.serve(driver.file("kubelet.sock"), kubelet);
        restartPlugin(Duration.ZERO, false);
    }

    @AfterEach
    void stop() throws InterruptedException {
        server.shutdownNow().awaitTermination();
    }

    @Test
    void theCardsGoToThePodBeingAdmittedNotToAnOlderOne() throws Exception {
        gpuPods.see(pending("older", WHOLE, 1, 0, 1));

        Delivery delivery = admit(pending("newer", WHOLE, 1, 3, 2), WHOLE);

        assertThat(delivery.getEnvironmentMap())
                .containsEntry("NVIDIA_VISIBLE_DEVICES", "GPU-fake-2,GPU-fake-3")
                .containsEntry("CUDA_VISIBLE_DEVICES", "0,1");
    }

    @Test
    void aKubeletThatLimitsItsClientsRateIsAskedAgain() throws Exception {
        kubelet.throttle(5);

        assertThat(admit(pending("a", WHOLE, 1, 2), WHOLE).getEnvironmentMap()).containsValue("GPU-fake-2");
    }

    @Test
    void anMpsClientIsLimitedToItsPartOfTheCard() throws Exception {
        assertThat(admit(pending("a", MPS, 33, 1), MPS).getEnvironmentMap())
                .containsEntry("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "33")
                .containsEntry("CUDA_MPS_PINNED_DEVICE_MEM_LIMIT", "0=13516M");
    }

    @Test
    void aCardThatTheKubeletSwappedIsRefused() {
        arrive(pending("a", WHOLE, 1, 0));

        assertThatThrownBy(() -> handOff.allocate(CardResource.of(WHOLE), List.of("GPU-fake-1")))
                .hasMessage("pod lab/a was allocated {GPU-fake-0=1}, but the kubelet chose {GPU-fake-1=1}");
    }

    @Test
    void modesDoNotMixEvenAfterThePluginsRestart() throws Exception {
        admit(pending("shards", SHARD, 2, 0), SHARD);
        restartPlugin(Duration.ZERO, false);

        assertThatThrownBy(() -> admit(pending("whole", WHOLE, 1, 0), WHOLE))
                .hasMessage("card 0 (GPU-fake-0) is held as shard by pod lab/shards");
    }

    @Test
    void underNvidiasNameAPodGetsItsAllocationOrNothing() throws Exception {
        arrive(pending("other-name", WHOLE, 1, 0));

        assertThat(admit(underNvidiasName("a", 3, 1), NVIDIA_GPU).getEnvironmentMap())
                .containsEntry("NVIDIA_VISIBLE_DEVICES", "GPU-fake-1,GPU-fake-3");
        assertThatThrownBy(() -> admit(asking("stray", "nvidia.com/gpu", 1), NVIDIA_GPU))
                .hasMessage("Fairlead has allocated no gpu on n1 to pod lab/stray");
    }

    @Test
    void noCardGoesOutUnderTwoNamesEvenAfterThePluginsRestart() throws Exception {
        admit(underNvidiasName("theirs", 0), NVIDIA_GPU);
        admit(pending("ours", WHOLE, 1, 1), WHOLE);
        restartPlugin(Duration.ZERO, false);

        assertThatThrownBy(() -> admit(pending("whole", WHOLE, 1, 0), WHOLE))
                .hasMessageEndingWith("is held as gpu by pod lab/theirs");
        assertThatThrownBy(() -> admit(pending("shard", SHARD, 1, 0), SHARD))
                .hasMessageEndingWith("is held as gpu by pod lab/theirs");
        assertThatThrownBy(() -> admit(underNvidiasName("late", 1), NVIDIA_GPU))
                .hasMessageEndingWith("is held as gpu by pod lab/ours");
    }

    @Test
    void anOlderKubeletsMemoryOfAnEndedPodHoldsNothing() throws Exception {
        Pod old = pending("old", SHARD, 2, 0);
        admit(old, SHARD);
        gpuPods.see(ended(old));

        assertThat(admit(pending("whole", WHOLE, 1, 0), WHOLE).getEnvironmentMap())
                .containsValue("GPU-fake-0");
    }

    @Test
    void aForceDeletedPodKeepsItsCardForItsGracePeriod() throws Exception {
        gpuPods.see(running(pending("old", WHOLE, 1, 0)));
        gpuPods.forget("uid-old");
        Pod successor = pending("new", WHOLE, 1, 0);

        now = now.plusSeconds(30);
        assertThatThrownBy(() -> admit(successor, WHOLE)).hasMessageEndingWith("is held as gpu by pod lab/old");

        now = now.plusSeconds(6);
        assertThat(admit(successor, WHOLE).getEnvironmentMap()).containsValue("GPU-fake-0");
    }

    @Test
    void aPodFailedByTheOutOfServiceTaintKeepsItsCardWhileItsContainerRuns() {
        Pod old = running(pending("old", WHOLE, 1, 0));
        gpuPods.see(old);
        old.getStatus().setPhase("Failed");
        gpuPods.see(old);

        assertThatThrownBy(() -> admit(pending("new", WHOLE, 1, 0), WHOLE))
                .hasMessageEndingWith("is held as gpu by pod lab/old");
    }

    @Test
    void betweenTwoCandidatesItDoesNotGuess() {
        arrive(pending("a", WHOLE, 1, 0));

        assertThatThrownBy(() -> admit(pending("b", WHOLE, 1, 1), WHOLE))
                .hasMessageEndingWith("the candidates are [lab/a, lab/b]");
    }

    @Test
    void itWaitsForItsWatchRatherThanServeAPodThatWasJustRejected() throws Exception {
        Pod rejected = pending("rejected", WHOLE, 1, 0);
        arrive(rejected);
        kubelet.add("caller");
        kubelet.add("etcd-n1");
        assertThatThrownBy(() -> handOff.prefer(CardResource.of(WHOLE), all(WHOLE)))
                .hasMessageContaining("has not shown all");

        restartPlugin(Duration.ofMinutes(1), false);
        var preference = new FutureTask<>(() -> handOff.prefer(CardResource.of(WHOLE), all(WHOLE)));
        Thread.startVirtualThread(preference);
        gpuPods.see(ended(rejected));
        gpuPods.see(pending("caller", WHOLE, 1, 1));

        assertThat(preference.get()).containsExactly("GPU-fake-1");
    }

    @Test
    void aPodWithoutAnAllocationGetsNothing() {
        assertThatThrownBy(() -> admit(asking("stray", WHOLE.resource(), 1), WHOLE))
                .hasMessage("Fairlead has allocated no gpu on n1 to pod lab/stray");
    }

    @Test
    void noShareOfASickCardIsHandedOver() throws Exception {
        driver.write("state/card0/ecc", "1");
        restartPlugin(Duration.ZERO, false);

        assertThatThrownBy(() -> admit(pending("a", SHARD, 1, 0), SHARD))
                .hasMessageContaining("out of service: uncorrectable ECC");
    }

    @Test
    void nothingIsHandedOverBesideNvidiasPlugin() {
        restartPlugin(Duration.ZERO, true);

        assertThat(handOff.offer().orElseThrow().advertised()).isEmpty();
        assertThatThrownBy(() -> admit(pending("a", WHOLE, 1, 0), WHOLE))
                .hasMessage("NVIDIA's plugin hands out this node's cards");
    }

    @Test
    void aHealthCheckSeesEveryCardSickOrBusyAndHoldsNone() throws Exception {
        driver.write("state/card0/ecc", "1");
        restartPlugin(Duration.ZERO, false);
        admit(pending("before", WHOLE, 1, 1), WHOLE);
        Pod check = asking("check", Fairlead.HEALTH_CHECK_RESOURCE, 1);
        arrive(check);

        Delivery delivery = handOff.allocateToHealthCheck();
        gpuPods.see(running(check));

        assertThat(delivery.getDeviceNodesList())
                .extracting(Delivery.DeviceNode::getContainerPath)
                .containsExactly("/dev/nvidia0", "/dev/nvidia1", "/dev/nvidia2", "/dev/nvidia3");
        assertThat(delivery.getEnvironmentMap())
                .containsEntry("FAIRLEAD_GPU_UUIDS", "GPU-fake-0,GPU-fake-1,GPU-fake-2,GPU-fake-3");
        assertThat(admit(pending("after", WHOLE, 1, 2), WHOLE).getEnvironmentMap())
                .containsValue("GPU-fake-2");
    }

    @Test
    void aJobDoesNotGetWhatAHealthCheckSeesEvenWhileOneIsStarting() {
        arrive(asking("check", Fairlead.HEALTH_CHECK_RESOURCE, 1));
        Pod job = pending("job", WHOLE, 1, 1);
        job.getSpec()
                .getContainers()
                .getFirst()
                .getResources()
                .getLimits()
                .put(Fairlead.HEALTH_CHECK_RESOURCE, new Quantity("1"));

        kubelet.add("job", CardResource.of(WHOLE), List.of("GPU-fake-1"));
        assertThatThrownBy(handOff::allocateToHealthCheck).hasMessageContaining("cannot tell which pod");
        gpuPods.see(job);
        assertThatThrownBy(handOff::allocateToHealthCheck).hasMessageContaining("lab/job is no health check");
    }

    @Test
    void withoutADriverAHealthCheckStartsAndIsToldWhyItHasNoCards() throws Exception {
        Scan failed = Scan.failed(new Problem("DriverNotLoaded", "driver not loaded"));
        handOff.renew(() -> new Offer(List.of(), failed, new Injection.Simulated(), false, failed.failure()));
        arrive(asking("check", Fairlead.HEALTH_CHECK_RESOURCE, 1));

        assertThat(handOff.allocateToHealthCheck().getEnvironmentMap())
                .containsEntry("FAIRLEAD_GPU_PROBLEM", "driver not loaded");
    }

    private void restartPlugin(Duration timeout, boolean leftToNvidia) {
        Scan scan = driver.nvml().scan(4);
        var tracker = new CardTracker(List.of(), Duration.ZERO, now);
        tracker.update(scan, now);
        List<GpuCard> cards =
                tracker.cards().stream().map(card -> card.withShares(8, 100)).toList();
        handOff =
                new HandOff("n1", new PodResourcesClient(driver.file("kubelet.sock")), gpuPods, Sharing.NONE, timeout);
        handOff.renew(() -> new Offer(cards, scan, new Injection.Simulated(), leftToNvidia, null));
    }

    private void arrive(Pod pod) {
        gpuPods.see(pod);
        kubelet.add(pod.getMetadata().getName());
    }

    private Delivery admit(Pod pod, GpuMode mode) throws RefusedException {
        return admit(pod, CardResource.of(mode));
    }

    private Delivery admit(Pod pod, CardResource resource) throws RefusedException {
        arrive(pod);
        List<String> ids = handOff.prefer(resource, all(resource.mode()));
        Delivery delivery = handOff.allocate(resource, ids);
        kubelet.add(pod.getMetadata().getName(), resource, ids);
        return delivery;
    }

    private List<String> all(GpuMode mode) {
        return handOff.offer().orElseThrow().cards().stream()
                .flatMap(card -> DeviceId.all(card, mode).stream())
                .toList();
    }
}
