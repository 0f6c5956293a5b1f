package dev.fairlead.cli.site;

import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.QosFlag;
import dev.fairlead.policy.Shares;
import dev.fairlead.policy.Terms;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What sacctmgr lists, as objects of Slurm's JSON. */
record SacctmgrJson(SlurmJson json) {
    /** In Slurm's order. */
    private static final List<Map.Entry<QosFlag, String>> FLAGS = List.of(
            Map.entry(QosFlag.PARTITION_MIN_NODES, "PARTITION_MINIMUM_NODE"),
            Map.entry(QosFlag.PARTITION_MAX_NODES, "PARTITION_MAXIMUM_NODE"),
            Map.entry(QosFlag.PARTITION_TIME_LIMIT, "PARTITION_TIME_LIMIT"),
            Map.entry(QosFlag.ENFORCE_USAGE_THRESHOLD, "ENFORCE_USAGE_THRESHOLD"),
            Map.entry(QosFlag.NO_RESERVE, "NO_RESERVE"),
            Map.entry(QosFlag.REQUIRES_RESERVATION, "REQUIRED_RESERVATION"),
            Map.entry(QosFlag.DENY_ON_LIMIT, "DENY_LIMIT"),
            Map.entry(QosFlag.OVER_PART_QOS, "OVERRIDE_PARTITION_QOS"),
            Map.entry(QosFlag.RELATIVE, "RELATIVE"));

    SlurmObject association(AssociationRow row) {
        SlurmObject object = json.object("association")
                .set("account", row.account())
                .set("cluster", ReportedCluster.NAME)
                .set("default.qos", row.nearest(Terms::defaultQos))
                .set("is_default", row.isAccount() ? row.depth() > 0 : row.isDefault())
                .set("lineage", row.lineage())
                .set("parent_account", row.parent())
                .set("partition", row.partition())
                .set("priority", row.nearest(Terms::priority))
                .set(
                        "qos",
                        row.qos().stream()
                                .sorted(Comparator.comparingLong(SlurmIds::qos))
                                .toList())
                .set(
                        "shares_raw",
                        row.terms().getFirst().shares() instanceof Shares.Own own ? own.count() : Integer.MAX_VALUE)
                .set("user", row.user());
        object.set("id", object.has("id.account") ? reference(row) : row.id());
        LimitColumn.ALL.forEach(column -> object.set("max." + column.inAssociation(), limit(column, row.limits())));
        return object;
    }

    SlurmObject user(AssociationRow row, List<AssociationRow> associations) {
        return json.object("user")
                .set("associations", associations.stream().map(this::reference).toList())
                .set("default.account", row.defaultAccount())
                .set("name", row.user());
    }

    SlurmObject account(AssociationRow row, List<AssociationRow> associations) {
        return json.object("account")
                .set("associations", associations.stream().map(this::reference).toList())
                .set("description", row.description())
                .set("name", row.account())
                .set("organization", row.account());
    }

    SlurmObject cluster(AssociationRow root, Tres size, String nodes) {
        return json.object("cluster")
                .set("controller.host", ReportedCluster.NAME)
                .set("name", ReportedCluster.NAME)
                .set("nodes", nodes)
                .set("associations.root", reference(root))
                .set("rpc_version", SacctmgrFields.RPC_VERSION)
                .set("tres", SlurmIds.tresList(size.asMap(), json));
    }

    SlurmObject qos(Qos qos) {
        List<String> flags = new ArrayList<>(FLAGS.stream()
                .filter(each -> qos.has(each.getKey()))
                .map(Map.Entry::getValue)
                .toList());
        if (qos.noDecay()) {
            flags.add(flags.size() - (qos.has(QosFlag.RELATIVE) ? 1 : 0), "NO_DECAY");
        }
        SlurmObject object = json.object("qos")
                .set("description", SacctmgrFields.descriptionOf(qos))
                .set("flags", flags)
                .set("id", SlurmIds.qos(qos.name()))
                .set("limits.grace_time", qos.graceTime().toSeconds())
                .set("limits.factor", SacctmgrFields.unless(1, qos.limitFactor()))
                .set("name", qos.name())
                .set("preempt.list", new TreeSet<>(qos.preempts()))
                .set(
                        "preempt.mode",
                        qos.preemptMode() == null ? null : qos.preemptMode().name())
                .set(
                        "preempt.exempt_time",
                        qos.exemptTime() == null
                                ? null
                                : Long.valueOf(qos.exemptTime().toSeconds()))
                .set("priority", qos.priority())
                .set("usage_factor", qos.usageFactor())
                .set("usage_threshold", SacctmgrFields.unless(0, qos.usageThreshold()));
        LimitColumn.ALL.forEach(column -> object.set("limits." + column.inQos(), limit(column, List.of(qos.limits()))));
        return object;
    }

    private SlurmObject reference(AssociationRow row) {
        return json.object("association-reference")
                .set("account", row.account())
                .set("cluster", ReportedCluster.NAME)
                .set("partition", row.partition())
                .set("user", row.user())
                .set("id", row.id());
    }

    private @Nullable Object limit(LimitColumn column, List<Limits> chain) {
        Object limit = column.of(chain);
        if (limit instanceof TimeLimit time) {
            return time.isUnlimited() ? null : Long.valueOf(Math.ceilDiv(time.seconds(), 60));
        }
        return limit instanceof Tres amounts ? SlurmIds.tresList(amounts.asMap(), json) : limit;
    }
}
