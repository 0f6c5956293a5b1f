package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the commands say of jobs that ended badly. */
class EndedJobCommandsTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @Test
    void whyCallsAnArrayByItsWorstTaskAndNamesThoseThatFailed() throws IOException {
        add("array: 0-9", "state: Failed, array: {tasks: {Completed: '0-2,4-8', Cancelled: '9', Failed: '3'}}");

        assertThat(cluster.output("why 90")).isEqualTo("""
            Job 90 (late) is FAILED. 8 of 10 tasks completed.

            Its tasks:
              COMPLETED: 0-2,4-8
              FAILED: 3
              CANCELLED: 9
            """);
        assertThat(cluster.json("why 90 --json").at("/job/state").asText()).isEqualTo("FAILED");
        assertThat(cluster.output("why 90_4")).startsWith("Job 90_4 (late) is COMPLETED.");
    }

    @Test
    void aJobThatRanOutOfMemoryHasSlurmsExitCode() {
        add("tmp: 2Gi, mailType: [End, TimeLimit90]", "state: OutOfMemory, exitCode: 0");

        assertThat(cluster.output("scontrol show job 90"))
                .contains("ExitCode=0:125", "MinTmpDiskNode=2G", "MailUser=alice MailType=END,TIME_LIMIT_90");
    }

    private void add(String spec, String status) {
        List<HasMetadata> objects = Scene.objects();
        objects.add(Serialization.unmarshal("""
            metadata: {name: late, namespace: lab, uid: u90, creationTimestamp: "2030-01-02T09:00:00Z"}
            spec: {script: x, user: alice, %s}
            status: {id: 90, user: alice, account: physics, partition: cpu, endTime: "2030-01-02T10:00:00Z", %s}
            """.formatted(spec, status), BatchJob.class));
        Moment moment = Scene.moment(objects);
        String proxy = LiveApi.proxyPath("fairlead", "");
        cluster.on(
                proxy,
                request -> LoopbackCluster.Answer.of(
                        new LiveView().answer(request.path().substring(proxy.length()), request.query(), moment)));
    }
}
