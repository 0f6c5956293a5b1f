package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.PartitionRow;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.SortOrder;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.Tres;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of sinfo. Where the start of a name fits several, the earliest is meant. */
final class SinfoFields {
    /** The fields that add nodes up, or show their range. */
    private static final String SUMS = "ACDFNe";

    /** The fields that show the least of their nodes, unless those must be exactly alike. */
    private static final String SIZES = "cmwzY";

    private static final String UNSET = """
            r Root           ROOT              no
            g Groups         GROUPS            all
            O CPUsLoad       CPU_LOAD          N/A
            d Disk           TMP_DISK          0
            S AllocNodes     ALLOCNODES        all
            B MaxCPUsPerNode MAX_CPUS_PER_NODE UNLIMITED
            V Cluster        CLUSTER           N/A
            - Comment        COMMENT           (null)
            - Extra          EXTRA             (null)
            - Port           PORT              0
            """;

    private final ClusterSession session;
    private final Logins logins;
    private final List<Field<NodeGroup>> all;
    private @Nullable Policy policy;

    SinfoFields(ClusterSession session) {
        this.session = session;
        this.logins = new Logins(session);
        all = Stream.of(ofPartitions(), ofNodes(), Field.<NodeGroup>constants(UNSET))
                .flatMap(List::stream)
                .toList();
    }

    List<Field<NodeGroup>> all() {
        return all;
    }

    /** Those of the fields in which the nodes of a line must agree. */
    static List<Field<NodeGroup>> separating(List<Field<NodeGroup>> shown, boolean exact) {
        return shown.stream()
                .filter(field -> (exact ? SUMS : SUMS + SIZES).indexOf(field.letter()) < 0)
                .toList();
    }

    static boolean namesPartitions(List<Field<NodeGroup>> shown) {
        return shown.stream().anyMatch(field -> field.letter() == 'P' || field.letter() == 'R');
    }

    /** The key {@code #P} is the order in which the partitions are given. */
    Comparator<NodeGroup> order(String keys, List<PartitionRow> partitions) {
        return SortOrder.of(keys, key -> switch (key) {
            case "#P" -> Comparator.comparingInt(it -> partitions.indexOf(it.partition()));
            case "P" -> Comparator.comparing(it -> it.partition().name());
            case "t", "T" ->
                Comparator.comparing((NodeGroup it) -> !it.nodes().isEmpty())
                        .thenComparing(it -> it.nodes().isEmpty()
                                ? NodeState.DOWN
                                : it.nodes().getFirst().state());
            case "N", "n", "o" ->
                Comparator.comparingLong(it -> it.nodes().isEmpty() ? Long.MAX_VALUE : it.least(SiteNode::place));
            case "c", "Y", "z" -> Comparator.comparingLong(it -> it.least(SinfoFields::cpus));
            case "m" ->
                Comparator.comparingLong(it -> it.least(node -> node.facts().memory()));
            case "e" -> Comparator.comparingLong(it -> it.least(SiteNode::freeMemory));
            case "w" ->
                Comparator.comparingLong(it -> it.least(node -> node.row().weight()));
            case "l" ->
                Comparator.comparingLong(it -> requireNonNullElse(it.partition().maxTime(), Long.MAX_VALUE));
            case "L" ->
                Comparator.comparingLong(it -> requireNonNullElse(it.partition().defaultTime(), 0L));
            default -> SortOrder.byField(key, all);
        });
    }

    private List<Field<NodeGroup>> ofPartitions() {
        return List.of(
                partition('P', "Partition", "PARTITION", it -> it.name() + (it.isDefault() ? "*" : "")),
                partition('R', "PartitionName", "PARTITION", PartitionRow::name),
                partition('a', "Available", "AVAIL", it -> it.state().toLowerCase(Locale.ROOT)),
                partition('l', "Time", "TIMELIMIT", it -> Spelling.shortSpan(it.maxTime(), "infinite")),
                partition('L', "DefaultTime", "DEFAULTTIME", it -> Spelling.shortSpan(it.defaultTime(), "n/a")),
                partition('s', "Size", "JOB_SIZE", SinfoFields::jobSize),
                partition('p', "PriorityTier", "PRIO_TIER", PartitionRow::priorityTier),
                partition('I', "PriorityJobFactor", "PRIO_JOB_FACTOR", PartitionRow::priorityFactor),
                partition('M', "PreemptMode", "PREEMPT_MODE", this::preemptMode),
                partition('h', "OverSubscribe", "OVERSUBSCRIBE", this::sharing));
    }

