package dev.fairlead.operator.pod;

import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operator's requests about pods. Their answers go into the cache at once. */
public final class PodApi {
    private final ApiServer server;
    private final Pods pods;
    /** By job, which only one thread reconciles at a time. */
    private final Map<String, List<Pod>> inDoubt = new ConcurrentHashMap<>();

    public PodApi(ApiServer server, Pods pods) {
        this.server = server;
        this.pods = pods;
    }

    public Optional<String> lastWarning(Pod pod) {
        List<Event> warnings = server.warningsAbout(pod);
        return warnings.isEmpty()
                ? Optional.empty()
                : Optional.of(warnings.getLast().getReason() + ": "
                        + warnings.getLast().getMessage());
    }

    List<Event> warningsAbout(Pod pod) {
        return server.warningsAbout(pod);
    }

    /**
     * Reads again the job's pods whose creation may have taken effect without an answer. Until the watch brings such a pod,
     * its attempt would seem to have none, and could end uncharged while it runs.
     */
    public void resolveDoubts(String jobUid) {
        for (Pod pod : inDoubt.getOrDefault(jobUid, List.of())) {
            server.read(pod)
                    .filter(found -> found.hasFinalizer(PodReconciler.FINALIZER))
                    .ifPresent(pods::created);
        }
        inDoubt.remove(jobUid);
    }

    /** Empty if the account is missing, for which the API server will refuse the pod. */
    List<LocalObjectReference> serviceAccountsPullSecrets(String namespace, PodSpec pod) {
        String name = Stream.of(pod.getServiceAccountName(), pod.getServiceAccount())
                .filter(given -> given != null && !given.isEmpty())
                .findFirst()
                .orElse("default");
        return server.readNamed(new ServiceAccount(), namespace, name)
                .map(ServiceAccount::getImagePullSecrets)
                .orElse(List.of());
    }

    AccessApi access() {
        return new AccessApi(server, pods);
    }

    void runAll(List<Runnable> tasks) {
        if (tasks.size() > 1) {
            server.runAll(tasks);
        } else {
            tasks.forEach(Runnable::run);
        }
    }

    void create(String jobUid, Pod pod) {
        try {
            pods.created(server.create(pod));
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isRefusal(e)) {
                inDoubt.computeIfAbsent(jobUid, _ -> new CopyOnWriteArrayList<>())
                        .add(pod);
            }
            // An earlier request whose answer was lost made it.
            if (e.getStatus() == null || !"AlreadyExists".equals(e.getStatus().getReason())) {
                throw e;
            }
        }
    }

    void annotate(Pod pod, Map<String, String> annotations) {
        patch(pod, Map.of("metadata", Map.of("annotations", annotations)));
    }

    void expire(Pod pod) {
        patch(pod, Map.of("spec", Map.of("activeDeadlineSeconds", 1)));
    }

    void removeFinalizer(Pod pod, String finalizer) {
        patch(pod, Map.of("metadata", Map.of("$deleteFromPrimitiveList/finalizers", List.of(finalizer))));
    }

    void delete(Pod pod, @Nullable Long graceSeconds) {
        if (!server.delete(pod, graceSeconds)) {
            pods.missing(pod);
        }
    }

    void deleteUnchanged(Pod pod) {
        if (!server.deleteUnchanged(pod)) {
            pods.missing(pod);
        }
    }

    private void patch(Pod pod, Map<String, ?> patch) {
        try {
            pods.updated(server.patch(pod, PatchType.STRATEGIC_MERGE, patch));
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isNotFound(e)) {
                throw e;
            }
            pods.missing(pod);
        }
    }
}
