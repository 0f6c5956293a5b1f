package dev.fairlead.select;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Outage;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Demand;
import dev.fairlead.select.Obstacle.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Explains a job that its partition could not run with every node idle and well, by the node that comes nearest. */
final class NearestMiss {
    /** @param distance 1 for each thing that the node lacks, plus the share of it that is lacking */
    private record Miss(Host host, List<String> lacks, double distance) {
        Miss and(String lack, double has, double needs) {
            if (has >= needs) {
                return this;
            }
            List<String> all = new ArrayList<>(lacks);
            all.add(lack);
            return new Miss(host, all, distance + 2 - has / needs);
        }
    }

    private final Shape shape;
    private final Demand demand;
    private final String partition;
    private final List<Host> considered;

    NearestMiss(Shape shape) {
        this.shape = shape;
        demand = shape.ask().demand();
        partition = "partition " + shape.ask().partition();
        considered = shape.fleet().hosts().stream()
                .filter(host -> shape.rule().considers(host.node()))
                .sorted(Comparator.comparingInt(Host::rank))
                .toList();
    }

    Obstacle obstacle() {
        return unknownNode()
                .or(this::tooFewNodes)
                .or(this::refusals)
                .or(this::hiddenCards)
                .or(() -> DomainObstacle.of(shape))
                .orElseGet(this::nearest);
    }

    private Optional<Obstacle> unknownNode() {
        return demand.nodeList().stream()
                .filter(name ->
                        considered.stream().noneMatch(host -> host.name().equals(name)))
                .findFirst()
                .map(name ->
                        new Obstacle(Kind.HARDWARE, "It asks for node " + name + ", which is not in " + scope() + "."));
    }

    private Optional<Obstacle> tooFewNodes() {
        if (considered.size() >= demand.minNodes()) {
            return Optional.empty();
        }
        String has = considered.isEmpty() ? "none" : "only " + considered.size();
        String excluded = demand.exclude().isEmpty() ? "" : " that it does not exclude";
        return Optional.of(new Obstacle(
                Kind.PARTITION,
                "It needs " + Phrases.count(demand.minNodes(), "node") + ", but " + scope() + " has " + has + excluded
                        + "."));
    }

    String scope() {
        var reservation = shape.ask().reservation();
        return reservation == null ? partition : partition + " within reservation " + reservation.name();
    }

    private Optional<Obstacle> refusals() {
        List<String> refusing = considered.stream()
                .filter(host -> shape.ask().avoid().contains(host.name())
                        && missOf(host).lacks().isEmpty())
                .map(Host::name)
                .toList();
        return refusing.isEmpty() ? Optional.empty() : Optional.of(Obstacle.refusedBy(refusing));
    }

    Optional<Obstacle> hiddenCards() {
        List<Host> blind = considered.stream().filter(this::mayHideCards).toList();
        return blind.isEmpty()
                ? Optional.empty()
                : Optional.of(new Obstacle(
                        Kind.OUTAGE,
                        "The nodes in service cannot run it, and " + Obstacle.each(blind, Obstacle::troubleOf)));
    }

    private Obstacle nearest() {
        List<Miss> misses = considered.stream().map(this::missOf).toList();
        List<String> able = misses.stream()
                .filter(miss -> miss.lacks().isEmpty())
                .map(miss -> miss.host().name())
                .toList();
        NodeNames names = shape.fleet().names();
        Optional<Miss> nearest = oneOfEachPool(misses, names)
                .min(Comparator.<Miss, Boolean>comparing(
                                miss -> !demand.nodeList().contains(miss.host().name()))
                        .thenComparingDouble(Miss::distance)
                        .thenComparing(miss -> names.poolOf(miss.host().name())));
        boolean isNamed = nearest.isPresent()
                && demand.nodeList().contains(nearest.get().host().name());
        if (nearest.isEmpty() || (!isNamed && able.size() >= demand.minNodes() && !isTooSmallInAll())) {
            return new Obstacle(Kind.HARDWARE, together());
        }
        Miss miss = nearest.get();
        String lacks = " " + String.join(", and ", miss.lacks());
        Outage outage = miss.host().node().outage();
        String end = outage == null ? "." : "; it " + outage.describe() + ".";
        String name = miss.host().name();
        if (isNamed) {
            return new Obstacle(Kind.HARDWARE, "It asks for " + name + ", which" + lacks + end);
        }
        String start = able.isEmpty()
                ? "No node of " + scope() + " can run it. The nearest, "
                : "Of " + scope() + " only " + names.of(able) + " can take a part of it. The next nearest, ";
        return new Obstacle(Kind.HARDWARE, start + names.of(miss.host()) + "," + lacks + end);
    }

    /**
     * Of the nodes that lack something. A pool's heaviest speaks for it, which until the pool is full is an absent one
     * with just the size that was declared.
     */
    private Stream<Miss> oneOfEachPool(List<Miss> misses, NodeNames names) {
        List<Miss> others = new ArrayList<>();
        Map<String, Miss> byPool = new HashMap<>();
        for (Miss miss : misses) {
            String name = miss.host().name();
            if (names.poolOf(name).isEmpty() || demand.nodeList().contains(name)) {
                others.add(miss);
            } else if (!miss.lacks().isEmpty()) {
                byPool.merge(
                        names.poolOf(name),
                        miss,
                        BinaryOperator.maxBy(Comparator.comparingInt(
                                each -> each.host().node().weight())));
            }
        }
        return Stream.concat(others.stream().filter(miss -> !miss.lacks().isEmpty()), byPool.values().stream());
    }

