package dev.fairlead.select;

import dev.fairlead.request.CardMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** Something that a workload's pod sets compete for, and that is therefore added up over all of them. */
final class SharedResource {
    /** How much a pod of each pod set takes. */
    private final long[] each;

    /** The greatest divisor that those have in common. A node's remainder is of no use. */
    private final long divisor;

    private final ToLongFunction<FreeResources> free;

    private SharedResource(List<Shape> pods, ToLongFunction<Need> taken, ToLongFunction<FreeResources> free) {
        this.free = free;
        each = pods.stream().map(Shape::least).mapToLong(taken).toArray();
        divisor = Math.max(1, Arrays.stream(each).reduce(0, SharedResource::gcd));
    }

    /** CPUs, memory and whole cards; and for each number of cards, the places for pods that need at least so many. */
    static List<SharedResource> of(List<Shape> pods) {
        ToLongFunction<FreeResources> idle = room -> Long.bitCount(room.idle());
        List<SharedResource> resources = new ArrayList<>(List.of(
                new SharedResource(pods, Need::cpuMillis, FreeResources::cpuMillis),
                new SharedResource(pods, Need::memoryMiB, FreeResources::memoryMiB),
                new SharedResource(pods, SharedResource::wholeCards, idle)));
        pods.stream()
                .map(pod -> wholeCards(pod.least()))
                .filter(cards -> cards > 1)
                .distinct()
                .forEach(cards ->
                        resources.add(new SharedResource(pods, need -> wholeCards(need) >= cards ? cards : 0, idle)));
        return resources;
    }

    static long wholeCards(Need need) {
        return need.cards().mode() == CardMode.WHOLE ? need.cards().total() : 0;
    }

    private static long gcd(long one, long other) {
        return other == 0 ? one : gcd(other, one % other);
    }

    /** What so many pods of each pod set take. */
    long takenBy(int[] pods) {
        long sum = 0;
        for (int set = 0; set < each.length; set++) {
            sum += pods[set] * each[set];
        }
        return sum;
    }

    /** The most that the job could take of a room, given how many pods of each pod set that could hold. */
    long usableIn(FreeResources room, int[] capacities) {
        return Math.clamp(free.applyAsLong(room) / divisor * divisor, 0, takenBy(capacities));
    }
}
