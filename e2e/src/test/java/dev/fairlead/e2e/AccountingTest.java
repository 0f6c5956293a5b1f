package dev.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AccountingTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void anOrdinaryUserGetsUtilizationAndTheSchedulersStatistics() {
        Workstation alice = Workstation.of(cluster, "alice");

        assertThat(alice.run("sdiag; sreport -nP cluster utilization start=now-1hours format=Cluster,Reported"))
                .containsPattern("Total cycles: [1-9]")
                .containsPattern("fairlead\\|\\d+");
    }

    @Slow
    @Test
    void aJobThatWasCancelledLaterIsFoundAsRunningAtTheTime() {
        Workstation alice = Workstation.of(cluster, "alice");
        Job job = alice.sbatch("-t 10", "#!/bin/sh\nsleep 500").awaitState("Running");
        String window = alice.run("sleep 2; a=$(date -u +%FT%TZ); sleep 2; echo -S $a -E $(date -u +%FT%TZ); sleep 2");
        String id = job.status("id");
        job.request("cancel").awaitState("Cancelled");
        job.delete();
        job.awaitGone();

        String sacct = "sacct -XnP -o JobID -j " + id + " ";
        assertThat(alice.run(sacct + "-s R " + window)).isEqualTo(id);
        assertThat(alice.run(sacct + "-s CA " + window)).isEmpty();
        assertThat(alice.run(sacct + "-s CA")).isEqualTo(id);
        assertThat(alice.run("sreport -nP -t seconds cluster utilization start=now-1hours format=Allocated,Reported"))
                .matches("[1-9]\\d*\\|[1-9]\\d*");
    }
}
