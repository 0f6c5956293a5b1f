package dev.fairlead.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cli.shell.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Each word of Slurm's manuals for sacct, sreport and sdiag is taken, or is refused by name and listed in the docs. */
class AccountingManualsTest {
    private static final String DOCS = TextFile.read(Path.of("../docs/researchers/accounting.md"));

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @Test
    void everyOptionIsKnownAndTheRefusedOnesAreListed() {
        Map<String, CommandLine> commands =
                new Parsers(Shell.ofProcess()).ofAll().getSubcommands();

        assertThat(entries("option")).isNotEmpty().allSatisfy(entry -> {
            // The start of a name will do, as --cluster for --clusters.
            Map<String, OptionSpec> options =
                    commands.get(entry[0]).getCommandSpec().optionsMap();
            OptionSpec option = options.getOrDefault(entry[2], options.get(entry[2] + "s"));
            assertThat(option).as(entry[0] + " " + entry[2]).isNotNull();
            if (option.parameterConsumer() != null) {
                assertThat(Run.of(entry[0], entry[2]).err()).contains(option.longestName() + " is not supported: ");
                assertThat(DOCS).contains("`" + option.longestName() + "`");
            }
        });
    }

    @Test
    void everyVariableIsListed() {
        assertThat(entries("variable"))
                .isNotEmpty()
                .allSatisfy(entry -> assertThat(DOCS).contains("`" + entry[2] + "`"));
    }

    @Test
    void everyStateIsTaken() {
        String states = entries("state").stream().map(entry -> entry[2]).collect(joining(","));

        assertThat(Yesterday.run(cluster, "sacct -anXP -o JobID -s " + states))
                .isEqualTo(new Run(0, "6\n7\n11_[1-3]\n", ""));
    }

    @Test
    void everyWordOfSreportIsTakenOrRefusedByNameAndListed() {
        assertThat(entries("words")).isNotEmpty().allSatisfy(entry -> {
            Run run = Yesterday.run(cluster, "sreport " + entry[2]);
            if (run.code() != 0) {
                String refused = run.err().replaceFirst("(?s)sreport: error: (\\w+) is not supported: .*", "$1");
                assertThat(entry[2]).contains(refused);
                assertThat(DOCS).contains("`" + refused + "`");
            }
        });
    }

    /** Each has its command, its kind and its words. */
    private static List<String[]> entries(String kind) {
        return TextFile.read(Yesterday.FILES.resolve("manuals.txt"))
                .lines()
                .map(line -> line.split(" ", 3))
                .filter(entry -> entry[1].equals(kind))
                .toList();
    }
}
