package dev.fairlead.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.step.Briefing;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What real agents tell a script and its tasks. A file stands in for the kernel's count of kills. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ScriptEnvironmentTest {
    @TempDir
    Path folder;

    @Test
    void tasksAreToldOfTheirSrunAndOneThatIsKilledOnAnotherNodeEndsTheJobOutOfMemory()
            throws IOException, InterruptedException {
        String script = """
            #!/bin/sh
            echo script $((SLURM_TASK_PID - $$)) $OMP_NUM_THREADS $TMPDIR $ENVIRONMENT $((SLURM_JOB_UID - $(id -u)))
            umask 027
            TMPDIR=/no/such/place srun -N1 -n2 -w n1 sh -c '
              echo task $((SLURM_TASK_PID - $$)) $OMP_NUM_THREADS $TMPDIR $(umask) $SLURM_LAUNCH_NODE_IPADDR
              [ $SLURM_PROCID = 0 ] || echo oom_kill 1 >../pod1/sys/fs/cgroup/memory.events'
            """;
        try (LoopbackJob job = new LoopbackJob(folder, 2, script)) {
            assertThat(job.agent(0).waitFor()).isZero();

            assertThat(job.read("log0").lines())
                    .containsExactlyInAnyOrder(
                            "script 0 2 /tmp BATCH 0",
                            "task 0 1 /tmp 0027 127.0.0.1",
                            "task 0 1 /tmp 0027 127.0.0.1",
                            "fairlead-n1: error: Detected 1 oom_kill event in StepId=42.0."
                                    + " Some of the step tasks have been OOM Killed.");
            assertThat(job.read("../pod0/dev/termination-log")).isEqualTo(Briefing.OUT_OF_MEMORY);
        }
    }

    @Test
    void soDoesAChildOfTheScript() throws IOException, InterruptedException {
        String script = "#!/bin/sh\necho oom_kill 2 >../pod0/sys/fs/cgroup/memory.events";
        try (LoopbackJob job = new LoopbackJob(folder, 1, script)) {
            assertThat(job.agent(0).waitFor()).isZero();

            assertThat(job.read("log0")).startsWith("fairlead: error: Detected 2 oom_kill events in StepId=42.batch.");
            assertThat(job.read("../pod0/dev/termination-log")).isEqualTo(Briefing.OUT_OF_MEMORY);
        }
    }
}
