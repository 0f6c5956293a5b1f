package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Adds and removes {@link SimulatedNodes} of one node group when a test lets it, and knows nothing of Fairlead. It acts
 * only on what Cluster Autoscaler and Karpenter are documented to act on, and on a pod only if both would:
 *
 * <ul>
 *   <li>It looks at unbound pods that are marked Unschedulable, have no nominated node, no priority below -10, and
 *       select no node by name; and at ProvisioningRequests of the atomic class.
 *   <li>It buys nothing for a pod that fits a present node by selector, taints, size and anti-affinity.
 *   <li>It removes a node that lacks either annotation against that, if both would take it for empty.
 * </ul>
 */
public final class StandInAutoscaler {
    public static final String REQUESTS = "/apis/autoscaling.x-k8s.io/v1/provisioningrequests";

    private static final Map<String, String> LABELS = Map.of("simulated", "true", "fairlead.dev/managed", "true");
    private static final int CPUS = 16;
    private static final String LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";

    private final SimulatedNodes simulated;
    private final List<String> present = new ArrayList<>();
    private int stock;
    private int bought;

    /** Its nodes have the label and the taint "simulated", 16 CPUs, 64Gi and two b200 cards. Their pods never end. */
    public StandInAutoscaler(Cluster cluster) {
        simulated = new SimulatedNodes(cluster, _ -> OptionalInt.empty());
        cluster.afterwards(() -> {
            eventually(
                    () -> assertThat(cluster.pods()).allMatch(pod -> pod.hasEnded() || !present.contains(pod.node())));
            List.copyOf(present).forEach(this::remove);
        });
    }

    public void serveProvisioningRequests() {
        AbsentControllers.define("autoscaling.x-k8s.io", "v1", "ProvisioningRequest");
        eventually(() -> assertThat(Api.get(REQUESTS).isMissingNode()).isFalse());
    }

    /** The cloud has so many more nodes to give. */
    public void stock(int nodes) {
        stock += nodes;
    }

    public int bought() {
        return bought;
    }

    public List<String> nodes() {
        return List.copyOf(present);
    }

    /** One look at the cluster, which is also the nodes' heartbeat. */
    public void scaleUp() {
        present.forEach(
                name -> Api.patch(LEASES + "/" + name, Yaml.mapping("spec: {renewTime: '%s'}".formatted(now()))));
        List<JsonNode> pods = Api.list("/api/v1/pods");
        List<JsonNode> pending =
                pods.stream().filter(StandInAutoscaler::isUnschedulable).toList();
        buy(Math.min(stock, lacking(pending, pods)));
        Api.list(REQUESTS).stream()
                .filter(request -> request.at("/status/conditions").isEmpty())
                .filter(request -> request.at("/spec/provisioningClassName")
                        .asText()
                        .equals("best-effort-atomic-scale-up.autoscaling.x-k8s.io"))
                .forEach(this::provision);
    }

    public void scaleDown() {
        for (String name : nodes()) {
            JsonNode annotations = Api.get("/api/v1/nodes/" + name).at("/metadata/annotations");
            boolean isKept = annotations.has("cluster-autoscaler.kubernetes.io/scale-down-disabled")
                    && annotations.has("karpenter.sh/do-not-disrupt");
            if (!isKept && podsOn(name).allMatch(StandInAutoscaler::mayBeEvicted)) {
                remove(name);
            }
        }
    }

    private void provision(JsonNode request) {
        String namespace = request.at("/metadata/namespace").asText();
        List<JsonNode> wanted = new ArrayList<>();
        for (JsonNode set : request.at("/spec/podSets")) {
            JsonNode template = Api.get("/api/v1/namespaces/%s/podtemplates/%s"
                    .formatted(namespace, set.at("/podTemplateRef/name").asText()));
            JsonNode pod = template.path("template");
            if (pod.path("metadata") instanceof ObjectNode metadata) {
                metadata.put("namespace", namespace);
            }
            wanted.addAll(Collections.nCopies(set.path("count").asInt(), pod));
        }
        int lacking = lacking(wanted, Api.list("/api/v1/pods"));
        String condition = lacking <= stock
                ? "type: Provisioned, reason: CapacityIsProvisioned"
                : "type: Failed, reason: OutOfStock, message: 'the cloud has too few nodes'";
        Api.patch(
                "/apis/autoscaling.x-k8s.io/v1/namespaces/%s/provisioningrequests/%s"
                        .formatted(namespace, request.at("/metadata/name").asText()),
                Yaml.mapping("status: {conditions: [{status: 'True', %s}]}".formatted(condition)));
        buy(lacking <= stock ? lacking : 0);
    }

