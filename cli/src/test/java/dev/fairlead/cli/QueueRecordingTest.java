package dev.fairlead.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** squeue, sinfo, sprio, sshare and scancel against what Slurm 24.11 answered, with the differences that are marked. */
class QueueRecordingTest {
    private static final Pattern MARKED = Pattern.compile("(?m)^[<>]( |$)");

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    /** What Fairlead printed is left in target/, to be compared with the recording. */
    @Test
    void theCommandsPrintWhatSlurmsDid(@TempDir Path folder) throws IOException {
        QueueScene scene = new QueueScene(cluster, folder);
        List<String> expected = entries().stream()
                .map(entry -> timeless(entry.replaceAll("(?m)^[#<]( .*)?\n|^> ", "")))
                .toList();

        List<String> printed = expected.parallelStream()
                .map(entry -> entry.lines().findFirst().orElseThrow())
                .map(line -> timeless(line + "\n" + answer(scene, line.substring("$ ".length()))))
                .toList();

        Files.writeString(Files.createDirectories(Path.of("target")).resolve("commands.txt"), String.join("", printed));
        assertThat(printed)
                .hasSizeGreaterThan(200)
                .zipSatisfy(expected, (ours, theirs) -> assertThat(ours).isEqualTo(theirs));
    }

    @Test
    void aCommandHasAReasonIfAndOnlyIfItDiffers() throws IOException {
        assertThat(entries())
                .allMatch(
                        entry -> entry.contains("\n# ") == MARKED.matcher(entry).find());
    }

    private static List<String> entries() throws IOException {
        String recording = Files.readString(QueueScene.FILES.resolve("commands.txt"));
        return Stream.of(recording.split("(?m)^(?=\\$ )", -1)).skip(1).toList();
    }

    /** As record.sh prints it. */
    private static String answer(QueueScene scene, String line) {
        String[] pipeline = line.replaceFirst("^yes n \\| ", "").split(" \\| ", 2);
        Run run = scene.run(pipeline[0], "n\n".repeat(100));
        String out = switch (pipeline.length == 1 ? "" : pipeline[1]) {
            case "columns" -> columns(run.out());
            case "xargs" -> run.out().replace('\n', ' ');
            case "sort" -> run.out().lines().sorted().collect(joining("\n"));
            default -> run.out();
        };
        // An error that lists all that there is would only repeat the table.
        String errors = run.err().replaceAll("; the (fields|states) are .*", "");
        return Stream.of(out, errors, run.code() == 0 ? "" : "exit " + run.code())
                .flatMap(String::lines)
                .map(each -> each + "\n")
                .collect(joining());
    }

    private static String columns(String table) {
        List<String[]> rows = table.lines().map(row -> row.split("\\|", -1)).toList();
        return IntStream.range(0, rows.isEmpty() ? 0 : rows.getFirst().length - 1)
                .mapToObj(column -> rows.stream().map(row -> row[column] + "|").collect(joining()))
                .collect(joining("\n"));
    }

    /** Blanks out what depends on the moment: times, and spans that are not whole minutes. */
    private static String timeless(String text) {
        return text.replaceAll("20\\d\\d-\\d\\d-\\d\\dT[\\d:]{8}", "YYYY-MM-DDThh:mm:ss")
                .replaceAll("(?m)^\\w{3} \\w{3} \\d\\d [\\d:]{8} \\d{4}$", "DATE")
                .replaceAll("\\d:(?!00)\\d\\d(?![\\d:])", "m:ss")
                .replaceAll("(?m)^(PENDING_TIME\\|)(\\d+\\|)+", "$1SECONDS")
                .replaceAll("(?m) +$", "");
    }
}
