package dev.fairlead.select;

import dev.fairlead.request.CardMode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * Says what a place costs, and picks the cards there. To {@code pack}, the cost is the GPU that the job would strand,
 * with the fuller node winning a tie; to {@code spread}, it is the node's load.
 */
public final class Selector {
    /** Scales a share of a node so that it only breaks ties between thousandths of a card. */
    private static final double TIE_BREAK = 1e-3;

    /** More than any node's cards could strand. */
    private static final double ONE_MORE_NODE = 1e6;

    private final Fleet fleet;
    private final RequestMix mix;
    private final BitSet absent;

    /** Of the absent hosts, which would have to be added, it prefers one that has a job already. */
    public Selector(Fleet fleet, RequestMix mix, BitSet absent) {
        this.absent = absent;
        this.fleet = fleet;
        this.mix = mix;
    }

    /** Lower is better. Costs compare only between nodes of one weight. */
    public double cost(Shape shape, FreeResources room, int units) {
        boolean addsNode = absent.get(room.host().index()) && room.hasNoJob();
        return placementCost(shape, room, units) + (addsNode ? ONE_MORE_NODE : 0);
    }

    private double placementCost(Shape shape, FreeResources room, int units) {
        if (shape.ask().spread()) {
            return -freeShare(room);
        }
        Stranding model = mix.modelFor(fleet);
        Need need = shape.need(units);
        double after = isShare(need) && !need.exclusive()
                ? model.wasteAfter(room, need, packedCard(room, need))
                : model.wasteAfter(room, need);
        double cpus = room.cpuMillis() / 1000.0;
        return after - model.waste(room) + TIE_BREAK * (Long.bitCount(room.idle()) + cpus / (cpus + 100));
    }

    private static double freeShare(FreeResources room) {
        FreeResources empty = room.empty();
        double cpu = (double) room.cpuMillis() / empty.cpuMillis();
        if (empty.idle() == 0) {
            return cpu;
        }
        double cards = Long.bitCount(room.idle());
        for (int position = 0; position < room.host().cardCount(); position++) {
            cards += (double) room.milliLeft(position) / Stranding.CARD;
        }
        return (cpu + cards / Long.bitCount(empty.idle())) / 2;
    }

    /**
     * Settles a layout down to its cards.
     *
     * @param gaps for a host, how much idle time each card would be left with around the job; less is better
     */
    public List<Claim> claims(Shape shape, List<Portion> portions, IntFunction<int[]> gaps) {
        int[] tasks = shape.tasksOf(portions);
        List<Claim> claims = new ArrayList<>(portions.size());
        for (Portion portion : portions) {
            FreeResources room = portion.room();
            Need need = shape.need(portion.units());
            long cards = isShare(need)
                    ? 1L << (shape.ask().spread() ? emptiestCard(room, need) : packedCard(room, need))
                    : wholeCards(room, need, gaps);
            claims.add(shape.claim(room, tasks[claims.size()], cards));
        }
        return List.copyOf(claims);
    }

    /** Likewise for pod sets, in the order of their ranks: pod set by pod set, and within each by the nodes' own. */
    public List<Claim> claims(PodSetsRoom room, List<PodSetPortion> portions, IntFunction<int[]> gaps) {
        PodSetsShape job = room.job();
        List<Claim> claims = new ArrayList<>();
        if (job.isWorkload()) {
            portions.stream()
                    .collect(Collectors.groupingBy(PodSetPortion::host))
                    .forEach((host, here) -> claims.addAll(ofPods(job, here, room.room(host), gaps.apply(host))));
        } else {
            portions.stream()
                    .collect(Collectors.groupingBy(PodSetPortion::podSet))
                    .forEach((set, own) -> {
                        List<Portion> rooms = own.stream()
                                .map(each -> new Portion(room.room(each.host()), each.units()))
                                .toList();
                        claims(job.podSets().get(set), rooms, gaps).forEach(claim -> claims.add(claim.ofPodSet(set)));
                    });
        }
        claims.sort(Comparator.comparingInt(Claim::podSet)
                .thenComparingInt(claim -> fleet.host(claim.host()).rank()));
        return List.copyOf(claims);
    }

    /** Each pod gets the cards that a job would, unless that leaves a later one without. */
    private List<Claim> ofPods(PodSetsShape job, List<PodSetPortion> here, FreeResources room, int[] gaps) {
        BiFunction<Integer, FreeResources, Claim> asForAJob =
                (set, left) -> claims(job.podSets().get(set), List.of(new Portion(left, 1)), _ -> gaps)
                        .getFirst();
        // Under a limit on a node's cards, only those that the layout reckoned with are known to keep to it.
        List<Claim> claims = job.ask().limitsCards() ? List.of() : PodFit.claims(job, here, room, asForAJob);
        return claims.isEmpty() ? PodFit.claims(job, here, room, (set, left) -> PodFit.claim(job, set, left)) : claims;
    }

    private static boolean isShare(Need need) {
        return need.cards().mode() != CardMode.WHOLE;
    }

    private static long wholeCards(FreeResources room, Need need, IntFunction<int[]> gaps) {
        if (need.exclusive()) {
            return room.idle();
        }
        Host host = room.host();
        CardNeed wanted = need.cards();
        long cards = 0;
        for (int group = 0; group < wanted.groups(); group++) {
            long usable = room.idle() & wanted.allowedOn(host.index(), group);
            cards |= Long.bitCount(usable) == wanted.count(group)
                    ? usable
                    : CardPicker.pick(host, usable, wanted.count(group), gaps.apply(host.index()));
        }
        return cards;
    }

    /** The card on which the share strands least; of equals the fullest, which keeps idle cards whole. */
    private int packedCard(FreeResources room, Need need) {
        long usable = need.cards().usableIn(room);
        int best = Long.numberOfTrailingZeros(usable);
        if (Long.bitCount(usable) == 1) {
            return best;
        }
        Stranding model = mix.modelFor(fleet);
        CardMode mode = need.cards().mode();
        double bestCost = Double.POSITIVE_INFINITY;
        int idlePartsTried = 0;
        for (long rest = usable; rest != 0; rest &= rest - 1) {
            int position = Long.numberOfTrailingZeros(rest);
            int parts = room.host().parts(position, mode);
            int left = room.partsLeft(position, mode);
            if (left == parts && parts == idlePartsTried) {
                continue;
            }
            idlePartsTried = left == parts ? parts : idlePartsTried;
            double cost = model.wasteAfter(room, need, position) + TIE_BREAK * left / parts;
            if (cost < bestCost) {
                best = position;
                bestCost = cost;
            }
        }
        return best;
    }

    private static int emptiestCard(FreeResources room, Need need) {
        CardMode mode = need.cards().mode();
        return Masks.positions(need.cards().usableIn(room))
                .reduce((best, next) -> room.partsLeft(next, mode) > room.partsLeft(best, mode) ? next : best)
                .orElseThrow();
    }

    /** The cards' worth of free GPU in this room that jobs like those seen so far would leave unused. */
    public double strandedGpus(FreeResources room) {
        return room.empty().pods() < 1 ? 0 : mix.modelFor(fleet).stranded(room) / Stranding.CARD;
    }
}
