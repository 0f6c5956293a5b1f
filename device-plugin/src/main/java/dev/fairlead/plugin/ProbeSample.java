package dev.fairlead.plugin;

import dev.fairlead.plugin.driver.CardReading;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One reading of a card as probe prints it, for a person to hold against nvidia-smi. */
final class ProbeSample {
    private ProbeSample() {}

    static String of(String uuid, CardReading reading) {
        var text = new StringBuilder("%s: utilisation %s, memory %s of %s%n"
                .formatted(
                        uuid, percent(reading.utilization()), size(reading.usedBytes()), size(reading.totalBytes())));
        Map<Long, Long> contexts = reading.contexts();
        Set<Long> clients = reading.mpsClients();
        Set<Long> pids = new TreeSet<>(reading.active().keySet());
        if (contexts == null) {
            text.append("  the driver does not list its processes\n");
        } else {
            pids.addAll(contexts.keySet());
        }
        for (long pid : pids) {
            text.append("  %s %d: utilisation %s, memory %s%n"
                    .formatted(
                            clients != null && clients.contains(pid) ? "MPS client" : "process",
                            pid,
                            percent(reading.active().get(pid)),
                            size(contexts == null ? null : contexts.get(pid))));
        }
        return text.toString();
    }

    private static String percent(@Nullable Double value) {
        return value == null ? "-" : String.format(Locale.ROOT, "%.0f%%", value);
    }

    private static String size(@Nullable Long bytes) {
        return bytes == null || bytes == CardReading.UNKNOWN ? "-" : (bytes >> 20) + " MiB";
    }
}
