package dev.fairlead.agent;

import static dev.fairlead.agent.LoopbackJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From srun's command line to ranks that speak PMI-1 in bash, through the real agents of two nodes. */
class MpiStepsTest {
    @Test
    void ranksFindEachOtherAndEndWithOneThatDies(@TempDir Path folder) throws IOException {
        String script = """
                #!/bin/bash
                rank='exec 3<>/dev/tcp/${PMI_PORT/://}
                    ask() { echo "cmd=$*" >&3; read -r answer <&3; }
                    ask initack pmiid=$PMI_ID
                    read -r size <&3; read -r me <&3; read -r debug <&3
                    size=${size##*=} me=${me##*=}
                    ask put key=of$me value=$SLURMD_NODENAME
                    [ $0 = die ] && [ $me = 3 ] && exit 9
                    ask barrier_in
                    ask get key=of$(((me + 1) % size))
                    echo "$me of $size: the next is on ${answer##*=}"
                    ask finalize'
                {
                  srun -m cyclic bash -c "$rank" live | sort
                  srun --mpi=pmi2 bash -c "$rank" die 2>errors
                  echo "exit code $?"
                } >output
                touch ended
                """;
        try (LoopbackJob job = new LoopbackJob(folder, 2, script)) {
            eventually(() -> assertThat(job.home().resolve("ended")).exists());

            assertThat(job.read("output")).isEqualTo("""
                    0 of 4: the next is on n1
                    1 of 4: the next is on n0
                    2 of 4: the next is on n1
                    3 of 4: the next is on n0
                    exit code 9
                    """);
            assertThat(job.read("errors")).contains("n1: task 3 has ended without MPI_Finalize", "STEP 42.1 CANCELLED");
        }
    }
}
