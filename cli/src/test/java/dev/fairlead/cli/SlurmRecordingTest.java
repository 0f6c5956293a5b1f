package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each command of the session that was recorded from Slurm, with the differences that the recording marks. */
class SlurmRecordingTest {
    private static final Path RECORDING = Path.of("../e2e/src/test/resources/commands.txt");

    /** The array takes a number for each of its ten tasks here, and under Slurm it had taken three. */
    private static final int LATER_NUMBERS_ARE_HIGHER_BY = 7;

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    static Stream<Arguments> recording() throws IOException {
        return Recording.commandsIn(RECORDING);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("recording")
    void aCommandPrintsWhatSlurmsDid(String command, String recorded) {
        Run run = cluster.run(command);

        assertThat(asRecorded(run.out() + run.err())).isEqualTo(recorded);
    }

    /** The recording has times, and what follows from them, blanked out. */
    private static String asRecorded(String printed) {
        return Pattern.compile("(?m)(?<=^ {0,20})(17|18|19|20)(?=[ |])")
                .matcher(printed)
                .replaceAll(id -> Integer.toString(Integer.parseInt(id.group()) - LATER_NUMBERS_ARE_HIGHER_BY))
                .replace("Wed Jan 02 12:00:00 2030", "DATE")
                .replaceAll("2030-01-0\\dT[\\d:]{8}", "YYYY-MM-DDThh:mm:ss")
                .replaceAll("(?<=\\||RunTime=)00:0[015]:00", "hh:mm:ss")
                .replace(" 5:00 ", " m:ss ")
                .replace("Namespace=lab BatchJob=train", "Namespace=NAME BatchJob=NAME")
                .replaceAll("(?m) +cpu=\\S+ *$", " TRES")
                .replaceAll("(?m) +$", "");
    }
}
