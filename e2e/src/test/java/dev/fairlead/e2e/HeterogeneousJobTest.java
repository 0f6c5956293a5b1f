package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HeterogeneousJobTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    /** Only node1 has h100 cards, so the first component must leave it to the second. */
    @Test
    void eachComponentHasItsOwnNodeCardsAndVariables() {
        Workstation alice = Workstation.ofResearcher(cluster);

        Job job = alice.sbatch("-p main", """
            #!/bin/bash
            #SBATCH -t 5 --mem=512M
            #SBATCH hetjob
            #SBATCH -n 2 --gpus-per-task=h100:1
            show='cards=0; for d in /dev/nvidia[0-9]*; do [ ! -c $d ] || cards=$((cards + 1)); done
              echo $0 $SLURMD_NODENAME $FAIRLEAD_COMPONENT rank=$SLURM_PROCID/$SLURM_NTASKS node=$SLURM_NODEID cards=$cards cuda=$CUDA_VISIBLE_DEVICES'
            echo $SLURM_HET_SIZE $SLURM_JOB_NODELIST_HET_GROUP_0 $SLURM_JOB_NODELIST_HET_GROUP_1 $SLURM_NTASKS_HET_GROUP_1
            srun --het-group=1 sh -c "$show" alone | sort
            srun sh -c "$show" first : sh -c "$show" second | sort
            """);

        assertThat(alice.outputOf(job.awaitState("Completed"))).isEqualTo("""
            2 node2 node1 2
            alone node1 1 rank=0/2 node=0 cards=2 cuda=0
            alone node1 1 rank=1/2 node=0 cards=2 cuda=1
            first node2 0 rank=0/3 node=0 cards=0 cuda=
            second node1 1 rank=1/3 node=1 cards=2 cuda=0
            second node1 1 rank=2/3 node=1 cards=2 cuda=1
            """);
        eventually(() -> assertThat(alice.run("squeue -h -t all -o '%D %C' -j " + job.status("id")))
                .isEqualTo("2 3"));
    }
}
