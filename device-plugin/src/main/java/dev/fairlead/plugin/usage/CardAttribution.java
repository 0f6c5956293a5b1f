package dev.fairlead.plugin.usage;

import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.driver.CardReading;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Divides one reading of a card among processes. Jobs are ended for being idle, so a zero needs proof: that the whole
 * card was idle, or that what it did is known to be others' work. Anything less is not measured.
 *
 * @param known the processes of all the jobs that hold the card
 */
record CardAttribution(CardReading reading, GpuMode mode, Set<Long> known) {
    /** A card that holds more than this, and lists no process, hides them: it knows them by ids that we cannot see. */
    private static final long EMPTY_CARD_BYTES = 64 << 20;

    /** For a pod, which gets all that happens on a card that is its own. */
    CardShare ofPod(Set<Long> pids) {
        if (mode != GpuMode.WHOLE) {
            return of(pids);
        }
        Double utilization = reading.utilization();
        return new CardShare(
                utilization,
                (utilization != null && utilization > 0) || !reading.active().isEmpty(),
                reading.usedBytes() != null ? reading.usedBytes() : memory(pids));
    }

    CardShare of(Set<Long> pids) {
        Double utilization = utilization(pids);
        boolean active = !Collections.disjoint(reading.active().keySet(), pids);
        return new CardShare(utilization, active || (utilization != null && utilization > 0), memory(pids));
    }

    private @Nullable Double utilization(Set<Long> pids) {
        Double card = reading.utilization();
        if (card == null) {
            return null;
        }
        Set<Long> users = users();
        double own = reading.active().entrySet().stream()
                .filter(process -> pids.contains(process.getKey()))
                .mapToDouble(Map.Entry::getValue)
                .sum();
        boolean allKnown = users != null && !users.isEmpty() && known.containsAll(users);
        if (users != null && allKnown && pids.containsAll(users)) {
            return Math.max(card, Math.min(own, 100));
        }
        if (own > 0 || card == 0) {
            return Math.min(own, 100);
        }
        if (users == null || !allKnown) {
            return null;
        }
        // An MPS server's work may be booked to the server, or to any one of its clients.
        boolean othersWorked =
                mode != GpuMode.MPS && reading.active().values().stream().anyMatch(part -> part > 0);
        return othersWorked || Collections.disjoint(users, pids) ? Double.valueOf(0) : null;
    }

    private @Nullable Long memory(Set<Long> pids) {
        Map<Long, Long> contexts = reading.contexts();
        Set<Long> users = users();
        if (contexts == null || users == null) {
            return null;
        }
        long bytes = 0;
        for (Map.Entry<Long, Long> context : contexts.entrySet()) {
            if (pids.contains(context.getKey())) {
                if (context.getValue() == CardReading.UNKNOWN) {
                    return null;
                }
                bytes += context.getValue();
            }
        }
        return bytes > 0 || known.containsAll(users) ? Long.valueOf(bytes) : null;
    }

    /** The processes that may have given the card work, which an MPS server does only for its clients. */
    private @Nullable Set<Long> users() {
        Map<Long, Long> contexts = reading.contexts();
        Long used = reading.usedBytes();
        if (contexts == null || (contexts.isEmpty() && used != null && used > EMPTY_CARD_BYTES)) {
            return null;
        }
        Stream<Long> all = Stream.concat(contexts.keySet().stream(), reading.active().keySet().stream());
        if (mode != GpuMode.MPS) {
            return all.collect(toSet());
        }
        Set<Long> clients = reading.mpsClients();
        return clients == null
                ? null
                : all.filter(pid -> clients.contains(pid) || known.contains(pid))
                        .collect(toSet());
    }
}
