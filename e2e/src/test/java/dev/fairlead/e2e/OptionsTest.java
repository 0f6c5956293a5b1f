package dev.fairlead.e2e;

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

/** Options that change what a job's tasks see are honoured, or fail by name. */
class OptionsTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private Workstation alice;

    @BeforeEach
    void logIn() {
        alice = Workstation.ofResearcher(cluster);
    }

    @Test
    void ranksGetTheirOwnCardsAndStepsTheirImage() {
        sideBySide(this::ranksAreBound, this::aStepRunsInItsImageOrFails, this::aBrokenPipelineIsCancelled);
    }

    private void ranksAreBound() {
        Job job = alice.sbatch("-p main", """
            #!/bin/bash
            #SBATCH -N1 -n2 --gpus-per-task=1 --gpu-bind=map_gpu:1,0
            s='echo $SLURM_PROCID sees $CUDA_VISIBLE_DEVICES'
            srun sh -c "$s" | sort
            srun --tres-bind=gres/gpu:none sh -c "$s" | sort
            """);

        assertThat(alice.outputOf(job.awaitState("Completed")))
                .isEqualTo("0 sees 1\n1 sees 0\n0 sees 0,1\n1 sees 0,1\n");
    }

    private void aStepRunsInItsImageOrFails() {
        Job job = alice.sbatch("-p main", """
            #!/bin/sh
            srun --container-image=busybox:1 --container-mounts=%1$s:%1$s sh -c 'command -v bash || echo no bash'
            other=fairlead/shell:1
            srun --container-image=$other echo ran
            """.formatted(Workstation.SHARED));

        assertThat(alice.outputOf(job.awaitState("Failed")))
                .startsWith("no bash\nsrun: error: --container-image: the step asks for fairlead/shell:1")
                .doesNotContain("\nran");
    }

    private void aBrokenPipelineIsCancelled() {
        String first = alice.sbatch("-p main --hold", "#!/bin/sh\ntrue\n").status("id");
        Job second = alice.sbatch("-p main --kill-on-invalid-dep=yes -d afterok:" + first, "#!/bin/sh\ntrue\n");

        alice.run("scancel " + first);

        assertThat(second.awaitState("Cancelled").status("reason")).isEqualTo("DependencyNeverSatisfied");
    }

    @Slow
    @Test
    void stepsFollowTheirOptionsAndTheSubmittersVariables() {
        alice.run("""
            cat >job.sh <<'END'
            #!/bin/bash
            s='echo $SLURM_PROCID sees $CUDA_VISIBLE_DEVICES'
            srun sh -c "$s" | sort
            srun --gpu-bind=per_task:1 sh -c "$s" | sort
            (unset SLURM_GPU_BIND; srun --ntasks-per-gpu=1 sh -c "$s" | sort)
            srun --wait=1 sh -c '[ $SLURM_PROCID = 0 ] || exec sleep 600' 2>/dev/null; echo "wait $?"
            srun sh -c 'touch busy; until [ -e done ]; do sleep 0.1; done' &
            until [ -e busy ]; do sleep 0.1; done
            srun --immediate=1 true 2>&1 | tail -n 1 | sed 's/.*: //'
            touch done; wait
            END""");

        alice.run("SLURM_GPU_BIND=map_gpu:1,0 sbatch -W -p main -N1 -n2 --gpus-per-node=2 -o out job.sh");

        assertThat(alice.read("out")).isEqualTo("""
            0 sees 1
            1 sees 0
            0 sees 0
            1 sees 1
            0 sees 0
            1 sees 1
            wait 137
            Requested nodes are busy
            """);
    }

    @Slow
    @Test
    void aJobFailsByNameForAMountThatItLacksAndSrunBindsFromOutside() {
        Job unmounted = alice.sbatch("-p main --container-mounts=/datasets:/datasets", "#!/bin/sh\necho ran\n");
        Command outside = alice.attempt(
                "srun -p main -N1 --gpus=2 --ntasks-per-gpu=1 sh -c 'echo $SLURM_PROCID sees $CUDA_VISIBLE_DEVICES' | sort");

        assertThat(unmounted.awaitState("Failed").status("message")).contains("--container-mounts", "/datasets");
        assertThat(outside.output()).contains("0 sees 0\n1 sees 1");
    }
}
