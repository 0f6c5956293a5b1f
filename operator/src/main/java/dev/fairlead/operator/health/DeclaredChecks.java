package dev.fairlead.operator.health;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.HealthCheck;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.api.Partition;
import dev.fairlead.policy.NodeSet;
import dev.fairlead.translation.Rulebook;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The health checks of one version of the policy, and which nodes each is for. */
final class DeclaredChecks {
    private record OfPartition(Check check, NodeSet nodes) {}

    private final List<NodeProfile> profiles = new ArrayList<>();
    private final IdentityHashMap<HealthCheck, Check> ofProfiles = new IdentityHashMap<>();
    private final List<OfPartition> ofPartitions = new ArrayList<>();

    DeclaredChecks(List<HasMetadata> owners, Rulebook rules) {
        for (HasMetadata owner : owners) {
            Check check = Check.of(owner, Objects.requireNonNull(specOf(owner)));
            if (owner instanceof NodeProfile profile) {
                profiles.add(profile);
                ofProfiles.put(check.spec(), check);
            } else {
                Optional.ofNullable(rules.policy().partitions().get(Rulebook.nameOf(owner)))
                        .ifPresent(inForce -> ofPartitions.add(new OfPartition(check, inForce.nodes())));
            }
        }
    }

    static List<HasMetadata> ownersAmong(List<HasMetadata> policy) {
        return policy.stream().filter(object -> specOf(object) != null).toList();
    }

    private static @Nullable HealthCheck specOf(HasMetadata object) {
        return switch (object) {
            case NodeProfile profile when profile.getSpec() != null -> profile.getSpec().healthCheck;
            case Partition partition when partition.getSpec() != null -> partition.getSpec().healthCheck;
            default -> null;
        };
    }

    /** That of its most specific profile that has one, and that of each of its partitions. */
    List<Check> on(Node node) {
        Map<String, String> labels = node.getMetadata().getLabels();
        if (!"true".equals(labels.get(Fairlead.NODE_LABEL))) {
            return List.of();
        }
        List<Check> checks = new ArrayList<>();
        NodeSettings.of(node, profiles).healthCheck().map(ofProfiles::get).ifPresent(checks::add);
        ofPartitions.stream()
                .filter(each -> each.nodes.contains(node.getMetadata().getName(), labels))
                .forEach(each -> checks.add(each.check));
        return checks;
    }
}
