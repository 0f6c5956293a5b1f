package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Slow;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The chart's life: install, upgrade, uninstall and install again. */
class ChartTest {
    private static final String DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void anUpgradeKeepsTheDefaultsAndBringsDefinitionsAndPolicyUpToDate() {
        String uid = uidOf("/partitions/default");
        // As an older version would have left it.
        Command.run(
                        "kubectl",
                        "patch",
                        "crd/batchjobs.fairlead.dev",
                        "--field-manager=helm",
                        "--type=json",
                        "--patch=[{\"op\": \"remove\", \"path\": \"/spec/names/shortNames\"}]")
                .orFail();

        cluster.upgrade("accounts: {from-values: {shares: 3}}");
        assertThat(cluster.get("account/from-values").at("/spec/shares").asInt())
                .isEqualTo(3);
        assertThat(Api.get(DEFINITIONS + "batchjobs.fairlead.dev")
                        .at("/spec/names/shortNames/0")
                        .asText())
                .isEqualTo("bj");

        cluster.upgrade("");
        assertThat(uidOf("/accounts/from-values")).isEmpty();
        assertThat(uidOf("/partitions/default")).isNotEmpty().isEqualTo(uid);
    }

    @Slow
    @Test
    void aJobRunsOnThroughUninstallAndInstall() {
        Job job = cluster.submit("survivor", "user: alice, gres: [gpu:1]").awaitState("Running");
        job.request("access " + job.pods().getFirst().name())
                .await("be opened", status -> status.at("/request/accepted").asBoolean());

        Release.uninstall("helm");
        assertThat(cluster.kubectl().run("get", "roles,rolebindings", "--output=name"))
                .isEmpty();
        assertThat(job.status("state")).isEqualTo("Running");
        assertThat(cluster.kubectl().run("get", "batchjobs,pods,nodes", "--output=jsonpath={..finalizers}{..taints}"))
                .doesNotContain("fairlead");
        cluster.upgrade("");

        assertThat(job.finish().pods()).hasSize(1);
        Job next = cluster.submit("next", "gres: [gpu:1]").awaitState("Running");
        assertThat(next.status().path("id").asLong())
                .isGreaterThan(job.status().path("id").asLong());
    }

    /** Every run's first install shows the same of Helm 4. */
    @Slow
    @Test
    void helm3InstallsItOnAClusterThatHasNeverSeenItAndUpgradesIt() {
        eventually(() -> assertThat(Api.list(Api.FAIRLEAD + "/batchjobs")).isEmpty());
        Release.uninstall("helm");
        Command.run("kubectl", "delete", "crds", "--selector=app.kubernetes.io/name=fairlead")
                .orFail();

        assertThat(Release.install("helm3", "")).contains("Run a first job");
        String uid = uidOf("/partitions/default");
        Release.install("helm3", "");
        Release.awaitReady();

        assertThat(uidOf("/partitions/default")).isNotEmpty().isEqualTo(uid);
        // For up to 30 s the API server does not know the new kinds as owners, and the job backs off.
        Job first = cluster.submit("first", "gres: [gpu:1], command: [date]");
        within(Duration.ofSeconds(90), () -> assertThat(first.status("state")).isEqualTo("Completed"));
    }

    @Test
    void everyPodOfTheChartGetsTheRegistryAndItsPullSecret() {
        String manifests = Command.run(
                        "helm",
                        "template",
                        Checkout.file("charts/fairlead").toString(),
                        "--set=images.registry=r.example,images.pullSecrets={key}")
                .orFail();

        assertThat(manifests).contains("kind: PodDisruptionBudget");
        assertThat(List.of(manifests.split("\n---\n", -1)))
                .filteredOn(manifest -> manifest.matches("(?s).*\nkind: (Deployment|DaemonSet|Job)\n.*"))
                .hasSizeGreaterThan(4)
                .allSatisfy(manifest -> assertThat(manifest)
                        .contains("r.example/fairlead/")
                        .containsPattern("imagePullSecrets:\\s+.*key"));
    }

    @Test
    void aMisspeltValueIsRefusedByName() {
        String chart = Checkout.file("charts/fairlead").toString();

        assertThat(Command.run("helm", "template", chart, "--set=operator.nodeLostAftr=1s")
                        .refusal())
                .contains("nodeLostAftr");
    }

    private static String uidOf(String path) {
        return Api.get(Api.FAIRLEAD + path).at("/metadata/uid").asText();
    }

    @Slow
    @Test
    void renderedItIsTheSameEachTimeAndWorksThroughKubectl() {
        String[] render = {
            "helm",
            "template",
            "fairlead",
            Checkout.file("charts/fairlead").toString(),
            "--namespace=" + Release.NAMESPACE,
            "--skip-tests",
            "--kube-version=" + Api.get("/version").path("gitVersion").asText(),
            "--values=" + Checkout.file("e2e/values.yaml"),
            "--set=networkPolicy.enabled=true,monitoring.dashboard=true,uninstallHook=false"
        };
        String manifests = Command.run(render).orFail();
        assertThat(Command.run(render).orFail()).isEqualTo(manifests);
        Release.uninstall("helm");
        cluster.afterwards(() -> {
            eventually(() -> assertThat(Api.list(Api.FAIRLEAD + "/batchjobs")).isEmpty());
            Command.run(List.of("kubectl", "delete", "--ignore-not-found", "-f", "-"), manifests)
                    .orFail();
            cluster.upgrade("");
        });

        Command.run(List.of("kubectl", "apply", "--server-side", "--force-conflicts", "-f", "-"), manifests)
                .orFail();

        Release.awaitReady();
        cluster.submit("first", "gres: [gpu:1], command: [date]").awaitState("Completed");
    }
}
