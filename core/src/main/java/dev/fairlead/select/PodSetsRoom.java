package dev.fairlead.select;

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
    private final PodSetsShape job;
    private final int sets;
    private final @Nullable FreeResources[] rooms;
    private final int[][] capacities;
    private final long[] totals;
    private final int[] ableNodes;
    private final int[] unplaced;
    private final @Nullable DomainTally[] tallies;
    private final BitSet able = new BitSet();

    /** For each of the job's shared resources, what each node could give, and all together. */
    private final long[][] supplies;

    private final long[] supply;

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
        tallies = new DomainTally[sets];
        for (int set = 0; set < sets; set++) {
            tallies[set] = job.domainRule(set).binds() ? new DomainTally(job.domainRule(set)) : null;
        }
        supply = new long[job.sharedResources().size()];
        supplies = new long[supply.length][hosts];
    }

    public static PodSetsRoom of(PodSetsShape job, IntFunction<@Nullable FreeResources> roomOf) {
        PodSetsRoom room = new PodSetsRoom(job);
        for (int place = 0; place < job.nodes().size(); place++) {
            int host = job.nodes().get(place);
            room.put(host, roomOf.apply(host));
        }
        return room;
    }

    /** The room of just these nodes, for this job or for one that differs in what it asks of the topology. */
    PodSetsRoom on(PodSetsShape shape, int[] hosts) {
        PodSetsRoom part = new PodSetsRoom(shape);
        for (int host : hosts) {
            part.put(host, rooms[host]);
        }
        return part;
    }

    /** Says what a node offers now; null if it is barred. */
    public void put(int host, @Nullable FreeResources room) {
        rooms[host] = room;
        int[] here = new int[sets];
        boolean isAble = false;
        for (int set = 0; set < sets; set++) {
            here[set] = room == null ? 0 : job.capacity(set, room);
            totals[set] += here[set] - capacities[set][host];
            ableNodes[set] += Integer.signum(here[set]) - Integer.signum(capacities[set][host]);
            DomainTally tally = tallies[set];
            if (tally != null) {
                tally.note(host, capacities[set][host], here[set]);
            }
            capacities[set][host] = here[set];
            isAble |= here[set] > 0;
        }
        able.set(host, isAble);
        for (int resource = 0; resource < supply.length; resource++) {
            long usable = room == null ? 0 : job.sharedResources().get(resource).usableIn(room, here);
            supply[resource] += usable - supplies[resource][host];
            supplies[resource][host] = usable;
        }
    }

    /** False if it is plain that the job does not fit. */
    public boolean mightSuffice() {
        return mightHoldTheUnplaced() && able.cardinality() >= job.minNodes();
    }

    /** False if it is plain that this pod set would not fit even by itself. */
    public boolean mightSuffice(int set) {
        DomainTally tally = tallies[set];
        return totals[set] >= unplaced[set]
                && (tally == null || unplaced[set] < job.units(set) || tally.mightSuffice())
                && (job.isWorkload() || ableNodes[set] >= job.podSets().get(set).minNodes());
    }

    /** False if it is plain that no domain holds all the pod sets as the job requires. It looks at every able node. */
    public boolean mightSufficeTogether() {
        return !job.ruleOfAll().binds() || !PodSetsDomains.allowed(this).isEmpty();
    }

    boolean mightSufficeOn(int[] hosts) {
        return shareOfTheJobOn(hosts) >= 1;
    }

    /** The least share that these nodes have of what any pod set needs, or of what all need of a shared resource. */
    double shareOfTheJobOn(int[] hosts) {
        double share = (double) hosts.length / job.minNodes();
        for (int set = 0; set < sets; set++) {
            int[] ofSet = capacities[set];
            share = Math.min(
                    share, IntStream.of(hosts).mapToDouble(host -> ofSet[host]).sum() / unplaced[set]);
        }
        for (int resource = 0; resource < supply.length; resource++) {
            long[] ofResource = supplies[resource];
            long taken = job.sharedResources().get(resource).takenBy(unplaced);
            double offered = IntStream.of(hosts)
                    .mapToDouble(host -> (double) ofResource[host])
                    .sum();
            share = taken == 0 ? share : Math.min(share, offered / (double) taken);
        }
        return share;
    }

    boolean mightHoldTheUnplaced() {
        for (int set = 0; set < sets; set++) {
            if (!mightSuffice(set)) {
                return false;
            }
        }
        for (int resource = 0; resource < supply.length; resource++) {
            if (job.sharedResources().get(resource).takenBy(unplaced) > supply[resource]) {
                return false;
            }
        }
        return true;
    }

    /** Places for all of the job, or none. With a selector, those that it prefers if the job fits there. */
    public List<PodSetPortion> layOut(@Nullable Selector selector) {
        return mightSuffice() ? PodSetsDomains.layOut(this, selector) : List.of();
    }

    /** Likewise, but each pod set minds only its own domains. */
    List<PodSetPortion> layOutOnAny(@Nullable Selector selector) {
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
