package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.stream.Collectors;

/** Other projects' objects and their pods, as their documentation describes them, in a {@link MemoryCluster}. */
final class Manifests {
    private final MemoryCluster cluster;

    Manifests(MemoryCluster cluster) {
        this.cluster = cluster;
    }

    /** A container that asks for one CPU and so many cards. */
    static String containers(int gpus) {
        return "containers: [{name: main, image: shell, resources: {limits: {cpu: 1, memory: 1Gi%s}}}]"
                .formatted(gpus == 0 ? "" : ", fairlead.dev/gpu: " + gpus);
    }

    static String ownedBy(HasMetadata owner) {
        return "ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: true}]"
                .formatted(
                        owner.getApiVersion(),
                        owner.getKind(),
                        owner.getMetadata().getName(),
                        owner.getMetadata().getUid());
    }

    /** Each of the metadata and the fields is the inside of a YAML mapping. */
    GenericKubernetesResource owner(String apiVersion, String kind, String name, String metadata, String fields) {
        return cluster.create(MemoryCluster.JSON.unmarshal(
                "--- {apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %s, %s}, %s}"
                        .formatted(apiVersion, kind, name, MemoryCluster.NAMESPACE, metadata, fields),
                GenericKubernetesResource.class));
    }

    Pod pod(String name, String metadata, int gpus) {
        return pod(name, metadata, containers(gpus));
    }

    Pod pod(String name, String metadata, String spec) {
        String scheduler = spec.contains("schedulerName") ? "" : "schedulerName: fairlead, ";
        return cluster.create(MemoryCluster.JSON.unmarshal(
                "--- {metadata: {name: %s, namespace: %s, %s}, spec: {%s%s}, status: {phase: Pending}}"
                        .formatted(name, MemoryCluster.NAMESPACE, metadata, scheduler, spec),
                Pod.class));
    }

    Pod groupedPod(String name, String group, int size, String spec) {
        return pod(
                name,
                "annotations: {fairlead.dev/pod-group: %s, fairlead.dev/pod-group-size: '%d'}".formatted(group, size),
                spec);
    }

    GenericKubernetesResource job(String name, String fields) {
        return owner("batch/v1", "Job", name, "", fields);
    }

    Pod podOf(HasMetadata job, int index, String labels, int gpus) {
        return pod(
                job.getMetadata().getName() + "-" + index,
                "%s, labels: {batch.kubernetes.io/job-completion-index: '%d', %s}"
                        .formatted(ownedBy(job), index, labels),
                gpus);
    }

    /** One Job of a JobSet's replicated job, with so many pods. */
    void replicatedJob(HasMetadata jobSet, String name, int index, String fields, int pods, int gpus) {
        String set = jobSet.getMetadata().getName();
        var job = owner("batch/v1", "Job", set + "-" + name + "-" + index, ownedBy(jobSet), fields);
        String labels = """
            jobset.sigs.k8s.io/jobset-name: %s, jobset.sigs.k8s.io/jobset-uid: %s,
              jobset.sigs.k8s.io/replicatedjob-name: %s, jobset.sigs.k8s.io/job-index: '%d'
            """.formatted(set, jobSet.getMetadata().getUid(), name, index);
        for (int each = 0; each < pods; each++) {
            podOf(job, each, labels, gpus);
        }
    }

    /** A pod of the LeaderWorkerSet llm, whose groups have three. Worker 0 is the leader. */
    Pod servingPod(HasMetadata statefulSet, int group, int worker, int gpus) {
        return pod(
                "llm-" + group + (worker == 0 ? "" : "-" + worker),
                """
            %s, annotations: {leaderworkerset.sigs.k8s.io/size: '3'}, labels: {
              leaderworkerset.sigs.k8s.io/name: llm, leaderworkerset.sigs.k8s.io/group-index: '%d',
              leaderworkerset.sigs.k8s.io/group-key: key%2$d, leaderworkerset.sigs.k8s.io/worker-index: '%d'}
            """.formatted(ownedBy(statefulSet), group, worker),
                gpus);
    }

    GenericKubernetesResource podGroup(String name, String metadata, int minMember) {
        return owner(
                "scheduling.x-k8s.io/v1alpha1", "PodGroup", name, metadata, "spec: {minMember: " + minMember + "}");
    }

    /** A pod of the PodGroup that has its owner's name. */
    Pod member(HasMetadata owner, String name, String labels, int gpus) {
        return pod(
                name,
                "%s, labels: {scheduling.x-k8s.io/pod-group: %s, %s}"
                        .formatted(ownedBy(owner), owner.getMetadata().getName(), labels),
                gpus);
    }

    List<BatchJob> standIns() {
        return cluster.all(BatchJob.class).stream()
                .filter(job -> job.getSpec().workload != null)
                .toList();
    }

    /** The only one. */
    BatchJob standIn() {
        assertThat(standIns()).hasSize(1);
        return standIns().getFirst();
    }

    /** Such as "leader*1 worker*2(later)". */
    static String podSets(BatchJob job) {
        return job.getSpec().workload.podSets().stream()
                .map(set -> set.name() + "*" + set.count() + (set.later() ? "(later)" : ""))
                .collect(Collectors.joining(" "));
    }

    /** The names of the pods that have been given a node. */
    List<String> bound() {
        return cluster.all(Pod.class).stream()
                .filter(pod -> pod.getSpec().getNodeName() != null)
                .map(pod -> pod.getMetadata().getName())
                .toList();
    }
}
