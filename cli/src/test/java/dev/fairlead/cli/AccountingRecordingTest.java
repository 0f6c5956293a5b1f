package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** sacct and sreport against what Slurm 24.11 answered, with the differences that the recording marks. */
class AccountingRecordingTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    static Stream<Arguments> recording() throws IOException {
        return Recording.commandsIn(Yesterday.FILES.resolve("answers.txt"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("recording")
    void aCommandPrintsWhatSlurmsDid(String command, String recorded) {
        Run run = Yesterday.run(cluster, command);

        assertThat(asRecorded(run)).isEqualTo(recorded);
    }

    /** Slurm's cluster was named lab. */
    static String asRecorded(Run run) {
        return (run.out() + run.err() + (run.code() == 0 ? "" : "exit " + run.code() + "\n"))
                .replace(" fairlead ", "      lab ")
                .replace("fairlead|", "lab|")
                .replaceAll("(?m) +$", "");
    }
}
