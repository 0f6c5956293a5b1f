package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.SimulatedNodes;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.StandInAutoscaler;
import dev.fairlead.e2e.harness.Workstation;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A pool of simulated nodes under a stand-in for Cluster Autoscaler and Karpenter. Only its nodes have b200 cards. */
class ElasticNodesTest {
    private static final String GANG = "partition: cloud, nodes: 2, gres: ['gpu:b200:2'], timeLimit: 10";
    private static final String NO_SCALE_DOWN = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
    private static final String PROFILE = Api.FAIRLEAD + "/nodeprofiles/cloud";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aGangGetsItsNodesFromAPoolAtZeroAndTheyGoWhenItHasEnded() {
        StandInAutoscaler autoscaler = declarePool("bootTime: 1m");
        Job gang = cluster.submit("gang", GANG).awaitReason("Resources");
        eventually(() -> assertThat(pods("placeholder")).hasSize(2));
        String message = gang.status("message");

        autoscaler.stock(1);
        eventually(() -> {
            autoscaler.scaleUp();
            assertThat(annotationsOf("cloud1").has(NO_SCALE_DOWN)).isTrue();
        });
        autoscaler.scaleDown();
        assertThat(autoscaler.nodes()).containsExactly("cloud1");
        assertThat(gang.status("message")).isEqualTo(message).contains("pool cloud");

        autoscaler.stock(5);
        awaitBound(gang, autoscaler);
        assertThat(autoscaler.bought()).isEqualTo(2);
        assertThat(pods("placeholder")).isEmpty();

        gang.delete();
        eventually(() -> {
            autoscaler.scaleDown();
            assertThat(autoscaler.nodes()).isEmpty();
        });
    }

    @Slow
    @Test
    void sbatchAcceptsWhatThePoolCouldRunAndAHeldJobBuysNothing() {
        StandInAutoscaler autoscaler = declarePool("bootTime: 1m");
        Workstation shell = Workstation.of(cluster, "alice");
        eventually(() -> assertThat(shell.run("sinfo -h -p cloud -o '%D %t'")).contains("3 idle~"));

        assertThat(shell.attempt("sbatch -p cloud -N4 --gres=gpu:b200:2 -t 10 --wrap=true")
                        .refusal())
                .contains("sbatch: error");
        Job job = shell.sbatch("--hold -p cloud -N2 --gres=gpu:b200:2 -t 10", "#!/bin/sh\ntrue\n");
        autoscaler.stock(5);
        throughout(Duration.ofSeconds(2), () -> {
            autoscaler.scaleUp();
            assertThat(autoscaler.bought()).isZero();
        });

        shell.run("scontrol release " + job.status("id"));
        eventually(() -> assertThat(shell.run("sinfo -h -p cloud -o '%D %t'")).contains("2 idle#", "1 idle~"));
        shell.run("scancel " + job.status("id"));
        eventually(() -> assertThat(pods("placeholder")).isEmpty());
    }

    @Slow
    @Test
    void nodesThatNeverComeAreGivenUpOnAndANewOperatorKeepsTheBackOff() {
        declarePool("bootTime: 1s, timeout: 3s, backoff: 10m");
        Job gang = cluster.submit("gang", GANG).awaitReason("ReqNodeNotAvail");
        assertThat(gang.status("message")).contains("2 nodes did not come within 3 s");
        eventually(() ->
                assertThat(Api.get(PROFILE).at("/status/pool/failures").asInt()).isOne());
        assertThat(Component.OPERATOR.fetch(8080, "/q/metrics"))
                .containsPattern("fairlead_pool_failures_total\\{pool=\"cloud\",?} [1-9]");

        // The pool has room for one gang, so the next would wait behind this one.
        gang.delete();
        gang.awaitGone();
        Component.OPERATOR.restart();
        Job next = cluster.submit("next", GANG).awaitReason("ReqNodeNotAvail");
        assertThat(next.status("message")).contains("2 nodes did not come within 3 s");
        throughout(Duration.ofSeconds(2), () -> assertThat(pods("placeholder")).isEmpty());
    }

