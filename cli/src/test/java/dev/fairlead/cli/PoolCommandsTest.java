package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pool of examples/elastic/pool.yaml, at zero. */
class PoolCommandsTest {
    @TempDir
    Path site;

    @BeforeEach
    void describeTheSite() throws IOException {
        Files.copy(Path.of("../examples/elastic/pool.yaml"), site.resolve("pool.yaml"));
        Files.writeString(site.resolve("gpu.yaml"), "{kind: Partition, metadata: {name: gpu}, spec: {default: true}}");
    }

    @Test
    void sinfoShowsNodesThatCouldComeAsPoweredDown() {
        assertThat(run("sinfo -h -o %D,%t,%N,%G").out()).isEqualTo("16,idle~,new:h100-[1-16],gpu:h100:8\n");
        assertThat(run("sinfo -h -o %D -t powered_down").out()).isEqualTo("16\n");
        assertThat(run("sinfo -h -o %N -t powering_up").out()).isBlank();
    }

    @Test
    void sbatchAcceptsWhatThePoolCouldRunAndNoMore() {
        Run fits = run("sbatch --test-only -N16 --gres=gpu:h100:8 -t 60 --wrap=true");
        assertThat(fits.code()).as(fits.err()).isZero();
        assertThat(fits.err()).contains("new:h100-[1-16]");

        assertThat(run("sbatch --test-only -N17 --gres=gpu:h100:8 -t 60 --wrap=true")
                        .code())
                .isOne();
    }

    @Test
    void aMistakeInAPoolIsNamedWithItsFile() throws IOException {
        Path file = site.resolve("pool.yaml");
        Files.writeString(file, Files.readString(file).replace("cpu: 188", "cpu: lots"));

        assertThat(run("sinfo").err()).contains("pool.yaml: NodeProfile h100: spec.pool.allocatable.cpu");
    }

    private Run run(String line) {
        return Run.of(Stream.concat(Stream.of(line.split(" ", -1)), Stream.of("--from=" + site))
                .toArray(String[]::new));
    }
}
