package dev.fairlead.operator.node;

import dev.fairlead.policy.Member;
import dev.fairlead.request.HostList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What speaks against a node.
 *
 * @param failures those that have a weight, oldest first
 * @param worksOn the other nodes, with which it was compared
 */
record Evidence(List<NodeAttempt> failures, Map<Member, Double> weightByOwner, Set<String> worksOn) {
    private static final int NODES_NAMED = 3;

    double weight() {
        return weightByOwner.values().stream().mapToDouble(each -> each).sum();
    }

    /** The owner whose jobs it rests on, unless the others' add up to a whole failure. */
    Optional<Member> soleOwner() {
        return weightByOwner.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .filter(most -> weight() - most.getValue() < 1)
                .map(Map.Entry::getKey);
    }

    /** Every user can read a node's reason, so it has nothing that a job wrote. There must be a failure. */
    String describe() {
        NodeAttempt last = failures.getLast();
        String others =
                HostList.compress(worksOn.stream().sorted().limit(NODES_NAMED).toList())
                        + (worksOn.size() > NODES_NAMED ? " and " + (worksOn.size() - NODES_NAMED) + " more" : "");
        String facts = ": %d in a row, while similar jobs ran on %s; the last was job %s"
                .formatted(failures.size(), others, last.origin().id());
        return switch (last.result()) {
            case NodeAttempt.Failed failed ->
                "jobs fail at once" + facts + ", with exit code " + failed.exitCode() + " after "
                        + failed.ran().toSeconds() + " s";
            case NodeAttempt.Refused refused ->
                "jobs are refused" + facts + ": " + refused.message().replaceFirst("\\.$", "");
            default -> throw new IllegalStateException(last + " is no failure");
        };
    }
}
