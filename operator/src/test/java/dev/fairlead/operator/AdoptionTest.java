package dev.fairlead.operator;

import static dev.fairlead.operator.MemoryControllers.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.api.Partition;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.lifecycle.PodState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How a workload's pods get their allocations, and lose them unharmed. Each of the two nodes has two cards. */
class AdoptionTest {
    private static final String PAIR = "pod-group: pair, pod-group-size: '2'";

    private final WorkloadCluster workloads = new WorkloadCluster();
    private final TestCluster cluster = workloads.cluster;
    private final MemoryControllers controllers = workloads.controllers;

    @Test
    void aGangGetsItsRanksCardsLabelsAndTolerationsInOneWriteForEachPod() {
        cluster.create(
                Partition.class,
                "tainted",
                "spec: {image: shell, template: {spec: {tolerations: [{key: gpus, operator: Exists}]}}}");
        List<String> patched = new ArrayList<>();
        cluster.server.duringPatches = object -> patched.add(object.getKind());

        workloads.runJob("train", "parallelism: 3", pod(1, "partition: tainted"));

        assertThat(patched).containsExactly("BatchJob", "Pod", "Pod", "Pod");
        assertThat(workloads.pods("train"))
                .map(pod -> PodAllocation.of(pod).orElseThrow())
                .extracting(
                        PodAllocation::rank,
                        PodAllocation::pods,
                        each -> each.cards().size())
                .containsExactly(tuple(0, 3, 1), tuple(1, 3, 1), tuple(2, 3, 1));
        Pod first = workloads.pod("train-0");
        assertThat(first.getSpec().getTolerations())
                .extracting(Toleration::getKey)
                .containsExactlyInAnyOrder("own", "gpus", NvidiaPlugin.RESOURCE, QueueTaint.KEY);
        assertThat(first.getMetadata().getLabels())
                .containsEntry(
                        Fairlead.JOB_ID_LABEL, workloads.status("train").id.toString());
        assertThat(first.getMetadata().getAnnotations()).containsEntry(Pods.SAFE_TO_EVICT, "false");
    }

    @Test
    void anIncompleteGroupHoldsNothingAndHasNoAge() {
        controllers.createPod("a", pod(2, PAIR), null);

        assertThat(workloads.after(5).summary("pair")).isEqualTo("Pending PodsMissing");
        assertThat(workloads.status("pair").eligibleTime).isNull();
        assertThat(workloads.status("pair").attempts).isEmpty();

        controllers.createPod("b", pod(2, PAIR), null);
        assertThat(workloads.after(3).summary("pair")).isEqualTo("Running None");
    }

    @Test
    void aStandInThatCannotRunWaitsWithItsPodsAndGoesWithThem() {
        controllers.createPod("a", pod(1, "account: nobody"), null);
        assertThat(workloads.after(30).summary("a")).isEqualTo("Pending InvalidAccount");

        cluster.delete(Pod.class, "a");
        assertThat(workloads.summary("a")).isEqualTo("Cancelled PodsDeleted");
    }

    @Test
    void aGangThatCannotBeBoundGivesItsAllocationsBackAndStartsLaterOnAnotherNode() {
        workloads.nodes.unschedulable = pod -> PodAllocation.of(pod)
                .filter(allocation -> allocation.rank() == 1 && allocation.attempt() == 1)
                .isPresent();
        controllers.createPod("a", pod(1, PAIR), null);
        controllers.createPod("b", pod(1, PAIR), null);
        String refusing = workloads.after(2).allocation("b").node();

        assertThat(workloads.after(21).summary("pair")).isEqualTo("Pending JobLaunchFailure");
        assertThat(workloads.status("pair").message)
                .isEqualTo("Kubernetes would not put pod b on " + refusing + ": no free ports");
        assertThat(workloads.nodes.pods()).hasSize(2).allSatisfy(AdoptionTest::waitsUnharmed);

        // Pod b still has the condition of the first try, which is older than the time that binding may take.
        assertThat(workloads.after(5).summary("pair")).isEqualTo("Running None");
        assertThat(workloads.allocation("b").node()).isNotEqualTo(refusing);
        assertThat(workloads.status("pair").lastAttempt).isEqualTo(2);
        assertThat(workloads.status("pair").restarts).isNull();
    }

