package dev.fairlead.plugin;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventoryStatus;
import dev.fairlead.api.GpuInventoryStatus.Plugin;
import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.api.StatusCondition;
import dev.fairlead.plugin.handoff.Offer;
import dev.fairlead.plugin.inject.Injection;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the status of a GpuInventory from an offer. */
final class InventoryReport {
    private InventoryReport() {}

    static GpuInventoryStatus of(Offer offer, Node node, NodeSettings settings, Instant now) {
        var status = new GpuInventoryStatus();
        long healthy = offer.cards().stream().filter(GpuCard::healthy).count();
        status.cards = offer.cards();
        status.gres = gres(offer.cards());
        status.healthy = healthy + "/" + Math.max(offer.cards().size(), settings.declaredGpus());
        status.simulated = offer.injection() instanceof Injection.Simulated;
        status.servedBy = offer.leftToNvidia() ? Plugin.NVIDIA : Plugin.FAIRLEAD;
        status.injection = offer.leftToNvidia() || offer.cards().isEmpty()
                ? null
                : offer.injection().name();
        status.driverVersion = offer.scan().driverVersion();
        status.problem = offer.problem();

        List<Problem> problems = new ArrayList<>();
        NodeSupply.closed(node, settings).ifPresent(problems::add);
        Stream.ofNullable(offer.problem()).forEach(problems::add);
        if (!offer.leftToNvidia() && offer.scan().failure() == null) {
            NodeSupply.tooFewCards(offer.cards().size(), settings).ifPresent(problems::add);
            problems.addAll(ofCards(offer));
        }
        String allWell = offer.leftToNvidia()
                ? "NVIDIA's plugin offers the cards"
                : "%d %s%s in service"
                        .formatted(healthy, status.simulated ? "simulated " : "", healthy == 1 ? "card" : "cards");
        status.conditions = List.of(
                problems.isEmpty()
                        ? StatusCondition.of("Ready", true, "InService", allWell, now)
                        : StatusCondition.of(
                                "Ready",
                                false,
                                problems.getFirst().reason(),
                                problems.stream().map(Problem::message).collect(Collectors.joining("; ")),
                                now));
        return status;
    }

    /** Such as {@code gpu:h100:8,shard:64,mps:800}. */
    static String gres(List<GpuCard> cards) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (GpuMode mode : GpuMode.values()) {
            cards.stream()
                    .filter(card -> card.capacity(mode) > 0)
                    .forEach(card -> counts.merge(
                            mode == GpuMode.WHOLE ? "gpu:" + card.type() : mode.gres(),
                            card.capacity(mode),
                            Integer::sum));
        }
        return counts.entrySet().stream()
                .map(count -> count.getKey() + ":" + count.getValue())
                .collect(Collectors.joining(","));
    }

    /** One for each cause, with the cards that it concerns. */
    private static List<Problem> ofCards(Offer offer) {
        Map<Problem, List<String>> cardsByCause = new LinkedHashMap<>();
        for (GpuCard card : offer.cards()) {
            if (card.problem() != null) {
                cardsByCause
                        .computeIfAbsent(card.problem(), _ -> new ArrayList<>())
                        .add(Integer.toString(card.index()));
            }
        }
        offer.scan().unreadable().forEach(cause -> cardsByCause.putIfAbsent(cause, List.of("of unknown identity")));
        List<Problem> problems = new ArrayList<>();
        cardsByCause.forEach((cause, cards) -> problems.add(new Problem(
                cause.reason(),
                (cards.size() == 1 ? "card " : "cards ") + String.join(",", cards) + ": " + cause.message())));
        return problems;
    }
}
