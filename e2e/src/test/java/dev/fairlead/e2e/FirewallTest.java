package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands on a cluster whose control plane may not reach the operator's live port, as on a private GKE cluster. */
class FirewallTest {
    /** The other tests allow the operator a minute. */
    private static final String AS_A_USER = "unset FAIRLEAD_LIVE_TIMEOUT; ";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void commandsFallBackOrNameTheFirewallAndTheDashboardRecovers() throws IOException {
        Workstation alice = Workstation.of(cluster, "alice");
        Process dashboard = new ProcessBuilder(
                        alice.words("FAIRLEAD_LIVE_TIMEOUT=5 exec fairlead dashboard --no-open >address"))
                .start();
        cluster.afterwards(dashboard::destroy);
        eventually(() -> assertThat(alice.read("address")).endsWith("\n"));
        URI contents = URI.create(alice.read("address").strip() + "contents");

        firewall("--insert");
        try {
            String id = alice.run(AS_A_USER + "sbatch --parsable --hold --wrap=true");
            Command squeue = alice.attempt(AS_A_USER + "squeue --me -h -o %i");

            assertThat(squeue.orFail()).isEqualTo(id);
            assertThat(squeue.errors()).contains("firewall", "fairlead doctor", "from the statuses");
            assertThat(alice.attempt(AS_A_USER + "sshare").refusal()).contains("firewall", "fairlead doctor");
            assertThat(fetch(contents)).contains("firewall");
            Command doctor = Workstation.ofAdministrator(cluster).attempt(AS_A_USER + "fairlead doctor");
            assertThat(doctor.exitCode()).isEqualTo(1);
            assertThat(doctor.output()).containsPattern("firewall .* admit the operator's port \\d+");
        } finally {
            firewall("--delete");
        }

        eventually(() -> assertThat(fetch(contents)).contains("\"name\":\"node1\""));
    }

    private void firewall(String verb) {
        Pod operator = Component.OPERATOR.pod();
        String port = operator.json()
                .at("/spec/containers/0/ports")
                .valueStream()
                .filter(each -> each.path("name").asText().equals("live"))
                .map(each -> each.path("containerPort").asText())
                .findFirst()
                .orElseThrow();
        String address = operator.json().at("/status/podIP").asText();
        // Where the API server runs on the operator's node, as with Kind, its packets are not forwarded.
        for (String chain : new String[] {"FORWARD", "OUTPUT"}) {
            cluster.node(operator.node())
                    .run("iptables", "-w", verb, chain, "-p", "tcp", "-d", address, "--dport", port, "-j", "DROP");
        }
    }

    private static String fetch(URI address) {
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.sendAsync(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString())
                    .join()
                    .body();
        }
    }
}
