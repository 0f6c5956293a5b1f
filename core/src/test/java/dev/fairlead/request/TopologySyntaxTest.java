package dev.fairlead.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologySyntaxTest {
    private static TopologyRequest of(String options) {
        return SbatchOptions.parse(options).request().topology();
    }

    @ParameterizedTest
    @CsvSource({
        "--switches=2,'',2,",
        "--switches=1@10,'',1,PT10M",
        "--switches=1@1:30,'',1,PT90S",
        "--switches=1@0,'',1,PT0S",
        "--switches=1@1-2,'',1,PT26H",
        "--switches=1@5 --switches=3,'',3,PT5M",
        "--topology-preferred=rack,rack,1,",
        "--topology-preferred=example.org/rack:2@1h30m,example.org/rack,2,PT90M"
    })
    void aPreferenceHasALevelACountAndAPatience(String options, String level, int domains, Duration patience) {
        assertThat(of(options).preferred()).isEqualTo(new TopologyRequest.Preference(level, domains, patience));
    }

    @Test
    void theRestIsReadToo() {
        assertThat(of("--topology-required=block --segment=4"))
                .isEqualTo(new TopologyRequest("block", null, new TopologyRequest.Segments("", 4)));
        assertThat(of("--segment=spine:16").segments()).isEqualTo(new TopologyRequest.Segments("spine", 16));
        assertThat(of("--switches=1@UNLIMITED").preferred().isEndless()).isTrue();
        assertThat(of("--switches=0 --segment=0 --topology-required=")).isEqualTo(TopologyRequest.NONE);
    }

    @Test
    void theVariableForTheWaitGoesWithACountFromAnywhere() {
        SbatchOptions wait = SbatchOptions.ofEnvironment(Map.of("SBATCH_WAIT4SWITCH", "20"));
        var expected = new TopologyRequest.Preference("", 2, Duration.ofMinutes(20));

        assertThat(wait.request().topology()).isEqualTo(TopologyRequest.NONE);
        assertThat(List.of(
                        SbatchOptions.parse("--switches=2@5").overriddenBy(wait),
                        wait.overriddenBy(SbatchOptions.parse("--switches=2")),
                        SbatchOptions.ofEnvironment(Map.of("SBATCH_WAIT4SWITCH", "20", "SBATCH_REQ_SWITCH", "2"))))
                .extracting(options -> options.request().topology().preferred())
                .containsOnly(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "--switches=rack,--switches: \"rack\" is not a count of switches",
        "--switches=1@soon,--switches: \"soon\" is not a time",
        "--segment=-1,--segment: \"-1\" is not the size of a segment",
        "--topology-preferred=2@10,--topology-preferred: \"2@10\" is not a level",
        "--topology-required=rack:2,--topology-required: \"rack:2\" is not the name or label of a level",
        "--switches=1 --topology-preferred=rack,--switches: cannot be combined with --topology-preferred"
    })
    void aFaultNamesItsOption(String options, String message) {
        assertThatThrownBy(() -> of(options)).hasMessageStartingWith(message);
    }
}
