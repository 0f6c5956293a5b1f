package dev.fairlead.translation;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.NodeGres;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.api.Reservation;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.schedule.Snapshot;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The nodes that manifests describe, all of them healthy and empty: a cluster with no Kubernetes behind it. */
public final class IdleCluster {
    /** Sites that do not schedule memory leave it out of slurm.conf, and it should then be in no job's way. */
    private static final long UNDECLARED_MEMORY = 1L << 40;

    private static final int MOST_GPUS = 256;

    private IdleCluster() {}

    /**
     * Takes the managed Nodes among the resources (all, if none is marked), with their GpuInventories. Without any, it
     * takes every name in a NodeProfile or a partition, as large as the profiles declare.
     */
    public static List<dev.fairlead.cluster.Node> of(Collection<? extends HasMetadata> resources, Policy policy) {
        List<NodeProfile> profiles = only(NodeProfile.class, resources).toList();
        Map<String, GpuInventory> inventories = new HashMap<>();
        only(GpuInventory.class, resources)
                .forEach(each -> inventories.put(each.getMetadata().getName(), each));
        List<Node> given = only(Node.class, resources).toList();
        List<Node> managed = given.stream()
                .filter(node -> "true".equals(node.getMetadata().getLabels().get(Fairlead.NODE_LABEL)))
                .toList();
        List<Node> nodes = given.isEmpty() ? named(profiles, policy) : managed.isEmpty() ? given : managed;
        return nodes.stream()
                .map(node -> {
                    NodeSupply supply = NodeSupply.of(
                            node, profiles, inventories.get(node.getMetadata().getName()));
                    List<GpuCard> cards = supply.cards().stream()
                            .map(card -> card.withProblem(null))
                            .toList();
                    return NodeReader.described(node.getMetadata().getName(), supply.settings(), cards)
                            .labels(supply.settings()
                                    .withTopology(node.getMetadata().getLabels()))
                            .allocatable(size(node, supply.settings()))
                            .build();
                })
                .toList();
    }

    /** What the Reservations among the resources come to on the cluster. */
    public static List<ReservationReader.Reading> reservations(
            Collection<? extends HasMetadata> resources, Snapshot cluster) {
        return ReservationReader.read(only(Reservation.class, resources).toList(), cluster);
    }

    /** What the API server would have refused in a profile that comes from a file. */
    public static Optional<String> problem(NodeProfile profile) {
        NodeProfileSpec spec = Objects.requireNonNullElseGet(profile.getSpec(), NodeProfileSpec::new);
        try {
            Fields.mib("memory", spec.memory);
            Fields.integer("cpus", spec.cpus);
            Fields.integer("shardsPerGpu", spec.shardsPerGpu);
            Fields.integer("shards", spec.shards);
            Fields.integer("mpsPerGpu", spec.mpsPerGpu);
            Fields.integer("mps", spec.mps);
            if (Fields.integer("gpus", spec.gpus).orElse(0) > MOST_GPUS) {
                return Optional.of("spec.gpus: must be a count from 0 to " + MOST_GPUS + ", such as 8");
            }
        } catch (InvalidRequestException unreadable) {
            return Optional.ofNullable(unreadable.getMessage());
        }
        return spec.gres.stream()
                .filter(gres -> NodeGres.parse(gres).isEmpty())
                .findFirst()
                .map(gres -> "spec.gres: \"" + gres + "\" is not name[:type][:no_consume][:count], such as scratch:4");
    }

    private static List<Node> named(List<NodeProfile> profiles, Policy policy) {
        Stream<String> names = Stream.concat(
                profiles.stream()
                        .flatMap(profile -> Stream.ofNullable(profile.getSpec()))
                        .flatMap(spec -> spec.nodeNames.stream()),
                policy.partitions().values().stream().flatMap(partition -> partition.nodes().names().stream()));
        return HostList.sorted(names.distinct().toList()).stream()
                .map(name -> new NodeBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .endMetadata()
                        .build())
                .toList();
    }

    private static Resources size(Node node, NodeSettings settings) {
        if (node.getStatus() != null && !node.getStatus().getAllocatable().isEmpty()) {
            return NodeReader.allocatable(node.getStatus());
        }
        Optional<Integer> cpus = settings.declaredCpus();

        if (cpus.isEmpty()) {
            throw new InvalidRequestException("no NodeProfile gives its cpus, such as {cpus: 64, memory: 512Gi}")
                    .at("node " + node.getMetadata().getName());
        }
        return new Resources(
                cpus.get() * 1000L,
                settings.declaredMemoryBytes().orElse(UNDECLARED_MEMORY) >> 20,
                NodeReader.KUBELET_DEFAULT_PODS,
                Map.of());
    }

    private static <T> Stream<T> only(Class<T> type, Collection<? extends HasMetadata> resources) {
        return resources.stream().filter(type::isInstance).map(type::cast);
    }
}
