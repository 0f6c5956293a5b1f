package dev.fairlead.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.queue.Scancel;
import dev.fairlead.cli.queue.Sprio;
import dev.fairlead.cli.queue.Squeue;
import dev.fairlead.cli.shell.EnvironmentDefaults.Variable;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.cli.site.Sinfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Holds the commands' tables against the words of Slurm's manuals. */
class QueueVocabularyTest {
    private static final CommandLine COMMANDS = new Parsers(Shell.ofProcess()).ofAll();
    private static final Map<String, List<Variable>> VARIABLES = Map.of(
            "squeue", Squeue.VARIABLES,
            "sinfo", Sinfo.VARIABLES,
            "sprio", Sprio.VARIABLES,
            "scancel", Scancel.VARIABLES,
            "sshare", List.of());

    /** These stand for no option. The recording has both. */
    private static final Set<String> SETTINGS = Set.of("SLURM_BITSTR_LEN", "SLURM_TIME_FORMAT");

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @ParameterizedTest
    @ValueSource(strings = {"squeue", "sinfo", "sprio", "sshare", "scancel"})
    void everyOptionAndVariableIsTakenOrAListedDifference(String command) throws IOException {
        CommandSpec parser = COMMANDS.getSubcommands().get(command).getCommandSpec();
        List<Variable> variables = VARIABLES.get(command);
        String page = Files.readString(Path.of("../docs/researchers/queue-commands.md"));
        String differences = page.substring(page.indexOf("## Differences from Slurm"));

        Stream<String> options = words(command, "options").stream().filter(name -> parser.findOption(name) == null);
        Stream<String> unread = words(command, "variables").stream()
                .filter(name -> !SETTINGS.contains(name))
                .filter(name -> variables.stream().noneMatch(each -> each.name().equals(name)));

        assertThat(Stream.concat(options, unread)).allMatch(word -> differences.contains("`" + word + "`"));
        assertThat(variables.stream().flatMap(each -> Stream.concat(Stream.of(each.option()), each.unless().stream())))
                .allMatch(name -> parser.findOption(name) != null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            squeue  | fields       | -t all -O
            squeue  | letters      | -t all -o
            squeue  | step-fields  | -s -O
            squeue  | step-letters | -s -o
            squeue  | states       | -t
            sinfo   | fields       | -O
            sinfo   | letters      | -o
            sinfo   | states       | -t
            sprio   | letters      | -o
            sprio   | letters      | -w -o
            sshare  | fields       | -o
            scancel | states       | -i -t
            """)
    void everyFieldLetterAndStateIsTaken(String command, String kind, String option, @TempDir Path folder)
            throws IOException {
        String list = String.join(",", words(command, kind));

        Run run = new QueueScene(cluster, folder).run(command + " " + option + " " + list);

        assertThat(run.err()).isEmpty();
        assertThat(run.out()).isNotEmpty();
        assertThat(run.code()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"squeue", "sinfo", "sprio"})
    void everyLetterSorts(String command, @TempDir Path folder) throws IOException {
        QueueScene scene = new QueueScene(cluster, folder);
        String keys = words(command, "letters").stream()
                .map(letter -> letter.substring(1))
                .collect(joining(","));

        Run sorted = scene.run(command + " -S " + keys);

        assertThat(sorted.err()).isEmpty();
        assertThat(sorted.out().lines())
                .containsExactlyInAnyOrderElementsOf(
                        scene.run(command).out().lines().toList());
    }

    private static List<String> words(String command, String kind) throws IOException {
        String prefix = command + " " + kind + ": ";
        List<String> words = Files.readAllLines(QueueScene.FILES.resolve("manual-words.txt")).stream()
                .filter(line -> line.startsWith(prefix))
                .flatMap(line -> Stream.of(line.substring(prefix.length()).split(" ", -1)))
                .toList();
        assertThat(words).as(prefix).isNotEmpty();
        return words;
    }
}