    /** A node whose driver has not loaded shows no cards, whatever it has. */
    private boolean mayHideCards(Host host) {
        Outage outage = host.node().outage();
        return !demand.cards().isEmpty()
                && host.cardCount() == 0
                && outage != null
                && outage.kind() == Outage.Kind.DOWN;
    }

    private boolean isTooSmallInAll() {
        return shape.maxNodes() < shape.units()
                && shape.maxNodes() <= considered.size()
                && unitsInAll() < shape.units();
    }

    private long unitsInAll() {
        return considered.stream()
                .filter(host -> shape.nodes().contains(host.index()))
                .map(host -> shape.capacity(FreeResources.ofHardware(host)))
                .sorted(Comparator.reverseOrder())
                .limit(shape.maxNodes())
                .mapToLong(Integer::longValue)
                .sum();
    }

    private String together() {
        Division division = shape.division();
        if (unitsInAll() < shape.units()) {
            return "It needs " + division.describe(shape.units()) + ", but the nodes of " + scope()
                    + " that suit it hold " + division.describe(unitsInAll()) + " in all.";
        }
        return demand.constraint().toString().isEmpty()
                ? "Its GPUs of several types cannot be dealt out alike to " + Phrases.count(demand.minNodes(), "node")
                        + "."
                : "No set of nodes in " + scope() + " holds it and meets the constraint " + demand.constraint() + ".";
    }

    /** Taints come and go, so they are blamed only if the node lacks nothing else. */
    private Miss missOf(Host host) {
        Node node = host.node();
        if (node.taints().isEmpty()) {
            return missOf(host, node);
        }
        Miss untainted = missOf(host, node.toBuilder().taints(List.of()).build());
        return untainted.lacks().isEmpty() ? missOf(host, node) : untainted;
    }

    /** What the node lacks for an even part of the job on as many nodes as it may have. */
    private Miss missOf(Host host, Node node) {
        FreeResources room = FreeResources.ofHardware(host);
        int nodes = shape.maxNodes() > considered.size() ? shape.units() : shape.maxNodes();
        Need need = shape.need(Math.max(shape.division().fewestOnANode(), Math.ceilDiv(shape.units(), nodes)));
        Optional<String> objection = shape.rule().objectionTo(node);
        Miss miss = new Miss(host, List.of(), 0);
        if (objection.isPresent()) {
            double vram = Math.min(0.99, (double) CardRule.vramOf(node) / Math.max(1, demand.vram()));
            miss = miss.and(objection.get(), demand.vram() > 0 ? vram : 0, 1);
        }
        if (demand.vram() <= CardRule.vramOf(node)) {
            miss = withCards(miss, need.cards());
        }
        long memory = need.memoryOn(room);
        String tooLittle = memory > Integer.MAX_VALUE && demand.maxMemoryMiB() < Integer.MAX_VALUE
                ? "may give a job " + Phrases.memory(demand.maxMemoryMiB()) + " at most"
                : "has " + Phrases.memory(room.memoryMiB()) + " of memory, not " + memory;
        miss = miss.and(
                        "has " + Phrases.cpus(room.cpuMillis()) + ", not " + Phrases.cpus(need.cpuMillis()),
                        (double) room.cpuMillis(),
                        (double) need.cpuMillis())
                .and(tooLittle, (double) room.memoryMiB(), (double) memory)
                .and("has no pod slots", (double) room.pods(), need.pods());
        for (var extra : new TreeMap<>(shape.ask().overhead().extended()).entrySet()) {
            long has = node.allocatable().extended().getOrDefault(extra.getKey(), extra.getValue());
            miss = miss.and("has " + has + " of " + extra.getKey() + ", not " + extra.getValue(), (double) has, (double)
                    extra.getValue());
        }
        return miss;
    }

    private static Miss withCards(Miss before, CardNeed cards) {
        Host host = before.host();
        CardMode mode = cards.mode();
        Miss miss = before;
        for (int group = 0; group < cards.groups(); group++) {
            String type = cards.rule().types().get(group);
            int has = Long.bitCount(cards.allowedOn(host.index(), group));
            int parts = host.node().cards().stream()
                    .filter(card ->
                            host.node().cardDelivery().supports(mode) && (type.isEmpty() || card.answersTo(type)))
                    .mapToInt(card -> card.capacity(mode))
                    .max()
                    .orElse(0);
            if (mode == CardMode.WHOLE || has > 0 || parts >= cards.parts()) {
                miss = miss.and(
                        "has " + Phrases.gpus(has, type) + typesOn(host, has) + ", not " + cards.count(group),
                        has,
                        cards.count(group));
            } else {
                String card = type.isEmpty() ? " on a card" : " on a card of type " + type;
                miss = miss.and(
                        "has " + Phrases.parts(parts, mode) + card + ", not " + cards.parts(), parts, cards.parts());
            }
        }
        // Among nodes that have none of the right cards, one with other cards is the likelier thing meant.
        return cards.total() > 0 && host.cardCount() == 0 ? new Miss(host, miss.lacks(), miss.distance() + 0.5) : miss;
    }

    private static String typesOn(Host host, int matching) {
        List<String> types =
                host.node().cards().stream().map(card -> card.type()).distinct().toList();
        return matching > 0 || types.isEmpty() ? "" : " (its cards are " + String.join(" and ", types) + ")";
    }
}
