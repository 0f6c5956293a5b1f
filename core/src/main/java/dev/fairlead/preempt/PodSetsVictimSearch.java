package dev.fairlead.preempt;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.select.FreeResources;
import dev.fairlead.select.PodSetPortion;
import dev.fairlead.select.PodSetsRoom;
import dev.fairlead.select.PodSetsShape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds running jobs without which all of a job's pod sets have a place at a given time. It supposes gone the cheapest
 * candidates, as many as it takes, and then spares each that the job can do without, the dearest first.
 */
final class PodSetsVictimSearch {
    /** After so many searches for another layout, a candidate is spared only if the last layout can do without it. */
    private static final int MOST_SEARCHES = 100;

    private final BookingCalendar calendar;
    private final SlotRequest request;
    private final PodSetsShape job;
    private final long start;
    private final List<Candidate> cheapestFirst;
    private final BitSet gone = new BitSet();
    private final PodSetsRoom room;
    private Map<Integer, List<PodSetPortion>> layout = Map.of();
    private int searches;

    PodSetsVictimSearch(
            BookingCalendar calendar,
            SlotRequest request,
            PodSetsShape job,
            Collection<Candidate> candidates,
            long start) {
        this.calendar = calendar;
        this.request = request;
        this.job = job;
        this.start = start;
        cheapestFirst = candidates.stream()
                .filter(candidate -> candidate.goneBy() <= start
                        && IntStream.of(calendar.hostsOf(candidate.holder())).anyMatch(job.nodes()::contains))
                .sorted(Comparator.comparingDouble(Candidate::cost).thenComparingInt(Candidate::holder))
                .toList();
        cheapestFirst.forEach(candidate -> gone.set(candidate.holder()));
        room = PodSetsRoom.of(job, this::roomOf);
    }

    /** None if no set of them would do. */
    List<Candidate> victims() {
        if (!search()) {
            return List.of();
        }
        int tooFew = -1;
        int enough = cheapestFirst.size();
        while (enough - tooFew > 1) {
            int tried = (tooFew + enough) / 2;
            supposeGone(tried);
            if (search()) {
                enough = tried;
            } else {
                tooFew = tried;
            }
        }
        supposeGone(enough);
        List<Candidate> victims = new ArrayList<>();
        for (Candidate candidate : cheapestFirst.subList(0, enough).reversed()) {
            if (!spare(candidate)) {
                victims.add(candidate);
            }
        }
        return List.copyOf(victims);
    }

    private void supposeGone(int count) {
        BitSet changed = new BitSet();
        for (int place = 0; place < cheapestFirst.size(); place++) {
            int holder = cheapestFirst.get(place).holder();
            if (gone.get(holder) != (place < count)) {
                gone.flip(holder);
                IntStream.of(calendar.hostsOf(holder)).forEach(changed::set);
            }
        }
        refresh(changed.stream().toArray());
    }

    private boolean spare(Candidate candidate) {
        int[] hosts = calendar.hostsOf(candidate.holder());
        gone.clear(candidate.holder());
        refresh(hosts);
        if (IntStream.of(hosts).allMatch(this::holdsItsPart)
                || (room.mightSuffice() && searches++ < MOST_SEARCHES && search())) {
            return true;
        }
        gone.set(candidate.holder());
        refresh(hosts);
        return false;
    }

    private boolean holdsItsPart(int host) {
        List<PodSetPortion> here = layout.get(host);
        if (here == null) {
            return true;
        }
        FreeResources free = roomOf(host);
        return free != null && job.fits(here, free);
    }

    /** Keeps the layout if there is one. */
    private boolean search() {
        List<PodSetPortion> portions = room.layOut(null);
        if (!portions.isEmpty()) {
            layout = portions.stream().collect(Collectors.groupingBy(PodSetPortion::host));
        }
        return !portions.isEmpty();
    }

    private void refresh(int[] hosts) {
        for (int host : hosts) {
            room.put(host, roomOf(host));
        }
    }

    private @Nullable FreeResources roomOf(int host) {
        return calendar.roomWithout(host, gone::get, request, start);
    }
}
