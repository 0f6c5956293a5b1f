package dev.fairlead.translation.slurm;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads topology.yaml, and gives its default topology as the lines that topology.conf would have. */
final class TopologyYaml {
    private static final ObjectMapper YAML = YAMLMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final Omissions omissions;
    private final List<Line> lines = new ArrayList<>();

    private TopologyYaml(Omissions omissions) {
        this.omissions = omissions;
    }

    /** None if that topology is flat. */
    static List<Line> read(SourceFile file, Omissions omissions) {
        List<JsonNode> all = items(parse(file), file.name());
        JsonNode chosen = all.stream()
                .filter(each -> each.path("cluster_default").asText().matches("(?i)true|yes|on"))
                .findFirst()
                .orElse(all.getFirst());
        for (JsonNode other : all) {
            if (!other.equals(chosen)) {
                omissions.note(
                        file.name(),
                        "topology " + other.path("topology").asText() + " is left out: all partitions have one"
                                + " topology, which is "
                                + chosen.path("topology").asText());
            }
        }
        TopologyYaml yaml = new TopologyYaml(omissions);
        yaml.topology(
                chosen, file.name() + ": topology " + chosen.path("topology").asText());
        return yaml.lines;
    }

    private static JsonNode parse(SourceFile file) {
        try {
            return YAML.readTree(file.text());
        } catch (JsonProcessingException unreadable) {
            String cause = unreadable
                    .getOriginalMessage()
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith(" "))
                    .collect(joining(", "));
            JsonLocation where = unreadable.getLocation();
            throw new InvalidRequestException("not YAML: " + cause)
                    .at(file.name() + (where == null ? "" : ":" + where.getLineNr()));
        }
    }

    private void topology(JsonNode topology, String place) {
        List<String> types = Stream.of("tree", "block", "flat", "ring", "torus3d")
                .filter(type -> topology.has(type) && !topology.get(type).equals(BooleanNode.FALSE))
                .toList();
        if (types.size() != 1) {
            throw new InvalidRequestException("needs exactly one of tree, block and flat").at(place);
        }
        String type = types.getFirst();
        JsonNode body = topology.get(type);
        String inside = place + ": " + type;
        reportRest(topology, Set.of("topology", "cluster_default", "flat", type), place);
        switch (type) {
            case "tree" -> {
                reportRest(body, Set.of("switches"), inside);
                addAll(body, "switches", inside, "switch", "SwitchName");
            }
            case "block" -> {
                reportRest(body, Set.of("blocks", "block_sizes"), inside);
                addAll(body, "blocks", inside, "block", "BlockName");
                Line sizes = new Line(inside + ".block_sizes");
                sizes.put("BlockSizes", text(body.path("block_sizes"), sizes.place()));
                lines.add(sizes);
            }
            case "flat" -> {}
            default -> omissions.note(place, type + " is left out: only a tree and blocks have levels");
        }
    }

    private void addAll(JsonNode body, String list, String inside, String nameKey, String confKey) {
        List<JsonNode> items = items(body.path(list), inside + "." + list);
        for (int index = 0; index < items.size(); index++) {
            JsonNode item = items.get(index);
            Line line = new Line(inside + "." + list + "[" + index + "]");
            if (!item.hasNonNull(nameKey)) {
                throw new InvalidRequestException("needs a name, such as " + nameKey + ": a1").at(line.place());
            }
            line.put(confKey, text(item.get(nameKey), line.place()));
            line.put("Nodes", text(item.path("nodes"), line.place()));
            if (item.has("children")) {
                line.put("Switches", text(item.get("children"), line.place()));
            }
            reportRest(item, Set.of(nameKey, "nodes", "children"), line.place());
            lines.add(line);
        }
    }

    private static List<JsonNode> items(JsonNode list, String place) {
        if (!list.isArray() || list.isEmpty()) {
            throw new InvalidRequestException("must be a list with at least one entry").at(place);
        }
        return list.valueStream().toList();
    }

    /** A list is joined by commas. */
    private static String text(JsonNode value, String place) {
        if (value.isObject()) {
            throw new InvalidRequestException("a name, a host list or a size is wanted, and not a mapping").at(place);
        }
        return value.isArray()
                ? value.valueStream().map(each -> text(each, place)).collect(joining(","))
                : value.asText("");
    }

    private void reportRest(JsonNode object, Set<String> known, String place) {
        object.propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> !known.contains(key))
                .forEach(key -> omissions.unsupported(place, key));
    }
}
