package dev.fairlead.translation;

import dev.fairlead.api.Account;
import dev.fairlead.api.AccountSpec;
import dev.fairlead.api.AssociationSpec;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.policy.Policy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what is wrong with a policy object in view of the others, such as naming a QOS that does not exist. */
final class CrossChecks {
    private final Policy policy;

    CrossChecks(Policy policy) {
        this.policy = policy;
    }

    Optional<String> problem(HasMetadata resource) {
        return switch (resource) {
            case Account account ->
                policy.accounts()
                        .problem(Rulebook.nameOf(account))
                        .or(() -> missingQos(qosNamedIn(Rulebook.specOf(account))))
                        .or(() -> secondDefault(
                                account,
                                Rulebook.specOf(account).isDefault,
                                policy.accounts().openAccount()));
            case Partition partition
            when partition.getSpec() != null ->
                missingQos(Stream.ofNullable(partition.getSpec().qos))
                        .or(() -> secondDefault(
                                partition,
                                partition.getSpec().isDefault,
                                policy.defaultPartition().map(dev.fairlead.policy.Partition::name)));
            case NodeProfile profile
            when profile.getSpec() != null -> TopologyReader.problem(profile.getSpec(), policy.topology());
            default -> Optional.empty();
        };
    }

    private static Optional<String> secondDefault(
            HasMetadata resource, @Nullable Boolean claimsTo, Optional<String> theDefault) {
        return theDefault
                .filter(name -> Boolean.TRUE.equals(claimsTo) && !name.equals(Rulebook.nameOf(resource)))
                .map(name -> "it serves only jobs that name it, since " + resource.getKind() + " " + name
                        + " says default too");
    }

    private static Stream<String> qosNamedIn(AccountSpec spec) {
        return Stream.of(List.of(spec), spec.users, spec.namespaces)
                .<AssociationSpec>flatMap(List::stream)
                .flatMap(each -> Stream.concat(each.qos.stream(), Stream.ofNullable(each.defaultQos)));
    }

    private Optional<String> missingQos(Stream<String> names) {
        return names.filter(name -> !policy.qos().containsKey(name))
                .findFirst()
                .map(name -> "it names the QOS " + name + ", which is missing or cannot be used");
    }
}
