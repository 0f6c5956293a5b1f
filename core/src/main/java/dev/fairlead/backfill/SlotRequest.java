package dev.fairlead.backfill;

import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.select.Claim;
import dev.fairlead.select.JobShape;
import dev.fairlead.select.Shape;
import java.util.List;

/** A job's shape and how long it wants it for. {@link SizeClasses} makes these. */
public final class SlotRequest {
    private final JobShape job;
    private final Shape shape;
    private final TimeLimit limit;
    private final TimeLimit minTime;
    private final long grace;
    private final Window window;
    private final SizeClass sizeClass;
    private final Tenancy tenancy;
    private final long notBefore;
    private final long notAfter;
    private final boolean asksOfTopology;

    SlotRequest(
            JobShape job,
            TimeLimit limit,
            TimeLimit minTime,
            long grace,
            Window window,
            SizeClass sizeClass,
            Tenancy tenancy,
            long notBefore,
            long notAfter) {
        this.notAfter = notAfter;
        this.tenancy = tenancy;
        this.notBefore = notBefore;
        this.job = job;
        shape = job.largest();
        asksOfTopology = job.compactness().binds() || job.compactness().prefers();
        this.limit = limit;
        this.minTime = minTime;
        this.grace = grace;
        this.window = window;
        this.sizeClass = sizeClass;
    }

    public JobShape job() {
        return job;
    }

    /** That of the job's largest pod set, which for most jobs is all of it. */
    public Shape shape() {
        return shape;
    }

    /** At hand because a pass asks it of every job. */
    public boolean asksOfTopology() {
        return asksOfTopology;
    }

    public Tres licenses() {
        return shape.ask().jobWide().licenses();
    }

    Tenancy tenancy() {
        return tenancy;
    }

    /** The same request, for a search that looks only from this time on. */
    SlotRequest notBefore(long time) {
        return new SlotRequest(job, limit, minTime, grace, window, sizeClass, tenancy, time, notAfter);
    }

    /** The same for a shape that differs only in what it asks of the topology, and for a start by this time. */
    public SlotRequest as(JobShape other, long lastStart) {
        return new SlotRequest(other, limit, minTime, grace, window, sizeClass, tenancy, notBefore, lastStart);
    }

    /** Whether the slot starts in time, on nodes as close together as the job requires. */
    public boolean isMetBy(Slot slot) {
        return !isTooLateAt(slot.start()) && job.compactness().isMetBy(slot.claims());
    }

    /** Where a search for a slot after now begins. */
    long firstAfter(long now) {
        return Math.max(now + 1, notBefore);
    }

    public Window window() {
        return window;
    }

    /** The seconds for which it needs its room at the least. */
    public long shortest() {
        return Seconds.needed(minTime, grace);
    }

    long longest() {
        return Seconds.needed(limit, grace);
    }

    SizeClass sizeClass() {
        return sizeClass;
    }

    /** A slot with as much of the time limit as there is time for until the claims' room ends. */
    Slot slot(long start, long until, List<Claim> claims) {
        TimeLimit granted = limitWithin(until - start);
        return new Slot(start, start + Seconds.booked(granted, grace), granted, claims);
    }

    /**
     * The limit under which it would run if its room lasted for so many seconds: its own, or as many whole minutes as
     * there is time for.
     */
    private TimeLimit limitWithin(long seconds) {
        if (seconds >= longest() || seconds >= Seconds.NEVER / 2) {
            return limit;
        }
        long usable = Math.max(1, seconds - grace);
        return new TimeLimit(Math.max(usable / 60 * 60, Math.min(usable, minTime.seconds())));
    }

    /** Whether it wants to start sooner, or would not have its minimum time, or any, before its window closes. */
    boolean isTooLateAt(long start) {
        return start > notAfter
                || (window.end() < Seconds.NEVER
                        && start + (limit.exceeds(minTime) ? shortest() : grace + 1) > window.end());
    }
}
