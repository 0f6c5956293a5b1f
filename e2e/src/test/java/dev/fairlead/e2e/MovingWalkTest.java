package dev.fairlead.e2e;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Walk;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Order(Order.DEFAULT + 2) // before a test that changes the values anyway
class MovingWalkTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aSlurmSiteSeesWhatThePageShows() {
        Workstation administrator = Workstation.ofAdministrator(cluster);
        Walk walk = new Walk("docs/slurm-sites/moving.md", administrator);
        if (cluster.get("partition/default").at("/metadata/annotations").has("helm.sh/hook")) {
            Release.install("helm", ""); // An upgrade can remove the policy of a first install only once it is adopted.
        }
        cluster.upgrade(walk.blocks("yaml").getFirst());
        String policy = administrator.home().resolve("policy.yaml").toString();
        cluster.afterwards(() -> cluster.kubectl().run("delete", "--ignore-not-found", "--filename=" + policy));

        walk.follow();
    }
}
