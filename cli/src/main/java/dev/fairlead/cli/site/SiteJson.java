package dev.fairlead.cli.site;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.PartitionRow;
import dev.fairlead.api.live.ReservationRow;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Memory;
import dev.fairlead.request.Tres;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Nodes, partitions and reservations in Slurm's JSON. */
record SiteJson(SlurmJson json) {
    /** Nodes are one element of sinfo's list if they agree in all that it says of them. */
    private static final Field<NodeGroup> ALIKE = Field.of("", 0, group -> {
        SiteNode node = group.nodes().getFirst();
        NodeRow row = node.row();
        return List.of(
                group.partition().name(),
                node.completeState(),
                row.features(),
                row.weight(),
                row.configured(),
                node.facts().gres(),
                node.facts().gresInUse(),
                node.freeMemory(),
                Objects.toString(row.reason()),
                Objects.toString(row.reservation()));
    });

    /** All that {@code sinfo --json} prints. The view has the chosen nodes and partitions. */
    void printGroups(ClusterView view, List<SiteNode> nodes, Comparator<NodeGroup> order, Policy policy) {
        List<NodeGroup> groups = NodeGroup.alike(view.partitions(), nodes, List.of(ALIKE), false).stream()
                .sorted(order)
                .toList();
        json.print(view, json.answer().setRows("sinfo", json.rows(groups, group -> group(group, policy))));
    }

    SlurmObject updated(long now) {
        return json.object("updated").set("last_update", now);
    }

    SlurmObject node(SiteNode node) {
        NodeRow row = node.row();
        NodeFacts facts = node.facts();
        return json.object("node")
                .set("cores", facts.cpus())
                .set("free_mem", node.freeMemory())
                .set("cpus", facts.cpus())
                .set("effective_cpus", facts.cpus())
                .set("features", row.features())
                .set("active_features", row.features())
                .set("gres", facts.hasGres() ? facts.gres() : null)
                .set("gres_used", facts.hasGres() ? facts.gresInUse() : null)
                .set("name", row.name())
                .set("address", row.name())
                .set("hostname", row.name())
                .set("state", stateOf(node))
                .set("partitions", row.partitions())
                .set("real_memory", facts.memory())
                .set("reason", row.reason() == null ? null : facts.reason())
                .set("reason_changed_at", reasonTime(facts))
                .set("reason_set_by_user", reasonTime(facts) == null ? null : facts.reasonAuthor())
                .set("reservation", row.reservation())
                .set("alloc_memory", facts.inUse(Tres.MEMORY))
                .set("alloc_cpus", facts.inUse(Tres.CPU))
                .set("alloc_idle_cpus", facts.cpus() - facts.inUse(Tres.CPU))
                .set("tres_used", Spelling.tres(row.allocated()))
                .set("tres_weighted", facts.inUse(Tres.CPU))
                .set("weight", row.weight())
                .set("tres", SiteRecords.configured(row));
    }

    SlurmObject partition(PartitionRow row, Policy policy) {
        SlurmObject object = json.object("partition")
                .set("nodes.configured", row.nodeList())
                .set("nodes.total", row.configured().get(Tres.NODE))
                .set("tres.configured", Spelling.tres(row.configured()))
                .set("cpus.total", row.configured().get(Tres.CPU))
                .setMinutes("defaults.time", row.defaultTime())
                .set("maximums.nodes", row.maxNodes())
                .setMinutes("maximums.time", row.maxTime())
                .set("minimums.nodes", SiteRecords.minNodes(row))
                .set("name", row.name())
                .set("priority.job_factor", row.priorityFactor())
                .set("priority.tier", row.priorityTier())
                .set("partition.state", row.state());
        Partition partition = policy.partitions().get(row.name());
        if (partition == null) {
            return object;
        }
        Memory usual = partition.resources().defaultMemory();
        Memory most = partition.resources().maxMemory();
        if (partition.resources().exclusive()) {
            object.set("maximums.shares", 0).set("maximums.oversubscribe.jobs", 0);
        }
        if (most != null) {
            object.set(memoryKey("maximums", most), most.mib());
        }
        return object.set(
                        "accounts.allowed",
                        String.join(",", partition.accounts().allow()))
                .set("accounts.deny", String.join(",", partition.accounts().deny()))
                .set("qos.allowed", String.join(",", partition.allowedQos().allow()))
                .set("qos.deny", String.join(",", partition.allowedQos().deny()))
                .set("qos.assigned", partition.qos())
                .set("tres.billing_weights", SiteRecords.billingWeights(partition))
                .set(memoryKey("defaults", usual), usual.mib())
                .set("defaults.job", SiteRecords.jobDefaults(partition))
                .set("grace_time", partition.graceTime().toSeconds());
    }