    @Test
    void aPodThatIsBoundAsItsAllocationIsTakenBackRunsWithItsGang() {
        workloads.nodes.unschedulable = _ -> true;
        controllers.createPod("a", pod(1, PAIR), null);
        controllers.createPod("b", pod(1, PAIR), null);
        workloads.after(5);
        cluster.server.duringPatches = object -> {
            if (object.getMetadata().getName().equals("b")) {
                cluster.server.duringPatches = _ -> {};
                workloads.nodes.unschedulable = _ -> false;
                workloads.nodes.bind(workloads.pod("b"));
            }
        };

        assertThat(workloads.after(25).summary("pair")).isEqualTo("Running None");
        assertThat(workloads.status("pair").lastAttempt).isEqualTo(1);
        assertThat(workloads.nodes.pods()).hasSize(2).allMatch(pod -> new PodState(pod).hasRun());
    }

    @Test
    void aGroupThatLosesAPodDuringItsPrologAdoptsNone() {
        cluster.create(NodeProfile.class, "programs", "spec: {prolog: {container: {image: tools}}}");
        controllers.createPod("a", pod(1, PAIR), null);
        controllers.createPod("b", pod(1, PAIR), null);
        assertThat(workloads.after(1).summary("pair")).isEqualTo("Pending Starting");
        assertThat(workloads.nodes.pods()).allSatisfy(AdoptionTest::waitsUnharmed);

        cluster.delete(Pod.class, "b");

        assertThat(workloads.after(10).summary("pair")).isEqualTo("Pending PodsMissing");
        assertThat(workloads.status("pair").attempts).singleElement().matches(attempt -> attempt.endTime != null);
        waitsUnharmed(workloads.pod("a"));
    }

    @Test
    void anAdoptionThatTakesEffectLateKeepsItsRankFromAnotherPod() {
        workloads.runJob("train", "", pod(1, ""));
        controllers.stalled.add("train");
        workloads.nodes.exit(workloads.pod("train-0"), 1, "Error");
        cluster.server.duringPatches = object -> {
            if (object.getMetadata().getName().equals("train-z")) {
                cluster.server.duringPatches = _ -> {};
                throw new KubernetesClientException("the request timed out");
            }
        };
        controllers.createPod("train-z", pod(1, ""), controllers.owner("train"));
        cluster.operator.settle();
        assertThat(PodAllocation.of(workloads.pod("train-z"))).isEmpty();

        // This one comes first in the order of ranks.
        controllers.createPod("train-a", pod(1, ""), controllers.owner("train"));
        cluster.operator.settle();

        assertThat(workloads.allocation("train-z").rank()).isZero();
        waitsUnharmed(workloads.pod("train-a"));
    }

    @Test
    void anAdoptionThatIsForbiddenHoldsTheJobAndSaysWhy() {
        cluster.server.duringPatches = object -> {
            if (object instanceof Pod) {
                throw MemoryCluster.failure(403, "tolerations are not allowed");
            }
        };
        controllers.createPod("a", pod(1, ""), null);

        assertThat(workloads.after(3).summary("a")).isEqualTo("Pending JobHeldAdmin");
        assertThat(workloads.status("a").message).endsWith("tolerations are not allowed");

        cluster.server.duringPatches = _ -> {};
        workloads.request("a", "release");
        assertThat(workloads.after(3).summary("a")).isEqualTo("Running None");
    }

