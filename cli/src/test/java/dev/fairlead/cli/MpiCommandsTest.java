package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiCommandsTest {
    @ParameterizedTest
    @CsvSource({"srun, --version", "sinfo, --version", "sinfo, -V", "sbatch, -V"})
    void slurmsCommandsGiveTheVersionThatLaunchersGoBy(String command, String flag) {
        assertThat(Run.of(command, flag)).isEqualTo(new Run(0, "slurm 24.11.5\n", ""));
    }

    @Test
    void fairleadGivesItsOwn() {
        assertThat(Run.of("--version").out()).startsWith("fairlead ");
        assertThat(Run.of("why", "--version").out()).startsWith("fairlead ");
    }

    @Test
    void theTypesAreListedAndAnotherIsRefusedWithoutAJob() {
        assertThat(Run.of("srun", "--mpi=list").out().lines().map(String::strip))
                .containsExactly("MPI plugin types are...", "none", "pmi2", "pmix");
        assertThat(Run.of("srun", "--mpi=cray_shasta", "./a.out").err())
                .startsWith("srun: error: --mpi: 'cray_shasta' is no MPI type here");
    }
}
