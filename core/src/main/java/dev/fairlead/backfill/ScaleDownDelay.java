package dev.fairlead.backfill;

import dev.fairlead.select.Portion;
import java.util.List;

/**
 * How much longer a job would keep a node of a pool from being removed: the time by which it outlasts all that is
 * booked there. One long job on each of many nodes keeps them all, so long jobs are put together.
 */
final class ScaleDownDelay {
    private ScaleDownDelay() {}

    /** Of the places where a job of one node could start now, those with the least delay. */
    static List<Portion> least(BookingCalendar calendar, SlotRequest request, List<Portion> places, long duration) {
        if (!calendar.hasRemovableNodes()
                || !request.shape().isSingleNode()
                || request.shape().ask().spread()
                || places.size() < 2) {
            return places;
        }
        long least = places.stream()
                .mapToLong(place -> of(calendar, place, duration))
                .min()
                .orElseThrow();
        return places.stream()
                .filter(place -> of(calendar, place, duration) == least)
                .toList();
    }

    private static long of(BookingCalendar calendar, Portion place, long duration) {
        int host = place.room().host().index();
        if (!calendar.isRemovable(host)) {
            return 0;
        }
        long busyUntil = calendar.now();
        for (Booking booking : calendar.timeline(host).bookings()) {
            busyUntil = Math.max(busyUntil, booking.end());
        }
        return Seconds.isForeseeable(busyUntil, calendar.now())
                ? Math.max(0, calendar.now() + duration - busyUntil)
                : 0;
    }
}
