package dev.fairlead.cli.site;

import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.QosFlag;
import dev.fairlead.policy.Terms;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of sacctmgr. The start of a name stands for the first field that begins so. */
final class SacctmgrFields {
    /** Slurm 24.11's version of its protocol. */
    static final int RPC_VERSION = 10_752;

    /** In Slurm's order. */
    private static final String FLAGS = "DenyOnLimit EnforceUsageThreshold NoReserve PartitionMaxNodes"
            + " PartitionMinNodes OverPartQOS PartitionTimeLimit RequiresReservation NoDecay Relative";

    private SacctmgrFields() {}

    /** In a plain list of users, as in one of accounts, the fields of an association are blank. */
    static List<Field<AssociationRow>> ofUsers(boolean withAssociations, boolean tree) {
        Table<AssociationRow> table = new Table<>();
        table.add("User", "User", 10, AssociationRow::user);
        table.addAll(ofAssociation(tree), withAssociations);
        return table.add("Def Acct", "DefaultAccount", 10, AssociationRow::defaultAccount)
                .add("Admin", "AdminLevel", 9, _ -> "None")
                .addAll(unset(), true)
                .fields();
    }

    static List<Field<AssociationRow>> ofAccounts(boolean withAssociations, boolean tree) {
        Table<AssociationRow> table = new Table<>();
        table.addAll(ofAssociation(tree).subList(0, 2), true);
        table.add("Descr", "Description", 20, AssociationRow::description)
                .add("Org", "Organization", 20, AssociationRow::account)
                .add("Flags", "Flags", 20, _ -> "None");
        table.addAll(ofAssociation(tree), withAssociations);
        return table.addAll(ofAssociations(tree), true).fields();
    }

    static List<Field<AssociationRow>> ofAssociations(boolean tree) {
        Table<AssociationRow> table = new Table<>();
        table.addAll(ofAssociation(tree), true);
        return table.add("Def Acct", "DefaultAccount", 10, AssociationRow::defaultAccount)
                .addAll(unset(), true)
                .fields();
    }

    /** The row is the root's. */
    static List<Field<AssociationRow>> ofCluster(Tres size, String nodes) {
        return new Table<AssociationRow>()
                .add("Cluster", "Cluster", 10, _ -> ReportedCluster.NAME)
                .add("Class", "Classification", 9, _ -> null)
                .add("ControlHost", "ControlHost", 15, _ -> ReportedCluster.NAME)
                .add("ControlPort", "ControlPort", 12, _ -> 0)
                .add("Features", "Features", 20, _ -> null)
                .add("Federation", "Federation", 10, _ -> null)
                .add("FedState", "FedState", 12, _ -> "NA")
                .add("FedStateRaw", "FedStateRaw", 11, _ -> 0)
                .add("Flags", "Flags", 20, _ -> null)
                .add("ID", "ID", 6, _ -> 0)
                .add("NodeCount", "NodeCount", 9, _ -> (long) size.get(Tres.NODE))
                .add("NodeName", "NodeNames", -15, _ -> nodes)
                .add("RPC", "RPC", 5, _ -> RPC_VERSION)
                .add("TRES", "TRES", 20, _ -> size.toString())
                .addAll(ofAssociations(false), true)
                .fields();
    }

    static List<Field<Qos>> ofQos() {
        return new Table<Qos>()
                .add("Name", "Name", 10, Qos::name)
                .add("Priority", "Priority", 10, Qos::priority)
                .add(
                        "GraceTime",
                        "GraceTime",
                        10,
                        qos -> Spelling.span(qos.graceTime().toSeconds(), ""))
                .add("Preempt", "Preempt", 10, qos -> String.join(",", new TreeSet<>(qos.preempts())))
                .add(
                        "PreemptMode",
                        "PreemptMode",
                        11,
                        qos -> Objects.toString(qos.preemptMode(), "cluster").toLowerCase(Locale.ROOT))
                .add(
                        "PreemptExemptTime",
                        "PreemptExemptTime",
                        19,
                        qos -> qos.exemptTime() == null
                                ? null
                                : Spelling.span(qos.exemptTime().toSeconds(), ""))
                .add("Flags", "Flags", 20, SacctmgrFields::flagsOf)
                .add("UsageFactor", "UsageFactor", 11, qos -> Spelling.fraction(qos.usageFactor()))
                .add("UsageThres", "UsageThreshold", 10, qos -> Spelling.fraction(unless(0, qos.usageThreshold())))
                .add("LimitFactor", "LimitFactor", 11, qos -> Spelling.fraction(unless(1, qos.limitFactor())))
                .add("Descr", "Description", 20, SacctmgrFields::descriptionOf)
                .add("ID", "ID", 6, qos -> SlurmIds.qos(qos.name()))
                .addAll(limits(qos -> List.of(qos.limits())), true)
                .fields();
    }

