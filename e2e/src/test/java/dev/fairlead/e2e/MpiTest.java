package dev.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The ranks here are shell scripts that speak PMI-1. {@code ./dev bench clients} runs the real libraries. */
class MpiTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void ranksOnTwoNodesFindEachOtherAndEndWithOneThatDies() {
        Workstation alice = Workstation.ofResearcher(cluster);

        Job job = alice.sbatch("-p main -t 5 -N 2 --ntasks-per-node=2 --mem=512M", """
                #!/bin/bash
                rank='exec 3<>/dev/tcp/${PMI_PORT/://}
                    ask() { echo "cmd=$*" >&3; read -r answer <&3; }
                    ask initack pmiid=$PMI_ID
                    read -r size <&3; read -r me <&3; read -r debug <&3
                    size=${size##*=} me=${me##*=}
                    ask init pmi_version=1 pmi_subversion=1
                    ask put key=of$me value=$SLURM_NODEID
                    [ $0 = die ] && [ $me = 3 ] && exit 9
                    ask barrier_in
                    ask get key=of$(((me + 2) % size))
                    echo "$me of $size has a peer on node ${answer##*=}"
                    ask finalize'
                srun --version
                srun bash -c "$rank" live | sort
                srun --mpi=pmix bash -c "$rank" die 2>errors
                echo "exit code $?"
                grep -o 'task 3 has.*' errors
                """);

        assertThat(alice.outputOf(job.awaitState("Completed"))).isEqualTo("""
                slurm 24.11.5
                0 of 4 has a peer on node 1
                1 of 4 has a peer on node 1
                2 of 4 has a peer on node 0
                3 of 4 has a peer on node 0
                exit code 9
                task 3 has ended without MPI_Finalize
                """);
    }
}
