package dev.fairlead.operator.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.operator.cache.Digest;
import dev.fairlead.operator.cache.Jobs;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.cache.WriteThroughStore;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Locale;
import java.util.Map;

/** The operator's writes to make, change and replace stand-ins. */
final class StandInApi {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    /** With its hash and its count, the name still fits a label. */
    private static final int LONGEST_STEM = 46;

    private final ApiServer server;
    private final Jobs jobs;

    StandInApi(ApiServer server, Jobs jobs) {
        this.server = server;
        this.jobs = jobs;
    }

    /** The first of the group's names that no job has. Whoever tries again comes to the same, so none is made twice. */
    String freeName(String namespace, WorkloadSpec workload) {
        String stem = (workload.kind() + "-" + workload.name())
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-");
        String first = stem.substring(0, Math.min(stem.length(), LONGEST_STEM)) + "-" + Digest.of(workload.group());
        String name = first;
        for (int count = 2; exists(namespace, name); count++) {
            name = first + "-" + count;
        }
        return name;
    }

    boolean exists(String namespace, String name) {
        return jobs.hasName(namespace, name);
    }

    /** The cache learns of it from the watch alone: without a finalizer, the answer might outlive the job. */
    void create(String namespace, String name, BatchJobSpec spec) {
        BatchJob job = new BatchJob();
        job.getMetadata().setNamespace(namespace);
        job.getMetadata().setName(name);
        job.setSpec(spec);
        try {
            var _ = server.create(job);
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isConflict(e)) {
                throw explained(e);
            }
        }
    }

    /** Changes nothing else, so what {@code scontrol update} has set stays. It conflicts with a start. */
    BatchJob update(Job job, WorkloadSpec workload) {
        ObjectNode fields = JSON.convertValue(workload, ObjectNode.class);
        if (workload.suspend() == null) {
            fields.putNull("suspend");
        }
        Map<String, ?> patch = Map.of(
                "metadata",
                        Map.of("resourceVersion", job.resource().getMetadata().getResourceVersion()),
                "spec", Map.of("workload", fields));
        try {
            BatchJob updated = server.patch(job.resource(), PatchType.JSON_MERGE, patch);
            jobs.updated(updated);
            return updated;
        } catch (KubernetesClientException e) {
            throw explained(e);
        }
    }

    /** Deletes a waiting stand-in, and leaves its pods and their owner alone. */
    void withdraw(Job job) {
        BatchJob resource = job.resource();
        if (!resource.getFinalizers().isEmpty()) {
            // It will linger and be cancelled, which stops whatever it stands for by then.
            WorkloadSpec was = job.workload().orElseThrow();
            resource = update(
                    job,
                    new WorkloadSpec(
                            "withdrawn/" + job.uid(),
                            was.kind(),
                            was.name(),
                            null,
                            was.replacesPods(),
                            was.inWaves(),
                            was.size(),
                            was.revision(),
                            was.podSets()));
        }
        server.deleteUnchanged(resource);
    }

    /** Whether the pod is as the cache has it, which may be behind on the pods of a job that has just been stopped. */
    boolean isCurrent(WaitingPod pod) {
        return server.read(pod.pod())
                .filter(now -> WriteThroughStore.version(now) == WriteThroughStore.version(pod.pod()))
                .isPresent();
    }

    private static RuntimeException explained(KubernetesClientException e) {
        if (!ApiErrors.isRefusal(e)) {
            return e;
        }
        return new NotQueuedException(
                NotQueuedException.Cause.REFUSED,
                "Kubernetes refused the BatchJob that would stand in for it: " + ApiErrors.message(e));
    }
}
