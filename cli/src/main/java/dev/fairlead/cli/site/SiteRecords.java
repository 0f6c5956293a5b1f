package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.PartitionRow;
import dev.fairlead.api.live.ReservationRow;
import dev.fairlead.cli.print.ShowRecord;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.policy.Access;
import dev.fairlead.policy.Billing;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Preemption;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Memory;
import dev.fairlead.request.Tres;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Nodes, partitions and reservations as {@code scontrol show} has them. A key that means nothing here is unset. */
final class SiteRecords {
    private SiteRecords() {}

    static ShowRecord node(SiteNode site, boolean detailed) {
        NodeRow row = site.row();
        NodeFacts node = site.facts();
        return new ShowRecord()
                .line("NodeName", row.name(), "CoresPerSocket", node.cpus())
                .line("CPUAlloc", node.inUse(Tres.CPU), "CPUEfctv", node.cpus(), "CPUTot", node.cpus())
                .also("CPULoad", "0.00")
                .line("AvailableFeatures", node.features())
                .line("ActiveFeatures", node.features())
                .line("Gres", node.gres())
                .line("GresDrain", detailed ? "N/A" : null)
                .line("GresUsed", detailed ? node.gresInUse() : null)
                .line("NodeAddr", row.name(), "NodeHostName", row.name())
                .line("RealMemory", node.memory(), "AllocMem", node.inUse(Tres.MEMORY))
                .also("FreeMem", site.freeMemory(), "Sockets", 1, "Boards", 1)
                .line("State", site.completeState().toUpperCase(Locale.ROOT), "ThreadsPerCore", 1, "TmpDisk", 0)
                .also("Weight", row.weight(), "Owner", "N/A", "MCS_label", "N/A")
                .line("Partitions", String.join(",", row.partitions()))
                .line("BootTime", "None", "SlurmdStartTime", "None")
                .line("LastBusyTime", "Unknown", "ResumeAfterTime", "None")
                .line("CfgTRES", configured(row))
                .line("AllocTRES", Spelling.tres(row.allocated()))
                .line("CurrentWatts", 0, "AveWatts", 0)
                .line("Reason", row.reason())
                .line("ReservationName", row.reservation());
    }

    static ShowRecord partition(PartitionRow row, Partition partition, Policy policy) {
        Memory usual = partition.resources().defaultMemory();
        Memory most = partition.resources().maxMemory();
        return new ShowRecord()
                .line("PartitionName", row.name())
                .line("AllowGroups", "ALL", "AllowAccounts", allowed(partition.accounts()))
                .also("AllowQos", allowed(partition.allowedQos()))
                .also("DenyAccounts", denied(partition.accounts()), "DenyQos", denied(partition.allowedQos()))
                .line("AllocNodes", "ALL", "Default", yesOrNo(row.isDefault()))
                .also("QoS", requireNonNullElse(partition.qos(), "N/A"))
                .line("DefaultTime", Spelling.span(row.defaultTime(), "NONE"), "DisableRootJobs", "NO")
                .also("ExclusiveUser", yesOrNo(partition.exclusiveUser()), "ExclusiveTopo", "NO")
                .also("GraceTime", partition.graceTime().toSeconds(), "Hidden", "NO")
                .line("MaxNodes", Objects.toString(row.maxNodes(), "UNLIMITED"))
                .also("MaxTime", Spelling.span(row.maxTime(), "UNLIMITED"), "MinNodes", minNodes(row))
                .also("LLN", yesOrNo(partition.placement() == Partition.Placement.SPREAD))
                .also("MaxCPUsPerNode", "UNLIMITED", "MaxCPUsPerSocket", "UNLIMITED")
                .line("Nodes", Spelling.orNull(row.nodeList()))
                .line("PriorityJobFactor", row.priorityFactor(), "PriorityTier", row.priorityTier())
                .also("RootOnly", "NO", "ReqResv", "NO")
                .also("OverSubscribe", partition.resources().exclusive() ? "EXCLUSIVE" : "NO")
                .line("OverTimeLimit", "NONE")
                .also("PreemptMode", preemptMode(partition, policy.preemption()))
                .line("State", row.state(), "TotalCPUs", count(row.configured(), Tres.CPU))
                .also("TotalNodes", count(row.configured(), Tres.NODE), "SelectTypeParameters", "NONE")
                .line("JobDefaults", Spelling.orNull(jobDefaults(partition)))
                .line(usual.per() == Memory.Per.CPU ? "DefMemPerCPU" : "DefMemPerNode", usual.mib())
                .also(
                        most != null && most.per() == Memory.Per.CPU ? "MaxMemPerCPU" : "MaxMemPerNode",
                        most == null ? "UNLIMITED" : most.mib())
                .line("TRES", Spelling.tres(row.configured()))
                .line("TRESBillingWeights", billingWeights(partition));
    }

