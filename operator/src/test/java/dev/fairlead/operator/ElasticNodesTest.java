package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeProfileStatus;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.api.Qos;
import dev.fairlead.api.Reservation;
import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.operator.pool.PoolObjects;
import dev.fairlead.operator.pool.ScaleDownGuard;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpecBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The pool "cloud" has nodes of 16 CPUs and 4 cards, beside the two fixed nodes of 2 cards. The tests add its nodes. */
class ElasticNodesTest {
    private static final String PAIR = "nodes: 2, gres: [gpu:4], timeLimit: 60";
    private static final String SINGLE = "gres: [gpu:4], timeLimit: 60";
    private static final String BY_REQUEST = ", provisioningRequest: {parameters: {ValidUntilSeconds: '60'}}";
    private static final String NO_SCALE_DOWN = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
    private static final String NO_DISRUPTION = "karpenter.sh/do-not-disrupt";

    private final TestCluster cluster = new TestCluster();

    @Test
    void aGangGetsItsNodesFromAPoolAtZeroAndItsStatusStaysAsItIsWhileTheyCome() {
        declarePool("");
        cluster.submit("gang", PAIR);

        assertThat(cluster.summary("gang")).isEqualTo("Pending Resources");
        assertThat(placeholders()).hasSize(2).allSatisfy(pod -> {
            assertThat(pod.getSpec().getNodeSelector()).isEqualTo(Map.of("pool", "cloud"));
            assertThat(pod.getStatus().getConditions().getFirst().getReason()).isEqualTo("Unschedulable");
        });
        assertThat(cluster.ask(LiveApi.CLUSTER, ClusterView.class)
                        .pools()
                        .getFirst()
                        .coming())
                .hasSize(2);
        long writes = jobWrites();

        cluster.after(2);
        arrive("c1", 16);
        assertThat(placeholders()).hasSize(1);
        assertThat(markedNodes()).containsExactly("c1");
        assertThat(annotationsOf("c1")).containsKeys(NO_SCALE_DOWN, NO_DISRUPTION);
        assertThat(cluster.gauge("fairlead.pool.nodes", "state", "coming")).isOne();
        assertThat(cluster.gauge("fairlead.pool.nodes", "state", "kept")).isOne();
        assertThat(jobWrites()).isEqualTo(writes);

        arrive("c2", 16);
        cluster.after(8);
        assertThat(cluster.summary("gang")).startsWith("Running");
        assertThat(placeholders()).isEmpty();
        assertThat(markedNodes()).isEmpty();
        assertThat(annotationsOf("c1")).isEmpty();
        assertThat(placeholdersEverMade()).isEqualTo(2);
    }

    @Test
    void noJobStartsOnANewNodeUntilItsPlaceholderHasGone() {
        declarePool("");
        cluster.submit("job", SINGLE);

        register("c1", 16);
        cluster.operator.reconcileWithoutPassing();
        cluster.operator.wiring.pass(cluster.objects.instant());
        cluster.operator.reconcileWithoutPassing();

        assertThat(cluster.status("job").attempts).isEmpty();
        assertThat(cluster.after(8).summary("job")).startsWith("Running");
    }

    @Test
    void nothingIsAskedForAJobThatAHoldADependencyOrALimitKeepsBack() {
        declarePool("");
        cluster.create(Qos.class, "normal", "spec: {limits: {maxJobs: 1}}");
        long first = cluster.submit("first", "gres: [gpu:1], timeLimit: 600");
        cluster.submit("held", SINGLE + ", hold: true");
        cluster.submit("dependent", SINGLE + ", dependency: 'afterok:" + first + "'");
        cluster.submit("limited", SINGLE);
        cluster.after(2);

        assertThat(cluster.status("limited").reason).contains("MaxJobs");
        assertThat(placeholdersEverMade()).isZero();

        cluster.delete(Qos.class, "normal");
        assertThat(placeholders()).hasSize(1);
    }

