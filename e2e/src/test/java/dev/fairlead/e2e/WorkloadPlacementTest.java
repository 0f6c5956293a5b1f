package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.PodTemplate.asking;
import static dev.fairlead.e2e.harness.PodTemplate.withoutGpus;
import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Manifest;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.PodTemplate;
import dev.fairlead.e2e.harness.Workload;
import dev.fairlead.e2e.harness.Yaml;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A group gets nodes only once it is complete, and then those that Kubernetes' own rules allow. */
class WorkloadPlacementTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void groupsKeepToKubernetesRulesAndHoldNothingWhileIncomplete() {
        sideBySide(
                this::anIncompleteGroupSaysWhatItLacksAndHoldsNothing,
                this::podsWithOneHostPortGetANodeEach,
                this::soDoPodsThatRepelEachOther,
                this::aPodGoesWhereItsVolumeIs,
                this::aBadAnnotationIsNamedOnThePod);
    }

    private void anIncompleteGroupSaysWhatItLacksAndHoldsNothing() {
        List<Manifest> members = Manifest.podGroup("team", 2, Collections.nCopies(2, asking("gpu:a100:2")));
        Workload team = Workload.create(cluster, "team", members.subList(0, 1));
        Job job = team.job().awaitReason("PodsMissing");

        assertThat(job.status("message")).contains("has 1 of the 2 pods");
        assertThat(job.status().has("plannedStartTime")).isFalse();
        eventually(() -> assertThat(team.podEvents()).anyMatch(event -> event.contains("PodsMissing")));
        cluster.submit("all-cards", "gres: [gpu:a100:4], command: ['true']").awaitState("Completed");
        assertThat(team.pods()).singleElement().extracting(Pod::node).isEqualTo("");

        Workload.create(cluster, members.getLast());

        assertThat(team.views(2))
                .flatExtracting(ContainerView::cards)
                .hasSize(4)
                .doesNotHaveDuplicates();
        assertThat(team.jobs()).containsExactly(job);
    }

    private void podsWithOneHostPortGetANodeEach() {
        spreads("ports", withoutGpus().withContainer("ports: [{containerPort: 29500, hostPort: 29500}]"));
    }

    private void soDoPodsThatRepelEachOther() {
        spreads("apart", withoutGpus().labelled("app: apart").withSpec("""
                affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
                  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: apart}}}]}}"""));
    }

    private void spreads(String name, PodTemplate template) {
        Workload pair = Workload.create(cluster, Manifest.job(name, Manifest.indexed(2), template));

        assertThat(pair.startedPods(2)).extracting(Pod::node).containsExactlyInAnyOrder("node1", "node2");
        assertThat(pair.job().status("lastAttempt")).isEqualTo("1");
    }

    /** One for each node, so that it does not matter which node the scheduler would have liked. */
    private void aPodGoesWhereItsVolumeIs() {
        Map<String, Workload> readers = new TreeMap<>();
        for (String node : List.of("node1", "node2")) {
            bindClaim(node);
            readers.put(
                    node,
                    Workload.create(
                            cluster,
                            Manifest.pod(
                                    "reader-" + node,
                                    withoutGpus()
                                            .withSpec("volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]"
                                                    .formatted(node))
                                            .withContainer("volumeMounts: [{name: data, mountPath: /data}]"))));
        }

        readers.forEach((node, reader) -> {
            assertThat(reader.views(1).getFirst().node()).isEqualTo(node);
            assertThat(reader.job().status("lastAttempt")).isEqualTo("1");
        });
    }

    private void bindClaim(String node) {
        cluster.apply("""
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: %1$s-%2$s}
                spec:
                  capacity: {storage: 1Gi}
                  accessModes: [ReadWriteOnce]
                  hostPath: {path: /tmp}
                  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%2$s]}]}]}}
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: %2$s}
                spec: {volumeName: %1$s-%2$s, storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """.formatted(cluster.namespace(), node));
        String claim = "/api/v1/namespaces/" + cluster.namespace() + "/persistentvolumeclaims/" + node;
        eventually(() -> assertThat(Api.get(claim).at("/status/phase").asText()).isEqualTo("Bound"));
    }

    private void aBadAnnotationIsNamedOnThePod() {
        Workload typo =
                Workload.create(cluster, Manifest.pod("typo", withoutGpus().annotated("time", "soon")));

        eventually(() -> assertThat(typo.podEvents())
                .anySatisfy(event -> assertThat(event).startsWith("Warning").contains("fairlead.dev/time", "soon")));

        assertThat(typo.jobs()).isEmpty();
        Api.patch(typo.pods().getFirst().path(), Yaml.mapping("metadata: {annotations: {fairlead.dev/time: 5m}}"));
        typo.job().awaitState("Running");
    }
}
