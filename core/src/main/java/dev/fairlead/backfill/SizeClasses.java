package dev.fairlead.backfill;

import dev.fairlead.policy.Member;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.JobShape;
import dev.fairlead.select.Need;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the requests for one fleet, and the calendars that they are placed in, so that like requests share a {@link SizeClass}. */
public final class SizeClasses {
    /** Each size class keeps a time for every node. Past this many times in all (32 MB), new requests get coarser size classes. */
    private static final int MOST_BOUNDS = 4 << 20;

    private record Key(Need need, long duration, Window window) {}

    private final Fleet fleet;
    private final Map<Key, SizeClass> sizeClasses = new HashMap<>();
    private long epochs;

    public SizeClasses(Fleet fleet) {
        this.fleet = fleet;
    }

    /** An empty calendar with so many licences to give. It takes the place of the one made before. */
    public BookingCalendar calendar(long now, Tres licenses) {
        return new BookingCalendar(fleet, licenses, now, () -> ++epochs);
    }

    /** The grace is the seconds that the job needs besides its limit, to start and to stop. */
    public SlotRequest request(
            JobShape shape, TimeLimit limit, TimeLimit minTime, long grace, Window window, Member owner) {
        Need need = shape.largest().least();
        SizeClass lowest = sizeClass(new Key(need.cardsAlone(), 1, window), null);
        long duration = roundedDown(Seconds.needed(minTime, grace));
        Key key = new Key(need.roundedDown(), duration, window);
        if ((long) sizeClasses.size() * fleet.hosts().size() > MOST_BOUNDS && !sizeClasses.containsKey(key)) {
            key = new Key(need.cardsAlone(), Long.highestOneBit(duration), window);
        }
        Tenancy tenancy = new Tenancy(owner, shape.largest().ask().jobWide().exclusiveUser());
        return new SlotRequest(shape, limit, minTime, grace, window, sizeClass(key, lowest), tenancy, 0, Seconds.NEVER);
    }

    private SizeClass sizeClass(Key key, @Nullable SizeClass below) {
        return sizeClasses.computeIfAbsent(key, _ -> new SizeClass(key.need(), key.duration(), key.window(), below));
    }

    /** Two steps to each doubling. */
    private static long roundedDown(long seconds) {
        return seconds & -Math.max(1, Long.highestOneBit(seconds) >> 1);
    }
}
