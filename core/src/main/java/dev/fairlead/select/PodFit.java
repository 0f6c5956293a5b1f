package dev.fairlead.select;

import dev.fairlead.request.CardMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** How a workload's pods fit into the room of one node. */
final class PodFit {
    private PodFit() {}

    /** How many pods of this need the room can take, up to the most. */
    static int capacity(Need need, FreeResources room, int most) {
        if (!need.fits(room)) {
            return 0;
        }
        long pods = Math.min(most, room.pods() / need.pods());
        pods = Math.min(pods, times(room.cpuMillis(), need.cpuMillis()));
        pods = Math.min(pods, times(room.memoryMiB(), need.memoryMiB()));
        for (Map.Entry<String, Long> extra : need.extras().entrySet()) {
            int column = room.host().column(extra.getKey());
            pods = column < 0 ? pods : Math.min(pods, times(room.extra(column), extra.getValue()));
        }
        CardNeed cards = need.cards();
        long usable = cards.usableIn(room);
        if (cards.mode() == CardMode.WHOLE) {
            return (int) Math.min(pods, times(Long.bitCount(usable), cards.total()));
        }
        long shares = 0;
        for (long rest = usable; rest != 0; rest &= rest - 1) {
            int state = room.stateOf(Long.numberOfTrailingZeros(rest), cards.mode());
            shares += CardState.timesRoomFor(state, cards.mode(), cards.parts());
        }
        return (int) Math.min(pods, shares);
    }

    private static long times(long free, long each) {
        return each <= 0 ? Long.MAX_VALUE : free / each;
    }

    /** What one pod takes of a room that it fits, with the cards that leave most for the job's other pods. */
    static Claim claim(PodSetsShape job, int set, FreeResources room) {
        Shape pod = job.podSets().get(set);
        CardNeed need = pod.least().cards();
        long usable = need.usableIn(room);
        long shared = usable & ~room.idle();
        long cards = shared == 0 ? leastWanted(job, room, usable, need.total()) : fullest(room, shared, need.mode());
        return pod.claim(room, 1, cards);
    }

    private static long fullest(FreeResources room, long cards, CardMode mode) {
        return 1L
                << Masks.positions(cards)
                        .reduce((best, next) -> room.partsLeft(next, mode) < room.partsLeft(best, mode) ? next : best)
                        .orElseThrow();
    }

    /** A pod that takes any type leaves alone the cards of the types that other pod sets name. */
    private static long leastWanted(PodSetsShape job, FreeResources room, long usable, int count) {
        long wanted = 0;
        for (Shape other : job.podSets()) {
            long theirs = other.least().cards().allowedOn(room.host().index());
            wanted |= (usable & ~theirs) == 0 ? 0 : theirs;
        }
        long spare = Masks.lowest(usable & ~wanted, count);
        return spare | Masks.lowest(usable & wanted, count - Long.bitCount(spare));
    }

    /**
     * One claim for each pod of these portions of one node, or none if some pod finds no room.
     *
     * @param choice gives the claim of a pod of that pod set in what the pods before it have left
     */
    static List<Claim> claims(
            PodSetsShape job,
            List<PodSetPortion> portions,
            FreeResources room,
            BiFunction<Integer, FreeResources, Claim> choice) {
        List<Claim> claims = new ArrayList<>();
        FreeResources left = room;
        for (PodSetPortion portion : portions) {
            for (int pod = 0; pod < portion.units(); pod++) {
                if (!job.podSets().get(portion.podSet()).least().fits(left)) {
                    return List.of();
                }
                Claim claim = choice.apply(portion.podSet(), left).ofPodSet(portion.podSet());
                claims.add(claim);
                left = left.minus(claim);
            }
        }
        return List.copyOf(claims);
    }
}
