package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.api.TopologySpec;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.Topology;
import dev.fairlead.policy.Submission;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Request;
import dev.fairlead.request.TopologyRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A SchedulingPolicy's topology as core's. */
final class TopologyReader {
    private TopologyReader() {}

    static Topology read(@Nullable TopologySpec spec) {
        if (spec == null) {
            return Topology.FLAT;
        } else if ((spec.preset == null) == spec.levels.isEmpty()) {
            throw new InvalidRequestException("needs either preset or levels").at("spec.topology");
        }
        return new Topology(
                spec.preset == null ? levels(spec.levels) : levelsOf(spec.preset),
                Fields.span("topology.defaultPatience", spec.defaultPatience).orElse(Topology.DEFAULT_PATIENCE));
    }

    /** Without a topology Slurm ignores --segment, so scripts that are shared between sites have it. */
    static Submission withoutIgnoredSegments(Submission job, Topology topology) {
        if (!topology.isFlat()
                || (job.podSets().isEmpty() && job.request().topology().isEmpty())) {
            return job;
        }
        return new Submission(
                job.user(),
                job.namespace(),
                job.account(),
                job.qos(),
                job.partitions(),
                withoutPlainSegments(job.request()),
                job.queued(),
                job.podSets().stream()
                        .map(set -> set instanceof PodSet.Component(String name, Request request)
                                ? new PodSet.Component(name, withoutPlainSegments(request))
                                : set)
                        .toList(),
                job.jobWide());
    }

    private static Request withoutPlainSegments(Request request) {
        TopologyRequest.Segments segments = request.topology().segments();
        return segments != null && segments.level().equals(TopologyRequest.FINEST)
                ? request.withTopology(request.topology().withSegments(null))
                : request;
    }

    /** A domain at a level that the policy lacks would be ignored, and leave the nodes outside the network. */
    static Optional<String> problem(NodeProfileSpec profile, Topology topology) {
        return profile.topology.keySet().stream()
                .filter(name -> !topology.levels().contains(new Topology.Level(name, TopologySpec.defaultLabel(name))))
                .sorted()
                .findFirst()
                .map(name -> "spec.topology." + name + ": the SchedulingPolicy's topology.levels lack {name: " + name
                        + "}, without a label");
    }

    private static List<Topology.Level> levelsOf(TopologySpec.Preset preset) {
        return switch (preset) {
            case GKE ->
                List.of(
                        new Topology.Level("block", "cloud.google.com/gce-topology-block"),
                        new Topology.Level("subblock", "cloud.google.com/gce-topology-subblock"));
            case EKS ->
                List.of(
                        new Topology.Level("core", "topology.k8s.aws/network-node-layer-1"),
                        new Topology.Level("spine", "topology.k8s.aws/network-node-layer-2"),
                        new Topology.Level("leaf", "topology.k8s.aws/network-node-layer-3"));
            case NVLINK -> List.of(new Topology.Level("clique", "nvidia.com/gpu.clique"));
            case TOPOGRAPH ->
                List.of(
                        new Topology.Level("core", "fabric.topograph.run/tier-2"),
                        new Topology.Level("spine", "fabric.topograph.run/tier-1"),
                        new Topology.Level("leaf", "fabric.topograph.run/tier-0"));
        };
    }

    private static List<Topology.Level> levels(List<TopologySpec.Level> given) {
        if (given.size() > TopologySpec.MOST_LEVELS) {
            throw new InvalidRequestException("there may be at most " + TopologySpec.MOST_LEVELS)
                    .at("spec.topology.levels");
        }
        List<Topology.Level> levels = new ArrayList<>();
        for (TopologySpec.Level level : given) {
            String place = "spec.topology.levels[" + levels.size() + "]";
            String label = requireNonNullElse(level.label, TopologySpec.defaultLabel(level.name));
            if (!level.name.matches(TopologySpec.LEVEL_NAME)) {
                throw InvalidRequestException.notA("a word of lower-case letters, digits and -", level.name, "rack")
                        .at(place + ".name");
            } else if (!label.matches(TopologySpec.LABEL_KEY)) {
                throw InvalidRequestException.notA("the key of a label", label, "example.org/rack")
                        .at(place + ".label");
            }
            Topology earlier = new Topology(levels);
            for (String word : List.of(level.name, label)) {
                if (earlier.indexOf(word).isPresent()) {
                    throw new InvalidRequestException("an earlier level has " + word + " too").at(place);
                }
            }
            levels.add(new Topology.Level(level.name, label));
        }
        return levels;
    }
}
