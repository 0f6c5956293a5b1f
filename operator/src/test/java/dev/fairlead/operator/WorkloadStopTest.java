package dev.fairlead.operator;

import static dev.fairlead.operator.MemoryControllers.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.JobState;
import dev.fairlead.api.Partition;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cancelling, time limits, preemption and lost nodes stop a workload without a fight with its controller. */
class WorkloadStopTest {
    private static final String SPARE = "partition: spare, time: 10h";

    private final WorkloadCluster workloads = new WorkloadCluster();
    private final TestCluster cluster = workloads.cluster;
    private final MemoryControllers controllers = workloads.controllers;

    @Test
    void aPreemptedJobGoesWholeAndKeepsItsNumberAgeAndBackoffLimit() {
        workloads.runJob("low", "parallelism: 2, backoffLimit: 0", pod(2, SPARE));
        BatchJobStatus before = workloads.status("low");

        cluster.submit("high", "gpus: 1", 20);
        assertThat(controllers.isSuspended("low")).isTrue();
        assertThat(workloads.warnings("low"))
                .singleElement(STRING)
                .contains("job " + before.id, "It made room for job", "It will be resumed");

        assertThat(workloads.after(10).summary("low")).isEqualTo("Pending Resources");
        assertThat(cluster.summary("high")).isEqualTo("Running None");
        assertThat(workloads.pods("low")).hasSize(2).noneMatch(MemoryCluster::isLive);
        assertThat(workloads.status("low"))
                .extracting("id", "eligibleTime", "restarts")
                .containsExactly(before.id, before.eligibleTime, 1);

        assertThat(workloads.after(30).summary("low")).isEqualTo("Running None");
        assertThat(controllers.failed("low")).isZero();
        assertThat(controllers.owner("low").getMetadata().getAnnotations()).isEmpty();
    }

    @Test
    void theGraceTimeOfAPreemptionComesBeforeASuspensionAndLengthensADeletion() {
        cluster.change(Partition.class, "spare", partition -> {
            partition.getSpec().graceTime = "20s";
            partition.getMetadata().setGeneration(2L);
        });
        workloads.runJob("low", "", pod(2, SPARE));
        controllers.createPod("bare", pod(2, SPARE), null);
        workloads.after(3);

        cluster.submit("high", "nodes: 2, gpusPerNode: 2");

        assertThat(workloads.pod("bare").getMetadata().getDeletionGracePeriodSeconds())
                .isEqualTo(50);
        assertThat(workloads.after(19).pod("low-0").isMarkedForDeletion()).isFalse();
        assertThat(workloads.after(10).summary("bare")).isEqualTo("Preempted Preempted");
        assertThat(cluster.summary("high")).isEqualTo("Running None");
    }

    @Test
    void aPodThatCannotBeLetGoOfDoesNotKeepTheOthersFromTheirTimeLimit() {
        workloads.runJob("train", "parallelism: 2", pod(1, "time: 20s"));
        cluster.server.duringPatches = object -> {
            if (object.getMetadata().getName().equals("train-0")) {
                throw MemoryCluster.failure(500, "failed calling webhook");
            }
        };
        workloads.nodes.exit(workloads.pod("train-0"), 1, "Error");

        workloads.after(30);

        assertThat(controllers.isSuspended("train")).isTrue();
        assertThat(workloads.pods("train")).noneMatch(MemoryCluster::isLive);
    }

    @Test
    void aBarePodThatMayNotBeExpiredIsDeleted() {
        controllers.createPod("bare", pod(1, "time: 20s"), null);
        workloads.after(3);
        cluster.server.duringPatches = object -> {
            if (object.getMetadata().getName().equals("bare") && !object.isMarkedForDeletion()) {
                throw MemoryCluster.failure(403, "exceeded quota: terminating");
            }
        };

        assertThat(workloads.after(30).summary("bare")).isEqualTo("Timeout TimeLimit");
        assertThat(workloads.pods("bare")).isEmpty();
    }

