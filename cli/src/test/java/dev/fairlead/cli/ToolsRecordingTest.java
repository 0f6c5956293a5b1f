package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What Slurm's scontrol and sacctmgr printed, with the differences that the recording marks. */
class ToolsRecordingTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @Test
    void eachCommandPrintsWhatSlurmsDid() throws IOException {
        ToolsScene.reserve(cluster);
        String ours = Files.readString(Path.of("src/test/resources/tools/commands.txt"))
                .replaceAll("(?m)^[#-].*\n|^[+ ] ", "");
        String[] entries = ours.split("(?m)^\\$ ", -1);
        assertThat(entries).hasSizeGreaterThan(50);

        SoftAssertions.assertSoftly(softly -> Stream.of(entries).skip(1).forEach(entry -> {
            String[] parts = entry.split("\n", 2);
            Run run = cluster.run(parts[0]);
            softly.assertThat(asRecorded(run.out() + run.err())).as(parts[0]).isEqualTo(parts[1]);
        }));
    }

    private static String asRecorded(String printed) {
        return printed.replaceAll("20\\d\\d-\\d\\d-\\d\\dT[\\d:]{8}|(?<=RunTime=)[\\d:]+", "TIME")
                .replaceAll("(?m) +$", "")
                .replaceAll("(?m)^\n", "");
    }
}
