package dev.fairlead.api;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The NodeProfiles that select one node, merged field by field. */
public final class NodeSettings {
    private static final Comparator<NodeProfile> LEAST_SPECIFIC_FIRST = Comparator.<NodeProfile, Boolean>comparing(
                    profile -> !profile.getSpec().nodeNames.isEmpty())
            .thenComparingInt(profile -> profile.getSpec().nodeSelector.size())
            .thenComparing(profile -> profile.getMetadata().getName());

    private final List<NodeProfileSpec> specs;

    private NodeSettings(List<NodeProfileSpec> specs) {
        this.specs = specs;
    }

    public static NodeSettings of(Node node, Collection<NodeProfile> profiles) {
        return new NodeSettings(profiles.stream()
                .filter(profile -> profile.getSpec() != null && selects(profile.getSpec(), node))
                .sorted(LEAST_SPECIFIC_FIRST)
                .map(NodeProfile::getSpec)
                .toList());
    }

    private static boolean selects(NodeProfileSpec spec, Node node) {
        return (spec.nodeNames.isEmpty()
                        || spec.nodeNames.contains(node.getMetadata().getName()))
                && node.getMetadata().getLabels().entrySet().containsAll(spec.nodeSelector.entrySet());
    }

    public long weight() {
        return last(spec -> spec.weight).orElse(1L);
    }

    public List<String> features() {
        return specs.stream().flatMap(spec -> spec.features.stream()).distinct().toList();
    }

    /** The node's own labels, and those that stand for the domains which its profiles name. */
    public Map<String, String> withTopology(Map<String, String> labels) {
        Map<String, String> all = new HashMap<>(labels);
        specs.forEach(
                spec -> spec.topology.forEach((level, domain) -> all.put(TopologySpec.defaultLabel(level), domain)));
        return all;
    }

    /** One entry for each name and type, whatever their letter case. */
    public List<NodeGres> gres() {
        Map<String, NodeGres> merged = new LinkedHashMap<>();
        specs.stream()
                .flatMap(spec -> spec.gres.stream())
                .flatMap(text -> NodeGres.parse(text).stream())
                .forEach(gres -> merged.put((gres.name() + ":" + gres.type()).toLowerCase(Locale.ROOT), gres));
        return List.copyOf(merged.values());
    }

    public Optional<Integer> declaredCpus() {
        return last(spec -> spec.cpus);
    }

    public Optional<Long> declaredMemoryBytes() {
        return last(spec -> spec.memory)
                .map(IntOrString::getStrVal)
                .map(text -> new Quantity(text).getNumericalAmount().longValue());
    }

    /** 0 where no profile says. */
    public int declaredGpus() {
        return last(spec -> spec.gpus).orElse(0);
    }

    public boolean advertisesNvidiaGpu() {
        return last(spec -> spec.advertiseNvidiaGpu).orElse(false);
    }

    public Optional<NodeProgram> prolog() {
        return last(spec -> spec.prolog);
    }

    public Optional<NodeProgram> epilog() {
        return last(spec -> spec.epilog);
    }

    public Optional<HealthCheck> healthCheck() {
        return last(spec -> spec.healthCheck);
    }

    /** The cards as found, with the types and the shard and MPS counts that the profiles give them. */
    public List<GpuCard> configure(List<GpuCard> cards) {
        // A node's count is spread over the missing cards too, so that the others keep theirs when one is lost.
        int missing = Math.max(0, declaredGpus() - cards.size());
        List<GpuCard> whole =
                cards.stream().filter(card -> card.parent() == null).toList();
        List<GpuCard> configured = new ArrayList<>();
        for (GpuCard card : cards) {
            int shards = ofCard(card, one -> one.shards)
                    .or(() -> last(
                            spec -> share(spec.shardsPerGpu, spec.shards, cards.indexOf(card), cards.size() + missing)))
                    .orElse(0);
            // MPS needs a compute mode, which a MIG slice does not have.
            int mps = card.parent() != null
                    ? 0
                    : ofCard(card, one -> one.mps)
                            .or(() -> last(spec ->
                                    share(spec.mpsPerGpu, spec.mps, whole.indexOf(card), whole.size() + missing)))
                            .orElse(0);
            configured.add(named(card).withShares(shards, mps));
        }
        return configured;
    }

    private GpuCard named(GpuCard card) {
        if (card.parent() != null) {
            return card;
        }
        String type = ofCard(card, one -> one.type)
                .or(() -> last(spec -> spec.gpuType))
                .orElse(card.type());
        var aliases = new LinkedHashSet<>(List.of(card.type()));
        aliases.addAll(card.aliases());
        specs.forEach(spec -> aliases.addAll(spec.gpuAliases));
        aliases.remove(type);
        return card.withTypes(type, List.copyOf(aliases));
    }

    /** What is left over goes to the first cards, one each. */
    private static @Nullable Integer share(@Nullable Integer perCard, @Nullable Integer perNode, int place, int cards) {
        if (perNode == null) {
            return perCard;
        }
        return Math.min(NodeSyntax.MOST_PER_CARD, perNode / cards + (place < perNode % cards ? 1 : 0));
    }

    private <T> Optional<T> ofCard(GpuCard card, Function<NodeProfileSpec.Card, @Nullable T> field) {
        return last(
                specs.stream().flatMap(spec -> spec.cards.stream()).filter(one -> one.minor == card.minor()), field);
    }

    private <T> Optional<T> last(Function<NodeProfileSpec, @Nullable T> field) {
        return last(specs.stream(), field);
    }

    private static <S, T> Optional<T> last(Stream<S> sources, Function<S, @Nullable T> field) {
        return sources.flatMap(source -> Stream.<T>ofNullable(field.apply(source)))
                .reduce((earlier, later) -> later);
    }
}
