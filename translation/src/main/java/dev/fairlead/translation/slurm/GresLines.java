package dev.fairlead.translation.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** gres.conf and the Gres= of NodeName= lines as the cards and other resources of a NodeProfile. */
final class GresLines {
    private static final int MOST_CARDS = 256;
    private static final Pattern MINOR = Pattern.compile(".*/nvidia(\\d{1,3})");

    /** A line of gres.conf. Without nodes, it is for all. */
    private record Device(
            Set<String> nodes,
            String name,
            @Nullable String type,
            @Nullable Long count,
            List<Integer> minors) {}

    private final Omissions omissions;
    private final List<Device> devices = new ArrayList<>();

    GresLines(List<Line> gresConf, Omissions omissions) {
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
                            line.take(Names::requireValid, "Type").orElse(null),
                            line.take(Gres::parseCount, "Count").orElse(null),
                            minors)));
            line.reportRest(omissions);
        }
    }

    /** Fills in the spec from the entries of the node's Gres=, and returns it. */
    NodeProfileSpec addTo(NodeProfileSpec spec, String node, List<String> entries, String place) {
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
        List<Device> own = devices.stream()
                .filter(device -> device.nodes.isEmpty() || device.nodes.contains(node))
                .toList();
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
