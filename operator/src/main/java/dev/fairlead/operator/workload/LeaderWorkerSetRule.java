package dev.fairlead.operator.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.cache.WorkloadLabels;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;

/** Each replica of a LeaderWorkerSet, a leader with its workers, is a job. */
final class LeaderWorkerSetRule {
    private static final String EXCLUSIVE_TOPOLOGY = "leaderworkerset.sigs.k8s.io/exclusive-topology";

    private LeaderWorkerSetRule() {}

    static Group read(List<WaitingPod> pods, Owners owners, Pods allPods) {
        int size = GroupRules.statedSize(pods, WorkloadLabels.LWS_SIZE);
        WaitingPod first = pods.getFirst();
        Map<String, String> labels = first.pod().getMetadata().getLabels();
        // The leader's pod has this name too.
        String name = labels.getOrDefault(WorkloadLabels.LWS_NAME, "") + "-"
                + labels.getOrDefault(WorkloadLabels.LWS_GROUP_INDEX, "0");
        boolean hasLeader = first.shape().role().equals(WorkloadLabels.LEADER);
        boolean workersOnly = !hasLeader && size > 1 && runsApart(first, name, allPods);
        List<Group.Part> parts = hasLeader && pods.size() == 1 && size > 1
                ? List.of(new Group.Alike(pods, 1), workers(first, size - 1, owners))
                : List.of(new Group.Mixed(pods, workersOnly ? size - 1 : size));
        return new Group(OwnerKind.LEADER_WORKER_SET.kind, name, null, true, false, parts);
    }

    /** Whether the leader is another scheduler's, as one without GPUs is in a labelled namespace, or has a node. */
    private static boolean runsApart(WaitingPod worker, String leaderName, Pods allPods) {
        Pod leader = allPods.find(worker.pod().getMetadata().getNamespace(), leaderName);
        return leader != null
                && !leader.isMarkedForDeletion()
                && (!allPods.hasOurScheduler(leader) || leader.getSpec().getNodeName() != null);
    }

    private static Group.Part workers(WaitingPod leader, int count, Owners owners) {
        Owner set = owners.parentOf(owners.controllerOf(leader, OwnerKind.STATEFUL_SET), OwnerKind.LEADER_WORKER_SET);
        boolean later = set.at("/spec/startupPolicy").asText().equals("LeaderReady")
                || set.metadata().getAnnotations().containsKey(EXCLUSIVE_TOPOLOGY);
        JsonNode template = set.at("/spec/leaderWorkerTemplate/workerTemplate");
        return Group.Absent.of(set, WorkloadLabels.WORKER, template, count, later);
    }
}
