package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.RuledLayout;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.cli.site.SacctmgrQuery.Condition;
import dev.fairlead.cli.site.SacctmgrQuery.Flag;
import dev.fairlead.policy.Qos;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Tres;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code sacctmgr show}. Each method takes the words after the entity. */
record SacctmgrListing(ClusterSession session, Shell shell, RuledLayout layout, boolean withAssociations) {
    private static final String ASSOCIATION = "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,"
            + "GrpWall,GrpTRESMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,"
            + "GrpTRESRunMins";
    private static final String OF_USER = ",Cluster,Account,Partition,Share,Priority,MaxJobs,MaxNodes,MaxCPUs,"
            + "MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
    private static final String OF_ACCOUNT = ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,"
            + "GrpSubmit,GrpWall,GrpCPUMins,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
    private static final String OF_CLUSTER =
            ",Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS";
    private static final String QOS = "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags%40,"
            + "UsageThreshold,UsageFactor,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,"
            + "MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxTRESRunMinsPA%22,"
            + "MaxTRESRunMinsPU%22,MaxJobsPA,MaxSubmitPA,MinTRES";

    /**
     * What to print.
     *
     * @param usual the fields of the text, where no format is given
     * @param besides those that plain JSON has as well
     * @param key the name of Slurm's list
     */
    private record Table<R>(List<Field<R>> fields, String usual, String besides, String key, List<R> rows) {}

    void associations(List<String> words) {
        SacctmgrQuery query = new SacctmgrQuery(words, Condition.ACCOUNTS);
        String usual = query.has(Flag.WOLIMITS) ? "Cluster,Account,User,Partition" : ASSOCIATION;
        List<AssociationRow> rows = query.associations(session.rules());
        print(
                query,
                new Table<>(SacctmgrFields.ofAssociations(query.has(Flag.TREE)), usual, "", "associations", rows),
                SacctmgrJson::association);
    }

    /** Lists the users, or else the accounts. */
    void owners(List<String> words, boolean users) {
        SacctmgrQuery query = new SacctmgrQuery(words, users ? Condition.USERS : Condition.ACCOUNTS);
        boolean every = withAssociations || query.has(Flag.WITHASSOCIATIONS);
        Function<AssociationRow, String> name = users ? AssociationRow::user : AssociationRow::account;
        Map<String, List<AssociationRow>> byName = query.associations(session.rules()).stream()
                .filter(row -> !users || !row.isAccount())
                .collect(groupingBy(name, TreeMap::new, toList()));
        // Slurm's JSON has the associations within each, and the text has a line for every one.
        boolean nested = layout.wantsJson() && form().isExact();
        List<AssociationRow> rows = byName.values().stream()
                .flatMap(own -> every && !nested
                        ? own.stream()
                        : own.stream()
                                .sorted(Comparator.comparing(row -> users && !row.isDefault()))
                                .limit(1))
                .toList();
        boolean filled = every || layout.wantsJson();
        boolean tree = query.has(Flag.TREE);
        String usual = (users ? "User,DefaultAccount,AdminLevel" : "Account,Description,Organization")
                + (every ? (users ? OF_USER : OF_ACCOUNT) : "")
                + (query.has(Flag.WITHCOORDINATORS) ? ",Coordinators" : "");
        print(
                query,
                new Table<>(
                        users ? SacctmgrFields.ofUsers(filled, tree) : SacctmgrFields.ofAccounts(filled, tree),
                        usual,
                        every ? ASSOCIATION : users ? "" : "ParentName,Share",
                        users ? "users" : "accounts",
                        rows),
                (json, row) -> {
                    List<AssociationRow> own = every ? requireNonNull(byName.get(name.apply(row))) : List.of();
                    return users ? json.user(row, own) : json.account(row, own);
                });
    }

    void qos(List<String> words) {
        SacctmgrQuery query = new SacctmgrQuery(words, Condition.QOSLEVEL);
        query.allowOnly(Condition.QOSLEVEL, Condition.IDS);
        List<Qos> rows = session.rules().policy().qos().values().stream()
                .filter(qos -> query.admits(Condition.QOSLEVEL, List.of(qos.name()))
                        && query.admits(Condition.IDS, List.of(SlurmIds.qos(qos.name()))))
                .sorted(Comparator.comparing(qos -> !qos.name().equals(Qos.NORMAL.name())))
                .toList();
        print(query, new Table<>(SacctmgrFields.ofQos(), QOS, "MaxJobs,MaxSubmit", "qos", rows), SacctmgrJson::qos);
    }

    void cluster(List<String> words) {
        SacctmgrQuery query = new SacctmgrQuery(words, Condition.CLUSTERS);
        query.allowOnly();
        List<NodeRow> nodes = nodes();
        Tres size = sizeOf(nodes);
        String names = HostList.compress(nodes.stream().map(NodeRow::name).toList());
        String usual = "Cluster,ControlHost,ControlPort,RPC" + (query.has(Flag.WOLIMITS) ? "" : OF_CLUSTER);
        List<AssociationRow> root =
                query.associations(session.rules()).stream().limit(1).toList();
        print(
                query,
                new Table<>(SacctmgrFields.ofCluster(size, names), usual, "", "clusters", root),
                (json, row) -> json.cluster(row, size, names));
    }

    void tres(List<String> words) {
        SacctmgrQuery query = new SacctmgrQuery(words, Condition.NAMES);
        query.allowOnly();
        Tres counted = sizeOf(nodes()).plus(session.rules().policy().licenses());
        List<String> names = Stream.concat(SlurmIds.FIXED_TRES.stream(), counted.asMap().keySet().stream())
                .distinct()
                .sorted(SlurmIds.tresOrder())
                .toList();
        print(
                query,
                new Table<>(SacctmgrFields.ofTres(), "all", "", "TRES", names),
                (objects, name) -> SlurmIds.tres(name, objects.json().object("tres")));
    }

    private <R> void print(SacctmgrQuery query, Table<R> table, BiFunction<SacctmgrJson, R, SlurmObject> slurms) {
        String format = query.format().orElse(table.usual + "," + (layout.wantsJson() ? table.besides : ""));
        List<Field<R>> fields = RuledLayout.choose(format, table.fields);
        if (!layout.wantsJson()) {
            layout.print(fields, table.rows, shell.out());
            return;
        }
        SlurmJson json = form();
        json.printList(
                json.answer(),
                table.key,
                json.rows(
                        table.rows,
                        row -> RuledLayout.valuesOf(fields, row),
                        row -> slurms.apply(new SacctmgrJson(json), row)));
    }

    private SlurmJson form() {
        return layout.json().form("sacctmgr", shell);
    }

    private List<NodeRow> nodes() {
        return session.ask(LiveApi.CLUSTER, ClusterView.class).nodes();
    }

    private static Tres sizeOf(List<NodeRow> nodes) {
        return nodes.stream().map(node -> Tres.of(node.configured())).reduce(Tres.NONE, Tres::plus);
    }
}
