package dev.fairlead.plugin;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.plugin.cgroup.PodCgroups;
import dev.fairlead.plugin.driver.HostFiles;
import dev.fairlead.plugin.driver.Scan;
import dev.fairlead.plugin.health.CardTracker;
import dev.fairlead.plugin.nvml.NvmlDriver;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "probe",
        description = "Print what the plugin would advertise here, and one sample of each card, without Kubernetes."
                + " Exits with 1 if anything is wrong.")
final class Probe implements Callable<Integer> {
    @Mixin
    private final HostOptions options = new HostOptions();

    @Option(names = "--shards-per-gpu", description = "As in a NodeProfile.")
    private int shards = 8;

    @Option(names = "--mps-per-gpu", description = "As in a NodeProfile.")
    private int mps = 100;

    @Option(names = "--json", description = "Print the cards as a GpuInventory lists them.")
    private boolean json;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() {
        if (shards < 0 || mps < 0) {
            throw new ParameterException(
                    command.commandLine(), "--shards-per-gpu and --mps-per-gpu take a count, such as 8");
        }
        HostFiles host = options.host();
        var driver = new NvmlDriver(host);
        Scan scan = driver.scan(0);
        String sample = json || scan.failure() != null ? "" : sample(driver, scan, host);
        driver.release();
        PrintWriter out = command.commandLine().getOut();
        PrintWriter err = command.commandLine().getErr();
        if (scan.failure() != null) {
            err.println(scan.failure().message());
            return 1;
        }
        var tracker = new CardTracker(List.of(), Duration.ZERO, Instant.now());
        tracker.update(scan, Instant.now());
        List<GpuCard> cards = settings().configure(tracker.cards()).stream()
                .map(scan::withoutUnusableMps)
                .toList();
        if (json) {
            out.println(new KubernetesSerialization().asJson(cards));
        } else {
            String folder =
                    host.driver().map(files -> " in " + files.libraryFolder()).orElse("");
            out.printf(
                    "Driver %s%s%nGres=%s%n%n%s%n%s",
                    scan.driverVersion(), folder, InventoryReport.gres(cards), table(cards), sample);
        }
        scan.unreadable().forEach(problem -> err.println("a card cannot be read: " + problem.message()));
        return scan.unreadable().isEmpty() && cards.stream().allMatch(GpuCard::healthy) ? 0 : 1;
    }

    private static String sample(NvmlDriver driver, Scan scan, HostFiles host) {
        return "One sample, where - is not measured:%n%s%nThe driver %s limit the memory of a cgroup. This node has %s.%n"
                .formatted(
                        scan.cards().stream()
                                .map(card -> ProbeSample.of(card.uuid(), driver.read(card.uuid())))
                                .collect(Collectors.joining()),
                        driver.canLimitMemory() ? "can" : "cannot",
                        new PodCgroups(host.here(Path.of("/sys/fs/cgroup"))).describe());
    }

    private NodeSettings settings() {
        var profile = new NodeProfile();
        profile.setMetadata(new ObjectMetaBuilder().withName("probe").build());
        profile.setSpec(new NodeProfileSpec());
        profile.getSpec().shardsPerGpu = shards;
        profile.getSpec().mpsPerGpu = mps;
        return NodeSettings.of(new NodeBuilder().withNewMetadata().endMetadata().build(), List.of(profile));
    }

    private static String table(List<GpuCard> cards) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("INDEX", "UUID", "TYPE", "ALIASES", "MIB", "FILE", "NUMA", "NVLINK", "HEALTH"));
        for (GpuCard card : cards) {
            rows.add(List.of(
                    cell(card.index()),
                    card.uuid(),
                    card.type(),
                    cell(card.aliases()),
                    cell(card.memoryMiB()),
                    "/dev/nvidia" + card.minor(),
                    cell(card.numaNode()),
                    cell(card.nvlinkPeers()),
                    card.problem() == null ? "ok" : card.problem().message()));
        }
        var format = new StringBuilder();
        for (int column = 0; column < rows.getFirst().size() - 1; column++) {
            int at = column;
            format.append("%-")
                    .append(rows.stream()
                                    .mapToInt(row -> row.get(at).length())
                                    .max()
                                    .orElse(1)
                            + 2)
                    .append('s');
        }
        return rows.stream()
                .map(row -> (format + "%s%n").formatted(row.toArray()))
                .collect(Collectors.joining());
    }

    private static String cell(@Nullable Object value) {
        return switch (value) {
            case null -> "-";
            case List<?> list ->
                list.isEmpty() ? "-" : list.stream().map(String::valueOf).collect(Collectors.joining(","));
            default -> value.toString();
        };
    }
}
