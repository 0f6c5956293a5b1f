package dev.fairlead.operator.cache;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.NodeShare;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * What is wrong enough with a node or a card to take a running job off it. A drain is not, nor is a driver that is away:
 * processes keep the libraries and device files that they have opened.
 */
public final class NodeHealth {
    private final WriteThroughStore<Node> nodes;
    private final WriteThroughStore<GpuInventory> inventories;
    private final Duration lostAfter;

    NodeHealth(WriteThroughStore<Node> nodes, WriteThroughStore<GpuInventory> inventories, Duration lostAfter) {
        this.nodes = nodes;
        this.inventories = inventories;
        this.lostAfter = lostAfter;
    }

    public boolean isGone(String node) {
        return nodes.find(null, node) == null;
    }

    public boolean isReady(String node) {
        return loss(node, Instant.MAX).isEmpty();
    }

    /** Empty unless the node is ready. */
    public Optional<Instant> readySince(String name) {
        return Optional.ofNullable(nodes.find(null, name)).map(Node::getStatus).stream()
                .flatMap(status -> status.getConditions().stream())
                .filter(ready -> "Ready".equals(ready.getType()) && "True".equals(ready.getStatus()))
                .findFirst()
                .map(ready -> ready.getLastTransitionTime() == null
                        ? Instant.EPOCH
                        : Instant.parse(ready.getLastTransitionTime()));
    }

    public Optional<String> loss(String name, Instant now) {
        Node node = nodes.find(null, name);
        if (node == null) {
            return Optional.of("Node " + name + " was removed from the cluster.");
        }
        return Optional.ofNullable(node.getStatus()).stream()
                .flatMap(status -> status.getConditions().stream())
                .filter(ready -> "Ready".equals(ready.getType()) && !"True".equals(ready.getStatus()))
                .filter(ready -> ready.getLastTransitionTime() != null
                        && !now.isBefore(
                                Instant.parse(ready.getLastTransitionTime()).plus(lostAfter)))
                .findFirst()
                .map(ready -> "Node " + name + " has not been ready since " + ready.getLastTransitionTime() + ": "
                        + ready.getMessage());
    }

    /** An inventory that is missing or lists no card at all is no news: its plugin may just be starting. */
    public Optional<String> cardFault(NodeShare share) {
        GpuInventory inventory = inventories.find(null, share.node());
        if (inventory == null
                || inventory.getStatus() == null
                || inventory.getStatus().cards.isEmpty()) {
            return Optional.empty();
        }
        return share.cards().stream()
                .filter(card -> card.delivery() instanceof CardDelivery.ByUuid)
                .flatMap(card -> fault(card, inventory).stream()
                        .map(fault -> "GPU " + card.index() + " of " + share.node() + " failed: " + fault))
                .findFirst();
    }

    private static Optional<String> fault(Grant granted, GpuInventory inventory) {
        for (GpuCard card : inventory.getStatus().cards) {
            if (card.uuid().equals(granted.uuid())) {
                return Optional.ofNullable(card.problem())
                        .filter(Problem::endsJobs)
                        .map(Problem::message);
            }
        }
        return Optional.of("the node no longer lists it.");
    }
}
