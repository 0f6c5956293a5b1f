package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Getting into jobs with Slurm's commands, and no role but fairlead-user. */
class InteractiveTest {
    private static final String UNTIL = "until %s || ((SECONDS > 60)); do sleep 0.1; done";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    private Workstation alice;

    @BeforeEach
    void logIn() {
        cluster.apply("Partition", "main", Workstation.PARTITION);
        alice = Workstation.of(cluster, "alice");
    }

    @Test
    void anOwnerWorksInHerJobs() {
        sideBySide(this::sheEntersABatchJob, this::sheRunsAStepInAnAllocation, this::shePipesIntoANewJob);
    }

    private void sheEntersABatchJob() {
        Job job = alice.sbatch("-p main --container-image=busybox:1 --export=ALL,WHOSE=jobs -o batch", """
                #!/bin/sh
                srun sh -c 'touch ready; until [ -e attached ]; do echo tick; sleep 0.2; done' &
                while :; do echo served | nc -l -p 8888; done
                """);
        Workstation bob = Workstation.of(cluster, "bob");
        String id = job.awaitState("Running").status("id");
        alice.run(UNTIL.formatted("[ -e ready ]"));

        Command step = alice.attempt("cd / && echo typed | WHOSE=callers srun --jobid=" + id
                + " --overlap sh -c 'cat; echo $WHOSE $PWD; echo oops >&2; exit 3'");
        assertThat(step.output()).as(step.errors()).isEqualTo("typed\njobs " + alice.home() + "\n");
        assertThat(step.errors()).contains("oops");
        assertThat(step.exitCode()).isEqualTo(3);

        sideBySide(
                () -> assertThat(bob.attempt("srun --jobid=" + id + " --overlap true")
                                .refusal())
                        .contains("Access/permission denied"),
                () -> assertThat(alice.run("sattach -l " + id + ".0 >seen & " + UNTIL.formatted("[ -s seen ]")
                                + "; touch attached; wait; cat seen"))
                        .startsWith("0: tick"),
                () -> assertThat(alice.run("fairlead port-forward " + id + " :8888 >forwarded & "
                                + UNTIL.formatted("[ -s forwarded ]")
                                + "; head -n 1 </dev/tcp/127.0.0.1/$(grep -oP '1:\\K\\d+' forwarded); kill $!"))
                        .isEqualTo("served"));
    }

    private void sheRunsAStepInAnAllocation() {
        Command session = alice.attempt("""
                salloc -p main -J mine -n 2 <<'END'
                mkdir below && cd below && export LATER=set
                srun -l sh -c 'echo $SLURM_JOB_NAME $LATER $PWD' </dev/null | sort
                exit 4
                END""");

        assertThat(session.output())
                .as(session.errors())
                .isEqualTo("0: mine set %1$s/below\n1: mine set %1$s/below\n".formatted(alice.home()));
        assertThat(session.errors()).contains("Granted job allocation", "Relinquishing job allocation");
        assertThat(session.exitCode()).isEqualTo(4);
        eventually(() -> assertThat(cluster.kubectl()
                        .run(
                                "get",
                                "batchjobs",
                                "--output=jsonpath={.items[?(@.spec.jobName=='mine')].status.exitCode}"))
                .isEqualTo("4"));
    }

    private void shePipesIntoANewJob() {
        assertThat(alice.run("seq 200000 | timeout 60 srun -Q -p main wc -l")).isEqualTo("200000");
    }

    @Slow
    @Test
    void aShellInARunningJobHasATerminalOfTheCallersSizeAndAStepEndsWithItsCaller() {
        Job job = alice.sbatch("-p main -N 2 --gres=gpu:1", "#!/bin/sh\nsleep 600");
        String srun = "srun --overlap --jobid=" + job.awaitState("Running").status("id");

        Command session = alice.attempt("""
                (%s; echo '[ -t 0 ] && echo "terminal $LINES $COLUMNS $HOSTNAME"; exit 5') |
                  timeout 60 script -qefc 'stty rows 31 cols 117; %s -w node2 -N 1 --pty bash' screen""".formatted(UNTIL.formatted("grep -qs 'bash-' screen"), srun));
        assertThat(session.output()).contains("terminal 31 117 node2");
        assertThat(session.exitCode()).isEqualTo(5);

        alice.attempt(srun + " -N 1 -w node1 sh -c 'echo up; exec sleep 86398' >up & " + UNTIL.formatted("[ -s up ]")
                + "; kill -KILL $!");
        assertThat(alice.read("up")).isEqualTo("up\n");
        eventually(() -> assertThat(cluster.node("node1")
                        .run("sh", "-c", "cat /proc/[0-9]*/cmdline 2>/dev/null | grep -ac '8639[8]' || true"))
                .isEqualTo("0"));
        assertThat(job.status("state")).isEqualTo("Running");
    }

    @Slow
    @Test
    void anAllocationOutlivesCtrlCButNotAHangUpAndWithoutAShellItStays() {
        String state = "squeue -h -t all -o %T -n ";
        // Only with job control does a shell leave SIGINT to what it starts in the background.
        String background = "set -m; rm -f up; salloc -p main -J %s sh -c 'touch up; sleep 3' & "
                + UNTIL.formatted("[ -e up ]") + "; sleep 1; kill -%s $!; wait $!";

        alice.run(background.formatted("interrupted", "INT"));
        alice.attempt(background.formatted("hung-up", "HUP"));
        alice.run("salloc -p main --no-shell");

        eventually(() -> assertThat(alice.run(state + "interrupted")).isEqualTo("COMPLETED"));
        eventually(() -> assertThat(alice.run(state + "hung-up")).isEqualTo("CANCELLED"));
        assertThat(alice.run("srun --jobid=$(squeue -h -n no-shell -o %i) printenv SLURM_JOB_NAME"))
                .isEqualTo("no-shell");
    }

    @Slow
    @Test
    void srunInTheBackgroundOfATerminalIsNotStoppedAndEntersNothing() {
        Command session = alice.attempt("""
                (%s) | timeout 60 script -qefc "bash -mc 'srun -p main echo finished & wait'" screen""".formatted(UNTIL.formatted("grep -qs '^finished' screen")));

        assertThat(session.output()).contains("finished").doesNotContain("Stopped");
        assertThat(cluster.kubectl().run("get", "pods", "--output=jsonpath={..annotations}"))
                .contains("fairlead.dev/allocation")
                .doesNotContain("fairlead.dev/access");
    }

    @Slow
    @Test
    void aJobThatLeavesMostOfItsInputUnreadSucceeds() {
        assertThat(alice.run("timeout 60 srun -Q -p main head -n 1 < <(yes)")).isEqualTo("y");
    }

    @Slow
    @Test
    void aJobWithACommandCanBeEnteredToo() {
        Job job = cluster.submit("plain", "user: alice, env: {WHOSE: jobs}").awaitState("Running");

        Command ran =
                alice.attempt("echo typed | srun --jobid=" + job.status("id") + " sh -c 'cat; echo $WHOSE; exit 2'");

        assertThat(ran.output()).as(ran.errors()).isEqualTo("typed\njobs\n");
        assertThat(ran.exitCode()).isEqualTo(2);
    }
}
