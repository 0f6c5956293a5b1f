package dev.fairlead.operator.pod;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.Fairlead;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * Suspends and resumes the owner of a workload's pods, which then deletes them without counting them as failures. An
 * annotation says for which attempt the operator has suspended it, and no other suspension is ever lifted.
 */
final class OwnerSuspender {
    /** The job's uid and the attempt's number. */
    static final String ANNOTATION = Fairlead.GROUP + "/suspended";

    private final ApiServer server;
    private final EventRecorder events;

    OwnerSuspender(ApiServer server, EventRecorder events) {
        this.server = server;
        this.events = events;
    }

    /** Suspends it once for each attempt, with an Event. Returns false if it is gone or cannot be suspended. */
    boolean suspend(Job job, String cause, boolean forGood, Instant now) {
        try {
            GenericKubernetesResource owner =
                    read(job).filter(OwnerSuspender::canBeSuspended).orElse(null);
            if (owner == null || isMarked(owner, job) || isSuspended(owner)) {
                return owner != null;
            }
            ObjectNode metadata = JsonNodeFactory.instance
                    .objectNode()
                    .put("resourceVersion", owner.getMetadata().getResourceVersion());
            metadata.putObject("annotations").put(ANNOTATION, attemptOf(job));
            write(owner, metadata, true);
            String outlook = forGood
                    ? "It stays suspended; resume it to queue it as a new job."
                    : "It will be resumed when its pods have stopped, and then wait in the queue again.";
            events.record(owner, new JobEvent(true, "Stopped", describe(job, cause) + " " + outlook), now);
            return true;
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isRefusalOrInternalError(e)) {
                throw e;
            }
            String message = "Its owner could not be suspended, so its pods are deleted: " + ApiErrors.message(e);
            events.record(job.resource(), new JobEvent(true, "NotSuspended", message), now);
            return false;
        }
    }

    /** Resumes it if it was suspended for the job's latest attempt. */
    void resume(Job job) {
        read(job).filter(owner -> isMarked(owner, job)).ifPresent(owner -> {
            ObjectNode metadata = JsonNodeFactory.instance
                    .objectNode()
                    .put("uid", owner.getMetadata().getUid());
            metadata.putObject("annotations").putNull(ANNOTATION);
            write(owner, metadata, false);
        });
    }

    static String describe(Job job, String cause) {
        return "Fairlead has stopped job " + job.number().orElse(0) + ". " + cause;
    }

    private Optional<GenericKubernetesResource> read(Job job) {
        return job.workload()
                .flatMap(workload -> Optional.ofNullable(workload.suspend()))
                .flatMap(reference -> {
                    var named = new GenericKubernetesResource();
                    named.setApiVersion(reference.apiVersion());
                    named.setKind(reference.kind());
                    named.setMetadata(new ObjectMetaBuilder()
                            .withNamespace(job.namespace())
                            .withName(reference.name())
                            .build());
                    return server.read(named)
                            .filter(owner ->
                                    reference.uid().equals(owner.getMetadata().getUid()));
                });
    }

    private void write(GenericKubernetesResource owner, ObjectNode metadata, boolean suspended) {
        Map<String, ?> field = Map.of("suspend", suspended);
        Map<String, ?> spec = hasRunPolicy(owner) ? Map.of("runPolicy", field) : field;
        var _ = server.patch(owner, PatchType.JSON_MERGE, Map.of("metadata", metadata, "spec", spec));
    }

    private static boolean isSuspended(GenericKubernetesResource owner) {
        Object value = hasRunPolicy(owner) ? owner.get("spec", "runPolicy", "suspend") : owner.get("spec", "suspend");
        return Boolean.TRUE.equals(value);
    }

    /** Kubeflow's PyTorchJob, MPIJob and their like. Its TrainJob is in another group. */
    private static boolean hasRunPolicy(GenericKubernetesResource owner) {
        return owner.getApiVersion().startsWith("kubeflow.org/");
    }

    /** KubeRay takes a suspended RayJob for invalid unless its cluster is to go when it ends. */
    private static boolean canBeSuspended(GenericKubernetesResource owner) {
        return !owner.getKind().equals("RayJob")
                || Boolean.TRUE.equals(owner.<Object>get("spec", "shutdownAfterJobFinishes"));
    }

    private static boolean isMarked(GenericKubernetesResource owner, Job job) {
        return attemptOf(job).equals(owner.getMetadata().getAnnotations().get(ANNOTATION));
    }

    private static String attemptOf(Job job) {
        return job.uid() + "/" + job.lastAttempt();
    }
}
