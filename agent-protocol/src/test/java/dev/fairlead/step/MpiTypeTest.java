package dev.fairlead.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiTypeTest {
    private final TestJob job = new TestJob(
            List.of(new JobNode("n1", 2, 2, 0), new JobNode("n2", 2, 2, 0)), "SLURM_NTASKS=4 SLURM_NTASKS_PER_NODE=2");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n2                                           | DEFAULT
            -N1 -n1                                       | NONE
            -N1 -n1 --mpi=pmi2                            | PMI2
            --mpi=pmix_v4                                 | PMIX
            SLURM_MPI_TYPE=pmix                           | PMIX
            SLURM_MPI_TYPE=pmix --mpi=none                | NONE
            SLURM_MPI_TYPE=pmix SLURM_EXTERNAL_LAUNCHER=1 | NONE
            """)
    void theOptionTheVariableAndTheStepDecide(String line, MpiType type) {
        assertThat(MpiType.ofStep(List.of(job.read(line)))).isEqualTo(type);
    }

    @Test
    void anUnknownTypeOrTwoAreRefused() {
        assertThatThrownBy(() -> MpiType.ofStep(List.of(job.read("SLURM_MPI_TYPE=openmpi"))))
                .hasMessageContainingAll("SLURM_MPI_TYPE", "'openmpi' is no MPI type");
        assertThatThrownBy(() -> MpiType.ofStep(List.of(job.read("--mpi=pmix"), job.read("--mpi=none"))))
                .hasMessageContaining("the same type");
    }

    @Test
    void theSubmittersTypeReachesTheJob() {
        assertThat(Variables.merge(Map.of(), Variables.portable(Map.of(MpiType.VARIABLE, "pmix"))))
                .containsEntry(MpiType.VARIABLE, "pmix");
    }

    /** As in Slurm 24.11. */
    @Test
    void anotherLauncherGetsOneTaskOnEachNodeOrAsManyAsItSays() {
        assertThat(job.show("--external-launcher")).isEqualTo("0:n1: 1:n2:");
        assertThat(job.tasks("--external-launcher -n 100 --ntasks-per-node=1 -c 64"))
                .hasSize(100);
        assertThat(job.warnings).isEmpty();
    }
}