    static ShowRecord reservation(ReservationRow row, ClusterView view, Spelling spelling) {
        long cpus = cpusOf(row, view);
        return new ShowRecord()
                .line("ReservationName", row.name(), "StartTime", spelling.time(row.start(), ""))
                .also("EndTime", spelling.time(row.end(), "Unknown"))
                .also("Duration", row.end() == null ? "UNLIMITED" : Spelling.span(row.end() - row.start(), ""))
                .line("Nodes", Spelling.orNull(row.nodeList()))
                .also("NodeCnt", HostList.expand(row.nodeList()).size(), "CoreCnt", cpus)
                .also("Features", "(null)", "PartitionName", "(null)", "Flags", String.join(",", flagsOf(row)))
                .line("TRES", Tres.CPU + "=" + cpus)
                .line("Users", Spelling.orNull(String.join(",", row.users())), "Groups", "(null)")
                .also("Accounts", Spelling.orNull(String.join(",", row.accounts())), "Licenses", "(null)")
                .also("State", row.start() > view.now() ? "INACTIVE" : "ACTIVE", "BurstBuffer", "(null)")
                .line("MaxStartDelay", "(null)");
    }

    static String configured(NodeRow row) {
        Map<String, Double> amounts = new TreeMap<>(row.configured());
        amounts.remove(Tres.NODE);
        return Spelling.tres(amounts);
    }

    /** Slurm has 0 where nothing is set. */
    static int minNodes(PartitionRow row) {
        return row.minNodes() == 1 ? 0 : row.minNodes();
    }

    static Object preemptMode(Partition partition, Preemption preemption) {
        return preemption.by() == Preemption.By.NOTHING
                ? "OFF"
                : requireNonNullElse(partition.preemptMode(), preemption.mode());
    }

    static String jobDefaults(Partition partition) {
        List<String> perGpu = new ArrayList<>(List.of(
                "DefCpuPerGPU=" + partition.resources().defaultCpusPerGpu(),
                "DefMemPerGPU=" + partition.resources().defaultMemoryPerGpuMiB()));
        perGpu.removeIf(setting -> setting.endsWith("=0"));
        return String.join(",", perGpu);
    }

    /** Null if none are set. That of memory is for each MiB, as in Slurm when it has no unit. */
    static @Nullable String billingWeights(Partition partition) {
        Tres weights = partition.billing().weights();
        return weights.equals(Billing.DEFAULT.weights())
                ? null
                : weights.asMap().entrySet().stream()
                        .map(each -> each.getKey() + "="
                                + BigDecimal.valueOf(each.getValue())
                                        .stripTrailingZeros()
                                        .toPlainString())
                        .collect(Collectors.joining(","));
    }

    static List<String> flagsOf(ReservationRow row) {
        return row.maintenance() ? List.of("MAINT", "SPEC_NODES") : List.of("SPEC_NODES");
    }

    static long cpusOf(ReservationRow row, ClusterView view) {
        Set<String> names = Set.copyOf(HostList.expand(row.nodeList()));
        return view.nodes().stream()
                .filter(node -> names.contains(node.name()))
                .mapToLong(node -> count(node.configured(), Tres.CPU))
                .sum();
    }

    private static long count(Map<String, Double> amounts, String name) {
        return amounts.getOrDefault(name, 0.0).longValue();
    }

    private static String yesOrNo(boolean yes) {
        return yes ? "YES" : "NO";
    }

    private static String allowed(Access access) {
        return access.allow().isEmpty() ? "ALL" : String.join(",", access.allow());
    }

    private static @Nullable String denied(Access access) {
        return access.deny().isEmpty() ? null : String.join(",", access.deny());
    }
}
