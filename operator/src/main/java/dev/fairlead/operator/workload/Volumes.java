package dev.fairlead.operator.workload;

import dev.fairlead.api.PodSetSpec;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.server.ApiServer;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.VolumeNodeAffinity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Narrows a pod's node affinity to where its volumes can be mounted. It reads each claim once. */
final class Volumes {
    private static final int MOST_TERMS = 256;

    private final ApiServer server;
    private final String namespace;
    private final Map<String, List<NodeSelectorTerm>> byClaim = new HashMap<>();

    Volumes(ApiServer server, String namespace) {
        this.server = server;
        this.namespace = namespace;
    }

    /** Throws {@link NotQueuedException} if a claim would keep kube-scheduler from binding the pod anywhere. */
    PodSetSpec shapeOf(WaitingPod pod) {
        List<NodeSelectorTerm> terms = pod.shape().nodeAffinity();
        List<String> narrowing = new ArrayList<>();
        for (String claim : pod.claims()) {
            List<NodeSelectorTerm> ofVolume = byClaim.computeIfAbsent(claim, this::termsOf);
            if (!ofVolume.isEmpty()) {
                terms = both(terms, ofVolume);
                narrowing.add(claim);
            }
            if (terms.size() > MOST_TERMS) {
                throw notReady(claim, "brings the pod's node affinity to more than " + MOST_TERMS + " terms");
            }
        }
        return pod.shape().withVolumes(terms, narrowing);
    }

    private List<NodeSelectorTerm> termsOf(String name) {
        PersistentVolumeClaim claim = server.readNamed(new PersistentVolumeClaim(), namespace, name)
                .orElseThrow(() -> notReady(name, "does not exist"));
        if (claim.getStatus() == null || !"Bound".equals(claim.getStatus().getPhase())) {
            return server.readNamed(new StorageClass(), null, claim.getSpec().getStorageClassName())
                    .filter(storage -> "WaitForFirstConsumer".equals(storage.getVolumeBindingMode()))
                    .map(_ -> List.<NodeSelectorTerm>of())
                    .orElseThrow(() -> notReady(name, "is not bound yet"));
        }
        return server.readNamed(new PersistentVolume(), null, claim.getSpec().getVolumeName())
                .map(volume -> volume.getSpec().getNodeAffinity())
                .map(VolumeNodeAffinity::getRequired)
                .map(NodeSelector::getNodeSelectorTerms)
                .orElse(List.of());
    }

    /** A node must meet one term of each list. A term without requirements is met by none. */
    private static List<NodeSelectorTerm> both(List<NodeSelectorTerm> first, List<NodeSelectorTerm> second) {
        if (first.isEmpty()) {
            return second;
        }
        return first.stream()
                .flatMap(one -> second.stream()
                        .map(other -> one.getMatchExpressions().isEmpty()
                                        && one.getMatchFields().isEmpty()
                                ? one
                                : new NodeSelectorTerm(
                                        union(one.getMatchExpressions(), other.getMatchExpressions()),
                                        union(one.getMatchFields(), other.getMatchFields()))))
                .distinct()
                .toList();
    }

    private static <T> List<T> union(List<T> one, List<T> other) {
        return Stream.concat(one.stream(), other.stream()).distinct().toList();
    }

    private static NotQueuedException notReady(String claim, String fault) {
        return new NotQueuedException(
                NotQueuedException.Cause.VOLUME, "PersistentVolumeClaim " + claim + " " + fault + ".");
    }
}
