package dev.fairlead.operator.workload;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.WorkloadAnnotations;
import dev.fairlead.operator.cache.TopologyAnnotations;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TopologySyntax;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks what pods ask of the network, by Fairlead's annotations or Kueue's, and reads what holds for their whole job. */
final class TopologyTerms {
    private TopologyTerms() {}

    /** Throws {@link NotQueuedException} if an annotation is bad, or pods disagree. */
    static void readInto(BatchJobSpec spec, List<Pod> pods) {
        AnnotatedTerms terms = new AnnotatedTerms(pods);
        spec.topologyRequired = terms.read(WorkloadAnnotations.TOPOLOGY_REQUIRED, TopologyTerms::level);
        spec.topologyPreferred = terms.read(WorkloadAnnotations.TOPOLOGY_PREFERRED, text -> {
            requireRead(TopologySyntax.preferred(text));
            return text;
        });
        pods.forEach(TopologyTerms::checkOwn);
        Optional<Pod> grouped = pods.stream()
                .filter(pod ->
                        TopologyAnnotations.requiredOfGroup(annotations(pod)).isPresent())
                .findFirst();
        if (grouped.isPresent()) {
            requireOneGroup(grouped.get(), pods, spec);
            var _ = terms.read(TopologyAnnotations.KUEUE_GROUP, name -> name);
            spec.topologyRequired = terms.read(TopologyAnnotations.KUEUE_REQUIRED, TopologyTerms::level);
        }
    }

    private static void requireOneGroup(Pod grouped, List<Pod> pods, BatchJobSpec spec) {
        if (spec.topologyRequired != null) {
            throw AnnotatedTerms.fault(
                    grouped,
                    TopologyAnnotations.KUEUE_GROUP,
                    "it cannot be combined with " + WorkloadAnnotations.TOPOLOGY_REQUIRED);
        }
        for (Pod pod : pods) {
            if (!annotations(pod).containsKey(TopologyAnnotations.KUEUE_GROUP)) {
                throw AnnotatedTerms.fault(
                        grouped,
                        TopologyAnnotations.KUEUE_GROUP,
                        "it can join only all the pods of a job, and pod "
                                + pod.getMetadata().getName() + " lacks it");
            }
        }
    }

    private static void checkOwn(Pod pod) {
        AnnotatedTerms own = new AnnotatedTerms(List.of(pod));
        var _ = own.read(TopologyAnnotations.KUEUE_REQUIRED, TopologyTerms::level);
        String segment = own.read(WorkloadAnnotations.SEGMENT, text -> {
            requireRead(TopologySyntax.segments(text));
            return text;
        });
        String level = own.read(TopologyAnnotations.KUEUE_SLICE_LEVEL, TopologyTerms::level);
        String size = own.read(
                TopologyAnnotations.KUEUE_SLICE_SIZE,
                text -> AnnotatedTerms.matching(text, "[1-9]\\d{0,5}", "a count of pods", "4"));
        if (annotations(pod).containsKey(TopologyAnnotations.KUEUE_NESTED_SLICES)) {
            throw AnnotatedTerms.fault(
                    pod,
                    TopologyAnnotations.KUEUE_NESTED_SLICES,
                    "segments cannot be nested; give one level and size in " + WorkloadAnnotations.SEGMENT);
        } else if (level != null && segment != null) {
            throw AnnotatedTerms.fault(
                    pod,
                    TopologyAnnotations.KUEUE_SLICE_LEVEL,
                    "it cannot be combined with " + WorkloadAnnotations.SEGMENT);
        } else if (level != null && size == null) {
            throw lacks(pod, TopologyAnnotations.KUEUE_SLICE_LEVEL, TopologyAnnotations.KUEUE_SLICE_SIZE);
        } else if (level == null && size != null) {
            throw lacks(pod, TopologyAnnotations.KUEUE_SLICE_SIZE, TopologyAnnotations.KUEUE_SLICE_LEVEL);
        }
    }

    private static NotQueuedException lacks(Pod pod, String annotation, String other) {
        return AnnotatedTerms.fault(pod, annotation, "it needs " + other + " beside it");
    }

    private static String level(String text) {
        requireRead(TopologySyntax.level(text));
        return text;
    }

    private static void requireRead(@Nullable Object value) {
        if (value == null) {
            throw new InvalidRequestException("it asks for nothing; remove it");
        }
    }

    private static Map<String, String> annotations(Pod pod) {
        return pod.getMetadata().getAnnotations();
    }
}