    @Test
    void thePodsOfALaterSetFindTheirRoomHeld() {
        String template = "template: {spec: {template: {spec: {containers: [{name: main,"
                + " resources: {requests: {cpu: 1}, limits: {fairlead.dev/gpu: 2}}}]}}}}";
        var set = controllers.createOwner(
                "jobset.x-k8s.io/v1alpha2",
                "JobSet",
                "set",
                "startupPolicy: {startupPolicyOrder: InOrder}, replicatedJobs: [{name: head, %s}, {name: worker, %1$s}]"
                        .formatted(template));
        createReplicatedJob(set, "head");
        assertThat(workloads.after(3).summary("set")).isEqualTo("Running None");
        assertThat(workloads.allocation("head-0").pods()).isEqualTo(1);
        cluster.submit("rival", "gpus: 1");

        createReplicatedJob(set, "worker");

        assertThat(workloads.after(3).allocation("worker-0").rank()).isEqualTo(1);
        assertThat(cluster.summary("rival")).isEqualTo("Pending Resources");
    }

    @Test
    void aNodeWithSeveralPodsGetsOnePrologAndOneEpilogWithAllTheirCards() {
        cluster.create(
                NodeProfile.class,
                "programs",
                "spec: {prolog: {container: {image: tools}}, epilog: {container: {image: tools}}}");
        workloads.nodes.runTimes.put("train", 5);
        controllers.createJob("train", "parallelism: 4", pod(1, ""));

        assertThat(workloads.after(25).summary("train")).isEqualTo("Completed None");
        assertThat(cluster.nodes.programs.all())
                .extracting(
                        MemoryPrograms.Run::kind,
                        run -> run.allocation.node(),
                        run -> run.allocation.cards().size())
                .containsExactlyInAnyOrder(
                        tuple("prolog", "n1", 2), tuple("prolog", "n2", 2),
                        tuple("epilog", "n1", 2), tuple("epilog", "n2", 2));
    }

    @Test
    void aPrologGetsTheCardsOfOneModeAndTheNamesOfAll() {
        cluster.delete(Node.class, "n2");
        cluster.create(NodeProfile.class, "programs", "spec: {prolog: {container: {image: tools}}}");
        controllers.createPod("a", pod(1, PAIR).replace("fairlead.dev/gpu", "fairlead.dev/shard"), null);
        controllers.createPod("b", pod(1, PAIR), null);

        assertThat(workloads.after(10).summary("pair")).isEqualTo("Running None");
        assertThat(cluster.nodes.programs.all()).singleElement().satisfies(prolog -> {
            assertThat(prolog.allocation.cards())
                    .isEqualTo(workloads.allocation("b").cards());
            assertThat(prolog.environment())
                    .containsEntry("FAIRLEAD_GPU_MODE", "gpu")
                    .containsEntry("FAIRLEAD_GPU_UUIDS", "GPU-n1-0,GPU-n1-1");
        });
    }

    @Test
    void nobodyIsPreemptedForPodsThatLackTheirSecret() {
        cluster.submit("low", "partition: spare, timeLimit: 10h, nodes: 2, gpusPerNode: 2");
        workloads.after(10);
        controllers.createPod(
                "a", pod(1, "").replace("{name: main,", "{name: main, envFrom: [{secretRef: {name: x}}],"), null);

        assertThat(workloads.after(5).status("a").message).endsWith("Its pods need Secret x, which does not exist.");
        assertThat(cluster.summary("low")).isEqualTo("Running None");

        cluster.server.admission.add(Secret.class, "x", "");
        assertThat(workloads.after(20).summary("a")).isEqualTo("Running None");
    }

    private void createReplicatedJob(HasMetadata set, String name) {
        String labels =
                "labels: {jobset.sigs.k8s.io/jobset-name: set, jobset.sigs.k8s.io/replicatedjob-name: " + name + ", ";
        controllers.createJob(name, "", pod(2, "").replace("labels: {", labels));
        cluster.objects.update(
                controllers.owner(name), job -> job.addOwnerReference(set).setController(true));
    }

    private static void waitsUnharmed(Pod pod) {
        assertThat(pod.getMetadata().getAnnotations())
                .doesNotContainKeys(PodAllocation.ANNOTATION, PodAllocation.ADOPTED_ANNOTATION);
        assertThat(pod.getMetadata().getLabels()).doesNotContainKey(Fairlead.JOB_ID_LABEL);
        assertThat(pod.getFinalizers()).isEmpty();
        assertThat(pod.isMarkedForDeletion()).isFalse();
    }
}