    /** The row is a name such as {@code gres/gpu}. */
    static List<Field<String>> ofTres() {
        return List.of(
                Field.of("Type", 8, name -> name.replaceFirst("/.*", "")),
                Field.of("Name", 15, name -> name.replaceFirst("[^/]*/?", "")),
                Field.of("ID", 6, SlurmIds::tres));
    }

    static String descriptionOf(Qos qos) {
        return qos.name().equals(Qos.NORMAL.name()) ? "Normal QOS default" : qos.name();
    }

    static @Nullable Double unless(double unset, double value) {
        return value == unset ? null : Double.valueOf(value);
    }

    private static List<Field<AssociationRow>> ofAssociation(boolean tree) {
        return new Table<AssociationRow>()
                .add("Account", "Account Acct", tree ? -20 : 10, it -> " ".repeat(tree ? it.depth() : 0) + it.account())
                .add("Cluster", "Cluster", 10, _ -> ReportedCluster.NAME)
                .add("User", "User", 10, AssociationRow::user)
                .add("Partition", "Partition", 10, AssociationRow::partition)
                .add("ParentName", "ParentName", 10, AssociationRow::parent)
                .add("ParentID", "ParentID", 8, AssociationRow::parentId)
                .add(
                        "Share",
                        "Share Shares Fairshare",
                        9,
                        it -> it.terms().getFirst().shares().toString())
                .add("Priority", "Priority", 10, it -> it.nearest(Terms::priority))
                .add("QOS", "QOS QOSLevel", 20, it -> String.join(",", new TreeSet<>(it.qos())))
                .add(
                        "QOS_RAW",
                        "QOSRaw",
                        10,
                        it -> it.qos().stream()
                                .map(SlurmIds::qos)
                                .sorted()
                                .map(String::valueOf)
                                .collect(joining(",")))
                .add("Def QOS", "DefaultQOS", 9, it -> it.nearest(Terms::defaultQos))
                .add("Flags", "Flags", 20, _ -> "None")
                .add("ID", "ID", 6, AssociationRow::id)
                .add("Lineage", "Lineage", -20, AssociationRow::lineage)
                .addAll(limits(AssociationRow::limits), true)
                .fields();
    }

    private static List<Field<AssociationRow>> unset() {
        return new Table<AssociationRow>()
                .add("Admin", "AdminLevel", 9, _ -> null)
                .add("Comment", "Comment", 20, _ -> null)
                .add("Coord Accounts", "Coordinators", 20, _ -> null)
                .add("Def WCKey", "DefaultWCKey", 10, _ -> null)
                .add("Descr", "Description", 20, _ -> null)
                .add("Org", "Organization", 20, _ -> null)
                .fields();
    }

    private static <R> List<Field<R>> limits(Function<R, List<Limits>> chain) {
        Table<R> table = new Table<>();
        for (LimitColumn column : LimitColumn.ALL) {
            table.add(
                    column.names().split(" ", -1)[0],
                    column.names(),
                    column.width(),
                    row -> column.printed(chain.apply(row)));
        }
        return table.fields();
    }

    private static String flagsOf(Qos qos) {
        List<String> words = qos.flags().stream().map(QosFlag::word).toList();
        return Stream.of(FLAGS.split(" ", -1))
                .filter(word -> word.equals("NoDecay") ? qos.noDecay() : words.contains(word))
                .collect(joining(","));
    }

    /** Of two fields that have one name, the first counts. */
    private static final class Table<R> {
        private final List<Field<R>> fields = new ArrayList<>();

        Table<R> add(String header, String names, int width, Function<R, @Nullable Object> value) {
            for (String name : names.split(" ", -1)) {
                if (fields.stream().noneMatch(field -> field.name().equals(name))) {
                    fields.add(new Field<>(' ', name, header, width, value));
                }
            }
            return this;
        }

        Table<R> addAll(List<Field<R>> more, boolean withValues) {
            more.forEach(each -> add(each.header(), each.name(), each.width(), withValues ? each.value() : _ -> null));
            return this;
        }

        List<Field<R>> fields() {
            return fields;
        }
    }
}
