package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a script finds in its job: Slurm's variables, scratch, sized thread pools, and a limit on its memory. */
class JobEnvironmentTest {
    /** It keeps the whole of its input, which is one line. */
    private static final String HUNGRY = "head -c 900M /dev/zero | tail >/dev/null";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    private Workstation alice;

    @BeforeEach
    void logIn() {
        alice = Workstation.ofResearcher(cluster);
    }

    @Test
    void aScriptHasScratchAndSlurmsVariablesAndLearnsThatItRanOutOfMemory() {
        sideBySide(this::variablesAndScratch, this::aKilledChild);
    }

    private void variablesAndScratch() {
        Job job = alice.sbatch("-p main -n 2 -N 1 -c 2 -t 5 --tmp=64M --mail-type=END", """
            #!/bin/bash
            cd $TMPDIR && touch own && echo "$PWD $(ls) $ENVIRONMENT $OMP_NUM_THREADS"
            echo $((SLURM_JOB_END_TIME - SLURM_JOB_START_TIME)) $((SLURM_TASK_PID - $$))
            umask 027
            GOMAXPROCS=7 srun -n 1 sh -c 'echo $OMP_NUM_THREADS $GOMAXPROCS $((SLURM_TASK_PID - $$)) $(umask) \\
              $SLURM_LAUNCH_NODE_IPADDR $SLURM_SRUN_COMM_HOST'
            """);

        assertThat(alice.outputOf(job.awaitState("Completed")))
                .isEqualTo("/fairlead/tmp own BATCH 4\n300 0\n2 7 0 0027 127.0.0.1 127.0.0.1\n");
        assertThat(job.pods().getFirst().json().at("/spec/containers/0/resources/requests/ephemeral-storage"))
                .hasToString("\"64Mi\"");
        eventually(() -> assertThat(job.events()).contains("MailNotSent"));
    }

    private void aKilledChild() {
        Job job = alice.sbatch("-p main --mem=256M", "#!/bin/sh\n" + HUNGRY + "\nexit 0\n");

        assertOutOfMemory(job, "batch");
    }

    @Slow
    @Test
    void aTaskThatIsKilledOnAnotherNodeMakesItsJobOutOfMemory() {
        Job job = alice.sbatch("-p main -N 2 --mem=300M", """
            #!/bin/sh
            srun sh -c 'echo from $SLURM_LAUNCH_NODE_IPADDR; [ $SLURM_PROCID = 0 ] || %s'
            exit 0
            """.formatted(HUNGRY));

        assertOutOfMemory(job, "0");
        String first = job.pods().getFirst().json().at("/status/podIP").asText();
        assertThat(alice.outputOf(job).lines().filter(line -> line.startsWith("from")))
                .containsExactly("from " + first, "from " + first);
    }

    @Slow
    @Test
    void aJobThatWritesMoreThanItsScratchFailsAndIsNotRequeued() {
        Job job = alice.sbatch("-p main --tmp=4M", "#!/bin/sh\nhead -c 16M /dev/zero >$TMPDIR/big\nsleep 600");

        within(Duration.ofMinutes(4), () -> assertThat(job.status("state")).isEqualTo("Failed"));
        assertThat(job.status("message")).contains("$TMPDIR", "4Mi");
        assertThat(job.status("restarts")).isEmpty();
    }

    private void assertOutOfMemory(Job job, String step) {
        String id = job.awaitState("OutOfMemory").status("id");
        eventually(() ->
                assertThat(alice.run("sacct -XnP -o State,ExitCode -j " + id)).isEqualTo("OUT_OF_MEMORY|0:125"));
        // Under cgroup v2 the kubelet has the whole container killed, and with it the agent that would write this.
        if ("namespaces".equals(System.getenv("FAIRLEAD_CLUSTER"))) {
            assertThat(alice.outputOf(job)).containsOnlyOnce("Detected 1 oom_kill event in StepId=" + id + "." + step);
        }
    }
}
