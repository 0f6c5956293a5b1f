package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.PartitionRow;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.print.JsonOptions;
import dev.fairlead.cli.print.ListingOptions;
import dev.fairlead.cli.print.PercentLayout;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.EnvironmentDefaults;
import dev.fairlead.cli.shell.EnvironmentDefaults.Variable;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.HostList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "sinfo",
        description = "Shows partitions and their nodes.",
        footer = {"  sinfo -R", "  sinfo -N -O NodeList,Gres:40,GresUsed:40", "  sinfo --from /etc/slurm"})
public final class Sinfo implements Callable<Integer> {
    public static final List<Variable> VARIABLES = List.of(
            Variable.of("SCONTROL_FUTURE", "--future"),
            Variable.of("SINFO_ALL", "--all"),
            Variable.of("SINFO_FEDERATION", "--federation"),
            Variable.of("SINFO_FORMAT", "--format", "--Format", "--Node", "--list-reasons", "--summarize"),
            Variable.of("SINFO_LOCAL", "--local"),
            Variable.of("SINFO_PARTITION", "--partition"),
            Variable.of("SINFO_SORT", "--sort"),
            Variable.of("SLURM_CLUSTERS", "--clusters"));

    private final Shell shell;

    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private ListingOptions listing = new ListingOptions();

    @Option(
            names = {"-p", "--partition"},
            paramLabel = "NAME",
            description = "Only these partitions.")
    private @Nullable String partitions;

    @Option(
            names = {"-n", "--nodes"},
            paramLabel = "NODES",
            description = "Only these nodes.")
    private String nodes = "";

    @Option(
            names = {"-t", "--states"},
            paramLabel = "STATE",
            description = "Only nodes in these states, such as idle,mix or idle&drain.")
    private @Nullable String states;

    @Option(
            names = {"-d", "--dead"},
            description = "Only nodes that are down.")
    private boolean dead;

    @Option(
            names = {"-r", "--responding"},
            description = "Only nodes that are not down.")
    private boolean responding;

    @Option(
            names = {"-S", "--sort"},
            paramLabel = "LETTERS",
            description = "Order by these fields, such as P,-m.")
    private @Nullable String sort;

    @Option(
            names = {"-N", "--Node"},
            description = "A line for each node and partition.")
    private boolean byNode;

    @Option(
            names = {"-R", "--list-reasons"},
            description = "Why nodes or their cards are out of service.")
    private boolean reasons;

    @Option(
            names = {"-s", "--summarize"},
            description = "A line for each partition.")
    private boolean summary;

    @Option(
            names = {"-l", "--long"},
            description = "More fields.")
    private boolean longForm;

    @Mixin
    private JsonOptions json = new JsonOptions();

    @Option(
            names = {"-e", "--exact"},
            description = "Nodes of different sizes share no line.")
    private boolean exact;

    @Option(
            names = {"-T", "--reservation"},
            description = "Show the reservations.")
    private boolean reservations;

    /** No partition is hidden, no node is in the state FUTURE, no field has a unit, and there is no federation. */
    @Option(
            names = {"-a", "--all", "--hide", "-F", "--future", "--noconvert", "--local", "--federation"},
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private boolean withoutEffect;

    Sinfo(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() throws InterruptedException {
        EnvironmentDefaults.apply(VARIABLES, requireNonNull(command), shell);
        ClusterSession session = cluster.open();
        SinfoFields fields = new SinfoFields(session);
        PercentLayout<NodeGroup> layout = listing.asksForAllNames()
                ? PercentLayout.ofLetters("%all", fields.all())
                : listing.layout(usualFormat(), fields.all());
        layout.complain("sinfo", shell.err());
        Predicate<SiteNode> isWanted = filter();
        Spelling spelling = Spelling.of(shell);
        return listing.run(shell, () -> {
            session.forgetLiveTimeout();
            ClusterView view = session.ask(LiveApi.CLUSTER, ClusterView.class);
            List<SiteNode> wanted = SiteNode.withAbsent(view, spelling).stream()
                    .filter(isWanted)
                    .toList();
            if (json.isWanted()) {
                printJson(view, wanted, fields, session);
            } else {
                print(view, wanted, fields, layout, spelling);
            }
            return 0;
        });
    }

    private void print(
            ClusterView view,
            List<SiteNode> wanted,
            SinfoFields fields,
            PercentLayout<NodeGroup> layout,
            Spelling spelling) {
        List<PartitionRow> chosen = chosen(view);
        Comparator<NodeGroup> order = fields.order(requireNonNullElse(sort, byNode ? "N" : "#P,-t"), chosen);
        if (listing.showsTime(longForm)) {
            shell.out().println(spelling.heading(view.now()));
        }
        if (listing.hasHeader()) {
            cluster.heading().ifPresent(shell.out()::println);
        }
        if (reservations) {
            ReservationTable.print(view, spelling, listing.hasHeader(), shell.out());
            return;
        }
        List<NodeGroup> lines = byNode
                ? NodeGroup.ofEach(chosen, wanted)
                : NodeGroup.alike(
                        chosen,
                        wanted,
                        SinfoFields.separating(layout.fields(), exact),
                        SinfoFields.namesPartitions(layout.fields()));
        layout.print(lines.stream().sorted(order).toList(), listing.hasHeader(), shell.out());
    }

    private void printJson(ClusterView view, List<SiteNode> wanted, SinfoFields fields, ClusterSession session) {
        SlurmJson form = json.form("sinfo", shell);
        if (reservations && form.isExact()) {
            new ScontrolShow(session, shell, json, false, false, false).reservations("");
            return;
        }
        List<PartitionRow> chosen = chosen(view);
        List<NodeRow> rows = wanted.stream()
                .filter(node -> node.power() == SiteNode.Power.ON)
                .map(SiteNode::row)
                .toList();
        new SiteJson(form)
                .printGroups(
                        new ClusterView(
                                view.now(), rows, chosen, view.reservations(), List.of(), List.of(), view.pools()),
                        wanted,
                        fields.order("#P,-t", chosen),
                        session.rules().policy());
    }

    private List<PartitionRow> chosen(ClusterView view) {
        return view.partitions().stream()
                .filter(each -> partitions == null || CommaList.of(partitions).contains(each.name()))
                .sorted(Comparator.comparing(each -> !each.isDefault()))
                .toList();
    }

    private Predicate<SiteNode> filter() {
        Set<String> named = Set.copyOf(HostList.expand(nodes));
        List<String> inPartitions = CommaList.of(partitions);
        Predicate<SiteNode> inStates = NodeState.filter(requireNonNullElse(states, "all"));
        return node -> (named.isEmpty() || named.contains(node.row().name()))
                && (!reasons || node.row().reason() != null)
                && !(node.state() == NodeState.DOWN ? responding : dead)
                && (inPartitions.isEmpty() || node.row().partitions().stream().anyMatch(inPartitions::contains))
                && inStates.test(node);
    }

    private String usualFormat() {
        if (summary) {
            return "%#P %.5a %.10l %.16F %N";
        } else if (byNode) {
            return longForm ? "%#N %.6D %.#P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "%#N %.6D %.#P %6t";
        } else if (reasons) {
            return longForm ? "%#20E %12U %19H %6t %N" : "%20E %9u %19H %N";
        }
        return longForm ? "%#P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %.11i %N" : "%#P %.5a %.10l %.6D %.6t %N";
    }
}
