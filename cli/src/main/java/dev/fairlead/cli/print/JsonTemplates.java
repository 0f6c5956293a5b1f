package dev.fairlead.cli.print;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.input.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * Reads the templates in {@code slurm-json/}, each of which is an object of Slurm's JSON in which nothing is set.
 *
 * <p>A key such as {@code "oversubscribe@40,41"} is only in those versions. Slurm wraps many numbers in an object that
 * says whether they are set or infinite, and these are written {@code "#0"}, {@code "#unset"} and {@code "#infinite"},
 * with {@code .0} at the end if they may have a fraction.
 */
final class JsonTemplates {
    private JsonTemplates() {}

    static ObjectNode read(String kind, String version) {
        try (InputStream file = JsonTemplates.class.getResourceAsStream("slurm-json/" + kind + ".json")) {
            return inVersion(Json.mapper().readTree(requireNonNull(file, kind)), version.replaceFirst(".*\\.", ""));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static ObjectNode inVersion(JsonNode template, String number) {
        ObjectNode object = Json.object();
        template.forEachEntry((key, value) -> {
            String[] parts = key.split("@", 2);
            if (parts.length == 1 || parts[1].contains(number)) {
                object.set(
                        parts[0],
                        value.isObject()
                                ? inVersion(value, number)
                                : value.asText().startsWith("#") ? wrapped(value.asText()) : value);
            }
        });
        return object;
    }

    private static ObjectNode wrapped(String word) {
        ObjectNode number =
                Json.object().put("set", word.startsWith("#0")).put("infinite", word.startsWith("#infinite"));
        return word.endsWith(".0") ? number.put("number", 0.0) : number.put("number", 0);
    }
}