    @Test
    void nothingIsAskedForAJobThatWouldRunIntoMaintenance() {
        declarePool("");
        cluster.create(
                Reservation.class,
                "repairs",
                "spec: {nodes: ALL, maintenance: true, users: [root], startTime: '2030-01-01T00:30:00Z', duration: 4h}");

        cluster.submit("long", SINGLE);
        assertThat(placeholders()).isEmpty();
        assertThat(cluster.status("long").message).contains("reservation repairs");

        cluster.submit("short", "gres: [gpu:4], timeLimit: 10");
        assertThat(placeholders()).hasSize(1);
    }

    @Test
    void aNodeWhosePluginOrStartupTaintIsNotDoneIsWaitedForAndNotBoughtAgain() {
        declarePool("");
        cluster.submit("job", SINGLE);
        long writes = jobWrites();

        register("c1", 16);
        GpuInventory inventory = find(GpuInventory.class, "c1");
        cluster.objects.delete(inventory, null);
        taint("c1", new Taint("NoSchedule", "node.cilium.io/agent-not-ready", null, null));
        cluster.after(3);
        cluster.objects.create(inventory);
        cluster.after(3);

        assertThat(placeholders()).isEmpty();
        assertThat(annotationsOf("c1")).containsKey(NO_SCALE_DOWN);
        assertThat(jobWrites()).isEqualTo(writes);

        taint("c1");
        assertThat(cluster.after(8).summary("job")).startsWith("Running");
        assertThat(placeholdersEverMade()).isOne();
    }

    @Test
    void aCancelledJobsRequestsGoAndItsNodesAreLetGoButAnAdministratorsAnnotationStays() {
        declarePool("");
        arrive("c1", 16);
        cluster.change(
                Node.class, "c1", node -> node.getMetadata().getAnnotations().put(NO_DISRUPTION, "true"));
        cluster.submit("gang", PAIR);
        assertThat(annotationsOf("c1")).containsEntry(ScaleDownGuard.KEPT, NO_SCALE_DOWN);

        cluster.request("gang", "cancel");

        assertThat(placeholders()).isEmpty();
        assertThat(markedNodes()).isEmpty();
        assertThat(annotationsOf("c1")).containsOnlyKeys(NO_DISRUPTION);
    }

    @Test
    void aPresentNodeThatIsOfNoUseGetsAMarkerButIsNotKept() {
        declarePool("");
        arrive("c1", 16);
        cluster.change(
                Node.class, "c1", node -> node.getMetadata().getAnnotations().put(NodeSupply.DRAIN_ANNOTATION, "fans"));
        cluster.submit("job", SINGLE);

        assertThat(placeholders()).hasSize(1);
        assertThat(markedNodes()).containsExactly("c1");
        assertThat(annotationsOf("c1")).doesNotContainKey(NO_SCALE_DOWN);
        assertThat(cluster.objects.all(Pod.class))
                .filteredOn(pod -> hasRole(pod, "marker"))
                .flatMap(pod -> pod.getMetadata().getOwnerReferences())
                .as("what lets Karpenter take the node for empty")
                .singleElement()
                .matches(owner -> owner.getKind().equals("Node") && owner.getUid() != null);
    }

    @Test
    void nodesThatNeverComeAreGivenUpOnForLongerEachTimeEvenAcrossARestart() {
        declarePool("");
        cluster.submit("gang", PAIR);

        cluster.after(20);
        assertThat(placeholders()).isEmpty();
        assertThat(cluster.summary("gang")).isEqualTo("Pending ReqNodeNotAvail");
        assertThat(cluster.status("gang").message).contains("2 nodes did not come within 20 s");
        assertThat(cluster.server.events).anyMatch(event -> event.getReason().equals("ScaleUpFailed"));
        assertThat(cluster.count("fairlead.pool.failures")).isOne();

        NodeProfileStatus status = cluster.operator.wiring.poolReports.status("cloud");
        status.observedGeneration = 1;
        cluster.change(NodeProfile.class, "cloud", profile -> profile.setStatus(status));
        long writes = jobWrites();
        cluster.restartOperator();
        cluster.after(4);
        assertThat(placeholders()).isEmpty();
        assertThat(jobWrites()).isEqualTo(writes);
        cluster.after(1);
        assertThat(placeholders()).hasSize(2);

        cluster.after(20 + 9);
        assertThat(placeholders()).isEmpty();
        cluster.after(1);
        arrive("c1", 16);
        arrive("c2", 16);
        assertThat(cluster.operator.wiring.poolReports.status("cloud").pool)
                .isEqualTo(new NodeProfileStatus.Pool(2, 0, 0, null, null));
    }

