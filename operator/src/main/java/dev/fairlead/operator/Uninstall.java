package dev.fairlead.operator;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.lifecycle.ProgramPod;
import dev.fairlead.operator.pod.AccessGrant;
import dev.fairlead.operator.pool.PoolObjects;
import dev.fairlead.operator.pool.ScaleDownGuard;
import dev.fairlead.operator.server.RemoteApiServer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * The chart's last hook, which runs when no operator is left. It removes the operator's finalizers, its grants, its taint
 * and what it asked of an autoscaler.
 */
final class Uninstall {
    private static final Logger LOG = Logger.getLogger(Uninstall.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final KubernetesClient client;
    private final String namespace;

    Uninstall(KubernetesClient client, String namespace) {
        this.client = client;
        this.namespace = namespace;
    }

    /** Returns the exit code. */
    int run() {
        try {
            // Applied as a plain manifest, the hook runs beside the operator's Deployment, and must do nothing.
            if (operatorIsGone()) {
                client.resources(BatchJob.class)
                        .inAnyNamespace()
                        .list()
                        .getItems()
                        .forEach(this::release);
                client.pods()
                        .inAnyNamespace()
                        // An adopted pod may name an alias of Fairlead's scheduler.
                        .withoutField("spec.schedulerName", "default-scheduler")
                        .list()
                        .getItems()
                        .forEach(this::release);
                client.pods()
                        .inNamespace(namespace)
                        .withLabel(ProgramPod.ANNOTATION)
                        .list()
                        .getItems()
                        .forEach(this::release);
                client.nodes().list().getItems().stream()
                        .filter(QueueTaint::isOn)
                        .forEach(this::removeTaint);
                releasePools();
            }
            return 0;
        } catch (KubernetesClientException | InterruptedException failure) {
            LOG.error("Finalizers are left on some jobs or pods, or taints on some nodes", failure);
            return 1;
        }
    }

    /** Left behind, these would have an autoscaler buy and keep nodes for ever. */
    private void releasePools() {
        var server = new RemoteApiServer(client, () -> {});
        client.pods()
                .inNamespace(namespace)
                .withLabel(PoolObjects.LABEL)
                .list()
                .getItems()
                .forEach(pod -> server.delete(pod, null));
        server.podTemplates(namespace, PoolObjects.LABEL).forEach(template -> server.delete(template, null));
        client.nodes().list().getItems().stream()
                .filter(ScaleDownGuard::isKept)
                .forEach(node -> server.patch(
                        node,
                        PatchType.JSON_MERGE,
                        Map.of("metadata", Map.of("annotations", ScaleDownGuard.releasing(node)))));
    }

    private boolean operatorIsGone() throws InterruptedException {
        for (long left = TIMEOUT.toSeconds(); left > 0; left--) {
            if (Stream.of(
                            client.apps().deployments().inNamespace(namespace),
                            client.pods().inNamespace(namespace))
                    .allMatch(kind -> kind.withLabel("app.kubernetes.io/component", "operator")
                            .list()
                            .getItems()
                            .isEmpty())) {
                return true;
            }
            Thread.sleep(1000);
        }
        LOG.warn("An operator still runs, so its finalizers stay");
        return false;
    }

    /** The patch names the taint's place and tests it, so that no change of the node's status can make it fail. */
    private void removeTaint(Node node) {
        String place = "/spec/taints/"
                + node.getSpec().getTaints().stream()
                        .takeWhile(taint -> !QueueTaint.is(taint))
                        .count();
        var patch = List.of(
                Map.of("op", "test", "path", place + "/key", "value", QueueTaint.KEY),
                Map.of("op", "remove", "path", place));
        client.resource(node)
                .patch(
                        PatchContext.of(PatchType.JSON),
                        client.getKubernetesSerialization().asJson(patch));
    }

    private void release(HasMetadata object) {
        List<String> ours = object.getFinalizers().stream()
                .filter(name -> name.startsWith(Fairlead.GROUP + "/"))
                .toList();
        if (ours.isEmpty()) {
            return;
        }
        if (object instanceof Pod pod && pod.getMetadata().getAnnotations().containsKey(Pods.ACCESS)) {
            // The policy that keeps the owner to the job's own container has gone with the chart.
            new AccessGrant(pod)
                    .objects()
                    .forEach(grant -> client.resource(grant).delete());
        }
        Map<String, ?> change = object instanceof Pod
                ? Map.of("$deleteFromPrimitiveList/finalizers", ours)
                : Map.of(
                        "finalizers",
                        object.getFinalizers().stream()
                                .filter(name -> !ours.contains(name))
                                .toList());
        new RemoteApiServer(client, () -> {})
                .patch(
                        object,
                        object instanceof Pod ? PatchType.STRATEGIC_MERGE : PatchType.JSON_MERGE,
                        Map.of("metadata", change));
    }
}
