package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Database;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Slow
class HistoryTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void whilePostgreSqlIsDownJobsRunAndNoRecordIsLostThroughAChangeOfLeader() {
        Database database = new Database(cluster);
        cluster.upgrade(Database.VALUES + "logFormat: json");
        Workstation administrator = Workstation.ofAdministrator(cluster);

        database.stop();
        Job job = cluster.submit("unrecorded", "command: ['true'], ttlSecondsAfterFinished: 0")
                .awaitState("Completed");
        throughout(Duration.ofSeconds(5), () -> assertThat(job.status("state")).isEqualTo("Completed"));
        assertThat(Component.OPERATOR
                        .log()
                        .lines()
                        .filter(line -> line.startsWith("{"))
                        .map(line -> Api.parse(line).path("message").asText()))
                .anyMatch(line -> line.contains("history cannot be written"));
        Component.OPERATOR.restart();
        database.start();

        job.awaitGone();
        assertThat(administrator.run("sacct -aXnP -o State --name=unrecorded")).isEqualTo("COMPLETED");
    }

    @Test
    void embeddedHistoryOnItsVolumeOutlivesAnUninstall() {
        String directory = cluster.node("control")
                .run("sh", "-c", "mkdir -m 777 /var/lib/$0 && echo /var/lib/$0", cluster.namespace());
        cluster.apply(
                "---\n{apiVersion: v1, kind: PersistentVolume, metadata: {name: history}, spec: {storageClassName: local, capacity: {storage: 10Gi}, accessModes: [ReadWriteOnce], hostPath: {path: %s}}}"
                        .formatted(directory));
        cluster.afterwards(() -> {
            cluster.upgrade("history: {volume: {enabled: false}}");
            cluster.kubectl().in(Release.NAMESPACE).run("delete", "pvc/fairlead-history");
        });
        cluster.upgrade("history: {volume: {enabled: auto, storageClass: local}}");
        Job job = cluster.submit("kept", "command: ['true'], ttlSecondsAfterFinished: 0");
        job.awaitGone();

        Release.uninstall("helm");
        cluster.upgrade("history: {volume: {enabled: auto}}");

        eventually(() -> assertThat(
                        Workstation.ofAdministrator(cluster).run("sacct -aXnP -o State --name=kept; fairlead doctor"))
                .contains("COMPLETED", "it is kept in the embedded"));
    }
}
