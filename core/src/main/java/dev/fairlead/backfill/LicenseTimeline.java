package dev.fairlead.backfill;

import dev.fairlead.request.Tres;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** How many of each licence are taken, as step functions of time. Licences belong to no node. */
public final class LicenseTimeline {
    private final Tres totals;
    private final long now;

    /** For each licence, how many are taken from each time until the next. The last step is 0. */
    private final Map<String, NavigableMap<Long, Double>> taken = new HashMap<>();

    private final Set<String> closed = new HashSet<>();

    LicenseTimeline(Tres totals, long now) {
        this.totals = totals;
        this.now = now;
    }

    /** Takes them whether or not they are free; negative amounts give them back. */
    void take(Tres licenses, long start, long end) {
        for (int i = 0; i < licenses.size() && start < end; i++) {
            NavigableMap<Long, Double> steps = stepsOf(licenses.name(i));
            steps.put(start, steps.floorEntry(start).getValue());
            steps.put(end, steps.floorEntry(end).getValue());
            double count = licenses.amount(i);
            steps.subMap(start, end).replaceAll((_, before) -> before + count);
        }
    }

    private NavigableMap<Long, Double> stepsOf(String license) {
        return taken.computeIfAbsent(license, _ -> new TreeMap<>(Map.of(Long.MIN_VALUE, 0.0)));
    }

    /** Lets no more jobs start now with any of these. */
    public void close(Tres licenses) {
        for (int i = 0; i < licenses.size(); i++) {
            closed.add(licenses.name(i));
        }
    }

    /** Whether the request's licences are free from this time on for as long as it needs at the least. */
    public boolean areFree(SlotRequest request, long start) {
        return request.licenses().isEmpty() || earliest(request, request.shortest(), start) == start;
    }

    /** The first time from {@code from} on at which they are free for the duration, or to the end of the window. */
    long earliest(SlotRequest request, long duration, long from) {
        Tres wanted = request.licenses();
        long start = from;
        for (int i = 0; i < wanted.size() && start < Seconds.NEVER; i++) {
            long shortage = firstShortage(wanted, i, start);
            if (shortage < Math.min(start + duration, Math.min(request.window().end(), Seconds.NEVER))) {
                Long next = stepsOf(wanted.name(i)).higherKey(shortage);
                boolean isClosedNow = shortage == now && closed.contains(wanted.name(i));
                start = isClosedNow ? now + 1 : next == null ? Seconds.NEVER : next;
                i = -1;
            }
        }
        return start;
    }

    /** The first moment from {@code start} on at which too few are left. */
    long lastsUntil(Tres wanted, long start) {
        long until = Seconds.NEVER;
        for (int i = 0; i < wanted.size(); i++) {
            until = Math.min(until, firstShortage(wanted, i, start));
        }
        return until;
    }

    private long firstShortage(Tres wanted, int index, long from) {
        String license = wanted.name(index);
        if (wanted.amount(index) == 0) {
            return Seconds.NEVER;
        } else if (from == now && closed.contains(license)) {
            return now;
        }
        NavigableMap<Long, Double> steps = stepsOf(license);
        double most = totals.get(license) - wanted.amount(index);
        for (Map.Entry<Long, Double> step : steps.tailMap(steps.floorKey(from)).entrySet()) {
            if (step.getValue() > most) {
                return Math.max(from, step.getKey());
            }
        }
        return Seconds.NEVER;
    }

    /** The first step from this time on at which a job that still held these would be in the way of another. */
    public long nextUseFrom(Tres licenses, long time) {
        long next = Seconds.NEVER;
        for (int i = 0; i < licenses.size(); i++) {
            for (Map.Entry<Long, Double> step :
                    stepsOf(licenses.name(i)).tailMap(time).entrySet()) {
                if (step.getValue() + licenses.amount(i) > totals.get(licenses.name(i))) {
                    next = Math.min(next, step.getKey());
                    break;
                }
            }
        }
        return next;
    }
}
