package dev.fairlead.plugin;

import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.GpuInventoryStatus;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.plugin.cgroup.PodCgroups;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.cluster.InventoryWriter;
import dev.fairlead.plugin.cluster.NodeWatch;
import dev.fairlead.plugin.driver.Driver;
import dev.fairlead.plugin.driver.FoundCard;
import dev.fairlead.plugin.driver.HostFiles;
import dev.fairlead.plugin.driver.SimulatedDriver;
import dev.fairlead.plugin.driver.Watchdog;
import dev.fairlead.plugin.handoff.DraDriver;
import dev.fairlead.plugin.handoff.HandOff;
import dev.fairlead.plugin.handoff.NvidiaNameEndpoint;
import dev.fairlead.plugin.handoff.NvidiaPluginDetector;
import dev.fairlead.plugin.handoff.ShareCounts;
import dev.fairlead.plugin.health.CardTracker;
import dev.fairlead.plugin.inject.CdiSpec;
import dev.fairlead.plugin.inject.ContainerRuntime;
import dev.fairlead.plugin.inject.Injection;
import dev.fairlead.plugin.inject.InjectionSetting;
import dev.fairlead.plugin.kubelet.Endpoint;
import dev.fairlead.plugin.kubelet.PodResourcesClient;
import dev.fairlead.plugin.mps.MpsCards;
import dev.fairlead.plugin.mps.MpsFolder;
import dev.fairlead.plugin.mps.Sharing;
import dev.fairlead.plugin.nvml.NvmlDriver;
import dev.fairlead.plugin.nvml.XidRules;
import dev.fairlead.plugin.usage.NodeFiles;
import dev.fairlead.plugin.usage.PodMeters;
import dev.fairlead.plugin.usage.Sampler;
import dev.fairlead.plugin.usage.UsageHandler;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Puts the plugin together and turns its loop: once a second, and at once when one of its objects changes. */
@Command(name = "serve", description = "Offer this node's cards to the kubelet, and report them in its GpuInventory.")
final class Serve implements Callable<Integer> {
    /** The chart mounts the kubelet's folders here, wherever they are on the node. */
    private static final Path SOCKETS = Path.of("/var/lib/kubelet/device-plugins");

    private static final Path POD_RESOURCES = Path.of("/var/lib/kubelet/pod-resources/kubelet.sock");
    private static final Path PLUGINS_REGISTRY = Path.of("/var/lib/kubelet/plugins_registry");
    private static final Path PODS = Path.of("/var/lib/kubelet/pods");

    /** The node's /sys/fs/cgroup. A container's own may show only itself. */
    private static final Path CGROUPS = Path.of("/var/lib/cgroup");

    private static final CdiSpec CDI_SPEC = new CdiSpec(Path.of("/run/cdi"));
    private static final Duration WATCH_LAG = Duration.ofSeconds(10);
    private static final Duration DRIVER_TIMEOUT = Duration.ofSeconds(10);

    @Mixin
    private final HostOptions options = new HostOptions();

    @Option(names = "--node", required = true, description = "This node's name.")
    private String node = "";

    @Option(names = "--simulate", description = "Made-up cards: the chart's devicePlugin.simulate, as JSON.")
    private String simulate = "[]";

    @Option(names = "--injection", description = "auto, cdi, env or devices.")
    private InjectionSetting injection = InjectionSetting.AUTO;

    @Option(names = "--runtime-socket", description = "containerd's socket on the host.")
    private Path runtimeSocket = Path.of("/run/containerd/containerd.sock");

    @Option(names = "--check-interval", description = "How often each card is checked.")
    private Duration interval = Duration.ofSeconds(5);

    @Option(names = "--probation", description = "How long a card must pass its checks to return.")
    private Duration probation = Duration.ofSeconds(30);

    @Option(names = "--ignore-xid", description = "One more XID that takes no card out of service.")
    private Set<Long> ignoredXids = new HashSet<>();

    @Option(names = "--fatal-xid", description = "One more XID that requeues the jobs on its card.")
    private Set<Long> fatalXids = new HashSet<>();

    @Option(names = "--mps", arity = "1", description = "Whether this node runs the mps command too.")
    private boolean mps = true;

