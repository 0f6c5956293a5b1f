package dev.fairlead.api;

import dev.fairlead.api.GpuInventoryStatus.Plugin;
import dev.fairlead.api.GpuInventoryStatus.Problem;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node can give to new jobs, from its Node, its NodeProfiles and its GpuInventory. Running jobs are not judged
 * by it: a card takes no new job while the plugin is being upgraded, and is healthy all the same.
 *
 * @param cards every card that the node has or should have; one with a problem takes no new job
 * @param servedBy if NVIDIA's plugin, pods ask for {@link NvidiaPlugin#RESOURCE} by count and are granted no cards
 * @param closed why the node takes no new job at all: it is drained, or smaller than declared
 */
public record NodeSupply(NodeSettings settings, List<GpuCard> cards, Plugin servedBy, Optional<Problem> closed) {
    /** An administrator drains a node by setting this annotation to the reason, and resumes it by removing it. */
    public static final String DRAIN_ANNOTATION = Fairlead.GROUP + "/drain";

    /** The reason of a node that is closed by that annotation, or by an {@link AutoDrain}. */
    public static final String DRAINED = "Drained";

    private static final long MIB = 1 << 20;

    public static NodeSupply of(Node node, Collection<NodeProfile> profiles, @Nullable GpuInventory inventory) {
        NodeSettings settings = NodeSettings.of(node, profiles);
        GpuInventoryStatus found = inventory == null ? null : inventory.getStatus();
        boolean nvidia = NvidiaPlugin.serves(node, inventory);
        List<GpuCard> cards = nvidia
                ? settings.configure(NvidiaPlugin.cards(node)).stream()
                        .map(card -> card.withShares(0, 0))
                        .toList()
                : found == null ? List.of() : found.cards;
        Problem ofAll = nvidia ? handOver(found) : obstacle(node, found);
        List<GpuCard> all = new ArrayList<>(cards);
        all.addAll(missing(cards, settings, ofAll));
        all.replaceAll(card -> card.healthy() ? card.withProblem(ofAll) : card);
        Optional<Problem> closed =
                closed(node, settings).or(() -> AutoDrain.reasonOf(node).map(_ -> drained(node)));
        return new NodeSupply(settings, List.copyOf(all), nvidia ? Plugin.NVIDIA : Plugin.FAIRLEAD, closed);
    }

    /** Why the node takes no new job at all, unless an {@link AutoDrain} is the only cause. */
    public static Optional<Problem> closed(Node node, NodeSettings settings) {
        long memory = capacity(node, "memory");
        long cpus = capacity(node, "cpu");
        return drain(node)
                .or(() -> settings.declaredMemoryBytes()
                        .filter(declared -> memory < declared)
                        .map(declared ->
                                shortOf("LowMemory", memory / MIB, Math.ceilDiv(declared, MIB), "MiB of memory")))
                .or(() -> settings.declaredCpus()
                        .filter(declared -> cpus < declared)
                        .map(declared -> shortOf("TooFewCpus", cpus, declared, "CPUs")));
    }

    /** Empty if none was given. A resume ends a person's drain and the operator's alike, so both reasons are shown. */
    public static Optional<String> drainReason(Node node) {
        String manual = node.getMetadata().getAnnotations().get(DRAIN_ANNOTATION);
        return Stream.concat(Stream.ofNullable(manual), AutoDrain.reasonOf(node).stream())
                .filter(reason -> !reason.isBlank())
                .reduce((first, second) -> first + "; " + second);
    }

    private static Optional<Problem> drain(Node node) {
        return node.getMetadata().getAnnotations().containsKey(DRAIN_ANNOTATION)
                ? Optional.of(drained(node))
                : Optional.empty();
    }

    private static Problem drained(Node node) {
        return new Problem(
                DRAINED, drainReason(node).map(reason -> "drained: " + reason).orElse("drained"));
    }

    /** Says so, with both numbers, if the node has fewer cards than declared. */
    public static Optional<Problem> tooFewCards(int found, NodeSettings settings) {
        return found < settings.declaredGpus()
                ? Optional.of(shortOf("TooFewCards", found, settings.declaredGpus(), "cards"))
                : Optional.empty();
    }

    private static Problem shortOf(String reason, long has, long declared, String unit) {
        return new Problem(reason, String.format(Locale.ROOT, "found %,d of %,d %s", has, declared, unit));
    }

    /** Until the last job that got its cards from Fairlead has ended, NVIDIA's plugin could hand them out again. */
    private static @Nullable Problem handOver(@Nullable GpuInventoryStatus found) {
        if (found == null || found.servedBy != Plugin.NVIDIA) {
            return null;
        }
        return found.problem == null && found.nvidiaName != null
                ? new Problem("HandingOver", "the Node still shows the nvidia.com/gpu of Fairlead's plugin")
                : found.problem;
    }

    private static @Nullable Problem obstacle(Node node, @Nullable GpuInventoryStatus found) {
        if (found == null) {
            return new Problem("NoInventory", "the device plugin has not reported yet");
        }
        if (found.problem != null) {
            return found.problem;
        }
        boolean unoffered =
                found.cards.stream().anyMatch(GpuCard::healthy) && allocatable(node, GpuMode.WHOLE.resource()) == 0;
        return unoffered ? new Problem("NotRegistered", "the kubelet does not offer the device plugin's cards") : null;
    }

    /** Entries for the declared cards that were not found, so that a job that needs them can say what it waits for. */
    private static List<GpuCard> missing(List<GpuCard> cards, NodeSettings settings, @Nullable Problem ofAll) {
        Problem cause = cards.isEmpty() && ofAll != null
                ? ofAll
                : tooFewCards(cards.size(), settings).orElse(null);
        GpuCard like = cards.isEmpty() ? GpuCard.of(0, "", GpuTypes.of(""), 0) : cards.getLast();
        List<GpuCard> all = new ArrayList<>(cards);
        for (int index = cards.isEmpty() ? 0 : like.index() + 1; all.size() < settings.declaredGpus(); index++) {
            all.add(GpuCard.of(index, "missing-" + index, List.of(like.type()), like.memoryMiB())
                    .withTypes(like.type(), like.aliases())
                    .withProblem(cause));
        }
        return settings.configure(all).subList(cards.size(), all.size());
    }

    static long capacity(Node node, String resource) {
        return node.getStatus() == null ? 0 : amount(node.getStatus().getCapacity(), resource);
    }

    static long allocatable(Node node, String resource) {
        return node.getStatus() == null ? 0 : amount(node.getStatus().getAllocatable(), resource);
    }

    private static long amount(Map<String, Quantity> resources, String resource) {
        Quantity quantity = resources.get(resource);
        return quantity == null ? 0 : quantity.getNumericalAmount().longValue();
    }
}
