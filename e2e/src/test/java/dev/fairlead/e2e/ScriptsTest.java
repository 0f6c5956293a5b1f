package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Batch scripts as people have them: no image, output in a shared directory, and srun. */
class ScriptsTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private Workstation alice;

    @BeforeEach
    void logIn() {
        alice = Workstation.ofResearcher(cluster);
    }

    @Test
    void aScriptRunsAsItsOwnerWhereAndWithWhatItWasSubmitted() {
        alice.run("""
            printf '\\xef\\xbb\\xbf#!/bin/bash\\r\\n#SBATCH -p main -J größe -e %%x-%%u.err\\r\\n' >job.sh
            echo 'id; echo "$PWD|$1|$SECRET|${LC_ALL-unset}|${SLURM_NTASKS-unset}|$CUDA_VISIBLE_DEVICES"; greet; echo oops >&2; exit 3' >>job.sh""");

        Command waited = alice.attempt("""
            greet() { echo hello; }; export -f greet
            SECRET=$'h$(u)nt\\ner2' SLURM_NTASKS=9 CUDA_VISIBLE_DEVICES=7 sbatch --wait -o out job.sh 'ü; $HOME'""");

        assertThat(waited.exitCode()).as(waited.errors()).isEqualTo(3);
        assertThat(alice.read("out"))
                .isEqualTo("uid=2001(alice) gid=100(users) groups=100(users),300(lab)\n" + alice.home()
                        + "|ü; $HOME|h$(u)nt\ner2|unset|unset|\nhello\n");
        assertThat(alice.run("cat größe-alice.err")).isEqualTo("oops");
        assertThat(alice.run("fairlead logs " + waited.output().replaceAll("\\D", "")))
                .contains("uid=2001", "oops");
        assertThat(cluster.kubectl().run("get", "batchjobs,pods", "--output=yaml"))
                .doesNotContain("h$(u)nt");
    }

    @Test
    void ranksFindTheirMasterAndTalkToIt() {
        Job job = alice.sbatch("-p main -N 2 --container-image=busybox:1", """
            #!/bin/sh
            export master=$(scontrol show hostnames $SLURM_JOB_NODELIST | head -n 1)
            srun sh -c 'if [ $SLURM_PROCID = 0 ]; then sleep 3 | nc -l -p 7000
              else until echo "from $(hostname) to $master" | nc $master 7000 2>/dev/null; do sleep 0.2; done; fi'
            """);

        assertThat(alice.outputOf(job.awaitState("Completed"))).isEqualTo("from node2 to node1\n");
    }

    @Test
    void anOutputFileThatCannotBeWrittenFailsTheJobAndOneThatIsNotSharedIsSaidOnce() {
        Job unwritable = alice.sbatch("-p main -o missing/out", "#!/bin/sh\necho lost");
        Job astray = alice.sbatch("-p main -D typo", "#!/bin/sh\necho lost");
        Command unshared = alice.attempt("sbatch --wait --wrap='echo only logged'");

        assertThat(unwritable.awaitState("Failed").status("message"))
                .contains("cannot write the output file", "missing/out");
        assertThat(astray.awaitState("Failed").status("message")).contains("typo/slurm-");
        assertThat(unshared.errors()).hasLineCount(1).contains("fairlead logs");
        assertThat(alice.run("fairlead logs " + unshared.orFail().replaceAll("\\D", "")))
                .endsWith("only logged");
    }

    @Test
    void aJobSubmittedFromAJobIsItsOwnersAndHasOnlyItsOwnAllocation() {
        cluster.letJobsSubmit();

        alice.sbatch("-p main -n 2 --mem-per-cpu=512M --gres=gpu:1", """
            #!/bin/bash
            sbatch --wait -p main -c 3 --mem=1G -o child <<'END'
            #!/bin/bash
            srun bash -c 'echo $SLURM_JOB_USER $SLURM_NTASKS $SLURM_CPUS_PER_TASK ${SLURM_MEM_PER_CPU-unset} ${SLURM_JOB_GPUS-unset}'
            END
            scancel $(sbatch --parsable --hold -J unwanted --wrap=true 2>/dev/null)
            """).awaitState("Completed");

        assertThat(alice.read("child")).isEqualTo("alice 1 3 unset unset\n");
        eventually(() ->
                assertThat(alice.run("squeue -h -t all -n unwanted -o '%u %T'")).isEqualTo("alice CANCELLED"));
    }

    @Test
    void signalsReachTheScriptOrItsStepsAndNoTaskOutlivesItsJob() {
        Job job = alice.sbatch("-p main -N 2", """
            #!/bin/bash
            trap 'echo batch got USR2; exit' USR2
            srun bash -c 'trap "echo task got USR1" USR1; echo ready; while :; do sleep 86399 & wait; done 2>/dev/null' &
            wait
            """);
        eventually(() -> assertThat(alice.outputOf(job)).isEqualTo("ready\nready\n"));

        alice.run("scancel " + job.status("id") + " --signal SIGUSR1");
        eventually(() -> assertThat(alice.outputOf(job)).endsWith("task got USR1\ntask got USR1\n"));
        eventually(() -> assertThat(job.pods()
                        .getFirst()
                        .json()
                        .at("/metadata/annotations/fairlead.dev~1told")
                        .textValue())
                .as("the kubelet's reminder")
                .isEmpty());
        alice.run("scancel -b -s USR2 " + job.status("id"));

        job.await("end", status -> status.has("endTime"));
        assertThat(alice.outputOf(job)).contains("batch got USR2");
        for (String node : List.of("node1", "node2")) {
            assertThat(cluster.node(node)
                            .run("sh", "-c", "cat /proc/[0-9]*/cmdline 2>/dev/null | grep -ac '8639[9]' || true"))
                    .isEqualTo("0");
        }
    }

    @Slow
    @Test
    void aPreemptedJobGetsItsSignalFirst() {
        cluster.patch("partition/main", "spec: {preemptMode: Cancel, graceTime: 20s}");
        cluster.apply("Partition", "urgent", "priorityTier: 2, image: 'busybox:1'");
        cluster.patch("schedulingpolicy/default", "spec: {preemption: {by: PartitionTier}}");
        Job victim = alice.sbatch("-p main --gres=gpu:a100:4 -t 60 --signal=B:USR2@10", """
            #!/bin/bash
            trap '' TERM; trap 'echo checkpoint; exit' USR2
            echo ready; while :; do sleep 0.2; done
            """);
        victim.await("have started", status -> status.has("startTime"));
        eventually(() -> assertThat(alice.outputOf(victim)).isEqualTo("ready\n"));

        cluster.submit("urgent", "partition: urgent, gres: [gpu:a100:1]").awaitState("Running");

        assertThat(alice.outputOf(victim.awaitState("Preempted"))).contains("checkpoint");
    }

    @Test
    void srunFromOutsideStreamsReturnsTheCodeAndCancelsOnInterrupt() {
        Command ran = alice.attempt("srun -p main -N 2 -l sh -c 'hostname; exit 4' | sort");
        assertThat(ran.output()).contains("0: node1\n1: node2\n");
        assertThat(ran.exitCode()).isEqualTo(4);

        // Only with job control does a shell leave SIGINT to what it starts in the background.
        alice.attempt(
                "set -m; srun -p main -J never -b now+1hour true 2>said & until grep -qs waiting said || ((SECONDS > 60)); do sleep 0.1; done; kill -INT $!; wait");
        assertThat(alice.read("said")).contains("queued and waiting (BeginTime)", "is cancelled");
        eventually(
                () -> assertThat(alice.run("squeue -h -t all -n never -o %T")).isEqualTo("CANCELLED"));
    }

    @Test
    void srunGivesAShellOnAGpu() {
        Command session = alice.attempt("""
            (until grep -qs 'bash-' screen || ((SECONDS > 60)); do sleep 0.1; done; echo '[ -t 0 ] && echo "terminal $CUDA_VISIBLE_DEVICES"; exit 5') |
              timeout 60 script -qefc 'srun -p main --gres=gpu:1 --pty bash' screen""");

        assertThat(session.output()).contains("terminal 0");
        assertThat(session.exitCode()).isEqualTo(5);
    }

    @Slow
    @Test
    void theLoginPodHasTheCommandsAndTheSharedVolume() {
        cluster.upgrade(
                "login: {enabled: true, attachToAnyPod: false, namespace: %s, image: 'fairlead/shell:1', nodeSelector: {fairlead.dev/managed: 'true'}, sharedVolume: {mountPath: %s, hostPath: %s}}"
                        .formatted(cluster.namespace(), Workstation.SHARED, Workstation.SHARED));
        cluster.afterwards(() -> cluster.upgrade(""));
        cluster.kubectl().run("rollout", "status", "deployment/fairlead-login", "--timeout=60s");

        cluster.kubectl()
                .run(
                        "exec",
                        "deployment/fairlead-login",
                        "--",
                        "sh",
                        "-c",
                        "cd " + alice.home() + " && sbatch --wait -p main -o out --wrap='echo $SLURM_SUBMIT_HOST'");

        assertThat(alice.read("out")).isEqualTo("login\n");

        // Its service account owns these jobs, and is let in as any owner is.
        String enter =
                "cd " + alice.home() + " && srun -p main --pty true >/dev/null && echo typed | salloc -p main srun cat";
        assertThat(cluster.kubectl().run("exec", "deployment/fairlead-login", "--", "sh", "-c", enter))
                .isEqualTo("typed");
    }
}