    @Option(
            names = "--limit-shard-memory",
            description = "Have the driver hold shard jobs to their part of a card's memory.")
    private boolean limitShardMemory;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws IOException, InterruptedException {
        var changes = new Semaphore(0);
        Optional<Driver> simulated = simulated();
        Driver driver = simulated.orElseGet(() ->
                new Watchdog(new NvmlDriver(options.host(), new XidRules(ignoredXids, fatalXids)), DRIVER_TIMEOUT));
        PodMeters meters = startMeasuring(driver, simulated.isPresent());
        NodeLoop loop = assemble(driver, simulated.isPresent(), meters, changes::release);
        var status = new StatusServer(
                NodeUsage.PORT,
                () -> loop.handOff()
                        .offer()
                        .map(offer -> Metrics.scrape(
                                node, offer, loop.gpuPods().all(), loop.watch().inventory()))
                        .orElse(""),
                new UsageHandler(meters));
        // The serial collector shrinks the heap only in a full collection, which a quiet plugin would never reach.
        var _ = Executors.newSingleThreadScheduledExecutor(
                        Thread.ofPlatform().name("heap-trim").daemon().factory())
                .scheduleWithFixedDelay(System::gc, 45, 45, TimeUnit.SECONDS);
        while (true) {
            loop.watch().node().ifPresent(self -> loop.turn(self, Instant.now()));
            status.turned();
            if (changes.tryAcquire(1, TimeUnit.SECONDS)) {
                changes.drainPermits();
            }
        }
    }

    private Optional<Driver> simulated() {
        try {
            return SimulatedDriver.forNode(node, simulate);
        } catch (IllegalArgumentException wrong) {
            throw new ParameterException(
                    command.commandLine(),
                    "--simulate takes a list such as [{\"gpus\": 8, \"type\": \"h100\", \"memory\": \"80Gi\"}]: "
                            + wrong.getMessage(),
                    wrong);
        }
    }

    private PodMeters startMeasuring(Driver driver, boolean simulated) {
        InstantSource clock = InstantSource.system();
        var cgroups = new PodCgroups(CGROUPS);
        var meters = new PodMeters(node, new NodeFiles(cgroups, Path.of("/proc"), PODS), clock);
        Sampler sampler = simulated
                ? Sampler.ofSimulatedCards(meters, driver, clock)
                : Sampler.ofRealCards(meters, driver, cgroups, limitShardMemory, clock);
        sampler.start();
        return meters;
    }

    private NodeLoop assemble(Driver driver, boolean simulated, PodMeters meters, Runnable changed) {
        HostFiles host = options.host();
        KubernetesClient client = NodeWatch.connect();
        var gpuPods = new GpuPods(InstantSource.system());
        Consumer<Pod> seen = gpuPods::see;
        Consumer<String> gone = gpuPods::forget;
        var watch = new NodeWatch(client, node, seen.andThen(meters::see), gone.andThen(meters::forget), changed);
        GpuInventoryStatus before = watch.inventory()
                .map(GpuInventory::getStatus)
                .filter(status -> status.simulated == simulated)
                .orElseGet(GpuInventoryStatus::new);
        Instant now = Instant.now();

        Sharing sharing = simulated ? Sharing.NONE : new MpsCards(MpsFolder.ON_HOST, driver, gpuPods);
        var hardware = new Hardware(
                driver,
                new CardTracker(before.cards, probation, now),
                cards -> simulated ? new Injection.Simulated() : inject(cards, watch, host),
                interval,
                host.hasNvidiaHardware());
        var kubelet = new PodResourcesClient(POD_RESOURCES);
        var handOff = new HandOff(node, kubelet, gpuPods, sharing, WATCH_LAG);
        var nvidiaPlugin = new NvidiaPluginDetector(SOCKETS, before.servedBy == GpuInventoryStatus.Plugin.NVIDIA, now);
        return new NodeLoop(
                watch,
                gpuPods,
                nvidiaPlugin,
                new DraDriver(PLUGINS_REGISTRY, DraDriver.PRESENT.equals(before.problem), now),
                kubelet,
                hardware,
                new ShareCounts(before.cards),
                handOff,
                Stream.concat(
                                Stream.of(GpuMode.values()).map(mode -> new Endpoint(SOCKETS, mode, handOff)),
                                Stream.of(Endpoint.forHealthChecks(SOCKETS, handOff)))
                        .toList(),
                new NvidiaNameEndpoint(Endpoint.forNvidiaName(SOCKETS, handOff), nvidiaPlugin, before.nvidiaName, now),
                sharing,
                new InventoryWriter(client),
                mps || simulated);
    }

    private Injection inject(List<FoundCard> cards, NodeWatch watch, HostFiles host) {
        String version = watch.node()
                .map(self -> self.getStatus().getNodeInfo())
                .map(info -> info.getContainerRuntimeVersion())
                .orElse("");
        return injection.resolve(ContainerRuntime.ask(version, host.here(runtimeSocket)), cards, host, CDI_SPEC);
    }
}
