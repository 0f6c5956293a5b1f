package dev.fairlead.translation.slurm;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.api.Partition;
import dev.fairlead.api.PartitionSpec;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TimeLimit;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** PartitionName= and NodeSet= lines as Partitions. */
final class PartitionLines {
    private static final List<String> CLUSTER_WIDE = List.of("DefMemPerGPU", "DefCpuPerGPU");

    private final Line settings;
    private final Map<String, NodeProfileSpec> nodes;
    private final Omissions omissions;
    private final PartitionMemory memory;
    private final Map<String, List<String>> nodeSets = new HashMap<>();
    private final Map<String, PartitionSpec> specs = new LinkedHashMap<>();
    private Line defaults = new Line("");

    /** The settings are slurm.conf's own, some of which are defaults for every partition. */
    PartitionLines(Line settings, Map<String, NodeProfileSpec> nodes, Omissions omissions) {
        this.settings = settings;
        this.nodes = nodes;
        this.omissions = omissions;
        this.memory = new PartitionMemory(settings, omissions);
        CLUSTER_WIDE.forEach(key -> settings.take(key).ifPresent(value -> defaults.put(key, value)));
    }

    void readNodeSet(Line line) {
        List<String> members = new ArrayList<>(line.take(this::expand, "Nodes").orElse(List.of()));
        line.take("Feature")
                .ifPresent(feature -> nodes.forEach((node, spec) -> {
                    if (spec.features.contains(feature)) {
                        members.add(node);
                    }
                }));
        nodeSets.put(line.take("NodeSet").orElseThrow(), members);
        line.reportRest(omissions);
    }

    void read(Line given) {
        Line line = given.over(defaults);
        String name = line.take(Names::requireValid, "PartitionName").orElseThrow();
        if (name.equalsIgnoreCase("DEFAULT")) {
            defaults = line;
            return;
        }
        PartitionSpec spec = new PartitionSpec();
        if (line.isYes("Default")) {
            specs.values().forEach(earlier -> earlier.isDefault = null);
            spec.isDefault = true;
        }
        List<NodeProfileSpec> members = members(name, spec, line).stream()
                .flatMap(node -> Stream.ofNullable(nodes.get(node)))
                .toList();
        spec.state = line.take(PartitionLines::state, "State")
                .filter(state -> state != PartitionSpec.State.UP)
                .orElse(null);
        times(spec, line);
        resources(spec, line, members);
        spec.allowAccounts = access(line, "AllowAccounts");
        spec.denyAccounts = spec.allowAccounts.isEmpty() ? access(line, "DenyAccounts") : List.of();
        spec.allowQos = access(line, "AllowQos");
        spec.denyQos = spec.allowQos.isEmpty() ? access(line, "DenyQos") : List.of();
        spec.qos = line.take(Names::requireValid, "QOS").map(Line::lower).orElse(null);
        spec.priorityTier = line.number("PriorityTier", "Priority").orElse(null);
        spec.priorityFactor = line.number("PriorityJobFactor", "Priority").orElse(null);
        spec.billingWeights = BillingWeights.of(line, members, omissions);
        spec.exclusiveUser = line.isYes("ExclusiveUser") ? Boolean.TRUE : null;
        spec.exclusive = givesWholeNodes(line) ? Boolean.TRUE : null;
        spec.placement = line.isYes("LLN") ? PartitionSpec.Placement.SPREAD : null;
        spec.preemptMode = SettingLines.preemptMode(line, omissions).orElse(null);
        spec.graceTime = line.number("GraceTime")
                .filter(seconds -> seconds > 0)
                .map(seconds -> seconds + "s")
                .orElse(null);
        if (specs.put(name, spec) != null) {
            throw new InvalidRequestException("partition " + name + " is defined twice").at(line.place());
        }
        line.reportRest(omissions);
    }

    List<Partition> partitions(Names.Unique names) {
        return specs.entrySet().stream()
                .map(each -> {
                    Partition partition = names.named(new Partition(), each.getKey());
                    each.getValue().slurmName = Names.ifChanged(partition, each.getKey());
                    partition.setSpec(each.getValue());
                    return partition;
                })
                .toList();
    }

    private boolean givesWholeNodes(Line line) {
        String sharing = line.take("OverSubscribe", "Shared").orElse("NO");
        if (!sharing.matches("(?i)no|exclusive")) {
            omissions.leftOut(line.place(), line.take("Shared").isPresent() ? "Shared" : "OverSubscribe", sharing);
        }
        return sharing.equalsIgnoreCase("EXCLUSIVE") || SettingLines.isLinear(settings);
    }

    private List<String> members(String name, PartitionSpec spec, Line line) {
        if (line.take("Nodes").filter(list -> list.equalsIgnoreCase("ALL")).isPresent()) {
            return List.copyOf(nodes.keySet());
        }
        List<String> members = line.take(this::expand, "Nodes").orElse(List.of());
        if (members.isEmpty()) {
            String label = "partition." + Fairlead.GROUP + "/" + Names.label(name, "unnamed");
            spec.nodeSelector = Map.of(label, "true");
            omissions.note(
                    line.place(),
                    "partition " + name + " has no fixed nodes; it takes those that you label " + label + "=true");
        } else {
            spec.nodes = HostList.compress(HostList.sorted(members));
        }
        return members;
    }

    private List<String> expand(String list) {
        List<String> members = HostList.expand(list).stream()
                .flatMap(name -> nodeSets
                        .getOrDefault(
                                name,
                                name.equalsIgnoreCase("ALL") ? List.copyOf(nodes.keySet()) : List.of(Names.node(name)))
                        .stream())
                .distinct()
                .toList();
        members.stream()
                .filter(node -> !nodes.containsKey(node) && !nodes.isEmpty())
                .findFirst()
                .ifPresent(node -> {
                    throw new InvalidRequestException("no NodeName or NodeSet line defines " + node);
                });
        return members;
    }

    private void times(PartitionSpec spec, Line line) {
        TimeLimit most = line.take(SlurmValues::limit, "MaxTime").orElse(TimeLimit.UNLIMITED);
        spec.maxTime = most.isUnlimited() ? null : new IntOrString(Quantities.ofTime(most));
        spec.defaultTime = line.take(SlurmValues::limit, "DefaultTime")
                .map(usual -> {
                    if (usual.exceeds(most)) {
                        omissions.note(line.place(), "DefaultTime is lowered to MaxTime");
                    }
                    return new IntOrString(Quantities.ofTime(usual.min(most)));
                })
                .orElse(null);
    }

    private void resources(PartitionSpec spec, Line line, List<NodeProfileSpec> members) {
        spec.minNodes = line.number("MinNodes").filter(count -> count > 1).orElse(null);
        spec.maxNodes = line.number("MaxNodes")
                .filter(count -> count > 0 && count <= 1_000_000)
                .orElse(null);
        spec.defaultCpusPerGpu =
                line.number("DefCpuPerGPU").filter(count -> count > 0).orElse(null);
        memory.addTo(spec, line, members);
    }

    private static List<String> access(Line line, String key) {
        return line.names(key).stream()
                .map(Line::lower)
                .filter(name -> !name.equals("all"))
                .toList();
    }

    private static PartitionSpec.State state(String text) {
        return Stream.of(PartitionSpec.State.values())
                .filter(state -> state.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> InvalidRequestException.notA("a partition's state", text, "UP or DRAIN"));
    }
}
