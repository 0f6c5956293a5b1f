package dev.fairlead.cli.site;

import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.DomainRow;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.print.JsonOptions;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.HostList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code scontrol show topology}, in the form that Slurm has for a tree. Each line ends with its level's name. */
record TopologyListing(ClusterView view, Shell shell) {
    /** All domains, the one of this name, or those that hold the node of this name. */
    void print(String name, JsonOptions json) {
        List<DomainRow> shown = name.isEmpty() ? view.domains() : matching(name);
        if (json.isWanted()) {
            Documents.printJson(Map.of("domains", shown), shell.out());
        } else {
            shown.forEach(domain -> shell.out().println(Printable.of(line(domain))));
        }
        if (name.isEmpty()) {
            warnOfNodesOutside();
        } else if (shown.isEmpty() && !view.domains().isEmpty()) {
            shell.err()
                    .println("scontrol: error: Topology information contains no switch or node named "
                            + Printable.of(name));
        }
    }

    private List<DomainRow> matching(String name) {
        List<DomainRow> named = view.domains().stream()
                .filter(domain -> domain.name().equals(name))
                .toList();
        return named.isEmpty()
                ? view.domains().stream()
                        .filter(domain -> HostList.expand(domain.nodes()).contains(name))
                        .toList()
                : named;
    }

    private static String line(DomainRow domain) {
        return "SwitchName=" + domain.name() + " Level=" + domain.height() + " LinkSpeed=1 Nodes=" + domain.nodes()
                + (domain.children().isEmpty() ? "" : " Switches=" + HostList.compress(domain.children()))
                + " LevelName=" + domain.level();
    }

    private void warnOfNodesOutside() {
        for (String level : view.levels()) {
            Set<String> inside = view.domains().stream()
                    .filter(domain -> domain.level().equals(level))
                    .flatMap(domain -> HostList.expand(domain.nodes()).stream())
                    .collect(toSet());
            List<String> outside = view.nodes().stream()
                    .map(NodeRow::name)
                    .filter(node -> !inside.contains(node))
                    .toList();
            if (!outside.isEmpty()) {
                shell.warn("in no " + level + ", for lack of its label: " + HostList.compress(outside));
            }
        }
    }
}