    @Test
    void aNewOperatorKeepsThePlaceholdersAndTheirDeadline() {
        declarePool("");
        cluster.submit("gang", PAIR);
        cluster.after(5);
        arrive("c1", 16);
        int changes = cluster.objects.changes.size();

        cluster.restartOperator();
        cluster.after(14);
        assertThat(cluster.objects.changes).hasSize(changes);

        assertThat(cluster.after(1).status("gang").message).contains("1 node did not come");
    }

    @Test
    void aNodeThatIsSmallerThanDeclaredIsNotBoughtOverAndOver() {
        declarePool("");
        cluster.submit("job", SINGLE + ", cpusPerTask: 14");

        arrive("c1", 12);

        assertThat(placeholders()).isEmpty();
        assertThat(cluster.status("job").message)
                .contains("the new node c1 has less than pool.allocatable says: cpu 12000m");
    }

    @Test
    void ifOnePlaceholderIsRefusedTheAutoscalerSeesNoneOfTheGang() {
        declarePool("");
        cluster.server.admission.cpuQuota = 20;

        cluster.submit("gang", PAIR);

        assertThat(cluster.status("gang").message).contains("exceeded quota");
        assertThat(placeholdersEverMade()).isOne();
        assertThat(placeholders()).isEmpty();
        assertThat(cluster.objects.changes)
                .noneMatch(change -> change.object() instanceof Pod pod && pod.getStatus() != null);
    }

    @Test
    void aPlaceholderThatSomeoneDeletesIsMadeAgainAndOneWhoseAnswerWasLostIsNotCountedTwice() {
        declarePool("");
        cluster.submit("gang", PAIR);

        cluster.objects.delete(placeholders().getFirst(), null);
        cluster.server.losesAnswersToCreates = true;
        cluster.operator.watch(HasMetadata.class, cluster.objects.instant());
        IntStream.range(0, 6).forEach(_ -> cluster.objects.tick());
        cluster.operator.reconcilePools();
        cluster.server.losesAnswersToCreates = false;
        cluster.after(1);

        assertThat(placeholdersEverMade()).isEqualTo(4);
        assertThat(placeholders()).hasSize(2).allMatch(pod -> pod.getStatus() != null);
    }

    @Test
    void eachGangHasOneProvisioningRequestWhichOutlastsARestartAndGoesWhenItsNodesHaveCome() {
        declarePool(BY_REQUEST);
        cluster.submit("gang", PAIR);
        cluster.submit("job", SINGLE);
        assertThat(requestedCounts()).containsExactly(2, 1);
        assertThat(placeholders()).isEmpty();

        cluster.after(1);
        arrive("c1", 16);
        cluster.restartOperator();
        arrive("c2", 16);
        arrive("c3", 16);
        cluster.after(8);

        assertThat(List.of("gang", "job")).allMatch(job -> cluster.summary(job).startsWith("Running"));
        assertThat(requestedCounts()).isEmpty();
        assertThat(cluster.objects.all(PodTemplate.class)).isEmpty();
    }

