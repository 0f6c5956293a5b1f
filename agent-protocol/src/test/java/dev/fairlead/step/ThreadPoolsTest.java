package dev.fairlead.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadPoolsTest {
    private static final String OMP = "OMP_NUM_THREADS";
    private static final List<JobNode> NODES = List.of(new JobNode("n1", 4, 8, 0, 0));

    private final Map<String, String> script = new HashMap<>(Map.of("SLURM_NTASKS", "4"));

    @ParameterizedTest
    @CsvSource({"'', 2", "-n1, 8", "-n1 --exact, 1", "-n2 -c3, 3", "-n16 --overcommit, 1"})
    void aTaskGetsItsShareOfTheStep(String srun, String threads) {
        ThreadPools.sizeForScript(script, 8, "echo OMP_NUM_THREADS=$OMP_NUM_THREADS # export OMP_NUM_THREADS=8");

        assertThat(script).containsEntry(OMP, "8").doesNotContainKey("MKL_NUM_THREADS");
        assertThat(task(srun)).containsEntry(OMP, threads);
    }

    @Test
    void whatTheUserSetsOrUnsetsIsLeftAlone() {
        script.put("GOMAXPROCS", "8");
        ThreadPools.sizeForScript(script, 8, "export OMP_NUM_THREADS=$SLURM_CPUS_ON_NODE");
        script.put("NUMBA_NUM_THREADS", "5");
        script.remove("PYTHON_CPU_COUNT");

        assertThat(task(""))
                .containsAllEntriesOf(
                        Map.of("GOMAXPROCS", "8", OMP, "8", "NUMBA_NUM_THREADS", "5", "JULIA_CPU_THREADS", "2"))
                .doesNotContainKey("PYTHON_CPU_COUNT");
    }

    @Test
    void aTaskThatIsExportedNothingIsSizedToo() {
        assertThat(task("")).containsEntry(OMP, "2");
    }

    @Test
    void aJobThatIsSubmittedFromAnotherInheritsOnlyWhatTheUserSet() {
        ThreadPools.sizeForScript(script, 8, "");
        script.put("GOMAXPROCS", "3");

        assertThat(Variables.portable(script)).isEqualTo(Map.of("GOMAXPROCS", "3"));
    }

    private Map<String, String> task(String srun) {
        List<String> words = List.of((srun + " true").strip().split(" ", -1));
        StepComponent component = StepComponent.of(SrunComponent.parse(words), script, NODES, _ -> {})
                .getFirst();
        List<Step> step = new StepBook(NODES).open(List.of(component.request())).orElseThrow();
        Briefing briefing =
                new Briefing(0, NODES, 0, List.of(), null, null, null, null, false, null, true, false, null, List.of());
        return new TaskVariables(step, briefing, component.exported(), Map.of()).of(0);
    }
}