    /** How many new nodes these pods need. */
    private int lacking(List<JsonNode> pending, List<JsonNode> all) {
        List<List<JsonNode>> nodes = new ArrayList<>();
        present.forEach(name -> nodes.add(new ArrayList<>(all.stream()
                .filter(pod -> new Pod(pod).node().equals(name) && !new Pod(pod).hasEnded())
                .toList())));
        for (JsonNode pod : pending) {
            if (suitsTheGroup(pod.path("spec"))) {
                nodes.stream()
                        .filter(neighbours -> fitsBeside(pod, neighbours))
                        .findFirst()
                        .ifPresentOrElse(
                                neighbours -> neighbours.add(pod), () -> nodes.add(new ArrayList<>(List.of(pod))));
            }
        }
        return nodes.size() - present.size();
    }

    private static boolean isUnschedulable(JsonNode pod) {
        return !pod.path("spec").has("nodeName")
                && !pod.path("status").has("nominatedNodeName")
                && pod.at("/spec/priority").asInt() >= -10
                && pod.at("/status/conditions")
                        .valueStream()
                        .anyMatch(condition -> condition.path("type").asText().equals("PodScheduled")
                                && condition.path("status").asText().equals("False")
                                && condition.path("reason").asText().equals("Unschedulable"));
    }

    private static boolean suitsTheGroup(JsonNode spec) {
        return spec.at("/affinity/nodeAffinity").isMissingNode()
                && spec.path("nodeSelector")
                        .propertyStream()
                        .allMatch(label -> label.getValue().asText().equals(LABELS.get(label.getKey())))
                && spec.path("tolerations").findValuesAsText("key").contains("simulated")
                && spec.at("/containers/0/resources/requests")
                        .propertyStream()
                        .allMatch(amount -> List.of("cpu", "memory").contains(amount.getKey()))
                && cpus(spec) <= CPUS;
    }

    private static boolean fitsBeside(JsonNode pod, List<JsonNode> neighbours) {
        double used = neighbours.stream()
                .mapToDouble(neighbour -> cpus(neighbour.path("spec")))
                .sum();
        return used + cpus(pod.path("spec")) <= CPUS
                && neighbours.stream().noneMatch(neighbour -> shuns(pod, neighbour));
    }

    /** A term reaches the pods of other namespaces only through an empty namespaceSelector. */
    private static boolean shuns(JsonNode pod, JsonNode neighbour) {
        boolean sameNamespace = pod.at("/metadata/namespace").equals(neighbour.at("/metadata/namespace"));
        return pod.at("/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution")
                .valueStream()
                .filter(term -> term.path("topologyKey").asText().equals("kubernetes.io/hostname"))
                .filter(term -> term.has("namespaceSelector")
                        ? term.path("namespaceSelector").isEmpty()
                        : sameNamespace)
                .map(term -> term.at("/labelSelector/matchExpressions/0"))
                .filter(rule -> rule.path("operator").asText().equals("Exists"))
                .anyMatch(rule ->
                        neighbour.at("/metadata/labels").has(rule.path("key").asText()));
    }

    private static double cpus(JsonNode spec) {
        String amount = spec.at("/containers/0/resources/requests/cpu").asText("0");
        return amount.endsWith("m") ? Double.parseDouble(amount.replace("m", "")) / 1000 : Double.parseDouble(amount);
    }

    private static boolean mayBeEvicted(Pod pod) {
        String owner = pod.json().at("/metadata/ownerReferences/0/kind").asText();
        boolean isSafeToEvict = pod.json()
                .at("/metadata/annotations/cluster-autoscaler.kubernetes.io~1safe-to-evict")
                .asBoolean();
        // Cluster Autoscaler goes by the annotation, and Karpenter by the owner.
        return pod.hasEnded() || owner.equals("DaemonSet") || (isSafeToEvict && owner.equals("Node"));
    }

    private void buy(int nodes) {
        for (int each = 0; each < nodes; each++) {
            String name = "cloud" + ++bought;
            stock--;
            present.add(name);
            Api.delete(LEASES + "/" + name);
            Api.create(LEASES, Yaml.mapping("metadata: {name: %s}, spec: {renewTime: '%s'}".formatted(name, now())));
            simulated.add(name, CPUS, 65_536, List.of("b200", "b200"), 180_000, 0);
        }
    }

    /** Kubernetes would take a minute to collect the node's pods. */
    private void remove(String name) {
        present.remove(name);
        Api.delete("/api/v1/nodes/" + name);
        Api.delete(Api.FAIRLEAD + "/gpuinventories/" + name);
        podsOn(name).forEach(pod -> Api.delete(pod.path() + "?gracePeriodSeconds=0"));
    }

    private static Stream<Pod> podsOn(String node) {
        return Api.list("/api/v1/pods?fieldSelector=spec.nodeName=" + node).stream()
                .map(Pod::new);
    }

    private static String now() {
        return Instant.ofEpochSecond(Instant.now().getEpochSecond()).toString().replace("Z", ".000000Z");
    }
}