    @Test
    void aProvisioningRequestThatFailsIsQuotedOnTheJob() {
        declarePool(BY_REQUEST);
        cluster.submit("gang", PAIR);

        var failed = Map.of("type", "Failed", "status", "True", "reason", "OutOfResources", "message", "no h100 left");
        cluster.objects.update(
                cluster.objects.all(GenericKubernetesResource.class).getFirst(),
                request -> request.setAdditionalProperty("status", Map.of("conditions", List.of(failed))));
        cluster.after(2);

        assertThat(cluster.status("gang").message).contains("OutOfResources: no h100 left");
        assertThat(requestedCounts()).isEmpty();
    }

    @Test
    void aPoolThatIsRemovedLeavesNothingBehind() {
        declarePool("");
        arrive("c1", 16);
        cluster.submit("gang", PAIR);

        cluster.delete(NodeProfile.class, "cloud");

        assertThat(placeholders()).isEmpty();
        assertThat(markedNodes()).isEmpty();
        assertThat(annotationsOf("c1")).isEmpty();
    }

    @Test
    void nodesThatComeAndGoRewriteTheStatusOfNoJobInALongQueue() {
        declarePool("");
        cluster.submit("gang", "nodes: 4, gres: [gpu:4], timeLimit: 60");
        IntStream.range(0, 10).forEach(job -> cluster.submit("behind-" + job, job % 2 == 0 ? PAIR : SINGLE));
        long writes = jobWrites();

        for (String node : List.of("c1", "c2", "c3")) {
            cluster.after(1);
            arrive(node, 16);
        }
        cluster.delete(Node.class, "c2");
        cluster.after(2);

        assertThat(placeholders()).hasSize(2);
        assertThat(jobWrites()).isEqualTo(writes);
    }

    private void declarePool(String more) {
        cluster.create(NodeProfile.class, "cloud", """
                spec: {nodeSelector: {pool: cloud}, gpus: 4, gpuType: h100,
                       pool: {maxNodes: 4, allocatable: {cpu: 15, memory: 90Gi}, bootTime: 10s, timeout: 20s,
                              backoff: 5s%s}}""".formatted(more));
    }

    private void register(String name, int cpus) {
        cluster.objects.addNode(name, cpus, 4);
        cluster.objects.update(
                find(Node.class, name), node -> node.getMetadata().getLabels().put("pool", "cloud"));
    }

    private void arrive(String name, int cpus) {
        register(name, cpus);
        cluster.operator.settle();
    }

    private void taint(String name, Taint... taints) {
        cluster.change(
                Node.class,
                name,
                node -> node.setSpec(new NodeSpecBuilder().withTaints(taints).build()));
    }

    private List<Pod> placeholders() {
        return cluster.objects.all(Pod.class).stream()
                .filter(pod -> hasRole(pod, "placeholder"))
                .toList();
    }

    private long placeholdersEverMade() {
        return cluster.objects.changes.stream()
                .map(MemoryCluster.Change::object)
                .filter(object -> hasRole(object, "placeholder"))
                .map(object -> object.getMetadata().getUid())
                .distinct()
                .count();
    }

    private List<String> markedNodes() {
        return cluster.objects.all(Pod.class).stream()
                .filter(pod -> hasRole(pod, "marker") && !pod.isMarkedForDeletion())
                .map(pod -> pod.getSpec().getNodeName())
                .toList();
    }

    private static boolean hasRole(HasMetadata object, String role) {
        return role.equals(object.getMetadata().getLabels().get(PoolObjects.LABEL));
    }

    private List<Integer> requestedCounts() {
        return cluster.objects.all(GenericKubernetesResource.class).stream()
                .map(request -> request.<Integer>get("spec", "podSets", 0, "count"))
                .toList();
    }

    private long jobWrites() {
        return cluster.objects.changes.stream()
                .filter(change -> change.object() instanceof BatchJob)
                .count();
    }

    private Map<String, String> annotationsOf(String node) {
        return find(Node.class, node).getMetadata().getAnnotations();
    }

    private <T extends HasMetadata> T find(Class<T> kind, String name) {
        return cluster.objects.all(kind).stream()
                .filter(object -> object.getMetadata().getName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
