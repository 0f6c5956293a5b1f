package dev.fairlead.select;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Tres;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What is free on one node. An amount is negative where the node holds more than it has, so that it reads as full. */
public final class FreeResources {
    private final Host host;
    private final @Nullable FreeResources empty;
    private final long cpuMillis;
    private final long memoryMiB;
    private final long pods;
    private final long idle;
    private final int @Nullable [] shares;
    private final long[] extras;

    private FreeResources(
            Host host,
            @Nullable FreeResources empty,
            long cpuMillis,
            long memoryMiB,
            long pods,
            long idle,
            int @Nullable [] shares,
            long[] extras) {
        this.host = host;
        this.empty = empty;
        this.cpuMillis = cpuMillis;
        this.memoryMiB = memoryMiB;
        this.pods = pods;
        this.idle = idle;
        this.shares = shares;
        this.extras = extras;
    }

    /** All that the node would offer if nothing were wrong with it and nothing ran on it. */
    static FreeResources ofHardware(Host host) {
        Resources all = host.node().allocatable();
        return new FreeResources(
                host,
                null,
                all.cpuMillis(),
                all.memoryMiB(),
                all.pods(),
                host.cardsThat(_ -> true),
                null,
                host.extras());
    }

    /** What the node offers to jobs beside the foreign pods of {@code load}; no pod slot if it is out of service. */
    static FreeResources ofService(Host host, Node load) {
        Resources all = host.node().allocatable();
        Resources foreign = load.foreign();
        long[] extras = host.extras();
        foreign.extended().forEach((name, amount) -> {
            if (host.column(name) >= 0) {
                extras[host.column(name)] -= amount;
            }
        });
        long healthy = host.cardsThat(card -> card.fault() == null);
        return new FreeResources(
                host,
                null,
                all.cpuMillis() - foreign.cpuMillis(),
                all.memoryMiB() - foreign.memoryMiB(),
                load.outage() == null ? all.pods() - foreign.pods() : 0,
                Masks.lowest(healthy, Long.bitCount(healthy) - load.foreignCards()),
                null,
                extras);
    }

    /**
     * This empty node with jobs on it. The arrays are not copied.
     *
     * @param shares each card's state as {@link CardState} has it, or null if no card is shared
     * @param extras null if none are used
     */
    public FreeResources reducedTo(
            long cpuMillis, long memoryMiB, long pods, long idle, int @Nullable [] shares, long @Nullable [] extras) {
        return new FreeResources(
                host, this, cpuMillis, memoryMiB, pods, idle, shares, extras == null ? this.extras : extras);
    }

    /** What is left once a pod has taken its claim, which must fit. */
    FreeResources minus(Claim claim) {
        int[] states = shares;
        if (claim.mode() != CardMode.WHOLE && claim.cards() != 0) {
            int position = Long.numberOfTrailingZeros(claim.cards());
            states = shares == null ? new int[host.cardCount()] : shares.clone();
            states[position] = CardState.after(stateOf(position, claim.mode()), claim.mode(), claim.parts());
        }
        long[] rest = claim.extras().isEmpty() ? extras : extras.clone();
        claim.extras().forEach((name, amount) -> {
            if (host.column(name) >= 0) {
                rest[host.column(name)] -= amount;
            }
        });
        return empty().reducedTo(
                        cpuMillis - claim.cpuMillis(),
                        memoryMiB - claim.memoryMiB(),
                        pods - claim.pods(),
                        idle & ~claim.cards(),
                        states,
                        rest);
    }

    /** This room, with no more CPUs and memory than these, where they are given. */
    FreeResources atMost(Tres most) {
        if (most.isEmpty()) {
            return this;
        }
        long cpu = most.has(Tres.CPU) ? Math.min(cpuMillis, Math.round(most.get(Tres.CPU) * 1000)) : cpuMillis;
        long memory = most.has(Tres.MEMORY) ? Math.min(memoryMiB, (long) most.get(Tres.MEMORY)) : memoryMiB;
        return empty().reducedTo(cpu, memory, pods, idle, shares, extras);
    }

    /** Whether it has less of anything than another room of the same node, on neither of which a job runs. */
    boolean isLessThan(FreeResources other) {
        return cpuMillis < other.cpuMillis
                || memoryMiB < other.memoryMiB
                || pods < other.pods
                || idle != other.idle
                || !Arrays.equals(extras, other.extras);
    }

    public Host host() {
        return host;
    }

    /** The same node with no job on it. */
    FreeResources empty() {
        return empty == null ? this : empty;
    }

    /** Every job takes a pod slot. */
    boolean hasNoJob() {
        return pods == empty().pods;
    }

    public long cpuMillis() {
        return cpuMillis;
    }

    public long memoryMiB() {
        return memoryMiB;
    }

    public long pods() {
        return pods;
    }

    /** The healthy cards that no job uses. */
    public long idle() {
        return idle;
    }

    public int extraCount() {
        return extras.length;
    }

    public long extra(int column) {
        return extras[column];
    }

    /** The cards that could give so many shards or MPS shares, if they serve in that mode at all. */
    long cardsWithRoom(CardMode mode, int count) {
        return shares == null || mode == CardMode.WHOLE
                ? idle
                : idle | CardState.withRoom(shares, 0, shares.length, mode, count);
    }

    int partsLeft(int position, CardMode mode) {
        if ((idle >>> position & 1) != 0) {
            return host.parts(position, mode);
        }
        return shares == null ? 0 : CardState.left(shares[position], mode);
    }

    /** A card's {@link CardState} for a share that it has room for. */
    int stateOf(int position, CardMode mode) {
        return shares == null || (idle >>> position & 1) != 0
                ? CardState.unused(host.parts(position, mode), mode)
                : shares[position];
    }

    boolean hasSharedCards() {
        return shares != null;
    }

    /** The thousandths that are left of a card in use as shards or through MPS; 0 for any other card. */
    int milliLeft(int position) {
        int state = shares == null ? 0 : shares[position];
        CardMode mode = state > 0 ? CardMode.SHARD : CardMode.MPS;
        return state == 0 ? 0 : Stranding.milli(CardState.left(state, mode), host.parts(position, mode));
    }
}
