package dev.fairlead.agent;

import static dev.fairlead.agent.LoopbackJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options that make srun give up on a step, with a real agent and real processes. */
class StepTimingTest {

    @Test
    void srunGivesUpWaitingForRoomAndForItsLastTasks(@TempDir Path folder) throws IOException {
        try (var job = new LoopbackJob(folder, 1, """
                #!/bin/sh
                exec >out 2>&1
                srun --wait=1 sh -c 'touch busy; [ $SLURM_PROCID = 0 ] || exec sleep 600; until [ -e go ]; do sleep 0.05; done' &
                until [ -e busy ]; do sleep 0.05; done
                srun --immediate=1 echo too soon; echo "immediate $?"
                touch go; wait $!; echo "wait $?"
                srun --immediate=60 -n1 echo room; echo end
                """)) {
            eventually(() -> assertThat(job.read("out")).endsWith("end\n"));

            assertThat(job.read("out"))
                    .containsSubsequence(
                            "Unable to create step for job 42: Requested nodes are busy\nimmediate 1\n",
                            "First task exited 1s ago",
                            "wait 137\n",
                            "room\n")
                    .doesNotContain("too soon");
        }
    }
}