    SlurmObject reservation(ReservationRow row, ClusterView view) {
        long cpus = SiteRecords.cpusOf(row, view);
        return json.object("reservation")
                .set("accounts", String.join(",", row.accounts()))
                .set("core_count", cpus)
                .set("end_time", row.end() == null ? SlurmObject.INFINITE : Double.valueOf((double) row.end()))
                .set("flags", SiteRecords.flagsOf(row))
                .set("name", row.name())
                .set("node_count", HostList.expand(row.nodeList()).size())
                .set("node_list", row.nodeList())
                .set("start_time", row.start())
                .set("tres", Tres.CPU + "=" + cpus)
                .set("users", String.join(",", row.users()));
    }

    private SlurmObject group(NodeGroup group, Policy policy) {
        SiteNode first = group.nodes().getFirst();
        NodeRow row = first.row();
        NodeFacts facts = first.facts();
        SlurmObject object = json.object("node-group")
                .set("node.state", stateOf(first))
                .set("nodes.nodes", HostList.expand(group.names()))
                .set("memory.allocated", facts.inUse(Tres.MEMORY))
                .set("features.total", String.join(",", row.features()))
                .set("features.active", String.join(",", row.features()))
                .set("gres.total", facts.hasGres() ? facts.gres() : null)
                .set("gres.used", facts.hasGres() ? facts.gresInUse() : null)
                .set("reason.description", row.reason() == null ? null : facts.reason())
                .set("reason.time", reasonTime(facts))
                .set("reason.user", reasonTime(facts) == null ? null : facts.reasonAuthor())
                .set("reservation", row.reservation())
                .set("partition", partition(group.partition(), policy));
        Map.of("nodes.", group.nodesByState(), "cpus.", group.cpusByState()).forEach((key, counts) -> {
            String[] each = counts.split("/", -1);
            object.set(key + "allocated", each[0])
                    .set(key + "idle", each[1])
                    .set(key + "other", each[2])
                    .set(key + "total", each[3]);
        });
        Stream.of("minimum", "maximum")
                .forEach(end -> object.set("cpus." + end, facts.cpus())
                        .set("cores." + end, facts.cpus())
                        .set("memory." + end, facts.memory())
                        .set("memory.free." + end, first.freeMemory())
                        .set("weight." + end, row.weight()));
        return object;
    }

    private static List<String> stateOf(SiteNode node) {
        return List.of(node.completeState().toUpperCase(Locale.ROOT).split("\\+", -1));
    }

    private static String memoryKey(String group, Memory memory) {
        return group + ".partition_memory_per_" + (memory.per() == Memory.Per.CPU ? "cpu" : "node");
    }

    /** Null unless the reason is signed. */
    private static @Nullable Long reasonTime(NodeFacts node) {
        Spelling standard = new Spelling(node.spelling().zone());
        try {
            return LocalDateTime.parse(new NodeFacts(node.row(), standard).reasonTime())
                    .atZone(standard.zone())
                    .toEpochSecond();
        } catch (DateTimeParseException _) {
            return null;
        }
    }
}
