package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.GpuInventoryStatus;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.api.NvidiaName;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeGres;
import dev.fairlead.cluster.Outage;
import dev.fairlead.cluster.Resources;
import dev.fairlead.cluster.Taint;
import dev.fairlead.request.Gres;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Kubernetes Node, with its profiles, inventory and other people's pods, as the scheduler's node. */
public final class NodeReader {
    static final int KUBELET_DEFAULT_PODS = 110;

    /** Kubernetes' own signs of an outage, which say less than the outage's cause does. */
    private static final Set<String> OUTAGE_TAINTS = Set.of(
            "node.kubernetes.io/unschedulable", "node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable");

    private NodeReader() {}

    /**
     * Reads the node.
     *
     * @param foreign the sum of {@link PodResources#of} over its pods that belong to no running job
     */
    public static Node read(
            io.fabric8.kubernetes.api.model.Node node,
            Collection<NodeProfile> profiles,
            @Nullable GpuInventory inventory,
            Resources foreign) {
        NodeSupply supply = NodeSupply.of(node, profiles, inventory);
        NodeSpec spec = requireNonNullElse(node.getSpec(), new NodeSpec());
        NodeStatus status = requireNonNullElse(node.getStatus(), new NodeStatus());
        CardDelivery delivery = supply.servedBy() == GpuInventoryStatus.Plugin.NVIDIA
                ? new CardDelivery.ByCount()
                : new CardDelivery.ByUuid();
        Outage outage = outage(node, spec, status, supply).orElse(null);
        return described(node.getMetadata().getName(), supply.settings(), supply.cards())
                .allocatable(allocatable(status))
                .foreign(withoutCards(foreign))
                .labels(supply.settings().withTopology(node.getMetadata().getLabels()))
                .taints(taints(spec, outage != null))
                .cardDelivery(delivery)
                .nvidiaName(NvidiaName.isServed(node, supply, inventory))
                .foreignCards(foreignCards(delivery, foreign))
                .outage(outage)
                .build();
    }

    private static int foreignCards(CardDelivery delivery, Resources foreign) {
        return switch (delivery) {
            case CardDelivery.ByUuid _ -> 0;
            case CardDelivery.ByCount _ ->
                Math.clamp(foreign.extended().getOrDefault(NvidiaPlugin.RESOURCE, 0L), 0, Node.MAX_CARDS);
        };
    }

    static Resources allocatable(NodeStatus status) {
        return withoutCards(PodResources.resources(PodResources.numbers(status.getAllocatable()), RoundingMode.FLOOR));
    }

    static Node.Builder described(String name, NodeSettings settings, List<GpuCard> cards) {
        return Node.named(name)
                .weight(Math.clamp(settings.weight(), 0, Integer.MAX_VALUE))
                .features(Set.copyOf(settings.features()))
                .cards(cards.stream().map(NodeReader::card).toList())
                .gres(settings.gres().stream()
                        .map(gres -> new NodeGres(
                                gres.name().equalsIgnoreCase(Gres.VRAM) ? Gres.VRAM : gres.name(),
                                gres.type(),
                                gres.amount(),
                                !gres.noConsume()))
                        .toList());
    }

    private static Card card(GpuCard card) {
        return new Card(
                card.index(),
                card.uuid(),
                card.type(),
                card.aliases(),
                card.memoryMiB(),
                card.shards(),
                card.mps(),
                requireNonNullElse(card.numaNode(), 0),
                card.nvlinkPeers().stream().map(Long::intValue).collect(Collectors.toSet()),
                card.problem() == null ? null : card.problem().message());
    }

    private static Optional<Outage> outage(
            io.fabric8.kubernetes.api.model.Node node, NodeSpec spec, NodeStatus status, NodeSupply supply) {
        Optional<Outage> closed = supply.closed()
                .map(problem -> problem.reason().equals(NodeSupply.DRAINED)
                        ? Outage.drained(NodeSupply.drainReason(node).orElse("no reason given"))
                        : Outage.down(problem.message()));
        Optional<NodeCondition> ready = status.getConditions().stream()
                .filter(condition -> "Ready".equals(condition.getType()))
                .findFirst();
        if (!ready.map(NodeCondition::getStatus).orElse("").equals("True")) {
            String cause = ready.map(NodeCondition::getMessage).orElse("its kubelet has not reported yet");
            return Optional.of(Outage.down(cause.replaceFirst("\\.$", "")));
        }
        return Boolean.TRUE.equals(spec.getUnschedulable())
                ? closed.or(() -> Optional.of(Outage.drained("it is cordoned")))
                : closed;
    }

    private static List<Taint> taints(NodeSpec spec, boolean hasOutage) {
        return spec.getTaints().stream()
                .filter(taint -> !taint.getEffect().equals("PreferNoSchedule") && !QueueTaint.is(taint))
                .filter(taint -> !(hasOutage && OUTAGE_TAINTS.contains(taint.getKey())))
                .map(taint -> new Taint(taint.getKey(), requireNonNullElse(taint.getValue(), ""), taint.getEffect()))
                .toList();
    }

    private static Resources withoutCards(Resources resources) {
        Map<String, Long> extended = new HashMap<>(resources.extended());
        extended.keySet().removeIf(PodResources::isCard);
        return new Resources(resources.cpuMillis(), resources.memoryMiB(), resources.pods(), extended);
    }
}
