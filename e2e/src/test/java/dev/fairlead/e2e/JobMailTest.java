package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.subethamail.smtp.server.SMTPServer;

/** From sbatch through the chart's values to an SMTP server that the test runs beside the control plane. */
class JobMailTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final List<String> received = new CopyOnWriteArrayList<>();

    @Slow
    @Test
    void mailReachesTheAllowedRecipientsOnceThoughTheOperatorIsKilled() {
        assumeTrue("namespaces".equals(System.getenv("FAIRLEAD_CLUSTER")), "this needs the cluster in namespaces");
        String address = Api.get("/api/v1/namespaces/default/endpoints/kubernetes")
                .at("/subsets/0/addresses/0/ip")
                .asText();
        SMTPServer server = SMTPServer.port(0)
                .bindAddress(InetAddress.ofLiteral(address))
                .hostName("mail")
                .insertReceivedHeaders(false)
                .messageHandler((_, _, to, data) -> received.add(to + "\n" + new String(data, UTF_8)))
                .build();
        server.start();
        cluster.afterwards(server::stop);
        cluster.upgrade("mail: {host: '%s', port: %d, tls: none, from: fairlead@example.org, domain: example.org}"
                .formatted(address, server.getPortAllocated()));
        Workstation alice = Workstation.of(cluster, "alice");

        Job held =
                cluster.submit("held", "mailType: [Begin, End], mailUser: bob").awaitState("Running");
        eventually(() -> assertThat(received).singleElement().asString().startsWith("bob@example.org\n"));
        Component.OPERATOR.kill();
        held.finish();
        Command array = alice.attempt("sbatch --wait -a 0-2 --mail-type=FAIL --mail-user=alice,eve@evil.example"
                + " --wrap='exit $SLURM_ARRAY_TASK_ID'");

        assertThat(array.errors()).contains("No mail is sent to eve@evil.example");
        eventually(() -> assertThat(received)
                .satisfiesExactly(
                        mail -> assertThat(mail).contains("Name=held Began"),
                        mail -> assertThat(mail).contains("Name=held Ended"),
                        mail -> assertThat(mail)
                                .startsWith("alice@example.org\n")
                                .contains("FAILED: 1-2")));
        throughout(Duration.ofSeconds(3), () -> assertThat(received).hasSize(3));
    }
}
