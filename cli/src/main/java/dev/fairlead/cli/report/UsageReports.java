package dev.fairlead.cli.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.fairlead.api.live.Utilization;
import dev.fairlead.api.live.Utilization.Resource;
import dev.fairlead.api.live.Utilization.Row;
import dev.fairlead.cli.print.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The reports of what accounts and users have used. */
final class UsageReports {
    /** What one line, or one for each resource, adds up. */
    private record Group(int depth, String account, String user, String qos, List<Row> rows) {}

    private record Entry(Group group, String resource, double seconds) {}

    private final Utilization figures;
    private final AccountHierarchy accounts;
    private final ReportRequest request;
    private final ReportOptions options;

    UsageReports(Utilization figures, AccountHierarchy accounts, ReportRequest request) {
        this.figures = figures;
        this.accounts = accounts;
        this.request = request;
        this.options = request.options();
    }

    /** Each account with all below it, and then its users. With users named, only their lines. */
    ReportTable<?> accountsByUser() {
        List<Group> groups = downTheTree((account, depth, subtree) -> {
            List<Row> own = subtree.stream()
                    .filter(row -> row.account().equals(account))
                    .toList();
            return Stream.concat(
                    options.has("Users") ? Stream.empty() : Stream.of(new Group(depth, account, "", "", subtree)),
                    by(Row::owner, own).map(some -> new Group(depth + 1, account, some.getKey(), "", some.getValue())));
        });
        if (options.has("Users")) {
            groups.sort(Comparator.comparing(Group::user));
        }
        return table("Cluster/Account/User Utilization", "Cluster,Account,Login,Proper", groups);
    }

    ReportTable<?> accountsByQos() {
        List<Group> groups = downTheTree((account, depth, subtree) ->
                by(Row::qos, subtree).map(some -> new Group(depth, account, "", some.getKey(), some.getValue())));
        return table("Cluster/Account/QOS Utilization", "Cluster,Account,QOS", groups);
    }

    ReportTable<?> usersByAccount() {
        return table("Cluster/User/Account Utilization", "Cluster,Login,Proper,Account", ranked(false));
    }

    ReportTable<?> topUsers() {
        int count = ReportOptions.count("TopCount", options.last("TopCount").orElse("10"));
        List<Group> top = ranked(options.has("Group")).stream().limit(count).toList();
        return table("Top " + count + " Users", "Cluster,Login,Proper,Account", top);
    }

    private interface Lines {
        Stream<Group> of(String account, int depth, List<Row> subtree);
    }

    private List<Group> downTheTree(Lines lines) {
        Map<String, List<Row>> subtrees = accounts.bySubtree(figures.rows());
        List<String> tops = accounts.named(options.list("Accounts"));
        List<Group> groups = new ArrayList<>();
        for (String top : tops) {
            if (accounts.lineage(top).stream().skip(1).noneMatch(tops::contains)) {
                descend(top, 0, subtrees, lines, groups);
            }
        }
        return groups;
    }

    private void descend(String account, int depth, Map<String, List<Row>> subtrees, Lines lines, List<Group> groups) {
        List<Row> subtree = subtrees.get(account);
        if (subtree != null) {
            lines.of(account, depth, subtree).forEach(groups::add);
            accounts.childrenOf(account).forEach(child -> descend(child, depth + 1, subtrees, lines, groups));
        }
    }

    /** By their use of each resource in turn. The accounts that are named count without those below them. */
    private List<Group> ranked(boolean accountsTogether) {
        List<String> named = accounts.named(options.list("Accounts"));
        List<Row> rows = figures.rows().stream()
                .filter(row -> !options.has("Accounts") || named.contains(row.account()))
                .toList();
        Comparator<Group> mostFirst = request.resources().stream()
                .map(name -> Comparator.<Group>comparingDouble(group -> -ReportTable.secondsOf(group.rows, name)))
                .reduce(Comparator::thenComparing)
                .orElseThrow();
        return by(Row::owner, rows)
                .flatMap(user -> by(row -> accountsTogether ? "" : row.account(), user.getValue())
                        .map(some -> new Group(0, accountsOf(some.getValue()), user.getKey(), "", some.getValue())))
                .sorted(mostFirst)
                .toList();
    }

    private ReportTable<Entry> table(String title, String first, List<Group> groups) {
        List<Entry> rows = groups.stream()
                .flatMap(group -> request.resources().stream()
                        .map(name -> new Entry(group, name, ReportTable.secondsOf(group.rows, name))))
                .toList();
        boolean tree = options.has("Tree");
        List<Field<Entry>> fields = List.of(
                ReportTable.cluster(),
                Field.of("Account", tree ? -20 : 15, it -> " ".repeat(tree ? it.group.depth : 0) + it.group.account),
                Field.of("Login", 9, it -> it.group.user),
                new Field<>(' ', "Proper", "Proper Name", 15, _ -> ""),
                Field.of("QOS", 12, it -> it.group.qos),
                new Field<>(' ', "TresName", "TRES Name", 14, Entry::resource),
                new Field<>(' ', "TresCount", "TRES Count", 10, _ -> ""),
                request.style()
                        .column(
                                "Used",
                                "Used",
                                rows,
                                Entry::seconds,
                                it -> figures.resources()
                                        .getOrDefault(it.resource, Resource.NONE)
                                        .reported()),
                request.style().column("Energy", "Energy", rows, _ -> 0, _ -> 0));
        // In JSON every entry says of which resource it is.
        boolean withResource = request.json() || !request.namedResources().isEmpty();
        String usual = first + (withResource ? ",TresName,Used" : ",Used,Energy");
        return new ReportTable<>(title, request.units(), fields, usual, List.of(), rows);
    }

    private static String accountsOf(List<Row> rows) {
        return rows.stream().map(Row::account).distinct().sorted().collect(joining(", "));
    }

    private static Stream<Map.Entry<String, List<Row>>> by(Function<Row, String> key, List<Row> rows) {
        return rows.stream().collect(groupingBy(key, TreeMap::new, Collectors.toList())).entrySet().stream();
    }
}
