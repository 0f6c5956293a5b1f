package dev.fairlead.translation;

import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.api.NodeProgram;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.api.Partition;
import dev.fairlead.api.PartitionSpec;
import dev.fairlead.policy.NodeSet;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Route;
import dev.fairlead.request.TimeLimit;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The prologs and epilogs of the Partitions and NodeProfiles, and the time that plans allow for them. Immutable. */
public final class NodePrograms {
    /** Beyond its timeout, for the kubelet to stop a program and for the operator to go on. */
    private static final Duration MARGIN = Duration.ofSeconds(3);

    private final Map<String, PartitionSpec> partitions = new HashMap<>();
    private final List<NodeProfile> profiles = new ArrayList<>();

    /** By partition, the time to allow. */
    private final Map<String, Duration> prologTimes = new HashMap<>();

    private final Map<String, Duration> epilogTimes = new HashMap<>();

    /** One of the programs that run in turn on a node. Its source is {@code node} or {@code partition}. */
    public record SourcedProgram(String source, NodeProgram program) {}

    /** The resources must have passed {@link #requireReadable(HasMetadata)}. */
    NodePrograms(Collection<? extends HasMetadata> resources, Policy policy) {
        for (HasMetadata resource : resources) {
            if (resource instanceof Partition partition) {
                partitions.put(
                        Rulebook.nameOf(partition),
                        Objects.requireNonNullElseGet(partition.getSpec(), PartitionSpec::new));
            } else if (resource instanceof NodeProfile profile
                    && profile.getSpec() != null
                    && (profile.getSpec().prolog != null || profile.getSpec().epilog != null)) {
                profiles.add(profile);
            }
        }
        partitions.forEach((name, own) -> {
            var inForce = policy.partitions().get(name);
            List<NodeProfileSpec> near = profiles.stream()
                    .map(NodeProfile::getSpec)
                    .filter(profile -> inForce != null && mayOverlap(profile, inForce.nodes()))
                    .toList();
            prologTimes.put(name, longest(near, spec -> spec.prolog).plus(longest(List.of(own), spec -> spec.prolog)));
            epilogTimes.put(name, longest(near, spec -> spec.epilog).plus(longest(List.of(own), spec -> spec.epilog)));
        });
    }

    /** Throws an InvalidRequestException that names the field, if a prolog or epilog has a timeout that is no time. */
    static void requireReadable(HasMetadata resource) {
        if (resource instanceof Partition partition && partition.getSpec() != null) {
            requireReadable("prolog", partition.getSpec().prolog);
            requireReadable("epilog", partition.getSpec().epilog);
        } else if (resource instanceof NodeProfile profile && profile.getSpec() != null) {
            requireReadable("prolog", profile.getSpec().prolog);
            requireReadable("epilog", profile.getSpec().epilog);
        }
    }

    private static void requireReadable(String field, @Nullable NodeProgram program) {
        var _ = Fields.span(field + ".timeout", program == null ? null : program.timeout);
    }

    /** The rules do not know the nodes, so only names and labels that exclude each other keep the two apart. */
    private static boolean mayOverlap(NodeProfileSpec profile, NodeSet nodes) {
        return (profile.nodeNames.isEmpty()
                        || nodes.names().isEmpty()
                        || profile.nodeNames.stream().anyMatch(nodes.names()::contains))
                && profile.nodeSelector.entrySet().stream()
                        .allMatch(label ->
                                label.getValue().equals(nodes.labels().getOrDefault(label.getKey(), label.getValue())));
    }

    public static Duration timeout(NodeProgram program) {
        return TimeLimit.parseDuration(Objects.requireNonNullElse(program.timeout, NodeProgram.DEFAULT_TIMEOUT));
    }

    /** The node's first, then the partition's. */
    public List<SourcedProgram> prologs(String partition, Node node) {
        PartitionSpec spec = partitions.get(partition);
        return inOrder(NodeSettings.of(node, profiles).prolog().orElse(null), spec == null ? null : spec.prolog);
    }

    /** The partition's first, so that each undoes its prolog in the reverse order. */
    public List<SourcedProgram> epilogs(String partition, Node node) {
        PartitionSpec spec = partitions.get(partition);
        return inOrder(NodeSettings.of(node, profiles).epilog().orElse(null), spec == null ? null : spec.epilog)
                .reversed();
    }

    /** The longest that the prologs of a job with these routes may take, whichever of their nodes it gets. */
    public Duration prologTime(List<Route> routes) {
        return longestAmong(routes, prologTimes);
    }

    /** Likewise for its epilogs. */
    public Duration epilogTime(List<Route> routes) {
        return longestAmong(routes, epilogTimes);
    }

    private static Duration longestAmong(List<Route> routes, Map<String, Duration> times) {
        return routes.stream()
                .map(route -> times.getOrDefault(route.partition().name(), Duration.ZERO))
                .max(Duration::compareTo)
                .orElse(Duration.ZERO);
    }

    private static <S> Duration longest(List<S> specs, Function<S, @Nullable NodeProgram> field) {
        return specs.stream()
                .flatMap(spec -> Stream.<NodeProgram>ofNullable(field.apply(spec)))
                .map(program -> timeout(program).plus(MARGIN))
                .max(Duration::compareTo)
                .orElse(Duration.ZERO);
    }

    private static List<SourcedProgram> inOrder(@Nullable NodeProgram ofNode, @Nullable NodeProgram ofPartition) {
        return Stream.concat(
                        Stream.ofNullable(ofNode).map(program -> new SourcedProgram("node", program)),
                        Stream.ofNullable(ofPartition).map(program -> new SourcedProgram("partition", program)))
                .toList();
    }
}