    private List<Field<NodeGroup>> ofNodes() {
        return List.of(
                Field.of('D', "Nodes", "NODES", it -> it.nodes().size()),
                Field.of('N', "NodeList", "NODELIST", NodeGroup::names),
                Field.of('n', "NodeHost", "HOSTNAMES", NodeGroup::names),
                Field.of('o', "NodeAddr", "NODE_ADDR", NodeGroup::names),
                Field.of('A', "NodeAI", "NODES(A/I)", NodeGroup::busyAndIdle),
                Field.of('F', "NodeAIOT", "NODES(A/I/O/T)", NodeGroup::nodesByState),
                Field.of('c', "CPUs", "CPUS", it -> it.atLeast(SinfoFields::cpus)),
                Field.of('C', "CPUsState", "CPUS(A/I/O/T)", NodeGroup::cpusByState),
                Field.of('z', "SocketCoreThread", "S:C:T", SinfoFields::layout),
                node('X', "Sockets", "SOCKETS", _ -> 1, "0"),
                Field.of('Y', "Cores", "CORES", it -> it.atLeast(SinfoFields::cpus)),
                node('Z', "Threads", "THREADS", _ -> 1, "0"),
                node('t', "StateCompact", "STATE", node -> node.word(true), "n/a"),
                node('T', "StateLong", "STATE", node -> node.word(false), "n/a"),
                node(' ', "StateComplete", "STATECOMPLETE", SiteNode::completeState, "n/a"),
                Field.of(
                        'm',
                        "Memory",
                        "MEMORY",
                        it -> it.atLeast(node -> node.facts().memory())),
                Field.of('e', "FreeMem", "FREE_MEM", it -> it.range(SiteNode::freeMemory)),
                node(' ', "AllocMem", "ALLOCMEM", node -> node.facts().inUse(Tres.MEMORY), "0"),
                Field.of(
                        'w',
                        "Weight",
                        "WEIGHT",
                        it -> it.atLeast(node -> node.row().weight())),
                node('f', "Features", "AVAIL_FEATURES", node -> node.facts().features(), "(null)"),
                node(
                        'b',
                        "Features_Act",
                        "ACTIVE_FEATURES",
                        node -> node.facts().features(),
                        "(null)"),
                node('G', "Gres", "GRES", node -> node.facts().gres(), "(null)"),
                node(' ', "GresUsed", "GRES_USED", SinfoFields::gresInUse, "(null)"),
                node(
                        'i',
                        "Reservation",
                        "RESERVATION",
                        node -> requireNonNullElse(node.row().reservation(), ""),
                        ""),
                node('E', "Reason", "REASON", node -> node.facts().reason(), "none"),
                node('u', "User", "USER", node -> node.facts().reasonAuthor(), "Unknown"),
                node('U', "UserLong", "USER", this::userWithUid, "Unknown"),
                node('H', "TimeStamp", "TIMESTAMP", node -> node.facts().reasonTime(), "Unknown"),
                node('v', "Version", "VERSION", _ -> ReportedCluster.RELEASE, "N/A"));
    }

    private static Field<NodeGroup> partition(
            char letter, String name, String header, Function<PartitionRow, Object> value) {
        return Field.of(letter, name, header, it -> value.apply(it.partition()));
    }

    private static Field<NodeGroup> node(
            char letter, String name, String header, Function<SiteNode, Object> value, String withoutNodes) {
        return Field.of(letter, name, header, it -> it.first(value, withoutNodes));
    }

    private static long cpus(SiteNode node) {
        return node.facts().cpus();
    }

    private static String layout(NodeGroup group) {
        return group.nodes().isEmpty() ? "0:0:0" : "1:" + group.atLeast(SinfoFields::cpus) + ":1";
    }

    private static String jobSize(PartitionRow partition) {
        return Objects.equals(partition.maxNodes(), partition.minNodes())
                ? Integer.toString(partition.minNodes())
                : partition.minNodes() + "-" + Objects.toString(partition.maxNodes(), "infinite");
    }

    private static String gresInUse(SiteNode node) {
        return node.facts().hasGres() ? node.facts().gresInUse() : "(null)";
    }

    private String userWithUid(SiteNode node) {
        String user = node.facts().reasonAuthor();
        return logins.uidIfKnown(user).map(uid -> user + "(" + uid + ")").orElse(user);
    }

    private Policy policy() {
        policy = policy == null ? session.rules().policy() : policy;
        return policy;
    }

    private Object sharing(PartitionRow row) {
        Partition partition = policy().partitions().get(row.name());
        return partition != null && partition.resources().exclusive() ? "EXCLUSIVE" : "NO";
    }

    private Object preemptMode(PartitionRow row) {
        Partition partition = policy().partitions().get(row.name());
        return partition == null ? "OFF" : SiteRecords.preemptMode(partition, policy().preemption());
    }
}
