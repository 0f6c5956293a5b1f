package dev.fairlead.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The operator's decision for one pod, which travels in an annotation to the extender and the device plugin.
 *
 * @param job the BatchJob's name, in the pod's namespace
 * @param jobId the job's number
 * @param attempt which of the job's starts this is, from 1; the tasks of an array share one count
 * @param rank the pod's place among the attempt's pods, from 0
 * @param pods how many pods the attempt has
 * @param cards empty without GPUs, and on a node whose GPUs NVIDIA's own plugin hands out
 */
public record PodAllocation(
        String job, String jobUid, long jobId, int attempt, int rank, int pods, String node, List<CardGrant> cards) {

    public static final String ANNOTATION = Fairlead.GROUP + "/allocation";

    /** On a pod that someone else has made, the time at which it got its allocation. */
    public static final String ADOPTED_ANNOTATION = Fairlead.GROUP + "/adopted";

    private static final ObjectMapper JSON = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    public PodAllocation {
        cards = List.copyOf(cards);
    }

    /** The pod's allocation; empty if it has none, or none that can be read, which entitles it to nothing. */
    public static Optional<PodAllocation> of(Pod pod) {
        Map<String, String> annotations = pod.getMetadata().getAnnotations();
        String text = annotations == null ? null : annotations.get(ANNOTATION);
        return text == null ? Optional.empty() : parse(text);
    }

    /** Reads the annotation's value. */
    public static Optional<PodAllocation> parse(String text) {
        try {
            return Optional.ofNullable(JSON.readValue(text, PodAllocation.class));
        } catch (JsonProcessingException unreadable) {
            return Optional.empty();
        }
    }

    public String toAnnotation() {
        return JSON.valueToTree(this).toString();
    }
}
