package dev.fairlead.e2e.compatibility;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The lists of {@code ./dev released} that can be read off a built tree. */
public final class Compatibility {
    private static final Pattern OPTION_IN_HELP = Pattern.compile("(?m)^ {2}(?:(-\\w), | {4})(--[\\w-]+)");

    private Compatibility() {}

    /** Takes {@code check}, or {@code record} and the folder of the release's build. */
    public static void main(String[] arguments) throws IOException {
        if (arguments[0].equals("record")) {
            for (var list : offeredBy(Path.of(arguments[1]), "").entrySet()) {
                ReleasedList.named(list.getKey()).write(list.getValue());
            }
            return;
        }
        int gone = 0;
        String documentation = Files.readString(Checkout.file("docs/contributors/compatibility.md"));
        for (var list : offeredBy(Checkout.file(""), documentation).entrySet()) {
            for (String line : ReleasedList.named(list.getKey()).goneFrom(list.getValue())) {
                System.err.println("e2e/released/" + list.getKey() + ".txt: this is gone: " + line);
                gone++;
            }
        }
        if (gone > 0) {
            System.err.println("What was released must stay, and a type that changes its artifact needs a row in the"
                    + " table of moves. See docs/contributors/compatibility.md.");
            System.exit(1);
        }
    }

    private static Map<String, Set<String>> offeredBy(Path root, String documentation) throws IOException {
        Path schema = root.resolve("charts/fairlead/values.schema.json");
        Path plugin = root.resolve("device-plugin/target/fairlead-device-plugin.jar");
        return new TreeMap<>(Map.of(
                "chart-values",
                ChartValues.in(new ObjectMapper().readTree(schema.toFile())),
                "java-api",
                JavaApi.of(root, documentation),
                // The plugin's other commands are run only by the chart that comes with it.
                "probe-flags",
                flagsIn(Command.run("java", "-jar", plugin.toString(), "probe", "--help")
                        .orFail())));
    }

    /** Of a help text that picocli wrote. */
    static Set<String> flagsIn(String help) {
        return OPTION_IN_HELP
                .matcher(help)
                .results()
                .flatMap(option -> Stream.concat(Stream.ofNullable(option.group(1)), Stream.of(option.group(2))))
                .collect(toSet());
    }
}
