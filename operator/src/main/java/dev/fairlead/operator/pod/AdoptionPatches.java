package dev.fairlead.operator.pod;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.operator.lifecycle.Ranks;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Toleration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The patches that give a workload's pod its allocation and take that back. Each holds only for the pod as it was read. */
final class AdoptionPatches {
    private AdoptionPatches() {}

    static Map<String, ?> adopt(
            Job job, Attempt attempt, Ranks.Adoption adoption, List<Toleration> added, Instant now) {
        Pod pod = adoption.pod();
        NodeShare share = attempt.nodes().get(adoption.rank());
        long number = job.number().orElseThrow();
        var allocation = new PodAllocation(
                job.name(),
                job.uid(),
                number,
                attempt.number(),
                adoption.rank(),
                adoption.together(),
                share.node(),
                PodFactory.pluginCards(share));

        ObjectNode metadata = unchanged(pod);
        pod.getFinalizers().forEach(metadata.putArray("finalizers").add(PodReconciler.FINALIZER)::add);
        metadata.putObject("labels")
                .put(Fairlead.JOB_NAME_LABEL, PodFactory.shortened(job.name(), PodFactory.LONGEST_LABEL))
                .put(Fairlead.JOB_ID_LABEL, Long.toString(number));
        ObjectNode annotations = metadata.putObject("annotations")
                .put(PodAllocation.ANNOTATION, allocation.toAnnotation())
                .put(PodAllocation.ADOPTED_ANNOTATION, now.toString());
        new TreeMap<>(PodFactory.UNDISTURBED).forEach((name, value) -> {
            if (!pod.getMetadata().getAnnotations().containsKey(name)) {
                annotations.put(name, value);
            }
        });

        // A patch replaces this list whole, and the API server lets it only grow.
        List<Toleration> all = Stream.concat(pod.getSpec().getTolerations().stream(), added.stream())
                .toList();
        return added.isEmpty()
                ? Map.of("metadata", metadata)
                : Map.of("metadata", metadata, "spec", Map.of("tolerations", all));
    }

    /** The tolerations cannot be taken back, and the autoscalers' annotations may be the pod's own. */
    static Map<String, ?> takeBack(Pod pod) {
        ObjectNode metadata = unchanged(pod);
        metadata.putArray("$deleteFromPrimitiveList/finalizers").add(PodReconciler.FINALIZER);
        metadata.putObject("labels").putNull(Fairlead.JOB_NAME_LABEL).putNull(Fairlead.JOB_ID_LABEL);
        metadata.putObject("annotations").putNull(PodAllocation.ANNOTATION).putNull(PodAllocation.ADOPTED_ANNOTATION);
        return Map.of("metadata", metadata);
    }

    private static ObjectNode unchanged(Pod pod) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("resourceVersion", pod.getMetadata().getResourceVersion());
    }
}