    @Slow
    @Test
    void aProvisioningRequestAsksForTheWholeGangAndItsFailureIsQuoted() {
        StandInAutoscaler autoscaler = declarePool("bootTime: 1m, backoff: 5s, provisioningRequest: {}");
        autoscaler.serveProvisioningRequests();
        autoscaler.stock(1);
        Job gang = cluster.submit("gang", GANG);
        eventually(() -> {
            autoscaler.scaleUp();
            assertThat(gang.status("message")).contains("OutOfStock: the cloud has too few nodes");
        });
        assertThat(autoscaler.bought()).isZero();

        autoscaler.stock(4);
        awaitBound(gang, autoscaler);
        assertThat(autoscaler.bought()).isEqualTo(2);
        eventually(() -> {
            assertThat(Api.list(StandInAutoscaler.REQUESTS)).isEmpty();
            assertThat(Api.list("/api/v1/namespaces/" + Release.NAMESPACE + "/podtemplates"))
                    .isEmpty();
        });
    }

    @Slow
    @Test
    void theOperatorMaySetTheAutoscalersAnnotationsOnlyAsItsOwnAndRemoveNoOneElses() {
        Kubectl operator = cluster.kubectl().asOperator();
        String own = "'fairlead.dev/kept': '" + NO_SCALE_DOWN + "'";
        assertThat(operator.run(annotating(own + ", '" + NO_SCALE_DOWN + "': 'true'")))
                .contains("patched");
        assertThat(operator.refused(annotating("'" + NO_SCALE_DOWN + "': 'true'")))
                .contains("may change nothing of a Node but");

        cluster.patch("node/node2", "metadata: {annotations: {" + NO_SCALE_DOWN + ": 'true'}}");
        assertThat(operator.refused(annotating(own + ", '" + NO_SCALE_DOWN + "': null")))
                .contains("may change nothing of a Node but");
        assertThat(operator.refused(annotating(own))).contains("may change nothing of a Node but");
    }

    @Slow
    @Test
    void theOperatorMayWriteTheStatusOfNoPodButAPlaceholder() {
        Pod plugin = Pod.list(Release.NAMESPACE, "app.kubernetes.io/component=device-plugin")
                .getFirst();

        eventually(() -> assertThat(cluster.kubectl()
                        .asOperator()
                        .given(Api.get(plugin.path()).toString())
                        .refused("replace", "--raw", plugin.path() + "/status?dryRun=All", "-f", "-"))
                .contains("no pod but its placeholders"));
    }

    @Slow
    @Test
    void anUninstallLeavesNothingThatWouldBuyOrKeepANode() {
        StandInAutoscaler autoscaler = declarePool("bootTime: 1m");
        cluster.submit("gang", GANG);
        autoscaler.stock(1);
        eventually(() -> {
            autoscaler.scaleUp();
            assertThat(annotationsOf("cloud1").has(NO_SCALE_DOWN)).isTrue();
        });

        try {
            Release.uninstall("helm");
            assertThat(pods("placeholder")).isEmpty();
            assertThat(annotationsOf("cloud1").has(NO_SCALE_DOWN)).isFalse();
        } finally {
            autoscaler.scaleDown();
            cluster.upgrade("");
        }
    }

    private StandInAutoscaler declarePool(String fields) {
        cluster.afterwards(
                () -> eventually(() -> assertThat(pods("placeholder")).isEmpty()));
        cluster.apply("""
            apiVersion: fairlead.dev/v1alpha1
            kind: NodeProfile
            metadata: {name: cloud}
            spec:
              nodeSelector: {simulated: 'true'}
              gpus: 2
              gpuType: b200
              shardsPerGpu: 0
              mpsPerGpu: 0
              pool: {maxNodes: 3, allocatable: {cpu: 15, memory: 60Gi}, taints: ['simulated:NoSchedule'], %s}
            ---
            apiVersion: fairlead.dev/v1alpha1
            kind: Partition
            metadata: {name: cloud}
            spec: {nodeSelector: {simulated: 'true'}, image: any, template: {spec: {%s}}}
            """.formatted(fields, SimulatedNodes.TOLERATIONS));
        return new StandInAutoscaler(cluster);
    }

    private static void awaitBound(Job job, StandInAutoscaler autoscaler) {
        eventually(() -> {
            autoscaler.scaleUp();
            assertThat(job.pods()).as("%s", job.status()).map(Pod::node).containsExactlyInAnyOrder("cloud1", "cloud2");
        });
    }

    private static List<Pod> pods(String role) {
        return Pod.list(Release.NAMESPACE, "fairlead.dev/scale-up=" + role);
    }

    private static JsonNode annotationsOf(String node) {
        return Api.get("/api/v1/nodes/" + node).at("/metadata/annotations");
    }

    private static String[] annotating(String annotations) {
        String patch = "{'metadata': {'annotations': {" + annotations + "}}}";
        return new String[] {
            "patch", "node/node2", "--type=merge", "--dry-run=server", "--patch=" + patch.replace('\'', '"')
        };
    }
}
