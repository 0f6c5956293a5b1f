package dev.fairlead.cli.accounting;

import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.RuledLayout;
import dev.fairlead.cli.session.Logins;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every field of sacct and sstat. One that nothing here gives a value prints what Slurm prints when it is unset. */
final class SacctFields {
    /** Those of --long. */
    static final String LONG = """
        JobID JobIDRaw JobName Partition MaxVMSize MaxVMSizeNode MaxVMSizeTask AveVMSize MaxRSS MaxRSSNode MaxRSSTask
        AveRSS MaxPages MaxPagesNode MaxPagesTask AvePages MinCPU MinCPUNode MinCPUTask AveCPU NTasks AllocCPUS
        Elapsed State ExitCode AveCPUFreq ReqCPUFreqMin ReqCPUFreqMax ReqCPUFreqGov ReqMem ConsumedEnergy MaxDiskRead
        MaxDiskReadNode MaxDiskReadTask AveDiskRead MaxDiskWrite MaxDiskWriteNode MaxDiskWriteTask AveDiskWrite
        ReqTRES AllocTRES TRESUsageInAve TRESUsageInMax TRESUsageInMaxNode TRESUsageInMaxTask TRESUsageInMin
        TRESUsageInMinNode TRESUsageInMinTask TRESUsageInTot TRESUsageOutMax TRESUsageOutMaxNode TRESUsageOutMaxTask
        TRESUsageOutAve TRESUsageOutTot""";

    /** With their widths, in Slurm's order, since the start of a name stands for the first field that has it. */
    private static final String WIDTHS = """
        Account:10 AdminComment:15 AllocCPUS:10 AllocNodes:10 AllocTRES:10 AssocID:7 AveCPU:10 AveCPUFreq:10
        AveDiskRead:14 AveDiskWrite:14 AvePages:10 AveRSS:10 AveVMSize:10 BlockID:16 Cluster:10 Comment:14
        Constraints:19 ConsumedEnergy:14 ConsumedEnergyRaw:17 Container:19 CPUTime:10 CPUTimeRAW:10 DBIndex:-21
        DerivedExitCode:15 Elapsed:10 ElapsedRaw:10 Eligible:19 End:19 ExitCode:8 Extra:14 FailedNode:8 Flags:19 GID:6
        Group:9 JobID:-12 JobIDRaw:-12 JobName:10 Layout:9 Licenses:10 MaxDiskRead:12 MaxDiskReadNode:15
        MaxDiskReadTask:15 MaxDiskWrite:12 MaxDiskWriteNode:16 MaxDiskWriteTask:16 MaxPages:8 MaxPagesNode:12
        MaxPagesTask:14 MaxRSS:10 MaxRSSNode:10 MaxRSSTask:10 MaxVMSize:10 MaxVMSizeNode:14 MaxVMSizeTask:14
        McsLabel:12 MinCPU:10 MinCPUNode:10 MinCPUTask:10 NCPUS:10 NNodes:8 NodeList:15 NTasks:8 Partition:10
        Planned:10 PlannedCPU:10 PlannedCPURAW:13 Priority:10 QOS:10 QOSRAW:6 QOSREQ:10 Reason:22 ReqCPUFreq:10
        ReqCPUFreqGov:13 ReqCPUFreqMax:13 ReqCPUFreqMin:13 ReqCPUS:8 ReqMem:10 ReqNodes:8 ReqTRES:10 Reservation:20
        ReservationId:8 Restarts:8 SLUID:14 Start:19 State:10 StdErr:20 StdIn:20 StdOut:20 Submit:19 SubmitLine:20
        Suspended:10 SystemComment:15 SystemCPU:10 Timelimit:10 TimelimitRaw:10 TotalCPU:10 TRESUsageInAve:14
        TRESUsageInMax:14 TRESUsageInMaxNode:18 TRESUsageInMaxTask:18 TRESUsageInMin:14 TRESUsageInMinNode:18
        TRESUsageInMinTask:18 TRESUsageInTot:14 TRESUsageOutAve:15 TRESUsageOutMax:15 TRESUsageOutMaxNode:19
        TRESUsageOutMaxTask:19 TRESUsageOutMin:15 TRESUsageOutMinNode:19 TRESUsageOutMinTask:19 TRESUsageOutTot:15
        UID:6 User:9 UserCPU:10 WCKey:10 WCKeyID:10 WorkDir:20 Namespace:12 Workload:20 Message:-60""";

