package dev.fairlead.operator.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.lifecycle.PodState;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PodsTest {
    private final List<String> enqueued = new ArrayList<>();
    private final ClusterCache cache = new ClusterCache(Duration.ofMinutes(2), () -> {}, (_, job) -> enqueued.add(job));
    private final Pods pods = cache.pods();
    private int version;

    @Test
    void aPodThatLosesItsAllocationIsWaitingAgainAndNothingElse() {
        see(null, null);
        see("first", "n1");
        assertThat(pods.ofJob("first")).hasSize(1);
        assertThat(waiting()).isEmpty();
        enqueued.clear();

        see(null, null);

        assertThat(waiting()).hasSize(1);
        assertThat(pods.owners()).isEmpty();
        assertThat(pods.ofJobsOn("n1")).isEmpty();
        assertThat(pods.unstopped()).isEmpty();
        assertThat(enqueued).containsExactly("first");
    }

    @Test
    void aPodCanPassFromOneJobToAnotherUnseen() {
        see("first", "n1");
        see("second", "n2");

        assertThat(pods.owners()).containsExactly("second");
        assertThat(pods.ofJobsOn("n1")).isEmpty();
        assertThat(pods.ofJobsOn("n2")).hasSize(1);
    }

    @Test
    void aWaitingPodKeepsOnlyWhatGroupsAndPlacesIt() {
        see(null, null);

        Pod kept = waiting().getFirst().pod();
        assertThat(kept.getMetadata().getLabels()).containsOnlyKeys(WorkloadLabels.POD_GROUP);
        assertThat(kept.getMetadata().getAnnotations()).containsOnlyKeys("fairlead.dev/qos");
        assertThat(kept.getSpec().getVolumes()).hasSize(1);
        assertThat(kept.getSpec().getContainers().getFirst().getEnv()).isEmpty();
    }

    @Test
    void aDeletionKeepsItsTimeWhenTheKubeletDeletesThePodAgain() {
        seeDeleted("2030-01-01T00:00:30Z", 30);
        seeDeleted("2030-01-01T00:00:07Z", 0);

        assertThat(new PodState(pods.find("team", "p")).deletionRequested())
                .contains(Instant.parse("2030-01-01T00:00:00Z"));
    }

    @Test
    void aLongListOfPeersIsKeptAsADigestThatStillTellsItFromAnother() {
        String peers = "10.0.0.1 n1\n".repeat(2000);
        Pod pod = new KubernetesSerialization().unmarshal("""
            metadata: {name: p, namespace: team, uid: u, resourceVersion: '1'}
            spec: {nodeName: n1, containers: [{name: main}]}
            """, Pod.class);
        pod.getMetadata().getAnnotations().put(Pods.PEERS, peers);

        // The answer to a write and then its event, so it is trimmed twice.
        pods.created(pod);
        pods.put("team/p", pod);

        assertThat(pods.find("team", "p").getMetadata().getAnnotations().get(Pods.PEERS))
                .hasSizeLessThan(100)
                .isEqualTo(Pods.cachedPeers(peers))
                .isNotEqualTo(Pods.cachedPeers(peers + "10.0.0.2 n2\n"));
    }

    private void seeDeleted(String time, int grace) {
        pods.put("team/p", new KubernetesSerialization().unmarshal("""
            metadata: {name: p, namespace: team, uid: u, resourceVersion: '%d',
              deletionTimestamp: '%s', deletionGracePeriodSeconds: %d}
            spec: {nodeName: n1, containers: [{name: main}]}
            """.formatted(++version, time, grace), Pod.class));
    }

    private List<WaitingPod> waiting() {
        return cache.workloads().podsOf(new GroupKey("team", "podgroup/g"));
    }

    private void see(String job, String node) {
        Pod pod = new KubernetesSerialization().unmarshal("""
            metadata: {name: p, namespace: team, uid: u, resourceVersion: '%d',
              labels: {app: web, scheduling.x-k8s.io/pod-group: g}, annotations: {note: long, fairlead.dev/qos: high}}
            spec: {schedulerName: fairlead, containers: [{name: main, env: [{name: A}]}],
              volumes: [{name: a, emptyDir: {}}, {name: b, persistentVolumeClaim: {claimName: data}}]}
            """.formatted(++version), Pod.class);
        if (job != null) {
            var allocation = new PodAllocation(job, job, 1, 1, 0, 1, node, List.of());
            pod.getMetadata().getAnnotations().put(PodAllocation.ANNOTATION, allocation.toAnnotation());
        }
        pods.put("team/p", pod);
    }
}
