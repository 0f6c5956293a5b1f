package dev.fairlead.select;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Cuts the room in each domain into segments, and takes as many as a job has. Several may share a domain. */
final class SegmentPicker {
    private record Offer(Portion portion, boolean isNamed, int finestDomain, double cost) {}

    /** @param named how many of its nodes the job must have */
    private record Segment(List<Portion> portions, int named, double cost) {}

    private static final Comparator<Offer> NAMED_FIRST = Comparator.comparing(offer -> !offer.isNamed);

    private final DomainRule rule;
    private final BitSet required;
    private final ToDoubleFunction<Portion> cost;
    private final int wanted;

    SegmentPicker(DomainRule rule, BitSet required, ToDoubleFunction<Portion> cost) {
        this.rule = rule;
        this.required = required;
        this.cost = cost;
        wanted = rule.size().units() / rule.segment();
    }

    /** Fills the domains in this order. */
    List<Portion> inOrder(List<Portion> offers, Comparator<DomainRoom> order) {
        Comparator<Offer> best = Comparator.<Offer>comparingInt(
                        offer -> offer.portion.room().host().weight())
                .thenComparingInt(Offer::finestDomain)
                .thenComparingInt(offer -> -rule.unitsOf(offer.portion.units()))
                .thenComparingDouble(Offer::cost);
        List<DomainRoom> rooms = new ArrayList<>(DomainRoom.each(rule, offers, rule.segmentLevel(), required));
        rooms.sort(DomainRoom.NAMED_FIRST.thenComparing(order));
        List<Segment> segments = new ArrayList<>();
        for (DomainRoom room : rooms) {
            if (segments.size() < wanted || room.named() > 0) {
                segments.addAll(cut(room, best));
            }
        }
        return first(segments);
    }

    List<Portion> cheapest(List<Portion> offers) {
        List<Segment> segments = new ArrayList<>();
        for (DomainRoom room : DomainRoom.each(rule, offers, rule.segmentLevel(), required)) {
            segments.addAll(cut(room, Comparator.comparingDouble(Offer::cost)));
        }
        segments.sort(Comparator.comparingDouble(Segment::cost));
        return first(segments);
    }

    private List<Segment> cut(DomainRoom room, Comparator<Offer> order) {
        if (room.units() == 0) {
            return List.of();
        }
        Domains domains = rule.domains();
        List<Offer> offers = room.offers().stream()
                .map(each -> new Offer(
                        each,
                        required.get(each.host()),
                        domains.of(domains.finest(), each.host()),
                        cost.applyAsDouble(each)))
                .sorted(NAMED_FIRST.thenComparing(order))
                .toList();
        List<Segment> segments = new ArrayList<>();
        List<Portion> portions = new ArrayList<>();
        int named = 0;
        double sum = 0;
        int missing = rule.segment();
        for (Offer offer : offers) {
            for (int left = rule.unitsOf(offer.portion.units()); left > 0 && segments.size() < wanted; ) {
                int taken = Math.min(left, missing);
                portions.add(rule.size().perNode() == 0 ? new Portion(offer.portion.room(), taken) : offer.portion);
                named += offer.isNamed ? 1 : 0;
                sum += offer.cost * taken;
                left -= taken;
                missing -= taken;
                if (missing == 0) {
                    segments.add(new Segment(List.copyOf(portions), named, sum));
                    portions.clear();
                    named = 0;
                    sum = 0;
                    missing = rule.segment();
                }
            }
        }
        return List.copyOf(segments);
    }

    /** One portion for each node; or none if there are too few segments, or a named node would be left out. */
    private List<Portion> first(List<Segment> segments) {
        segments.sort(Comparator.comparing(segment -> segment.named == 0));
        List<Segment> taken = segments.subList(0, Math.min(wanted, segments.size()));
        if (taken.size() < wanted || taken.stream().mapToInt(Segment::named).sum() < required.cardinality()) {
            return List.of();
        }
        Map<Integer, Portion> byHost = new LinkedHashMap<>();
        taken.forEach(segment -> segment.portions.forEach(each ->
                byHost.merge(each.host(), each, (one, other) -> new Portion(one.room(), one.units() + other.units()))));
        return List.copyOf(byHost.values());
    }
}
