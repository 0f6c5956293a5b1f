package dev.fairlead.translation;

import dev.fairlead.api.NodeProfile;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.request.InvalidRequestException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** The pools that can be used. A node belongs to the most specific one that selects it. */
public final class DeclaredPools {
    private final List<DeclaredPool> all = new ArrayList<>();

    /** Tells {@code faults} of each profile whose pool is left out. */
    DeclaredPools(Collection<? extends HasMetadata> resources, BiConsumer<NodeProfile, String> faults) {
        List<NodeProfile> profiles = resources.stream()
                .filter(NodeProfile.class::isInstance)
                .map(NodeProfile.class::cast)
                .filter(profile -> profile.getSpec() != null)
                .sorted(Comparator.comparingInt((NodeProfile profile) ->
                                profile.getSpec().nodeSelector.size())
                        .thenComparing(profile -> profile.getMetadata().getName())
                        .reversed())
                .toList();
        for (NodeProfile profile : profiles) {
            var spec = profile.getSpec().pool;
            try {
                if (spec != null) {
                    add(PoolReader.read(profile, spec, profiles));
                }
            } catch (InvalidRequestException unreadable) {
                faults.accept(profile, String.valueOf(unreadable.getMessage()));
            }
        }
    }

    public List<DeclaredPool> all() {
        return List.copyOf(all);
    }

    /** The pool of a node with these labels. */
    public Optional<DeclaredPool> of(Map<String, String> labels) {
        return all.stream().filter(pool -> pool.selects(labels)).findFirst();
    }

    /** The pools as they are with these nodes, and none coming. */
    public List<NodePool> with(Collection<Node> nodes) {
        return all.stream()
                .map(pool -> pool.empty()
                        .withMembers(nodes.stream()
                                .filter(node -> of(node.labels()).equals(Optional.of(pool)))
                                .map(Node::name)
                                .collect(Collectors.toSet())))
                .toList();
    }

    private void add(DeclaredPool pool) {
        Optional<DeclaredPool> rival = of(pool.empty().template().labels());
        if (rival.isPresent()) {
            throw new InvalidRequestException(
                            "its nodes would belong to the pool " + rival.get().name() + ", which selects them too")
                    .at("spec.pool");
        }
        all.add(pool);
    }
}
