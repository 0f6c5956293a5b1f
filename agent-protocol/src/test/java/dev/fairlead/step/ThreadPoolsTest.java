package dev.fairlead.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadPoolsTest {
    private static final String OMP = "OMP_NUM_THREADS";

    private final Map<String, String> script = new HashMap<>(Map.of("SLURM_NTASKS", "4"));
    private JobNode node = new JobNode("n1", 4, 8, 0, 0);

    @ParameterizedTest
    @CsvSource({"'', 2", "-n1, 8", "-n1 --exact, 1", "-n2 -c3, 3", "-n16 --overcommit, 1", "--external-launcher, 2"})
    void aTaskGetsItsShareOfTheStep(String srun, String threads) {
        ThreadPools.sizeForScript(script, node, "echo OMP_NUM_THREADS=$OMP_NUM_THREADS # export OMP_NUM_THREADS=8");

        assertThat(script).containsEntry(OMP, "8").doesNotContainKey("MKL_NUM_THREADS");
        assertThat(task(srun)).containsEntry(OMP, threads);
    }

    @ParameterizedTest
    @CsvSource({"-n1, 8", "-n1 -c32, 8", "-n4, 8", "-n1 --gres=gpu:1, 32", "-n1 --gres=none, 32", "-n1 -c2, 2"})
    void whoeverHasSeveralGpusLeavesCpusForAProcessOnEach(String srun, String threads) {
        node = new JobNode("n1", 1, 32, 4, 0);
        ThreadPools.sizeForScript(script, node, "bash train.sh");

        assertThat(script).containsEntry(OMP, "8").containsEntry("PYTHON_CPU_COUNT", "32");
        assertThat(task(srun)).containsEntry(OMP, threads);
    }

    @ParameterizedTest
    @CsvSource({"mpirun ./a.out, 2", "mpiexec -n $(nproc) ./a.out, 8", "./a.out # no mpirun, 8"})
    void theRanksThatAScriptStartsItselfShareItsCpus(String line, String threads) {
        ThreadPools.sizeForScript(script, node, "#!/bin/sh\n" + line);

        assertThat(script).containsEntry(OMP, threads);
    }

    @ParameterizedTest
    @CsvSource({"8, 8", "$N, 8", "80, 2"})
    void anAssignmentIsKeptEvenIfItComesToTheDefault(String value, String threads) {
        ThreadPools.sizeForScript(script, node, "OMP_NUM_THREADS=" + value + " srun ./a.out");

        assertThat(task("")).containsEntry(OMP, threads);
    }

    @Test
    void aScriptsOwnFallbackIsNotHidden() {
        ThreadPools.sizeForScript(
                script, node, "export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}\necho GOMAXPROCS=${GOMAXPROCS:-unset}");

        assertThat(script).doesNotContainKey(OMP).containsEntry("GOMAXPROCS", "8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3", "8"})
    void aValueThatSrunExportsBeatsTheDefault(String threads) {
        ThreadPools.sizeForScript(script, node, "");

        assertThat(task("--export=ALL,OMP_NUM_THREADS=" + threads))
                .containsEntry(OMP, threads)
                .containsEntry("GOMAXPROCS", "2");
    }

    @Test
    void whatTheUserSetsOrUnsetsIsLeftAlone() {
        script.put("GOMAXPROCS", "8");
        ThreadPools.sizeForScript(script, node, "export OMP_NUM_THREADS=$SLURM_CPUS_ON_NODE");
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
        ThreadPools.sizeForScript(script, node, "");
        script.put("GOMAXPROCS", "3");

        assertThat(Variables.portable(script)).isEqualTo(Map.of("GOMAXPROCS", "3"));
    }

    private Map<String, String> task(String srun) {
        List<JobNode> nodes = List.of(node);
        List<String> words = List.of((srun + " true").strip().split(" ", -1));
        StepComponent component = StepComponent.of(SrunComponent.parse(words), script, nodes, _ -> {})
                .getFirst();
        List<Step> step = new StepBook(nodes).open(List.of(component.request())).orElseThrow();
        Briefing briefing =
                new Briefing(0, nodes, 0, List.of(), null, null, null, null, false, null, true, false, null, List.of());
        return new TaskVariables(step, briefing, component.exported(), Map.of()).of(0);
    }
}
