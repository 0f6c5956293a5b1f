package dev.fairlead.select;

import dev.fairlead.cluster.Topology;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Explains a job that its partition could run, but not on nodes as close together as it requires. */
final class DomainObstacle {
    private DomainObstacle() {}

    /** Admission refuses such a job, but the topology may have changed since. */
    static Optional<Obstacle> unknownLevel(JobShape job) {
        Topology topology = job.largest().fleet().topology();
        return job.compactness().parts().stream()
                .flatMap(part -> topology.objectionTo(part.asked()).stream())
                .findFirst()
                .map(sentence -> new Obstacle(Obstacle.Kind.HARDWARE, sentence));
    }

    /** For a job that does not fit the hardware, whatever the cause. Empty if it requires nothing of domains. */
    static Optional<Obstacle> of(JobShape job) {
        if (!job.compactness().binds()) {
            return Optional.empty();
        }
        return job.compactness()
                .waived()
                .obstacle()
                .filter(other -> other.kind() != Obstacle.Kind.OUTAGE)
                .or(() -> Optional.of(new Obstacle(Obstacle.Kind.HARDWARE, tooFarApart(job))));
    }

    private static String tooFarApart(JobShape job) {
        List<Compactness.Part> bound = job.compactness().parts().stream()
                .filter(part -> part.rule().binds())
                .toList();
        String wanted = bound.stream()
                .map(part -> (part.name() == null ? "" : "with " + part.name() + " ")
                        + part.rule().describe())
                .collect(Collectors.joining(", and "));
        String scope = new NearestMiss(job.largest()).scope();
        Domains domains = job.largest().fleet().domains();
        int level = bound.stream().mapToInt(part -> part.rule().level()).max().orElseThrow();
        int[] nodes = new int[domains.count(level)];
        for (int place = 0; place < job.nodes().size(); place++) {
            int host = job.nodes().get(place);
            nodes[domains.of(level, host)] += domains.isLabelled(level, host) ? 1 : 0;
        }
        int most = Arrays.stream(nodes).max().orElse(0);
        String lack = most == 0
                ? "no node of " + scope + " that suits it has the label "
                        + domains.topology().levels().get(level).label()
                : "cannot in " + scope + ", whose largest " + domains.nameOf(level) + " has "
                        + Phrases.count(most, "node") + " of the right kind";
        return "It must run " + wanted + ", but " + lack + ".";
    }
}
