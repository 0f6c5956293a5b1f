package dev.fairlead.cli.report;

import dev.fairlead.api.live.ShareRow;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.api.live.Utilization;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The tree of accounts as it is now. One that has been deleted since it was charged hangs from the root. */
final class AccountHierarchy {
    static final String ROOT = "root";

    private final Map<String, String> parents = new TreeMap<>();
    private final Map<String, List<String>> children = new HashMap<>();

    AccountHierarchy(ShareTree tree, List<Utilization.Row> charged) {
        List<String> path = new ArrayList<>();
        for (ShareRow row : tree.rows()) {
            if (row.user() == null && row.namespace() == null) {
                path.subList(row.depth(), path.size()).clear();
                if (!path.isEmpty()) {
                    parents.put(row.account(), path.getLast());
                }
                path.add(row.account());
            }
        }
        charged.stream()
                .map(Utilization.Row::account)
                .filter(account -> !account.equals(ROOT))
                .forEach(account -> parents.putIfAbsent(account, ROOT));
        parents.forEach((account, parent) ->
                children.computeIfAbsent(parent, _ -> new ArrayList<>()).add(account));
    }

    /** Those that the names stand for, in any letter case; the root if there are no names. */
    List<String> named(List<String> names) {
        return names.isEmpty()
                ? List.of(ROOT)
                : Stream.concat(Stream.of(ROOT), parents.keySet().stream())
                        .filter(account -> names.stream().anyMatch(account::equalsIgnoreCase))
                        .toList();
    }

    /** In the order of their names. */
    List<String> childrenOf(String account) {
        return children.getOrDefault(account, List.of());
    }

    /** The account and all above it. */
    List<String> lineage(String account) {
        List<String> lineage = new ArrayList<>();
        for (String each = account; each != null; each = parents.get(each)) {
            lineage.add(each);
        }
        return lineage;
    }

    /** For each account, the rows charged to it or to one below it. */
    Map<String, List<Utilization.Row>> bySubtree(List<Utilization.Row> rows) {
        Map<String, List<Utilization.Row>> all = new HashMap<>();
        rows.forEach(row -> lineage(row.account())
                .forEach(account ->
                        all.computeIfAbsent(account, _ -> new ArrayList<>()).add(row)));
        return all;
    }
}
