package dev.fairlead.select;

import dev.fairlead.request.CardMode;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The room that each node offers to a job's pod sets, with running totals. The totals tell at once of most jobs that
 * they do not fit, and less room never makes them say otherwise. Only {@link #layOut} tells that one does.
 */
public final class PodSetsRoom {
    /** What pod sets compete for, and what is therefore added up over all of them. */
    private enum Pooled {
        CPU,
        MEMORY,
        WHOLE_CARDS;

        long of(Need need) {
            return switch (this) {
                case CPU -> need.cpuMillis();
                case MEMORY -> need.memoryMiB();
                case WHOLE_CARDS ->
                    need.cards().mode() == CardMode.WHOLE ? need.cards().total() : 0;
            };
        }

        long in(FreeResources room) {
            return switch (this) {
                case CPU -> room.cpuMillis();
                case MEMORY -> room.memoryMiB();
                case WHOLE_CARDS -> Long.bitCount(room.idle());
            };
        }
    }

    private static final List<Pooled> POOLED = List.of(Pooled.values());

    private final PodSetsShape job;
    private final int sets;
    private final @Nullable FreeResources[] rooms;
    private final int[][] capacities;
    private final long[] totals;
    private final int[] ableNodes;
    private final int[] unplaced;
    private final BitSet able = new BitSet();

    /** For each pooled resource: what a pod of each set takes, their common divisor, and what each node could give. */
    private final long[][] each;

    private final long[] divisors = new long[POOLED.size()];
    private final long[][] supplies;
    private final long[] supply = new long[POOLED.size()];

    /** No node has any room yet. */
    public PodSetsRoom(PodSetsShape job) {
        this.job = job;
        sets = job.podSets().size();
        int hosts = job.fleet().hosts().size();
        rooms = new FreeResources[hosts];
        capacities = new int[sets][hosts];
        totals = new long[sets];
        ableNodes = new int[sets];
        unplaced = IntStream.range(0, sets).map(job::units).toArray();
        each = new long[job.isWorkload() ? POOLED.size() : 0][sets];
        supplies = new long[each.length][hosts];
        for (int pooled = 0; pooled < each.length; pooled++) {
            for (int set = 0; set < sets; set++) {
                each[pooled][set] = POOLED.get(pooled).of(job.podSets().get(set).least());
                divisors[pooled] = gcd(divisors[pooled], each[pooled][set]);
            }
        }
    }

    private static long gcd(long one, long other) {
        return other == 0 ? one : gcd(other, one % other);
    }

    public static PodSetsRoom of(PodSetsShape job, IntFunction<@Nullable FreeResources> roomOf) {
        PodSetsRoom room = new PodSetsRoom(job);
        for (int place = 0; place < job.nodes().size(); place++) {
            int host = job.nodes().get(place);
            room.put(host, roomOf.apply(host));
        }
        return room;
    }

    /** @param room null if the node is barred */
    public void put(int host, @Nullable FreeResources room) {
        rooms[host] = room;
        boolean isAble = false;
        for (int set = 0; set < sets; set++) {
            int capacity = room == null ? 0 : job.capacity(set, room);
            totals[set] += capacity - capacities[set][host];
            ableNodes[set] += Integer.signum(capacity) - Integer.signum(capacities[set][host]);
            capacities[set][host] = capacity;
            isAble |= capacity > 0;
        }
        able.set(host, isAble);
        for (int pooled = 0; pooled < each.length; pooled++) {
            long usable = 0;
            for (int set = 0; set < sets; set++) {
                usable += capacities[set][host] * each[pooled][set];
            }
            if (room != null && usable > 0) {
                usable = Math.min(usable, POOLED.get(pooled).in(room) / divisors[pooled] * divisors[pooled]);
            }
            supply[pooled] += usable - supplies[pooled][host];
            supplies[pooled][host] = usable;
        }
    }

    /** False if it is plain that the job does not fit. */
    public boolean mightSuffice() {
        return mightHoldTheUnplaced() && able.cardinality() >= job.minNodes();
    }

    /** False if it is plain that this pod set would not fit even by itself. */
    public boolean mightSuffice(int set) {
        return totals[set] >= unplaced[set]
                && (job.isWorkload() || ableNodes[set] >= job.podSets().get(set).minNodes());
    }

    boolean mightHoldTheUnplaced() {
        for (int set = 0; set < sets; set++) {
            if (!mightSuffice(set)) {
                return false;
            }
        }
        for (int pooled = 0; pooled < each.length; pooled++) {
            long needed = 0;
            for (int set = 0; set < sets; set++) {
                needed += unplaced[set] * each[pooled][set];
            }
            if (needed > supply[pooled]) {
                return false;
            }
        }
        return true;
    }

    /** Places for all of the job, or none. With a selector they are those that it prefers, as far as the job fits so. */
    public List<PodSetPortion> layOut(@Nullable Selector selector) {
        if (!mightSuffice()) {
            return List.of();
        }
        return job.isWorkload() ? PodPacker.layOut(this, selector) : ComponentLayout.layOut(this, selector);
    }

    /** The nodes that have room for some pod. */
    public int[] ableHosts() {
        return able.stream().toArray();
    }

    public int capacity(int set, int host) {
        return capacities[set][host];
    }

    PodSetsShape job() {
        return job;
    }

    FreeResources room(int host) {
        return Objects.requireNonNull(rooms[host]);
    }

    long total(int set) {
        return totals[set];
    }

    int unplaced(int set) {
        return unplaced[set];
    }

    /** Notes that so many more units of a pod set have a place; or fewer, if negative. */
    void notePlaced(int set, int units) {
        unplaced[set] -= units;
    }

    /** The share of all the room for a pod set that it has yet to take. */
    double tightness(int set) {
        return (double) unplaced[set] / Math.max(1, totals[set]);
    }

    /** How much these pod sets are likely to want of a node. */
    double contention(int host, List<Integer> podSets) {
        double sum = 0;
        for (int set : podSets) {
            sum += capacities[set][host] * tightness(set);
        }
        return sum;
    }

    /** The pod sets, those with the least room to spare first. */
    List<Integer> tightestFirst() {
        return job.largestFirst().stream()
                .sorted(Comparator.comparingDouble(set -> -tightness(set)))
                .toList();
    }
}
