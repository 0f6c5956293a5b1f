package dev.fairlead.translation.slurm;

import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A partition's TRESBillingWeights. What has no weight is free in Slurm, which for cards must be spelt out here. */
final class BillingWeights {
    private BillingWeights() {}

    /** The nodes are those of the partition; there are none if they are not known. */
    static @Nullable String of(Line line, List<NodeProfileSpec> nodes, Omissions omissions) {
        String given = line.take(text -> SlurmValues.tres(text, line.place(), omissions), "TRESBillingWeights")
                .orElse(null);
        List<String> weights = new ArrayList<>(given == null ? List.of("cpu=1") : Line.words(given));
        Predicate<String> lacks = name -> weights.stream().noneMatch(weight -> weight.startsWith(name + "="));
        boolean hasCards = nodes.isEmpty() || nodes.stream().anyMatch(node -> node.gpus != null);
        if (!hasCards) {
            return given;
        }
        if (weights.stream().anyMatch(weight -> weight.startsWith(Tres.GPU))) {
            if (lacks.test("gres/shard") && nodes.stream().anyMatch(node -> node.shards != null)) {
                weights.add("gres/shard=0");
            }
            if (lacks.test("gres/mps") && nodes.stream().anyMatch(node -> node.mps != null)) {
                weights.add("gres/mps=0");
            }
        } else {
            omissions.note(
                    line.place(),
                    "GPUs have no billing weight, so they stay free, as in Slurm; to bill them, change gres/gpu=0 in"
                            + " billingWeights");
        }
        if (lacks.test(Tres.GPU)) {
            weights.add(Tres.GPU + "=0");
        }
        return String.join(",", weights);
    }
}
