package dev.fairlead.cli.accounting;

import dev.fairlead.api.live.Measurements;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of sacct and sstat that say what was used. What was not measured is blank. */
final class UsageFields {
    /** Slurm measures these too, and scripts ask for them. */
    private static final List<String> NEVER_MEASURED = List.of("""
        MaxVMSize MaxVMSizeNode MaxVMSizeTask AveVMSize MaxRSSTask MaxPages MaxPagesNode MaxPagesTask AvePages MinCPU
        MinCPUNode MinCPUTask AveCPUFreq ReqCPUFreq ReqCPUFreqMin ReqCPUFreqMax ReqCPUFreqGov ConsumedEnergy
        ConsumedEnergyRaw MaxDiskRead MaxDiskReadNode MaxDiskReadTask AveDiskRead MaxDiskWrite MaxDiskWriteNode
        MaxDiskWriteTask AveDiskWrite TRESUsageInMaxNode TRESUsageInMaxTask TRESUsageInMin TRESUsageInMinNode
        TRESUsageInMinTask TRESUsageOutAve TRESUsageOutMax TRESUsageOutMaxNode TRESUsageOutMaxTask TRESUsageOutMin
        TRESUsageOutMinNode TRESUsageOutMinTask TRESUsageOutTot""".split("\\s+", -1));

    private final SizeUnits units;

    private UsageFields(SizeUnits units) {
        this.units = units;
    }

    static Stream<Field<Line>> in(SizeUnits units) {
        UsageFields fields = new UsageFields(units);
        return Stream.concat(
                Stream.<Field<Line>>of(
                        Field.of("TotalCPU", 10, it -> cpuTime(it.used().cpuMillis())),
                        Field.of("MaxRSS", 10, it -> units.used(it.used().maxRssBytes())),
                        Field.of("MaxRSSNode", 10, it -> it.used().maxRssNode()),
                        Field.of("AveRSS", 10, it -> units.used(each(memory(it.used()), it.parts()))),
                        Field.of("AveCPU", 10, it -> seconds(each(it.used().cpuMillis(), it.parts()))),
                        Field.of("UserCPU", 10, it -> cpuTime(userMillis(it.used()))),
                        Field.of("SystemCPU", 10, it -> cpuTime(it.used().systemCpuMillis())),
                        Field.of("TRESUsageInTot", 14, it -> fields.tres(it.used(), memory(it.used()), 1)),
                        Field.of("TRESUsageInAve", 14, it -> fields.tres(it.used(), memory(it.used()), it.parts())),
                        // Of several tasks, only the memory is measured for each.
                        Field.of(
                                "TRESUsageInMax",
                                14,
                                it -> fields.tres(
                                        it.parts() == 1 ? it.used() : Measurements.NONE,
                                        it.used().maxRssBytes(),
                                        1))),
                NEVER_MEASURED.stream().map(name -> Field.<Line>of(name, Math.max(10, name.length()), _ -> null)));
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
