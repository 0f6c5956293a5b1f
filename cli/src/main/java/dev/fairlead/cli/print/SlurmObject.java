package dev.fairlead.cli.print;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.input.Json;
import dev.fairlead.step.PosixSignal;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object of Slurm's JSON. It begins as its template, whose values also say what type each key has. */
public final class SlurmObject {
    /** The value of a number that has no limit. */
    public static final Double INFINITE = Double.POSITIVE_INFINITY;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final ObjectNode tree;

    SlurmObject(ObjectNode tree) {
        this.tree = tree;
    }

    /**
     * Sets the key at a path such as {@code time.limit}. A null leaves it unset, and a key that this version of the
     * form lacks is passed over. A single value for a list becomes its one element.
     */
    public SlurmObject set(String path, @Nullable Object value) {
        JsonNode parent = tree;
        int from = 0;
        for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', from)) {
            parent = parent.path(path.substring(from, dot));
            from = dot + 1;
        }
        String key = path.substring(from);
        if (value != null && parent instanceof ObjectNode holder && holder.has(key)) {
            holder.set(key, like(holder.get(key), value));
        }
        return this;
    }

    /** Slurm counts time limits in minutes. */
    public SlurmObject setMinutes(String path, @Nullable Long seconds) {
        return seconds == null ? this : set(path, Math.ceilDiv(seconds, 60));
    }

    /** Takes {@code CODE:SIGNAL}, or nothing if it is not known. */
    public SlurmObject setExit(String path, String text) {
        if (text.isEmpty()) {
            return set(path + ".status", "PENDING");
        }
        String[] parts = text.split(":", -1);
        int signal = Integer.parseInt(parts[1]);
        if (signal == 0) {
            return set(path + ".status", parts[0].equals("0") ? "SUCCESS" : "ERROR")
                    .set(path + ".return_code", parts[0]);
        }
        return set(path + ".status", "SIGNALED")
                .set(path + ".signal.id", signal)
                .set(
                        path + ".signal.name",
                        PosixSignal.behind(128 + signal).map(String::valueOf).orElse(parts[1]));
    }

    /** Whether this version of the form has the key. */
    public boolean has(String path) {
        return !tree.at("/" + path.replace('.', '/')).isMissingNode();
    }

    /** Takes those of {@link SlurmJson#rows} without making them. */
    public SlurmObject setRows(String key, List<JsonNode> rows) {
        tree.putPOJO(key, rows);
        return this;
    }

    /** Adds a part that has no template. */
    public SlurmObject put(String key, JsonNode value) {
        tree.set(key, value);
        return this;
    }

    ObjectNode tree() {
        return tree;
    }

    private static JsonNode like(JsonNode template, Object value) {
        if (template.isArray()) {
            ArrayNode list = NODES.arrayNode();
            (value instanceof Collection<?> many ? many.stream() : Stream.of(value))
                    .forEach(each -> list.add(plain(each)));
            return list;
        } else if (template.isTextual()) {
            return NODES.textNode(value.toString());
        } else if (template.has("infinite")) {
            boolean infinite = value.equals(INFINITE);
            return NODES.objectNode()
                    .put("set", !infinite)
                    .put("infinite", infinite)
                    .set("number", like(template.get("number"), infinite ? 0 : value));
        } else if (template.isNumber()) {
            Number number = value instanceof Number given ? given : Double.valueOf(value.toString());
            return template.isIntegralNumber()
                    ? NODES.numberNode(number.longValue())
                    : NODES.numberNode(number.doubleValue());
        }
        return plain(value);
    }

    private static JsonNode plain(Object value) {
        return switch (value) {
            case SlurmObject object -> object.tree;
            case String text -> NODES.textNode(text);
            case Boolean flag -> NODES.booleanNode(flag);
            default -> Json.mapper().valueToTree(value);
        };
    }
}
