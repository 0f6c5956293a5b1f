package dev.fairlead.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Writes docs/reference.md from the CRDs with -Dfairlead.generate=true, and otherwise compares them. */
@Order(2)
class ReferenceTest {
    private static final Path PAGE = Path.of("../docs/reference.md");

    @Test
    void theReferenceSaysWhatTheTypesDo() throws IOException {
        StringBuilder page = new StringBuilder("""
            # Resource reference

            The group and version are `fairlead.dev/v1alpha1`. `./dev generate` writes this page from the Java types, and
            `kubectl explain` has the same text. Fields in bold are required.
            """);
        Map<JsonNode, String> described = new HashMap<>();
        for (JsonNode definition : Schemas.definitions()) {
            // What is inside a pod template is Kubernetes' to describe.
            List<Schemas.Field> fields = Schemas.fields(definition).stream()
                    .filter(field -> !field.path().contains(".template."))
                    .toList();
            page.append("\n## %s\n\n%s Scope: %s.\n\n| field | type | meaning |\n|---|---|---|\n"
                    .formatted(
                            fields.getFirst().path(),
                            description(fields.getFirst()),
                            definition.at("/spec/scope").asText()));
            String skipped = " ";
            for (Schemas.Field field : fields) {
                if (field.path().matches("\\w+\\.(spec|status)\\..*\\w")
                        && !field.path().startsWith(skipped)) {
                    JsonNode members = field.schema().has("items")
                            ? field.schema().at("/items/properties")
                            : field.schema().path("properties");
                    String same = members.isEmpty() || field.path().endsWith(".template")
                            ? null
                            : described.putIfAbsent(members, field.path());
                    page.append(row(field, same));
                    skipped = same == null
                            ? skipped
                            : field.path() + (field.schema().has("items") ? "[" : ".");
                }
            }
        }
        if (Boolean.getBoolean("fairlead.generate")) {
            Files.writeString(PAGE, page);
        }
        assertThat(PAGE).as("run ./dev generate").hasContent(page.toString());
    }

    private static String row(Schemas.Field field, String sameFieldsAs) {
        String name = "`" + field.path().split("\\.", 2)[1] + "`";
        return "| %s | %s | %s%s |\n"
                .formatted(
                        field.required() ? "**" + name + "**" : name,
                        type(field.schema()),
                        description(field),
                        sameFieldsAs == null ? "" : " Fields as in `" + sameFieldsAs + "`.");
    }

    private static String type(JsonNode schema) {
        if (schema.has("enum")) {
            return schema.path("enum").valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
        }
        if (schema.has("items")) {
            return "list of " + type(schema.path("items"));
        }
        return schema.path("additionalProperties").isObject()
                ? "map"
                : schema.path("type").asText("number or string");
    }

    private static String description(Schemas.Field field) {
        return field.schema().path("description").asText().replace("\n", " ").replaceAll("([|<*])", "\\\\$1");
    }
}
