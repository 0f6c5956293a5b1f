package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import dev.fairlead.schedule.Decision.Forecast;
import dev.fairlead.schedule.Prospect.Booked;
import dev.fairlead.select.Host;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When and where each waiting job is to start, as one deep pass found it. Immutable, and for any thread. */
public final class Plan {
    public static final Plan NONE = new Plan(List.of(), AbsentNodes.NONE, Map.of(), true, Scaling.NONE);

    record Entry(WaitingJob job, Prospect found) {}

    private final List<Host> hosts;
    private final AbsentNodes absent;
    private final Map<JobId, Entry> entries;
    private final boolean complete;
    private final Scaling scaling;

    Plan(List<Host> hosts, AbsentNodes absent, Map<JobId, Entry> entries, boolean complete, Scaling scaling) {
        this.hosts = hosts;
        this.absent = absent;
        this.entries = entries;
        this.complete = complete;
        this.scaling = scaling;
    }

    /** Empty for a job that a limit holds back, that nothing can run, or that waits for a job with no time limit. */
    public Optional<Forecast> forecast(JobId job) {
        Entry entry = entries.get(job);
        return entry != null && entry.found() instanceof Booked booked
                ? Optional.ofNullable(booked.forecast())
                : Optional.empty();
    }

    /** How many jobs have nodes booked for them. */
    public int size() {
        return (int) entries.values().stream()
                .filter(entry -> entry.found() instanceof Booked)
                .count();
    }

    /** False if the time ran out. The jobs that were not reached keep what the plan before had for them. */
    public boolean complete() {
        return complete;
    }

    /** Which nodes to ask for, and which to keep. {@link #NONE} wants none only because nothing is planned yet. */
    public Scaling scaling() {
        return scaling;
    }

    AbsentNodes absent() {
        return absent;
    }

    List<Host> hosts() {
        return hosts;
    }

    /**
     * Null if the job was not planned, or it or one of its nodes has changed since.
     *
     * @param indexes what each of {@link #hosts} is numbered now
     */
    @Nullable
    Prospect resultOf(WaitingJob job, int[] indexes) {
        Entry entry = entries.get(job.id());
        if (entry == null || !Objects.equals(entry.job(), job)) {
            return null;
        }
        return entry.found() instanceof Booked booked ? renumbered(booked, indexes) : entry.found();
    }

    private static @Nullable Booked renumbered(Booked booked, int[] indexes) {
        Slot slot = booked.slot();
        boolean unchanged = true;
        for (var claim : slot.claims()) {
            if (indexes[claim.host()] < 0) {
                return null;
            }
            unchanged &= indexes[claim.host()] == claim.host();
        }
        if (unchanged) {
            return booked;
        }
        var claims = slot.claims().stream()
                .map(claim -> claim.on(indexes[claim.host()]))
                .toList();
        return new Booked(
                booked.route(),
                new Slot(slot.start(), slot.end(), slot.limit(), claims),
                booked.forecast(),
                booked.preempts(),
                booked.newNodes());
    }
}
