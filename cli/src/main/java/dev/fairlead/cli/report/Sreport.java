package dev.fairlead.cli.report;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.api.live.UsageReport;
import dev.fairlead.api.live.Utilization;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.print.OtherOptions;
import dev.fairlead.cli.print.RuledLayout;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.Tres;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "sreport",
        description = "Adds up how the cluster was used, without decay. By default: yesterday's CPU-minutes.",
        footer = {
            "  sreport cluster Utilization -T cpu,gres/gpu -t percent",
            "  sreport cluster AccountUtilizationByUser start=2030-01-01 end=now -T gres/gpu -t hours",
            "  sreport user TopUsage start=now-7days TopCount=20",
            "  sreport job SizesByAccount FlatView grouping=8,64"
        })
public final class Sreport implements Callable<Integer> {
    private static final String OTHER_OPTIONS = """
        -a --all_clusters
        --federation
        --local
        -Q --quiet
        -v --verbose
        """;

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private RuledLayout layout = new RuledLayout();

    @Parameters(
            paramLabel = "WORD",
            description = {
                "cluster Utilization, AccountUtilizationByUser, AccountUtilizationByQOS or UserUtilizationByAccount; user TopUsage; or job SizesByAccount.",
                "Then start=, end=, accounts=, users=, format= and the words of that report."
            })
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = {"-T", "--tres"},
            paramLabel = "NAMES",
            description = "Such as cpu, gres/gpu or billing, or all.")
    private List<String> resources = new ArrayList<>();

    @Option(
            names = "-t",
            paramLabel = "UNIT",
            description = "Seconds, Minutes, Hours or Percent; or both, with SecPer, MinPer or HourPer.")
    private String unit = "Minutes";

    Sreport(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Spec
    void addOtherOptions(CommandSpec command) {
        OtherOptions.add(command, OTHER_OPTIONS);
    }

    @Override
    public Integer call() {
        Report report = Report.named(arguments);
        ReportOptions options = ReportOptions.of(report, arguments.subList(2, arguments.size()));
        TimeStyle style = TimeStyle.named(unit);
        List<String> named = namedResources();
        JobQuery query = options.period(ZonedDateTime.now(shell.clock()))
                .with(Filter.USER, options.list("Users"))
                .with(Filter.PARTITION, options.list("Partitions"))
                .with(Filter.JOB, JobIds.of(rejoined(options.list("Jobs"))))
                .with(Filter.NODE, rejoined(options.list("Nodes")));
        ClusterSession session = cluster.open();
        boolean needsOnlyUsage = !style.hasPercent
                && Set.of(Report.ACCOUNT_BY_USER, Report.USER_BY_ACCOUNT, Report.TOP_USAGE)
                        .contains(report);
        Utilization figures =
                needsOnlyUsage ? usage(session, query) : session.ask(query.on(LiveApi.UTILIZATION), Utilization.class);
        figures.warnings().forEach(shell::warn);
        ReportRequest request =
                new ReportRequest(options, named.contains("all") ? allOf(figures) : named, style, layout.wantsJson());
        Supplier<AccountHierarchy> accounts =
                () -> new AccountHierarchy(session.ask(LiveApi.SHARES, ShareTree.class), figures.rows());
        Supplier<UsageReports> usage = () -> new UsageReports(figures, accounts.get(), request);
        ReportTable<?> table = switch (report) {
            case UTILIZATION -> ClusterUtilization.of(figures, request);
            case ACCOUNT_BY_USER -> usage.get().accountsByUser();
            case ACCOUNT_BY_QOS -> usage.get().accountsByQos();
            case USER_BY_ACCOUNT -> usage.get().usersByAccount();
            case TOP_USAGE -> usage.get().topUsers();
            case SIZES -> new JobSizes(request).of(figures, accounts.get());
        };
        table.print(options.list("Format"), period(figures, report), layout, shell.out());
        return 0;
    }

    /** This route is cheaper, and an older operator has it too. */
    private static Utilization usage(ClusterSession session, JobQuery query) {
        UsageReport usage = session.ask(query.on(LiveApi.USAGE), UsageReport.class);
        List<Utilization.Row> rows = usage.rows().stream()
                .map(row -> new Utilization.Row(row.account(), row.owner(), "", 0, row.runs(), row.seconds()))
                .toList();
        return new Utilization(usage.since(), usage.until(), Map.of(), rows, usage.warnings());
    }

    private List<String> namedResources() {
        List<String> names = (resources.isEmpty() ? shell.variable("SREPORT_TRES").stream() : resources.stream())
                .flatMap(list -> CommaList.nonEmpty(list.toLowerCase(Locale.ROOT)).stream())
                .toList();
        for (String name : names) {
            if (!SlurmIds.FIXED_TRES.contains(name) && !name.matches("all|(gres|license)/[\\w.:+@-]+")) {
                throw new BadInputException(
                        "-T: \"" + name + "\" is not a TRES, such as cpu, mem, billing or gres/gpu");
            }
        }
        return names;
    }

    private static List<String> allOf(Utilization figures) {
        Stream<String> others = Stream.concat(
                figures.resources().keySet().stream(),
                figures.rows().stream().flatMap(row -> row.seconds().keySet().stream()));
        return Stream.concat(SlurmIds.FIXED_TRES.stream(), others.sorted())
                .filter(name -> !name.equals(Tres.NODE))
                .distinct()
                .toList();
    }

    /** Undoes the split at commas, which would cut a list such as {@code gpu[1,3]} in two. */
    private static List<String> rejoined(List<String> parts) {
        return parts.isEmpty() ? parts : List.of(String.join(",", parts));
    }

    private String period(Utilization figures, Report report) {
        Spelling spelling = Spelling.of(shell);
        long seconds = Math.max(0, figures.until() - figures.since());
        return spelling.time(figures.since(), "") + " - " + spelling.time(figures.until() - 1, "")
                + (report == Report.UTILIZATION ? "" : " (" + seconds + " secs)");
    }
}
