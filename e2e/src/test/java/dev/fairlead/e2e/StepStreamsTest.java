package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The input, terminals and signals of steps in real pods. The agent's own tests have the breadth. */
class StepStreamsTest {
    /** A rank that notes its signals in a file of its own, and ends on TERM. */
    private static final String RANK = """
            trap 'echo USR2 >>rank$SLURM_PROCID' USR2; trap 'trap "" TERM; echo TERM >>rank$SLURM_PROCID; exit' TERM
            echo ready; echo ready >rank$SLURM_PROCID
            while :; do sleep 600 & wait; done 2>/dev/null
            """;

    @RegisterExtension
    final Cluster cluster = new Cluster();

    private Workstation alice;

    @BeforeEach
    void logIn() {
        alice = Workstation.ofResearcher(cluster);
    }

    @Test
    void ranksReadAFileOfTheFirstNodeAreFollowedFromTheScriptAndGetSrunsSignalAndTheCancel() {
        Job job = alice.sbatch("-p main -N 2", "#!/bin/bash\ncat >$TMPDIR/rank.sh <<'END'\n" + RANK + """
                END
                srun -i $TMPDIR/rank.sh bash &
                step=$!
                until [ -s rank0 ] && [ -s rank1 ]; do sleep 0.1; done
                sattach -l $SLURM_JOB_ID.0 >seen &
                until [ "$(grep -cs ready seen)" = 2 ]; do sleep 0.1; done
                kill -USR2 $step
                wait
                """);
        eventually(() -> assertThat(ranks()).isEqualTo("ready\nUSR2\n".repeat(2)));
        assertThat(alice.read("seen").lines()).containsExactlyInAnyOrder("0: ready", "1: ready");

        job.request("cancel").awaitState("Cancelled");

        eventually(() -> assertThat(ranks()).isEqualTo("ready\nUSR2\nTERM\n".repeat(2)));
    }

    @Slow
    @Test
    void whenOnePodIsDeletedAllRanksGetTermAndTheScriptGoesNoFurther() {
        Job job = alice.sbatch(
                "-p main -N 2 --no-requeue", "#!/bin/bash\nsrun bash <<'END'\n" + RANK + "END\ntouch further\n");
        eventually(() -> assertThat(ranks()).isEqualTo("ready\n".repeat(2)));

        Pod second = job.pods().stream()
                .filter(pod -> pod.allocation().path("rank").asInt() == 1)
                .findFirst()
                .orElseThrow();
        Api.delete(second.path());

        job.await("end", status -> status.has("endTime"));
        eventually(() -> assertThat(ranks()).isEqualTo("ready\nTERM\n".repeat(2)));
        assertThat(alice.home().resolve("further")).doesNotExist();
    }

    @Slow
    @Test
    void anSrunWhoseInputIsClosedGivesItsTasksNone() {
        Job job = alice.sbatch("-p main", "#!/bin/bash\nsrun wc -c <&-");

        assertThat(alice.outputOf(job.awaitState("Completed"))).isEqualTo("0\n");
    }

    @Slow
    @Test
    void aShellInAJobOpensATerminalOnAnotherNode() {
        alice.run("echo '[ -t 0 ] && : </dev/tty && echo terminal on $(hostname); exit 6' >inner.sh");

        var session = alice.attempt("""
            (until grep -qs 'terminal on' screen || ((SECONDS > 60)); do sleep 0.1; done) |
              timeout 90 script -qefc 'srun -p main -N 2 --pty srun -N 1 -n 1 -w node2 --pty bash inner.sh' screen""");

        assertThat(session.output()).contains("terminal on node2");
        assertThat(session.exitCode()).isEqualTo(6);
    }

    private String ranks() {
        return alice.read("rank0") + alice.read("rank1");
    }
}
