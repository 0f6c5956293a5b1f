package dev.fairlead.cli.simulate;

import dev.fairlead.api.Reservation;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Manifests;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.simulation.Setting;
import dev.fairlead.simulation.TraceJob;
import dev.fairlead.translation.IdleCluster;
import dev.fairlead.translation.Rulebook;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A cluster and its policy, read from manifests and ready for the trace. */
record Scenario(
        String name, Set<Path> files, List<Node> nodes, List<NodePool> pools, Setting setting, List<String> notes) {

    /** Refuses any faulty object: the operator would work round it, but figures from half a policy would mislead. */
    static Scenario read(String name, List<Path> paths, List<TraceJob> jobs) {
        Manifests manifests = new Manifests(paths);
        Rulebook rules = Rulebook.of(manifests.objects());
        List<String> problems = manifests.problems(rules);
        if (!problems.isEmpty()) {
            throw new BadInputException(problems);
        }
        List<Node> nodes;
        try {
            nodes = IdleCluster.of(manifests.objects(), rules.policy());
        } catch (InvalidRequestException undescribed) {
            throw new BadInputException(String.valueOf(undescribed.getMessage()));
        }
        List<NodePool> pools = rules.pools().with(nodes);
        if (nodes.isEmpty() && pools.isEmpty()) {
            throw new BadInputException(
                    "the manifests name no node; give Node objects, or a Partition with nodes such as \"gpu[01-16]\" and a NodeProfile with their cpus, memory and gpus, or a NodeProfile with a pool");
        }
        Setting setting = Setting.of(rules.policy(), jobs);
        List<String> notes = new ArrayList<>(setting.notes());
        notes.addAll(manifests.notes());
        Set<String> unread = new TreeSet<>(manifests.otherKinds());
        if (manifests.objects().stream().anyMatch(Reservation.class::isInstance)) {
            unread.add("Reservation");
        }
        if (!unread.isEmpty()) {
            notes.add("Kinds of object that were not read: " + String.join(", ", unread) + ".");
        }
        return new Scenario(name, manifests.files(), nodes, pools, setting, notes);
    }

    /** Each note once. One that does not hold for all the scenarios names those for which it does. */
    static List<String> notesOf(List<Scenario> scenarios) {
        Map<String, List<String>> names = new LinkedHashMap<>();
        for (Scenario scenario : scenarios) {
            new LinkedHashSet<>(scenario.notes)
                    .forEach(note ->
                            names.computeIfAbsent(note, _ -> new ArrayList<>()).add(scenario.name));
        }
        return names.entrySet().stream()
                .map(each -> each.getValue().size() == scenarios.size()
                        ? each.getKey()
                        : each.getKey() + " (Only under " + String.join(", ", each.getValue()) + ".)")
                .toList();
    }
}