    @Test
    void aWorkloadThatCanNeverBeBoundPreemptsOnlyOnce() {
        cluster.submit("low", "partition: spare, timeLimit: 10h, nodes: 2, gpusPerNode: 2", 10_000);
        workloads.after(10).nodes.unschedulable = _ -> true;
        controllers.createPod("a", pod(1, ""), null);

        workloads.after(200);

        assertThat(cluster.summary("low")).isEqualTo("Running None");
        assertThat(cluster.status("low").restarts).isEqualTo(1);
    }

    @Test
    void aCancelledJobStaysSuspendedUntilAPersonResumesItAsANewJob() {
        workloads.runJob("train", "backoffLimit: 0", pod(1, ""));
        workloads.request("train", "cancel");

        assertThat(workloads.after(30).summary("train")).isEqualTo("Cancelled None");
        assertThat(workloads.pods("train")).isEmpty();
        assertThat(workloads.warnings("train")).singleElement(STRING).contains("It stays suspended");
        assertThat(workloads.request("train", "requeue")).contains("resume Job train");

        controllers.setSuspended("train", false);
        assertThat(workloads.after(3).summary("train")).isEqualTo("Running None");
        assertThat(workloads.standIns("train")).hasSize(2);
    }

    @Test
    void cancellingWaitingWorkloadsLeavesNoPodToMakeANewJob() {
        controllers.createJob("owned", "", pod(9, ""));
        controllers.createPod("bare", pod(9, ""), null);
        workloads.after(3).request("owned", "cancel");
        workloads.request("bare", "cancel");

        assertThat(workloads.after(10).nodes.pods()).isEmpty();
        assertThat(cluster.objects.all(BatchJob.class))
                .map(job -> job.getStatus().state)
                .containsExactly(JobState.CANCELLED, JobState.CANCELLED);
        assertThat(workloads.warnings("bare")).singleElement(STRING).endsWith("The job was cancelled.");
    }

    @Test
    void aGroupThatIsCancelledBeforeItIsBoundLosesItsPods() {
        workloads.nodes.unschedulable = _ -> true;
        controllers.createPod("bare", pod(1, ""), null);
        workloads.after(3).request("bare", "cancel");

        assertThat(workloads.after(5).pods("bare")).isEmpty();
        assertThat(workloads.standIns("bare"))
                .singleElement()
                .extracting("status.state")
                .isEqualTo(JobState.CANCELLED);
    }

    @Test
    void aBarePodEndsAtItsExtendedLimitAndKeepsItsLog() {
        controllers.createPod("bare", pod(1, "time: 10s"), null);
        cluster.change(BatchJob.class, workloads.after(3).standIn("bare"), job -> {
            job.getSpec().timeLimit = new IntOrString("30s");
            job.getMetadata().setGeneration(job.getMetadata().getGeneration() + 1);
        });

        assertThat(workloads.after(25).summary("bare")).isEqualTo("Running None");
        assertThat(workloads.after(10).summary("bare")).isEqualTo("Timeout TimeLimit");
        assertThat(workloads.pod("bare").getStatus().getPhase()).isEqualTo("Failed");
        assertThat(workloads.warnings("bare")).singleElement(STRING).endsWith("The job reached its time limit.");
    }

    @Test
    void whatAPersonHasSuspendedIsNeverResumed() {
        workloads.runJob("train", "", pod(1, ""));
        controllers.setSuspended("train", true);
        workloads.request("train", "requeue");

        assertThat(workloads.after(10).summary("train")).isEqualTo("Pending PodsMissing");
        assertThat(workloads.after(120).summary("train")).isEqualTo("Cancelled PodsDeleted");
        assertThat(controllers.isSuspended("train")).isTrue();
    }

    @Test
    void thePodsOfAnOwnerThatDoesNothingAreDeletedAfterAFewSeconds() {
        workloads.runJob("train", "", pod(1, ""));
        controllers.stalled.add("train");
        workloads.request("train", "cancel");

        assertThat(workloads.after(4).pod("train-0").isMarkedForDeletion()).isFalse();
        assertThat(workloads.after(4).summary("train")).isEqualTo("Cancelled None");
    }

