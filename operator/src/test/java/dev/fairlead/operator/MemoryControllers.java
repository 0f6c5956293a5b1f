package dev.fairlead.operator;

import static dev.fairlead.operator.MemoryCluster.JSON;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The controllers of Jobs and StatefulSets in a {@link MemoryCluster}, and the pods that people make by hand. */
final class MemoryControllers {
    private static final class JobRecord {
        final String pod;
        final Set<String> tracked = new HashSet<>();
        int made;
        int succeeded;
        int failed;

        JobRecord(String pod) {
            this.pod = pod;
        }
    }

    /** The Jobs whose controller does nothing. */
    final Set<String> stalled = new HashSet<>();

    private final MemoryCluster cluster;
    private final Map<String, JobRecord> jobs = new LinkedHashMap<>();
    private final Map<String, String> statefulSets = new LinkedHashMap<>();

    MemoryControllers(MemoryCluster cluster) {
        this.cluster = cluster;
    }

    /** A pod that asks for one CPU and so many cards. Its annotations are written without their prefix. */
    static String pod(int cards, String annotations) {
        return """
                metadata: {namespace: team, labels: {%s: 'true'}, annotations: {%s}}
                spec:
                  schedulerName: fairlead
                  terminationGracePeriodSeconds: 30
                  tolerations: [{key: own, operator: Exists}]
                  containers: [{name: main, resources: {requests: {cpu: 1}, limits: {fairlead.dev/gpu: %d}}}]
                status: {phase: Pending}""".formatted(MemoryWorkloads.LABEL, annotations.replaceAll("([\\w-]+):", "fairlead.dev/$1:"), cards);
    }

    Pod createPod(String name, String pod, HasMetadata owner) {
        Pod made = JSON.unmarshal(pod, Pod.class);
        made.getMetadata().setName(name);
        if (owner != null) {
            made.addOwnerReference(owner).setController(true);
        }
        return cluster.create(made);
    }

    GenericKubernetesResource createOwner(String apiVersion, String kind, String name, String spec) {
        return cluster.create(JSON.unmarshal(
                "apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: team}\nspec: {%s}"
                        .formatted(apiVersion, kind, name, spec),
                GenericKubernetesResource.class));
    }

    void createJob(String name, String spec, String pod) {
        createOwner("batch/v1", "Job", name, spec);
        jobs.put(name, new JobRecord(pod));
    }

    /** It has one replica. */
    void createStatefulSet(String name, String pod) {
        createOwner("apps/v1", "StatefulSet", name, "");
        statefulSets.put(name, pod);
    }

    GenericKubernetesResource owner(String name) {
        return cluster.all(GenericKubernetesResource.class).stream()
                .filter(owner -> owner.getMetadata().getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    boolean isSuspended(String name) {
        return Boolean.TRUE.equals(owner(name).<Object>get("spec", "suspend"));
    }

    /** As a person would. */
    void setSuspended(String name, boolean suspended) {
        cluster.update(
                owner(name), next -> next.<Map<String, Object>>get("spec").put("suspend", suspended));
    }

    int succeeded(String job) {
        return jobs.get(job).succeeded;
    }

    /** What counts against its backoffLimit: the pods that have failed, or that someone else has deleted. */
    int failed(String job) {
        return jobs.get(job).failed;
    }

    void work() {
        jobs.forEach((name, record) -> {
            if (!stalled.contains(name)) {
                sync(name, record);
            }
        });
        statefulSets.forEach((name, pod) -> {
            if (podsOf(name).isEmpty()) {
                createPod(name + "-0", pod, owner(name));
            }
        });
    }

    List<Pod> podsOf(String owner) {
        return cluster.all(Pod.class).stream()
                .filter(pod -> pod.hasOwnerReferenceFor(owner(owner)))
                .toList();
    }

    private void sync(String name, JobRecord record) {
        List<Pod> active = new ArrayList<>();
        int succeededBefore = record.succeeded;
        for (Pod pod : podsOf(name)) {
            String phase = pod.getStatus().getPhase();
            if (!pod.isMarkedForDeletion() && !phase.equals("Succeeded") && !phase.equals("Failed")) {
                active.add(pod);
            } else if (phase.equals("Succeeded") && record.tracked.remove(uid(pod))) {
                record.succeeded++;
            }
        }
        record.failed += record.tracked.size() - active.size();
        if (record.succeeded > succeededBefore) {
            cluster.update(
                    owner(name), next -> next.setAdditionalProperty("status", Map.of("succeeded", record.succeeded)));
        }
        int parallelism = number(name, "parallelism", 1);
        int wanted = isSuspended(name) || record.failed > number(name, "backoffLimit", 6)
                ? 0
                : Math.min(parallelism, number(name, "completions", parallelism) - record.succeeded);
        while (active.size() > wanted) {
            cluster.delete(active.removeLast(), null);
        }
        while (active.size() < wanted) {
            active.add(createPod(name + "-" + record.made++, record.pod, owner(name)));
        }
        record.tracked.clear();
        active.forEach(pod -> record.tracked.add(uid(pod)));
    }

    private int number(String job, String field, int otherwise) {
        return Objects.requireNonNullElse(owner(job).<Integer>get("spec", field), otherwise);
    }

    private static String uid(Pod pod) {
        return pod.getMetadata().getUid();
    }
}
