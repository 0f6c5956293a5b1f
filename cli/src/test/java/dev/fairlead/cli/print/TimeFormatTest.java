package dev.fairlead.cli.print;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.cli.shell.Shell;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeFormatTest {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2030-01-02T12:00:00Z"), ZoneId.of("Europe/Berlin"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            standard            | 2030-01-02T08:04:05Z | 2030-01-02T09:04:05
            %Y-%m-%dT%H:%M:%S%z | 2030-01-02T08:04:05Z | 2030-01-02T09:04:05+0100
            %s                  | 2030-01-02T08:04:05Z | 1893571445
            %a %T, $1 %%        | 2030-01-02T08:04:05Z | Wed 09:04:05, $1 %
            %-d/%_m/%0e %^b %P  | 2030-01-02T08:04:05Z | 2/ 1/02 JAN am
            %j %u %U %V %W %Z   | 2030-01-06T08:04:05Z | 006 7 01 01 00 CET
            relative            | 2030-01-02T08:04:05Z | 09:04:05
            relative            | 2030-01-01T08:04:05Z | Ystday 09:04
            relative            | 2030-01-02T23:04:05Z | Tomorr 00:04
            relative            | 2030-01-08T08:04:05Z | Tue 09:04
            relative            | 2030-01-09T08:04:05Z | 9 Jan 09:04
            relative            | 2032-06-06T08:04:05Z | 6 Jun 2032
            """)
    void aTimeIsSpelledAsTheVariableSays(String format, Instant time, String spelled) {
        assertThat(spelling(format).time(time.getEpochSecond(), "")).isEqualTo(spelled);
    }

    @ParameterizedTest
    @ValueSource(strings = {"iso", "%Y-%Q", "%Y%"})
    void whatIsNoFormatIsRefusedByTheVariablesName(String format) {
        assertThatThrownBy(() -> spelling(format)).hasMessageStartingWith("SLURM_TIME_FORMAT: ");
    }

    private static Spelling spelling(String format) {
        return Spelling.of(new Shell(
                Map.of("SLURM_TIME_FORMAT", format),
                Path.of(""),
                InputStream.nullInputStream(),
                System.out,
                System.err,
                CLOCK));
    }
}
