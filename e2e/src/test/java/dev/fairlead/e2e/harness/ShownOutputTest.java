package dev.fairlead.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ShownOutputTest {
    private final ShownOutput output = new ShownOutput();

    @Test
    void timesAndWidthsMayDifferAndNothingElse() {
        String shown = "train   R  0:12  2030-03-04T10:00:05  9s  gpu:a100:4";

        assertThat(output.matches(shown, "train R 1:00:03 2027-01-01T00:00:00 2m5s gpu:a100:4\n"))
                .isTrue();
        assertThat(output.matches(shown, shown.replace(" R ", " PD "))).isFalse();
        assertThat(output.matches(shown, shown.replace("a100:4", "a100:8"))).isFalse();
        assertThat(output.matches(shown, shown.replace("0:12", "N/A"))).isFalse();
        assertThat(output.matches(shown, shown + "\nwarning")).isFalse();
        assertThat(output.matches("", "warning")).isFalse();
    }

    @Test
    void anEllipsisStandsForLinesOrForPartOfOne() {
        assertThat(output.matches("first\n...\nlast ...", "first\na\nb\nlast of all"))
                .isTrue();
        assertThat(output.matches("first\n...\nlast", "first\na")).isFalse();
        assertThat(output.matches("first ...", "first a\nb")).isFalse();
    }

    @Test
    void aJobKeepsTheNumberThatItWasFirstPrintedWith() {
        assertThat(output.matches("job 1001, logs 1001", "job 7, logs 8")).isFalse();
        assertThat(output.matches("job 1001, logs 1001", "job 7, logs 7")).isTrue();

        assertThat(output.withRealJobs("cat slurm-1001.out")).isEqualTo("cat slurm-7.out");
        assertThat(output.matches("1001 ended", "7 ended")).isTrue();
        assertThat(output.matches("1001 ended", "8 ended")).isFalse();
    }
}
