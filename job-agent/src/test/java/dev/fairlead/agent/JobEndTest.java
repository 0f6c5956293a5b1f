package dev.fairlead.agent;

import static dev.fairlead.agent.LoopbackJob.eventually;
import static dev.fairlead.agent.StepsTest.BURN;
import static dev.fairlead.agent.StepsTest.cpu;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.step.StepEvent;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** How real agents end a job, and what they then say of its script. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JobEndTest {
    @TempDir
    Path folder;

    @Test
    void theScriptsRowHasItsLastPeakAndItsExitCode() throws IOException, InterruptedException {
        String script = "#!/bin/bash\n" + BURN + "burn 20; dd if=/dev/zero of=/dev/null bs=200M count=1; exit 3";
        try (LoopbackJob job = new LoopbackJob(folder, 1, script)) {
            assertThat(job.agent(0).waitFor()).isEqualTo(3);

            StepEvent.Ended batch = job.ended(0, "batch");
            assertThat(batch.exitCode()).isEqualTo(3);
            assertThat(batch.maxRssBytes()).isBetween(200L << 20, 210L << 20);
            assertThat(cpu(batch).toMillis()).isGreaterThanOrEqualTo(200);
        }
    }

    @Test
    void theFirstKubeletToSendTermEndsTheRanksOfEveryNodeAndTheScript() throws IOException, InterruptedException {
        String script = "#!/bin/bash\n" + BURN + "(burn 20; echo burnt; exec sleep 600); echo not reached";
        try (LoopbackJob job = new LoopbackJob(folder, 2, script)) {
            eventually(() -> assertThat(job.read("log0")).contains("burnt"));
            String task =
                    "trap 'echo USR1' USR1; trap 'echo TERM; exit' TERM; burn 30; echo ready; while :; do sleep 9 & wait; done";
            Caller step = Caller.srun(job, "-N2 -n2 -J ranks", "bash", "-c", BURN + task);
            eventually(() -> assertThat(step.screen()).isEqualTo("ready\nready\n"));
            job.order("signal=1 USR1 steps\n");
            eventually(() -> assertThat(step.screen()).endsWith("USR1\nUSR1\n"));

            job.agent(1).destroy();

            assertThat(step.lines()).containsExactly("ready", "ready", "USR1", "USR1", "TERM", "TERM");
            assertThat(job.agent(1).waitFor()).isZero();
            eventually(() -> assertThat(job.ended(0, "batch").signal()).isEqualTo(15));
            job.agent(0).destroy();
            assertThat(job.agent(0).waitFor()).isEqualTo(143);
            assertThat(job.read("log0")).doesNotContain("not reached");
            assertThat(cpu(job.ended(0, "batch")).toMillis())
                    .as("with its orphan's time, and without the step's")
                    .isBetween(200L, 290L);
            assertThat(cpu(job.ended(1, "ranks")).toMillis()).isBetween(300L, 400L);
        }
    }
}
