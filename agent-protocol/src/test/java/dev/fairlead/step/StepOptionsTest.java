package dev.fairlead.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.request.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the recording of single steps does not show, in a job with two nodes of 4 CPUs, 8 GiB and 2 GPUs. */
class StepOptionsTest {
    private static final List<JobNode> NODES = List.of(new JobNode("n1", 2, 4, 2), new JobNode("n2", 2, 4, 2));

    private final TestJob job = new TestJob(NODES, "SLURM_NTASKS=4 SLURM_NNODES=2 SLURM_MEM_PER_NODE=8192");

    /** The lines of submitit, Snakemake, Parsl, Ray, Open MPI 5 and 4, and MPICH. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --unbuffered --output %j_%t_log.out --error %j_%t_log.err                                   | 4
            -N1 -n1 --cpu-bind=q --cpus-per-task=2                                                      | 1
            -N1 -n1 --cpu-bind=q --cpus-per-gpu=2                                                       | 1
            --ntasks 2 -l                                                                               | 2
            --nodes=1 --ntasks=1 -w n2                                                                  | 1
            --external-launcher --ntasks-per-node=1 --kill-on-bad-exit --mpi=none --cpu-bind=none -n2   | 2
            SLURM_CPU_BIND=none --ntasks-per-node=1 --kill-on-bad-exit --nodes=1 --nodelist=n2 -n1      | 1
            SLURM_EXTERNAL_LAUNCHER=1 --nodelist n1,n2 -N 2 -n 2 --input none                           | 2
            --wait=60 --kill-on-bad-exit=1 --jobid 7 --distribution=block:block --hint=nomultithread    | 4
            """)
    void whatClientsWriteRunsWithoutAWord(String line, int tasks) {
        assertThat(job.tasks(line)).hasSize(tasks);
        assertThat(job.warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -m plane=2                      | --distribution=plane=2 is not supported
            SLURM_DISTRIBUTION=arbitrary    | SLURM_DISTRIBUTION: --distribution=arbitrary is not supported
            SLURM_TASK_PROLOG=/setup        | SLURM_TASK_PROLOG: --task-prolog=/setup is not supported
            SLURM_HOSTFILE=hosts            | SLURM_HOSTFILE is not supported
            -N1 -n1 -C a100                 | --constraint: a step cannot choose
            --gpu-bind=map_gpu:0,2          | names GPU 2, but the step has 2 on n1
            --gpu-bind=map_gpu:0*9999,1     | --gpu-bind: "map_gpu:0*9999,1" is not a binding
            --gpu-bind=mask_gpu:0           | --gpu-bind: "mask_gpu:0" is not a binding
            SLURM_TRES_BIND=gpu:none        | SLURM_TRES_BIND: "gpu:none" is not a GRES and its binding
            --tres-bind=gres/nic:map:0      | --tres-bind: only GPUs can be bound
            --tres-per-task=license/x=1     | --tres-per-task: "license/x=1" is not
            -c2 --tres-per-task=cpu=1       | --tres-per-task: contradicts --cpus-per-task
            --gres=none --ntasks-per-gpu=1  | --ntasks-per-gpu: the step has no GPUs
            --exclusive=bogus               | --exclusive: "bogus" is not
            --mem=9G                        | Memory required by task is not available
            """)
    void whatCannotBeHonouredFailsByName(String line, String message) {
        assertThatThrownBy(() -> job.open(line)).hasMessageContaining(message);
    }

    @Test
    void whatIsHarmlessIsNamedToThoseWhoAsk() {
        job.read("-v --cpu-bind=cores -p gpu");

        assertThat(job.warnings)
                .satisfiesExactly(
                        warning -> assertThat(warning).startsWith("--cpu-bind is ignored"),
                        warning -> assertThat(warning).startsWith("--partition is ignored"));
    }

    @Test
    void stepsSideBySideGetAGpuEachAndThenWait() {
        String line = "--exact -N1 -n2 --ntasks-per-gpu=2";

        assertThat(List.of(job.show(line), job.show(line), job.show(line), job.show(line)))
                .containsExactly("0:n1:0 1:n1:0", "0:n1:1 1:n1:1", "0:n2:0 1:n2:0", "0:n2:1 1:n2:1");
        assertThat(job.open(line)).isEmpty();
    }

    @Test
    void tasksPerGpuFollowAnUnevenAllocation() {
        var uneven = new TestJob(List.of(new JobNode("n1", 1, 4, 1), new JobNode("n2", 1, 4, 2)), "SLURM_GPUS=3");

        assertThat(uneven.show("--ntasks-per-gpu=1")).isEqualTo("0:n1:0 1:n2:0 2:n2:1");
    }

    @ParameterizedTest
    @CsvSource({"--mem=5G", "--mem-per-cpu=5G", "--gres=gpu:1 --mem-per-gpu=5G"})
    void stepsThatAskForMemoryTakeTurns(String memory) {
        String line = "--exact -N1 -n1 -w n1 " + memory;
        assertThat(job.open(line)).isPresent();

        assertThat(job.open(line)).isEmpty();
        assertThat(job.open(line + " --overlap")).isPresent();
        assertThat(job.open("--exact -N1 -n1 -w n1 --mem=3G")).isPresent();
    }

    @Test
    void anotherLaunchersDaemonsSeeAllGpusBesideAStepThatHasThem() {
        String ofJob = "SLURM_GPUS_PER_TASK=1 SLURM_TRES_BIND=gres/gpu:single:1 ";
        assertThat(job.open(ofJob)).isPresent();

        assertThat(job.show(ofJob + "SLURM_EXTERNAL_LAUNCHER=1 -N2 -n2")).isEqualTo("0:n1:0,1 1:n2:0,1");
    }

    @Test
    void preserveEnvKeepsTheJobsCounts() {
        assertThat(job.tasks("-E -N1 -n1").get(0))
                .containsEntry("SLURM_NTASKS", "4")
                .containsEntry("SLURM_NNODES", "2")
                .containsEntry("SLURM_STEP_NUM_TASKS", "1");
    }

    @Test
    void variablesStandForOptionsAndTheCommandLineBeatsThem() {
        assertThat(job.read("SLURM_WORKING_DIR=/a").directory()).isEqualTo("/a");
        assertThat(job.read("SLURM_WORKING_DIR=/a -D /b").directory()).isEqualTo("/b");
        assertThat(job.read("-D /b --container-workdir=/c").directory()).isEqualTo("/c");
        assertThat(job.read("A=1 SLURM_EXPORT_ENV=NONE").exported()).doesNotContainKey("A");
        assertThat(job.read("A=1 SLURM_EXPORT_ENV=NONE SRUN_EXPORT_ENV=ALL").exported())
                .containsKey("A");
        assertThat(job.read("SLURM_IMMEDIATE=30").options().get("immediate")).contains("30");
    }

    @Test
    void aStepWithoutItsHomeGetsTheJobsScratch() {
        assertThat(job.read("HOME=/home/alice TMPDIR=/scratch --no-container-mount-home")
                        .exported())
                .containsEntry("HOME", "/scratch");
    }

    @Test
    void whatASubmitterHasSetForSrunTravelsUnlessItIsAJobsOwn() {
        Map<String, String> atHome = TestJob.variablesIn("SLURM_GPU_BIND=single:1 SRUN_CPUS_PER_TASK=2 SLURM_NTASKS=9");
        Map<String, String> inJob =
                TestJob.variablesIn("SLURM_JOB_ID=1 SLURM_TRES_BIND=gres/gpu:none FAIRLEAD_IMAGE=busybox:1");

        assertThat(Variables.merge(Map.of(), Variables.portable(atHome)))
                .containsOnlyKeys("SLURM_GPU_BIND", "SRUN_CPUS_PER_TASK");
        assertThat(Variables.portable(inJob)).isEmpty();
    }

    @Test
    void timesAreWholeSeconds() {
        assertThat(StepTiming.of(List.of(job.read("SLURM_KILL_BAD_EXIT=1 -I30 -W 5 -t 2"))))
                .isEqualTo(new StepTiming(Duration.ofSeconds(30), TimeLimit.parse("2"), true, Duration.ofSeconds(5)));
        assertThat(StepTiming.of(List.of(job.read("SLURM_KILL_BAD_EXIT=1 -K0"))))
                .isEqualTo(new StepTiming(null, TimeLimit.UNLIMITED, false, Duration.ZERO));
        assertThatThrownBy(() -> StepTiming.of(List.of(job.read("--wait=1m")))).hasMessageStartingWith("--wait: ");
    }

    @Test
    void aComponentHasItsOwnBindingOrElseTheScripts() {
        Map<String, String> variables =
                TestJob.variablesIn("SLURM_TRES_BIND=gres/gpu:none SLURM_TRES_BIND_HET_GROUP_1=gres/gpu:single:1");

        assertThat(ComponentVariables.of(0, variables)).containsEntry("SLURM_TRES_BIND", "gres/gpu:none");
        assertThat(ComponentVariables.of(1, variables)).containsEntry("SLURM_TRES_BIND", "gres/gpu:single:1");
    }
}
