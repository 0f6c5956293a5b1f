package dev.fairlead.translation.slurm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Memory;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** NodeName= lines as NodeProfiles, one for each kind of node. */
final class NodeLines {
    private static final int MOST_NAMES = 20_000;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final GresLines gres;
    private final Omissions omissions;
    private final Map<String, String> places = new HashMap<>();
    private final Map<String, NodeProfileSpec> byNode = new LinkedHashMap<>();
    private Line defaults = new Line("");

    NodeLines(GresLines gres, Omissions omissions) {
        this.gres = gres;
        this.omissions = omissions;
    }

    void read(Line given) {
        Line line = given.over(defaults);
        if (line.take("NodeName").orElseThrow().equalsIgnoreCase("DEFAULT")) {
            defaults = line;
            return;
        }
        for (String node : line.take(HostList::expand, "NodeName").orElseThrow()) {
            if (!Names.node(node).equals(node)) {
                omissions.note(
                        line.place(), "node names are written in lower case and with - for _, as Kubernetes has them");
            }
            byNode.put(Names.node(node), spec(node, line));
            String earlier = places.put(Names.node(node), line.place());
            if (earlier != null) {
                throw new InvalidRequestException("node " + node + " is defined twice, first at " + earlier)
                        .at(line.place());
            } else if (byNode.size() > HostList.MOST) {
                throw new InvalidRequestException("there may be at most " + HostList.MOST + " nodes").at(line.place());
            }
        }
        line.take("State")
                .filter(state -> !state.matches("(?i)unknown|idle"))
                .ifPresent(state -> omissions.note(
                        line.place(),
                        "State=" + state + " is left out: drain such a node with scontrol, or do not label it"));
        line.reportRest(omissions);
    }

    static boolean sharesCards(NodeProfileSpec spec) {
        return spec.shards != null || spec.mps != null;
    }

    Map<String, NodeProfileSpec> byNode() {
        return byNode;
    }

    List<NodeProfile> profiles(Names.Unique names) {
        Map<JsonNode, List<String>> alike = new LinkedHashMap<>();
        byNode.forEach((node, spec) -> alike.computeIfAbsent(JSON.valueToTree(spec), _ -> new ArrayList<>())
                .add(node));
        List<NodeProfile> profiles = new ArrayList<>();
        alike.forEach((spec, nodes) -> {
            for (int from = 0; from < nodes.size(); from += MOST_NAMES) {
                NodeProfile profile = names.named(new NodeProfile(), nodes.get(from));
                profile.setSpec(JSON.convertValue(spec, NodeProfileSpec.class));
                profile.getSpec().nodeNames = nodes.subList(from, Math.min(nodes.size(), from + MOST_NAMES));
                profiles.add(profile);
            }
        });
        return profiles;
    }

    private NodeProfileSpec spec(String node, Line line) {
        NodeProfileSpec spec = new NodeProfileSpec();
        double sockets = line.number("Boards").orElse(1)
                * (double) line.number("SocketsPerBoard").orElse(1);
        double threads = line.number("Sockets").map(Integer::doubleValue).orElse(sockets)
                * line.number("CoresPerSocket").orElse(1)
                * line.number("ThreadsPerCore").orElse(1);
        spec.cpus = Math.clamp(line.number("CPUs", "Procs").orElse((int) threads), 1, 1_000_000);
        spec.memory = line.take(Memory::parseMiB, "RealMemory")
                .filter(mib -> mib > 1)
                .map(Quantities::ofMiB)
                .map(IntOrString::new)
                .orElse(null);
        spec.weight = line.number("Weight").map(Integer::longValue).orElse(null);
        spec.features = line.take("Features", "Feature").map(Line::words).orElse(List.of());
        line.take(text -> gres.addTo(spec, node, Line.words(text), line.place()), "Gres");
        if (spec.gpus == null) {
            omissions.note(
                    line.place(),
                    "these nodes declare no Gres=gpu; any cards that the device plugin finds there are handed out all the same");
        }
        return spec;
    }
}
