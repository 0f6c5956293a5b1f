package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.cli.input.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds {@code --json=VERSION} against what Slurm printed: every key, its type, and its value unless that is listed. */
class SlurmJsonTest {
    private static final Path FOLDER = Path.of("src/test/resources/tools");
    /** What tells the elements of a list apart. */
    private static final List<String> IDENTITY = List.of(
            "/name",
            "/type",
            "/user",
            "/account",
            "/index",
            "/array_task_id/set",
            "/array_task_id/number",
            "/array/task_id",
            "/array/task_id/number",
            "/partition/name",
            "/nodes/nodes/0",
            "/state/0");

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @Test
    void everyKeyHasSlurmsTypeAndOnlyTheListedOnesHaveAnotherValue() throws IOException {
        ToolsScene.reserve(cluster);
        List<String> recording = linesOf("json.txt");
        Map<String, String> differences = new TreeMap<>();
        for (int at = 0; at < recording.size(); at += 2) {
            String command = recording.get(at).substring("$ ".length());
            JsonNode slurms = Json.mapper()
                    .reader()
                    .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .readTree(recording.get(at + 1));
            compare(command, "", slurms, cluster.json(command), differences);
        }

        Set<String> listed = linesOf("json-differences.txt").stream()
                .flatMap(line -> Stream.of(line.split(" ", -1)))
                .collect(Collectors.toCollection(TreeSet::new));
        assertThat(listed).as("the listed differences").isSubsetOf(differences.keySet());
        differences.keySet().removeAll(listed);
        assertThat(differences.entrySet()).as("the others").isEmpty();
    }

    private static void compare(
            String command, String path, JsonNode slurms, JsonNode ours, Map<String, String> found) {
        assertThat(kindOf(ours)).as("%s: the type of %s", command, path).isEqualTo(kindOf(slurms));
        if (slurms.isObject() && !slurms.has("infinite")) {
            assertThat(ours.fieldNames())
                    .toIterable()
                    .as("%s: the keys of %s", command, path)
                    .containsExactlyInAnyOrderElementsOf(slurms::fieldNames);
            slurms.forEachEntry((key, value) ->
                    compare(command, path + (path.isEmpty() ? "" : ".") + key, value, ours.get(key), found));
        } else if (slurms.path(0).isObject() || ours.path(0).isObject()) {
            Map<String, JsonNode> theirs = byIdentity(slurms);
            Map<String, JsonNode> own = byIdentity(ours);
            if (!theirs.keySet().equals(own.keySet())) {
                found.putIfAbsent(path, "%s: %s, not %s%n".formatted(command, own.keySet(), theirs.keySet()));
            }
            theirs.keySet().retainAll(own.keySet());
            theirs.forEach((identity, each) -> compare(command, path, each, own.get(identity), found));
        } else if (!timeless(slurms).equals(timeless(ours))) {
            found.putIfAbsent(path, "%s: %s, not %s%n".formatted(command, ours, slurms));
        }
    }

    private static String kindOf(JsonNode value) {
        return value.has("infinite")
                ? "wrapped " + kindOf(value.get("number"))
                : value.isFloatingPointNumber()
                        ? "fraction"
                        : value.getNodeType().name();
    }

    private static Map<String, JsonNode> byIdentity(JsonNode list) {
        return list.valueStream()
                .collect(Collectors.toMap(
                        each -> IDENTITY.stream()
                                .map(pointer -> each.at(pointer).asText())
                                .filter(text -> !text.isEmpty())
                                .collect(Collectors.joining("/")),
                        Objects::requireNonNull,
                        (one, _) -> {
                            throw new AssertionError("two elements are alike: " + one);
                        },
                        TreeMap::new));
    }

    /** The scene is at another time than the recording. */
    private static String timeless(JsonNode value) {
        return value.toString().replaceAll("\\b1[78]\\d{8}\\b", "TIME");
    }

    private static List<String> linesOf(String file) throws IOException {
        return Files.readAllLines(FOLDER.resolve(file)).stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
    }
}
