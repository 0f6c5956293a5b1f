package dev.fairlead.operator.reconcile;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.LeanClient;
import dev.fairlead.operator.cache.Jobs;
import dev.fairlead.operator.cache.WriteThroughStore;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The operator's writes to a BatchJob. Each fails with a conflict unless the job is still as it was read. */
public final class JobApi {
    /** Keeps a job while it holds resources, and until its usage is in a checkpoint and its attempts in history. */
    private static final String FINALIZER = Fairlead.GROUP + "/usage";

    private static final int LONGEST_KEPT_REQUEST = 4096;
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    private final ApiServer server;
    private final Jobs jobs;
    private final BiConsumer<Job, Job> statusStored;

    /** Tells {@code statusStored} of the job before and after each write of a status that is known to have succeeded. */
    public JobApi(ApiServer server, Jobs jobs, BiConsumer<Job, Job> statusStored) {
        this.server = server;
        this.jobs = jobs;
        this.statusStored = statusStored;
    }

    /** The API server takes nothing but the status from this write, so the spec is left out. */
    Job storeStatus(Job job, BatchJobStatus status) {
        if (JSON.asJson(status).equals(JSON.asJson(job.resource().getStatus()))) {
            return job;
        }
        BatchJob next = new BatchJob();
        next.setMetadata(job.resource().getMetadata());
        next.setStatus(status);
        Job stored = remember(server.updateStatus(next));
        statusStored.accept(job, stored);
        return stored;
    }

    Job setFinalizer(Job job, boolean wanted) {
        BatchJob resource = job.resource();
        if (resource.hasFinalizer(FINALIZER) == wanted || (wanted && job.isDeleted())) {
            return job;
        }
        List<String> finalizers = new ArrayList<>(resource.getFinalizers());
        finalizers.remove(FINALIZER);
        if (wanted) {
            finalizers.add(FINALIZER);
        }
        Map<String, Object> metadata = new HashMap<>(
                Map.of("resourceVersion", resource.getMetadata().getResourceVersion(), "finalizers", finalizers));
        if (wanted && !LeanClient.isApplied(resource)) {
            // This clears the managed fields, which spares the API server its field manager on all the job's later
            // writes. Only server-side apply needs them.
            metadata.put("managedFields", List.of(Map.of()));
        }
        return remember(server.patch(resource, PatchType.JSON_MERGE, Map.of("metadata", metadata)));
    }

    /** Takes off all metadata that its owner can add, but for a request of usual length. Returns whether there was any. */
    boolean stripMetadata(Job job) {
        BatchJob resource = job.resource();
        ObjectNode bare =
                JsonNodeFactory.instance.objectNode().putNull("labels").putNull("ownerReferences");
        ObjectNode annotations = bare.putObject("annotations").putNull(WriteThroughStore.LAST_APPLIED);
        resource.getMetadata().getAnnotations().forEach((name, value) -> {
            if (!name.equals(Fairlead.REQUEST_ANNOTATION) || value.length() > LONGEST_KEPT_REQUEST) {
                annotations.putNull(name);
            }
        });
        resource.getFinalizers().stream().filter(FINALIZER::equals).forEach(bare.putArray("finalizers")::add);
        bare.put("resourceVersion", resource.getMetadata().getResourceVersion());
        Job after = remember(server.patch(resource, PatchType.JSON_MERGE, Map.of("metadata", bare)));
        return WriteThroughStore.version(after.resource()) > WriteThroughStore.version(resource);
    }

    void delete(Job job) {
        server.deleteUnchanged(job.resource());
    }

    private Job remember(BatchJob resource) {
        jobs.updated(resource);
        return jobs.read(resource);
    }
}
