package dev.fairlead.cli.accounting;

import dev.fairlead.api.live.Measurements;
import dev.fairlead.cli.print.Spelling;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The fields of sacct and sstat that say what was used. What was not measured is blank. */
final class UsageFields {
    private final SizeUnits units;
    private final boolean unmeasuredIsZero;

    private UsageFields(SacctFields.Style style) {
        this.units = style.units();
        this.unmeasuredIsZero = style.unmeasuredIsZero();
    }

    static Map<String, Function<HistoryLine, @Nullable Object>> in(SacctFields.Style style) {
        return new UsageFields(style).byName();
    }

    private Map<String, Function<HistoryLine, @Nullable Object>> byName() {
        Map<String, Function<HistoryLine, @Nullable Object>> fields = new HashMap<>();
        fields.put("TotalCPU", it -> cpuTime(it, it.used().cpuMillis()));
        fields.put("UserCPU", it -> cpuTime(it, userMillis(it.used())));
        fields.put("SystemCPU", it -> cpuTime(it, it.used().systemCpuMillis()));
        fields.put("AveCPU", it -> seconds(each(it.used().cpuMillis(), it.parts())));
        fields.put("MaxRSS", it -> units.used(it.used().maxRssBytes()));
        fields.put("MaxRSSNode", it -> it.used().maxRssNode());
        fields.put("AveRSS", it -> units.used(each(memory(it.used()), it.parts())));
        fields.put("TRESUsageInTot", it -> tres(it.used(), memory(it.used()), 1));
        fields.put("TRESUsageInAve", it -> tres(it.used(), memory(it.used()), it.parts()));
        // Of several tasks, only the memory is measured for each.
        fields.put(
                "TRESUsageInMax",
                it -> tres(
                        it.parts() == 1 ? it.used() : Measurements.NONE,
                        it.used().maxRssBytes(),
                        1));
        return fields;
    }

    /** A job that never started is known to have used none. */
    private @Nullable String cpuTime(HistoryLine line, @Nullable Long millis) {
        return millis == null && (unmeasuredIsZero || !line.job().hasStarted()) ? seconds(0L) : cpuTime(millis);
    }

    /** As Slurm has it: {@code 01:02.345} below an hour, and whole seconds from there on. */
    private static @Nullable String cpuTime(@Nullable Long millis) {
        return millis == null || millis <= 0 || millis >= 3_600_000
                ? seconds(millis)
                : String.format(Locale.ROOT, "%02d:%02d.%03d", millis / 60_000, millis / 1000 % 60, millis % 1000);
    }

    private static @Nullable String seconds(@Nullable Long millis) {
        return millis == null ? null : Spelling.span(millis / 1000, "");
    }

    private static @Nullable Long userMillis(Measurements used) {
        Long all = used.cpuMillis();
        Long system = used.systemCpuMillis();
        return all == null || system == null ? null : Long.valueOf(Math.max(0, all - system));
    }

    /** Of all its tasks: what they hold while they run, and afterwards their peaks. */
    private static @Nullable Long memory(Measurements used) {
        return used.rssBytes() == null ? used.totalMaxRssBytes() : used.rssBytes();
    }

    private static @Nullable Long each(@Nullable Long total, int parts) {
        return total == null ? null : Long.valueOf(total / parts);
    }

    private String tres(Measurements used, @Nullable Long memory, int parts) {
        Double utilization = used.gpuUtilization();
        StringJoiner text = new StringJoiner(",");
        add(text, "cpu", seconds(each(used.cpuMillis(), parts)));
        add(text, "gres/gpumem", units.used(each(used.maxGpuMemoryBytes(), parts)));
        add(text, "gres/gpuutil", utilization == null ? null : Long.toString(Math.round(utilization / parts)));
        add(text, "mem", units.used(each(memory, parts)));
        return text.toString();
    }

    private static void add(StringJoiner text, String name, @Nullable String amount) {
        if (amount != null) {
            text.add(name + "=" + amount);
        }
    }
}
