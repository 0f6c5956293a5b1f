package dev.fairlead.translation.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Memory;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** NodeName= lines and gres.conf as NodeProfiles, one for each kind of node. */
final class NodeLines {
    private static final int MOST_NAMES = 20_000;
    private static final int MOST_CARDS = 256;
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern MINOR = Pattern.compile(".*/nvidia(\\d{1,3})");

    /** A line of gres.conf. Without nodes, it is for all. */
    private record Device(
            Set<String> nodes,
            String name,
            @Nullable String type,
            @Nullable Long count,
            List<Integer> minors) {}

    private final Omissions omissions;
    private final Map<String, String> places = new HashMap<>();
    private final List<Device> devices = new ArrayList<>();
    private final Map<String, NodeProfileSpec> byNode = new LinkedHashMap<>();
    private Line defaults = new Line("");

    NodeLines(List<Line> gresConf, Omissions omissions) {
        this.omissions = omissions;
        for (Line line : gresConf) {
            Set<String> nodes =
                    Set.copyOf(line.take(HostList::expand, "NodeName").orElse(List.of()));
            List<Integer> minors = line.take(HostList::expand, "File").orElse(List.of()).stream()
                    .map(MINOR::matcher)
                    .filter(Matcher::matches)
                    .map(file -> Integer.valueOf(file.group(1)))
                    .toList();
            line.take("Name")
                    .ifPresent(name -> devices.add(new Device(
                            nodes,
                            Line.lower(name),
                            line.take(Line::validName, "Type").orElse(null),
                            line.take(Gres::parseCount, "Count").orElse(null),
                            minors)));
            line.reportRest(omissions);
        }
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
        List<Device> own = devices.stream()
                .filter(device -> device.nodes.isEmpty() || device.nodes.contains(node))
                .toList();
        line.take(text -> gres(spec, Line.words(text), own, line.place()), "Gres");
        if (spec.gpus == null) {
            omissions.note(
                    line.place(),
                    "these nodes declare no Gres=gpu; any cards that the device plugin finds there are handed out all the same");
        }
        return spec;
    }

    private NodeProfileSpec gres(NodeProfileSpec spec, List<String> entries, List<Device> own, String place) {
        List<String> types = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (String entry : entries) {
            String plain = entry.replaceFirst("\\(.*", "");
            Gres gres = Gres.parse(plain.replaceFirst("(?i):no_consume", ""));
            int count = (int) Math.min(gres.count(), 65_536);
            switch (Line.lower(gres.name())) {
                case "gpu" ->
                    types.addAll(
                            Collections.nCopies(Math.min(count, MOST_CARDS + 1), requireNonNullElse(gres.type(), "")));
                case "shard" -> spec.shards = count + requireNonNullElse(spec.shards, 0);
                case "mps" -> spec.mps = count + requireNonNullElse(spec.mps, 0);
                default -> others.add(other(gres, Line.lower(plain).contains(":no_consume"), place));
            }
        }
        if (types.size() > MOST_CARDS) {
            throw new InvalidRequestException("a node may have at most " + MOST_CARDS + " GPUs");
        }
        spec.gres = others;
        spec.gpus = types.isEmpty() ? null : Integer.valueOf(types.size());
        describeCards(spec, types, own);
        return spec;
    }

    private String other(Gres gres, boolean noConsume, String place) {
        if (gres.name().equals(Gres.VRAM) && !noConsume) {
            omissions.note(place, "vram is made no_consume: here it picks cards by their size, and is not used up");
        }
        String text = gres.toString();
        int count = text.lastIndexOf(':');
        return noConsume || gres.name().equals(Gres.VRAM)
                ? text.substring(0, count) + ":no_consume" + text.substring(count)
                : text;
    }

    /** Cards are listed one by one only where they differ. */
    private static void describeCards(NodeProfileSpec spec, List<String> declared, List<Device> own) {
        Map<Integer, NodeProfileSpec.Card> cards = new TreeMap<>();
        IntFunction<NodeProfileSpec.Card> card = minor -> cards.computeIfAbsent(minor, _ -> {
            NodeProfileSpec.Card fresh = new NodeProfileSpec.Card();
            fresh.minor = minor;
            return fresh;
        });
        Map<Integer, String> types = new TreeMap<>();
        own.stream()
                .filter(device -> device.name.equals("gpu") && device.type != null)
                .forEach(device -> device.minors.forEach(minor -> types.put(minor, String.valueOf(device.type))));
        if (types.size() != declared.size()) {
            types.clear();
            declared.forEach(type -> types.put(types.size(), type));
        }
        types.values().removeIf(String::isEmpty);
        if (types.size() == declared.size() && Set.copyOf(types.values()).size() == 1) {
            spec.gpuType = types.values().iterator().next();
        } else {
            types.forEach((minor, type) -> card.apply(minor).type = type);
        }
        for (String mode : List.of("shard", "mps")) {
            Map<Integer, Integer> counts = new TreeMap<>();
            own.stream()
                    .filter(device -> device.name.equals(mode) && device.count != null)
                    .forEach(device -> device.minors.forEach(minor -> counts.put(
                            minor, (int) Math.min(4096, requireNonNull(device.count) / device.minors.size()))));
            if (!counts.isEmpty()
                    && (counts.size() < declared.size()
                            || Set.copyOf(counts.values()).size() > 1)) {
                if (mode.equals("mps")) {
                    spec.mps = 0;
                    counts.forEach((minor, count) -> card.apply(minor).mps = count);
                } else {
                    spec.shards = 0;
                    counts.forEach((minor, count) -> card.apply(minor).shards = count);
                }
            }
        }
        spec.cards = List.copyOf(cards.values());
    }
}