    /** {@code -o ALL} begins with these, in places that scripts may count on. */
    private static final String FIRST_OF_ALL = """
        JobID JobIDRaw JobName User Partition Account QOS Cluster State Reason ExitCode DerivedExitCode Submit
        Eligible Start End Elapsed ElapsedRaw Timelimit TimelimitRaw CPUTime CPUTimeRAW NodeList NNodes AllocNodes
        AllocCPUS NCPUS NTasks ReqCPUS ReqNodes ReqMem ReqTRES AllocTRES Priority Restarts Comment Constraints
        Reservation WorkDir Namespace Message TotalCPU MaxRSS MaxVMSize AveRSS AveCPU UserCPU SystemCPU
        MaxDiskRead MaxDiskWrite ConsumedEnergy UID GID Group WCKey Workload""";

    private record Unset(String ofJob, String ofStep) {}

    /** Any other is blank. */
    private static final Map<String, Unset> UNSET = Map.ofEntries(
            Map.entry("AveCPUFreq", new Unset("", "0")),
            Map.entry("DBIndex", new Unset("0", "0")),
            Map.entry("Layout", new Unset("", "Unknown")),
            Map.entry("ReqCPUFreq", new Unset("Unknown", "0")),
            Map.entry("ReqCPUFreqGov", new Unset("Unknown", "0")),
            Map.entry("ReqCPUFreqMax", new Unset("Unknown", "0")),
            Map.entry("ReqCPUFreqMin", new Unset("Unknown", "0")),
            Map.entry("Suspended", new Unset("00:00:00", "00:00:00")),
            Map.entry("WCKeyID", new Unset("0", "")));

    /**
     * How values are spelled.
     *
     * @param unmeasuredIsZero whether a CPU time that was not measured is zero, and not blank
     */
    record Style(SizeUnits units, boolean expandsPatterns, boolean unmeasuredIsZero) {}

    private SacctFields() {}

    static List<Field<HistoryLine>> in(Style style, Logins logins) {
        Map<String, Function<HistoryLine, @Nullable Object>> values = AllocationFields.in(style);
        values.putAll(UsageFields.in(style));
        values.put("UID", it -> ofOwner(it, logins, logins::uid));
        values.put("GID", it -> ofOwner(it, logins, logins::gid));
        values.put("Group", it -> ofOwner(it, logins, logins::group));
        return words(WIDTHS)
                .map(entry -> entry.split(":", 2))
                .map(entry ->
                        Field.of(entry[0], Integer.parseInt(entry[1]), values.getOrDefault(entry[0], unset(entry[0]))))
                .toList();
    }

    static List<Field<HistoryLine>> choose(String format, List<Field<HistoryLine>> fields) {
        String all = Stream.concat(words(FIRST_OF_ALL), fields.stream().map(Field::name))
                .distinct()
                .collect(joining(","));
        return RuledLayout.choose(format.replaceAll("(?i)(?<![^,\\s])al{0,2}(?![^,\\s])", all), fields);
    }

    static void printNames(List<Field<HistoryLine>> fields, PrintStream out) {
        RuledLayout.printNames(fields.stream().map(Field::name), 19, out);
    }

    private static @Nullable Object ofOwner(HistoryLine line, Logins logins, UnaryOperator<String> part) {
        String user = line.row().user();
        return user == null || logins.uidIfKnown(user).isEmpty() ? null : line.ofJob(part.apply(user));
    }

    private static Function<HistoryLine, @Nullable Object> unset(String name) {
        Unset text = UNSET.get(name);
        return line -> text == null ? null : line.step() == null ? text.ofJob : text.ofStep;
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.split("\\s+", -1));
    }
}