    @Test
    void anOwnerThatCannotBeSuspendedLosesItsPodsAtOnce() {
        workloads.runJob("train", "", pod(1, ""));
        refuseOwnersPatches();
        workloads.request("train", "requeue");

        assertThat(workloads.pod("train-0").isMarkedForDeletion()).isTrue();
        assertThat(workloads.warnings(workloads.standIn("train"))).anyMatch(text -> text.endsWith("webhook is down"));
    }

    @Test
    void anOwnerThatCannotBeResumedHoldsNoCardsAndIsResumedLater() {
        workloads.runJob("train", "", pod(1, ""));
        workloads.request("train", "requeue");
        refuseOwnersPatches();

        assertThat(workloads.after(200).status("train").attempts).allMatch(attempt -> attempt.endTime != null);
        cluster.server.duringPatches = _ -> {};
        assertThat(workloads.after(10).summary("train")).isEqualTo("Running None");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kubeflow.org/v1 | PyTorchJob | runPolicy: {backoffLimit: 1}   | {runPolicy={backoffLimit=1, suspend=true}}
            ray.io/v1       | RayCluster | rayVersion: x                  | {rayVersion=x, suspend=true}
            ray.io/v1       | RayJob     | shutdownAfterJobFinishes: true | {shutdownAfterJobFinishes=true, suspend=true}
            ray.io/v1       | RayJob     | entrypoint: x                  | {entrypoint=x}
            """)
    void eachKindIsSuspendedByItsOwnFieldIfItCanBe(String apiVersion, String kind, String spec, String after) {
        var owner = controllers.createOwner(apiVersion, kind, "owner", spec);
        controllers.createPod("a", pod(1, "pod-group: one, pod-group-size: '1'"), owner);
        workloads.after(3).request("one", "cancel");

        assertThat(controllers.owner("owner").<Object>get("spec")).hasToString(after);
        assertThat(workloads.pod("a").isMarkedForDeletion()).isEqualTo(!after.contains("suspend"));
    }

    @Test
    void aJobOnALostNodeStartsElsewhereWithItsBackoffLimitWhole() {
        workloads.runJob("train", "backoffLimit: 0", pod(1, ""));
        String node = workloads.allocation("train-0").node();
        cluster.nodes.cutOff.add(node);
        cluster.change(Node.class, node, lost -> {
            lost.getStatus().getConditions().getFirst().setStatus("Unknown");
            lost.getStatus()
                    .getConditions()
                    .getFirst()
                    .setLastTransitionTime(cluster.objects.instant().toString());
        });

        assertThat(workloads.after(130).summary("train")).isEqualTo("Running None");
        assertThat(workloads.allocation("train-1").node()).isNotEqualTo(node);
        assertThat(workloads.pod("train-0").getFinalizers()).isNotEmpty();
    }

    @Test
    void aBarePodWhoseCardIsGoneFailsWithItsNode() {
        controllers.createPod("bare", pod(1, ""), null);
        PodAllocation allocation = workloads.after(3).allocation("bare");
        cluster.change(
                GpuInventory.class,
                allocation.node(),
                inventory -> inventory.getStatus().cards = inventory.getStatus().cards.stream()
                        .filter(card ->
                                card.index() != allocation.cards().getFirst().index())
                        .toList());

        assertThat(workloads.after(3).summary("bare")).isEqualTo("NodeFail NodeDown");
    }

    @Test
    void aHeldWorkloadWaitsAndWhatCannotBeDoneIsRefusedByName() {
        cluster.submit("first", "nodes: 2, gpusPerNode: 2", 10);
        controllers.createPod("bare", pod(1, ""), null);
        workloads.after(3).request("bare", "hold");
        assertThat(workloads.after(30).summary("bare")).isEqualTo("Pending JobHeldUser");

        workloads.request("bare", "release");
        assertThat(workloads.after(3).request("bare", "signal USR1")).endsWith("this one stands in for Pod bare.");
        assertThat(workloads.request("bare", "requeue")).endsWith("nothing would make the pods of Pod bare again.");
        assertThat(workloads.summary("bare")).isEqualTo("Running None");
    }

    private void refuseOwnersPatches() {
        cluster.server.duringPatches = object -> {
            if (object instanceof GenericKubernetesResource) {
                throw MemoryCluster.failure(500, "the webhook is down");
            }
        };
    }
}
