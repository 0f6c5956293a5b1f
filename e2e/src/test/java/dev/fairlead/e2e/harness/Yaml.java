package dev.fairlead.e2e.harness;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The YAML that tests are written in. */
public final class Yaml {
    private static final YAMLMapper MAPPER = new YAMLMapper();

    private Yaml() {}

    /** Reads a mapping. On a single line it needs no braces: {@code nodes: 2, gres: [gpu:1]}. */
    public static ObjectNode mapping(String text) {
        boolean needsBraces = !text.contains("\n") && !text.startsWith("{");
        try {
            return (ObjectNode) MAPPER.readTree(needsBraces ? "{" + text + "}" : text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("not YAML: " + text, e);
        }
    }

    /** Objects merge field by field, and all else is replaced. */
    static void layOver(ObjectNode base, JsonNode fields) {
        fields.forEachEntry((name, value) -> {
            if (value.isObject()) {
                layOver(base.withObjectProperty(name), value);
            } else {
                base.set(name, value);
            }
        });
    }

    /** The merge patch that takes an object back to {@code before} after {@code patch}. */
    static ObjectNode undoing(JsonNode patch, JsonNode before) {
        ObjectNode undo = MAPPER.createObjectNode();
        patch.forEachEntry((name, change) -> {
            JsonNode old = before.path(name);
            boolean descend = change.isObject() && (old.isObject() || name.equals("annotations"));
            undo.set(name, descend ? undoing(change, old) : before.get(name));
        });
        return undo;
    }

    public static List<JsonNode> documents(String text) {
        try {
            return MAPPER.readerFor(JsonNode.class).<JsonNode>readValues(text).readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
