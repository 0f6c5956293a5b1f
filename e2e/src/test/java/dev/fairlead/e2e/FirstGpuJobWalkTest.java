package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Walk;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The tests share one release, so the install is a dry run here. `./dev bench packages` builds, pushes and installs. */
class FirstGpuJobWalkTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aPlatformTeamSeesWhatThePageShows() {
        Workstation administrator = Workstation.ofAdministrator(cluster);
        Walk walk = new Walk("docs/platform-teams/first-gpu-job.md", administrator);
        packageTheChart(administrator);
        takeTheNodesAway();
        cluster.afterwards(() -> cluster.kubectl().run("delete", "jobs", "--all", "--wait=false"));

        Command install = walk.type(walk.blocks("sh").getLast().strip() + " --dry-run=server");

        assertThat(install.exitCode()).as(install.output()).isZero();
        assertThat(install.output().lines().filter(line -> line.contains("image: ")))
                .anyMatch(line -> line.contains("registry.example.org/hpc/fairlead/operator:"));
        walk.follow();
    }

    @Test
    void theReadmesFirstJobSeesOneCard() {
        Walk readme = new Walk("README.md", Workstation.ofAdministrator(cluster));
        String line = readme.blocks("sh").stream()
                .flatMap(String::lines)
                .filter(command -> command.startsWith("bin/srun "))
                .findFirst()
                .orElseThrow();

        Command ran = readme.type(line.substring("bin/".length()));

        assertThat(ran.exitCode()).as(ran.output()).isZero();
        assertThat(ran.output().lines())
                .filteredOn(file -> file.matches("nvidia\\d+"))
                .hasSize(1);
    }

    private static void packageTheChart(Workstation administrator) {
        String dist = administrator.home().resolve("dist").toString();
        Command.run("helm", "package", Checkout.file("charts/fairlead").toString(), "--destination=" + dist)
                .orFail();
    }

    private void takeTheNodesAway() {
        cluster.afterwards(() -> label("fairlead.dev/managed=true"));
        label("fairlead.dev/managed-");
        eventually(() -> assertThat(Pod.list(Release.NAMESPACE, "app.kubernetes.io/component=device-plugin"))
                .isEmpty());
    }

    private void label(String change) {
        cluster.kubectl().run("label", "node", "node1", "node2", change);
    }
}
