package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.GpuMode;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.PodSetTopology;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.Constraint;
import dev.fairlead.request.Demand;
import dev.fairlead.request.Gres;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TopologyRequest;
import dev.fairlead.request.TopologySyntax;
import dev.fairlead.request.Tres;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload's pod sets as core has them, whatever the policy. Each pod takes its own requests and nothing more. */
public final class PodSetReader {
    /** A job's status has an entry for each pod, and Kubernetes stores 1.5 MB. */
    private static final int MOST_PODS = 5000;

    private PodSetReader() {}

    /**
     * What all the pods take at the least.
     *
     * @throws InvalidRequestException if they ask for what no node can give
     */
    public static Tres least(WorkloadSpec workload) {
        List<PodSetDemand> demands = of(workload).stream()
                .map(pods -> new PodSetDemand(
                        pods,
                        Demand.ofPod(pods.cards(), Constraint.NONE, Long.MAX_VALUE),
                        NodeFilter.ANY,
                        pods.requests()))
                .toList();
        return demands.stream()
                .map(demand -> demand.least().total())
                .reduce(Tres.of(Tres.NODE, (double) PodSetDemand.fewestNodes(demands)), Tres::plus);
    }

    /** The cards that it takes on each node, such as {@code gpu:h100:4}, where all its nodes are bound to be alike. */
    public static Optional<Gres> cardsPerNode(WorkloadSpec workload) {
        List<PodSet.Pods> sets = of(workload);
        PodSet.Pods first = sets.getFirst();
        return sets.size() == 1 && (first.count() == 1 || first.onePerNode())
                ? Optional.ofNullable(first.cards())
                : Optional.empty();
    }

    static List<PodSet.Pods> of(WorkloadSpec workload) {
        long pods = workload.podSets().stream().mapToLong(PodSetSpec::count).sum();
        if (pods < 1 || pods > MOST_PODS) {
            throw new InvalidRequestException(
                    "the group has " + pods + " pods, and from 1 to " + MOST_PODS + " can start together");
        }
        return workload.podSets().stream()
                .map(set -> {
                    try {
                        return of(set);
                    } catch (InvalidRequestException invalid) {
                        throw invalid.at(pods == 1 ? "the pod" : "a pod of pod set " + set.name());
                    }
                })
                .toList();
    }

    /** The names of the GPU resources that its pods ask for, in order. */
    static List<String> gpuResources(PodSetSpec set) {
        return set.requests().keySet().stream()
                .filter(name ->
                        PodResources.isCard(name) && !"0".equals(set.requests().get(name)))
                .sorted()
                .toList();
    }

    private static PodSet.Pods of(PodSetSpec set) {
        List<String> gpus = gpuResources(set);
        if (gpus.size() > 1) {
            throw new InvalidRequestException("it asks for " + String.join(" and ", gpus) + ", and may have only one");
        }
        Map<String, BigDecimal> amounts = amounts(set);
        Gres cards = gpus.isEmpty()
                ? null
                : new Gres(
                        modeOf(gpus.getFirst()).gres(),
                        set.gpuType(),
                        amounts.getOrDefault(gpus.getFirst(), BigDecimal.ZERO)
                                .setScale(0, RoundingMode.CEILING)
                                .longValue());
        amounts.keySet().removeIf(PodResources::isCard);
        amounts.put("pods", BigDecimal.ONE);
        Resources requests = PodResources.resources(amounts, RoundingMode.CEILING);
        return new PodSet.Pods(set.name(), set.count(), set.onePerNode(), requests, cards, topology(set.topology()));
    }

    private static TopologyRequest topology(@Nullable PodSetTopology asked) {
        return asked == null
                ? TopologyRequest.NONE
                : new TopologyRequest(
                        asked.required(), null, TopologySyntax.segments(requireNonNullElse(asked.segment(), "")));
    }

    private static Map<String, BigDecimal> amounts(PodSetSpec set) {
        Map<String, Quantity> quantities = new HashMap<>();
        set.requests().forEach((name, text) -> {
            if (!text.matches("\\d{1,19}(\\.\\d{1,9})?([mkMGTPE]|[KMGTPE]i)?")) {
                throw InvalidRequestException.notA("a quantity", text, "500m or 16Gi")
                        .at("its request for " + name);
            }
            quantities.put(name, new Quantity(text));
        });
        return PodResources.numbers(quantities);
    }

    private static GpuMode modeOf(String resource) {
        return resource.equals(NvidiaPlugin.RESOURCE)
                ? GpuMode.WHOLE
                : Stream.of(GpuMode.values())
                        .filter(mode -> mode.resource().equals(resource))
                        .findFirst()
                        .orElseThrow(() -> new InvalidRequestException("it asks for " + resource
                                + ", and the queue hands out nvidia.com/gpu and fairlead.dev/gpu, shard and mps"));
    }
}
