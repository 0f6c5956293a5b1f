package dev.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Fair share, from real runs and with the chart's default policy. */
class LeastUsedFirstTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void ofTwoAccountsWithEqualSharesTheOneThatHasUsedLessGoesFirst() {
        // Usage outlives an Account, so the names are this run's own.
        String heavy = account("heavy");
        String light = account("light");
        String allCards = "gres: [gpu:a100:4], account: ";
        cluster.submit("spent", "command: [sleep, '3'], " + allCards + heavy).awaitState("Completed");
        Job inTheWay = cluster.submit("in-the-way", allCards + account("other")).awaitState("Running");

        Job earlier = cluster.submit("earlier", allCards + heavy).awaitReason("Resources");
        Job later = cluster.submit("later", allCards + light);
        earlier.awaitReason("Priority");
        inTheWay.finish();

        later.awaitState("Running");
        assertThat(earlier.status("state")).isEqualTo("Pending");
        later.finish();
        earlier.awaitState("Running");
    }

    private String account(String role) {
        String name = role + "-" + cluster.namespace();
        cluster.apply("Account", name, "shares: 1, namespaces: [{name: " + cluster.namespace() + "}]");
        return name;
    }
}
