package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.ShareRow;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.RuledLayout;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sshare",
        description = "Shows the share tree: every account, and by default only you among their members.",
        footer = {"  sshare -a -l", "  sshare -a --from slurm-files/"})
public final class Sshare implements Callable<Integer> {
    private static final List<Field<ShareRow>> FIELDS = List.of(
            Field.of("Account", -20, ShareRow::account),
            Field.of("User", 10, Sshare::memberOf),
            Field.of("Partition", 12, ShareRow::partition),
            Field.of("RawShares", 10, row -> row.depth() == 0 ? null : row.shares()),
            Field.of("NormShares", 11, row -> Spelling.fraction(row.normShares())),
            Field.of("RawUsage", 11, row -> (long) row.rawUsage()),
            Field.of("NormUsage", 11, row -> row.depth() == 0 ? null : Spelling.fraction(row.normUsage())),
            Field.of("EffectvUsage", 13, row -> Spelling.fraction(row.effectiveUsage())),
            Field.of("FairShare", 10, row -> Spelling.fraction(row.fairShare())),
            Field.of("LevelFS", 10, row -> Spelling.fraction(row.levelFs())),
            Field.of("GrpTRESMins", 30, row -> minutes(row.limitMinutes(), false)),
            Field.of("GrpTRESRaw", 30, row -> minutes(row.usedMinutes(), true)),
            Field.of("TRESRunMins", 30, row -> minutes(row.runningMinutes(), true)),
            Field.of("Cluster", 10, _ -> ReportedCluster.NAME),
            Field.of("ID", 6, Sshare::idOf));

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private RuledLayout layout = new RuledLayout();

    @Option(
            names = {"-a", "--all"},
            description = "Every member.")
    private boolean all;

    @Option(
            names = {"-u", "--users"},
            split = ",",
            paramLabel = "USER",
            description = "These members.")
    private List<String> users = new ArrayList<>();

    @Option(
            names = {"-A", "--accounts"},
            split = ",",
            paramLabel = "ACCOUNT",
            description = "Only these accounts.")
    private List<String> accounts = new ArrayList<>();

    @Option(
            names = {"-U", "--Users"},
            description = "Members alone, without their accounts' lines.")
    private boolean membersOnly;

    @Option(
            names = {"-l", "--long"},
            description = "Level FS and resource-minutes too.")
    private boolean longForm;

    @Option(
            names = {"-o", "--format"},
            paramLabel = "FIELDS",
            description = "Fields as NAME[%%[-]WIDTH], joined by commas.")
    private @Nullable String format;

    @Option(
            names = {"-m", "--partition"},
            description = "The partition of each entry that is for one alone.")
    private boolean partitions;

    @Option(
            names = {"-e", "--helpformat"},
            description = "List the fields.")
    private boolean listFields;

    @Option(
            names = {"-v", "--verbose"},
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private boolean withoutEffect;

    Sshare(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        if (listFields) {
            RuledLayout.printNames(FIELDS.stream().map(Field::name).sorted(), 17, shell.out());
            return 0;
        }
        ClusterSession session = cluster.open();
        ShareTree tree = session.ask(LiveApi.SHARES, ShareTree.class);
        List<String> shown = users.isEmpty() && !all ? List.of(session.myShortName()) : users;
        List<String> inAccounts = CommaList.withLowerCase(accounts);
        List<ShareRow> rows = tree.rows().stream()
                .filter(row -> inAccounts.isEmpty() || inAccounts.contains(row.account()))
                .filter(row ->
                        memberOf(row).isEmpty() ? !membersOnly : shown.isEmpty() || shown.contains(memberOf(row)))
                .toList();
        if (layout.wantsJson()) {
            new ShareJson(layout.json().form("sshare", shell)).print(tree, rows);
            return 0;
        }
        Map<ShareRow, Integer> indents = indents(tree.rows(), rows);
        List<Field<ShareRow>> fields = new ArrayList<>(FIELDS);
        fields.set(0, Field.of("Account", -20, row -> " ".repeat(indents.getOrDefault(row, 0)) + row.account()));
        List<Field<ShareRow>> chosen = RuledLayout.choose(requireNonNullElse(format, usualFormat()), fields);
        cluster.heading().ifPresent(shell.out()::println);
        layout.print(chosen, rows, shell.out());
        return 0;
    }

    private String usualFormat() {
        return (partitions ? "Account,User,Partition," : "Account,User,")
                + (longForm
                        ? "RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins"
                        : "RawShares,NormShares,RawUsage,EffectvUsage,FairShare");
    }

    /** A row is indented further than its parent, if that is shown, and otherwise not at all. */
    private static Map<ShareRow, Integer> indents(List<ShareRow> tree, List<ShareRow> shown) {
        Set<ShareRow> isShown = Set.copyOf(shown);
        Map<ShareRow, Integer> indents = new HashMap<>();
        Map<Integer, Integer> ofChildrenAt = new HashMap<>();
        for (ShareRow row : tree) {
            int indent = ofChildrenAt.getOrDefault(row.depth(), 0);
            indents.put(row, indent);
            ofChildrenAt.put(row.depth() + 1, isShown.contains(row) ? indent + 1 : 0);
        }
        return indents;
    }

    static long idOf(ShareRow row) {
        return SlurmIds.association(row.account(), memberOf(row), row.partition());
    }

    static String memberOf(ShareRow row) {
        return row.namespace() != null ? "ns:" + row.namespace() : requireNonNullElse(row.user(), "");
    }

    /** Scripts count on the places of Slurm's own resources in a list of usage, so those are there even when 0. */
    private static String minutes(Map<String, Double> amounts, boolean zerosToo) {
        return Stream.of(
                        SlurmIds.FIXED_TRES.stream(),
                        Stream.of(Tres.GPU),
                        amounts.keySet().stream().sorted())
                .flatMap(names -> names)
                .distinct()
                .filter(name -> zerosToo || amounts.containsKey(name))
                .map(name -> name + "=" + Math.round(amounts.getOrDefault(name, 0.0)))
                .collect(joining(","));
    }
}
