package dev.fairlead.backfill;

import dev.fairlead.select.FreeResources;
import dev.fairlead.select.Need;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One node's bookings and reservations. Bookings are only worked into its {@link AvailabilityProfile} when someone looks, so a
 * quick pass pays next to nothing for the plans of nodes that are full.
 */
final class NodeTimeline {
    private final FreeResources empty;
    private final long now;
    private final List<Booking> bookings = new ArrayList<>();
    private List<Window> windows = List.of();
    private AvailabilityProfile profile;
    private int applied;
    private boolean hasExclusiveTenant;

    NodeTimeline(FreeResources empty, long now) {
        this.empty = empty;
        this.now = now;
        profile = new AvailabilityProfile(empty, now);
    }

    void reserve(Window window) {
        windows = new ArrayList<>(windows);
        windows.add(window);
        profile.reserve(window);
    }

    void book(Booking booking) {
        bookings.add(booking);
        hasExclusiveTenant |= booking.tenancy().exclusive();
        if (booking.start() <= now) {
            profile();
        }
    }

    AvailabilityProfile profile() {
        for (; applied < bookings.size(); applied++) {
            Booking booking = bookings.get(applied);
            profile.take(booking.claim(), booking.start(), booking.end());
        }
        return profile;
    }

    List<Booking> bookings() {
        return bookings;
    }

    /** The earliest start of a booking or reservation at or after this time. */
    long nextStartFrom(long time) {
        long next = Seconds.NEVER;
        for (Booking booking : bookings) {
            next = booking.start() >= time ? Math.min(next, booking.start()) : next;
        }
        for (Window window : windows) {
            next = window.start() >= time ? Math.min(next, window.start()) : next;
        }
        return next;
    }

    boolean hasRoomAtFirst(Need need) {
        return profile.hasRoomAtFirst(need);
    }

    boolean fitsNow(Need need, long duration, Window window) {
        return hasRoomAtFirst(need) && earliest(need, duration, window, now, now + 1) == now;
    }

    long earliest(Need need, long duration, Window window, long from, long cutoff) {
        return profile().earliest(need, duration, window, from, cutoff);
    }

    boolean fitsNow(Need need, long duration, SlotRequest request) {
        return hasRoomAtFirst(need) && earliest(need, duration, request, now, now + 1) == now;
    }

    /** As the profile has it, but clear of the bookings whose owners cannot share a node with the request's. */
    long earliest(Need need, long duration, SlotRequest request, long from, long cutoff) {
        long start = earliest(need, duration, request.window(), from, cutoff);
        while (start < cutoff) {
            Booking conflict = firstConflict(request, start, duration);
            if (conflict == null) {
                break;
            }
            start = earliest(need, duration, request.window(), conflict.end(), cutoff);
        }
        return start;
    }

    /** What stays free for the duration; null if a reservation or another owner keeps the request off the node. */
    @Nullable
    FreeResources room(long start, long duration, SlotRequest request) {
        return firstConflict(request, start, duration) == null
                ? profile().room(start, duration, request.window())
                : null;
    }

    /** The first moment from {@code start} on at which the room is not enough, or not the request's to have. */
    long lastsUntil(Predicate<FreeResources> isEnough, long start, SlotRequest request) {
        long until = profile().lastsUntil(isEnough, start, request.window());
        Booking conflict = firstConflict(request, start, Seconds.NEVER);
        return conflict == null ? until : Math.min(until, Math.max(start, conflict.start()));
    }

    /** The first booking in this span whose owner cannot share a node with the request's. */
    private @Nullable Booking firstConflict(SlotRequest request, long start, long duration) {
        if (!hasExclusiveTenant && !request.tenancy().exclusive()) {
            return null;
        }
        long end = Math.min(start + duration, request.window().end());
        Booking first = null;
        for (Booking booking : bookings) {
            if (booking.end() > start
                    && booking.start() < (first == null ? end : first.start())
                    && booking.tenancy().excludes(request.tenancy())) {
                first = booking;
            }
        }
        return first;
    }

    /** The room that there would be if these running jobs had ended by then. */
    @Nullable
    FreeResources roomWithout(IntPredicate isGone, long start, SlotRequest request) {
        long duration = request.shortest();
        AvailabilityProfile trial = new AvailabilityProfile(empty, start);
        windows.forEach(trial::reserve);
        for (Booking booking : bookings) {
            boolean overlaps = booking.end() > start && booking.start() < start + duration;
            if (overlaps && (booking.holder() == Booking.PLANNED || !isGone.test(booking.holder()))) {
                if (booking.tenancy().excludes(request.tenancy())
                        && booking.start() < request.window().end()) {
                    return null;
                }
                trial.take(booking.claim(), booking.start(), booking.end());
            }
        }
        return trial.room(start, duration, request.window());
    }

    void endAt(int holder, long end) {
        bookings.replaceAll(booking -> booking.holder() == holder
                ? new Booking(booking.claim(), booking.start(), end, holder, booking.tenancy())
                : booking);
        profile = new AvailabilityProfile(empty, now);
        windows.forEach(profile::reserve);
        applied = 0;
        profile();
    }
}
