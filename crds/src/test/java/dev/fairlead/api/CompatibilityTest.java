package dev.fairlead.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Refuses a change to the CRDs that would reject or drop an object that is stored already. accepted.txt says what they
 * have promised to accept; {@code ./dev generate} moves it on, but only past changes that this test allows.
 */
@Order(2)
class CompatibilityTest {
    private static final Path ACCEPTED = Path.of("accepted.txt");
    private static final String FROZEN = " && (has(self.F) ? has(oldSelf.F) && self.F == oldSelf.F : !has(oldSelf.F))";

    @Test
    void theCrdsAcceptAndKeepAllThatTheyDid() throws IOException {
        Map<String, JsonNode> now = new TreeMap<>();
        for (JsonNode definition : Schemas.definitions()) {
            Schemas.fields(definition).forEach(field -> now.put(field.path(), terms(field)));
            ((ObjectNode) now.get(definition.at("/spec/names/kind").asText()))
                    .put(
                            "served",
                            definition.at("/metadata/name").asText() + " "
                                    + definition.at("/spec/scope").asText() + " "
                                    + definition.at("/spec/versions/0/name").asText());
        }
        String text = now.entrySet().stream()
                .map(each -> each.getKey() + " " + each.getValue() + "\n")
                .collect(Collectors.joining());

        assertThat(breaks(parse(Files.readString(ACCEPTED)), now)).isEmpty();
        if (Boolean.getBoolean("fairlead.generate")) {
            Files.writeString(ACCEPTED, text);
        }
        assertThat(ACCEPTED).as("run ./dev generate").hasContent(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        K.a {}                | K.b {}                      | is gone
        K.a {"type":"string"} | K.a {"type":"integer"}      | type
        K.a {"maxLength":9}   | K.a {"maxLength":8}         | maxLength
        K.a {}                | K.a {"minimum":1}           | minimum
        K.a {"enum":["x","y"]}| K.a {"enum":["x"]}          | enum
        K.a {"rules":["p"]}   | K.a {"rules":["p","q"]}     | rules
        K.a {}                | K.a {"rules":["has(self.b)"]};K.a.b {} | rules
        K.a {}                | K.a {"rules":["has(self.b) ? p : q"]};K.a.b {} | rules
        K.a {"rules":["self.matches(r'a')"]} | K.a {"rules":["self.matches(r'ab')"]} | rules
        K.a {"rules":["self.matches(r'a')"]} | K.a {"rules":["self.matches(r'a')","self.matches(r'b')"]} | rules
        K.a {"default":1}     | K.a {}                      | default
        K.a {}                | K.a {};K.a.b {"required":true} | required
        """)
    void eachKindOfBreakIsSeen(String before, String after, String complaint) throws IOException {
        assertThat(breaks(parse(before), parse(after.replace(';', '\n'))))
                .singleElement()
                .asString()
                .contains(complaint);
    }

    @Test
    void aRuleAboutANewFieldBreaksNothingThatIsStored() throws IOException {
        String after = "K.a {\"rules\":[\"!has(self.b) || q\",\"p" + FROZEN.replace("F", "b") + "\"]}\nK.a.b {}";

        assertThat(breaks(parse("K.a {\"rules\":[\"p\"]}"), parse(after))).isEmpty();
        assertThat(breaks(parse("K.a {\"rules\":[\"p\"]}\nK.a.b {}"), parse(after)))
                .hasSize(1);
    }

    @Test
    void aPatternMayWidenButNotNarrow() {
        String narrow = "self.matches(r'^gres/\\d{1,9}$')";
        String wide = "self.matches(r'^(gres|license)/\\d+$')";

        assertThat(isSameOrWider(narrow, wide)).isTrue();
        assertThat(isSameOrWider(wide, narrow)).isFalse();
        assertThat(isSameOrWider(narrow, wide.replace("gres", "cpu"))).isFalse();
        assertThat(isSameOrWider(narrow, narrow.replace("9", "8"))).isFalse();
        assertThat(isSameOrWider(wide, wide.replace("license", "cpu"))).isFalse();
        assertThat(isSameOrWider(narrow, wide + " && size(self) < 9")).isFalse();
        assertThat(isSameOrWider("!" + narrow, "!" + wide)).isFalse();
    }

    @Test
    void aRuleMayGainABranchForANewField() throws IOException {
        assertThat(breaks(
                        parse("K.a {\"rules\":[\"p\"]}"), parse("K.a {\"rules\":[\"has(self.b) ? q : p\"]}\nK.a.b {}")))
                .isEmpty();
    }

    /** A default gives every stored object the field, and has(self.c.b) is an error where c is absent. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        b   ; {"default":1}
        c.b ; {}
        """)
    void aRuleAboutANewFieldCanStillBreakWhatIsStored(String field, String terms) throws IOException {
        String after = "K.a {\"rules\":[\"!has(self." + field + ") || q\"]}\nK.a.c {}\nK.a." + field + " " + terms;

        assertThat(breaks(parse("K.a {}\nK.a.c {}"), parse(after))).hasSize(1);
    }

    private static ObjectNode terms(Schemas.Field field) {
        ObjectNode terms = field.schema()
                .<ObjectNode>deepCopy()
                .without(List.of(
                        "description",
                        "properties",
                        "items",
                        "additionalProperties",
                        "required",
                        "x-kubernetes-validations"));
        field.schema()
                .path("x-kubernetes-validations")
                .forEach(rule -> terms.withArrayProperty("rules").add(rule.path("rule")));
        return field.required() ? terms.put("required", true) : terms;
    }

    private static List<String> breaks(Map<String, JsonNode> before, Map<String, JsonNode> after) {
        List<String> breaks = new ArrayList<>();
        before.keySet().stream()
                .filter(path -> !after.containsKey(path))
                .forEach(path -> breaks.add(path + " is gone"));
        List<String> added = after.keySet().stream()
                .filter(path -> !before.containsKey(path) && !after.get(path).has("default"))
                .toList();
        after.forEach((path, written) -> {
            JsonNode terms = forStoredObjects(path, written, added);
            JsonNode old = before.get(path);
            if (old != null) {
                Stream.concat(old.propertyStream(), terms.propertyStream())
                        .map(Map.Entry::getKey)
                        .distinct()
                        .filter(term -> !isNoStricter(term, old.path(term), terms.path(term)))
                        .forEach(term -> breaks.add(
                                "%s: %s was %s and is %s".formatted(path, term, old.path(term), terms.path(term))));
            } else if (terms.has("required") && before.containsKey(path.replaceFirst("\\.\\w+$", ""))) {
                breaks.add(path + " is new and required");
            }
        });
        return breaks;
    }

    /** No stored object has a new field, so what the rules of its parent say of that field alone is left out. */
    private static JsonNode forStoredObjects(String path, JsonNode terms, List<String> added) {
        List<String> rules = new ArrayList<>(
                terms.path("rules").valueStream().map(JsonNode::asText).toList());
        for (String child : added) {
            if (child.matches(Pattern.quote(path) + "\\.\\w+")) {
                String field = child.substring(path.length() + 1);
                rules.replaceAll(rule -> rule.replaceFirst("^has\\(self\\." + field + "\\) \\? [^?:]* : ", ""));
                rules.removeIf(rule -> rule.startsWith("!has(self." + field + ") || ") && !rule.contains("?"));
                rules.replaceAll(rule -> rule.replace(FROZEN.replace("F", field), ""));
            }
        }
        ObjectNode rest = terms.<ObjectNode>deepCopy().without("rules");
        rules.forEach(rule -> rest.withArrayProperty("rules").add(rule));
        return rest;
    }

    private static boolean isNoStricter(String term, JsonNode old, JsonNode now) {
        return old.toString().equals(now.toString())
                || switch (term) {
                    case "maximum", "maxLength", "maxItems", "maxProperties" ->
                        now.asDouble(Double.MAX_VALUE) >= old.asDouble(Double.MAX_VALUE);
                    case "minimum", "minLength", "minItems", "minProperties" ->
                        now.asDouble(-Double.MAX_VALUE) <= old.asDouble(-Double.MAX_VALUE);
                    case "enum" ->
                        now.isMissingNode()
                                || (old.isArray()
                                        && now.valueStream()
                                                .toList()
                                                .containsAll(old.valueStream().toList()));
                    case "rules" ->
                        now.valueStream()
                                .allMatch(rule -> old.valueStream()
                                        .anyMatch(before -> isSameOrWider(before.asText(), rule.asText())));
                    case "required", "pattern", "format" -> now.isMissingNode();
                    default -> false;
                };
    }

    /** A rule that is one pattern takes all that it did if a word gains an alternative, or digits lose their bound. */
    private static boolean isSameOrWider(String old, String now) {
        if (old.equals(now) || !old.matches("(self|\\(self \\+ ','\\))\\.matches\\(r'[^']*'\\)")) {
            return old.equals(now);
        }
        String unbounded = old.replaceAll("\\\\d\\{1,\\d+}", "\\\\d+");
        String firstAlternatives = now.replaceAll("\\(([a-z]+)\\|[a-z]+\\)/", "$1/");
        return Stream.of(old, unbounded).anyMatch(rule -> rule.equals(now) || rule.equals(firstAlternatives));
    }

    private static Map<String, JsonNode> parse(String text) throws IOException {
        Map<String, JsonNode> fields = new TreeMap<>();
        for (String line : text.lines().toList()) {
            fields.put(line.split(" ", 2)[0], new ObjectMapper().readTree(line.split(" ", 2)[1]));
        }
        return fields;
    }
}
