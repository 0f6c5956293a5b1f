package dev.fairlead.operator.pod;

import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Sends the {@link AdoptionPatches}. Their answers go into the cache at once, and so does a pod that has changed. */
final class AdoptionApi {
    private record Request(Pod pod, Map<String, ?> patch) {}

    private final ApiServer server;
    private final Pods pods;

    /** By job, which only one thread reconciles at a time. */
    private final Map<String, List<Request>> inDoubt = new ConcurrentHashMap<>();

    AdoptionApi(ApiServer server, Pods pods) {
        this.server = server;
        this.pods = pods;
    }

    void adopt(String jobUid, Pod pod, Map<String, ?> patch) {
        try {
            patchUnchanged(pod, patch);
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isRefusal(e)) {
                inDoubt.computeIfAbsent(jobUid, _ -> new CopyOnWriteArrayList<>())
                        .add(new Request(pod, patch));
            }
            throw e;
        }
    }

    /**
     * Repeats the adoptions that got no answer, or their ranks would seem to be free. To read the pods would not do, since
     * such a patch can still take effect for as long as its pod is unchanged.
     */
    void resolveDoubts(String jobUid) {
        for (Request request : inDoubt.getOrDefault(jobUid, List.of())) {
            try {
                patchUnchanged(request.pod, request.patch);
            } catch (KubernetesClientException e) {
                if (!ApiErrors.isRefusalOrInternalError(e)) {
                    throw e;
                }
                refresh(request.pod);
            }
        }
        inDoubt.remove(jobUid);
    }

    /** A pod that has been bound meanwhile keeps its allocation. */
    void takeBack(Pod pod) {
        try {
            patchUnchanged(pod, AdoptionPatches.takeBack(pod));
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isRefusal(e)) {
                throw e;
            }
            // Otherwise somebody's admission rule would keep the cards from everyone.
            server.deleteUnchanged(pod);
        }
    }

    private void patchUnchanged(Pod pod, Map<String, ?> patch) {
        try {
            pods.updated(server.patch(pod, PatchType.STRATEGIC_MERGE, patch));
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isOutdated(e)) {
                throw e;
            }
            refresh(pod);
        }
    }

    /** If it is gone, the watch is about to say so. */
    private void refresh(Pod pod) {
        server.read(pod).ifPresent(pods::updated);
    }
}
