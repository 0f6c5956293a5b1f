package dev.fairlead.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pods, made by someone else, that a BatchJob stands in for. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record WorkloadSpec(
        @JsonPropertyDescription("The key of the pods' group, which is unique in the namespace.") @Required
        String group,

        @JsonPropertyDescription("What kind of workload it is, such as Job, JobSet or Pod.") @Required
        String kind,

        @JsonPropertyDescription("What the workload is called.") @Required
        String name,

        @JsonPropertyDescription("The owner whose suspend field stops the pods. Without one, they are deleted.")
        @Nullable
        WorkloadOwner suspend,

        @JsonPropertyDescription("Whether a controller replaces a pod that is lost, so that the job can be requeued.")
        boolean replacesPods,

        @JsonPropertyDescription("Whether more pods follow those that succeed.")
        boolean inWaves,

        @JsonPropertyDescription("How many pods must exist before the job can start.")
        int size,

        @JsonPropertyDescription("A hash of the pods' annotations from which the job's other fields were taken.")
        String revision,

        @JsonPropertyDescription("Its pods, in sets of pods that are alike. Ranks follow this order.")
        @Required
        @Size(min = 1, max = MOST_POD_SETS)
        List<PodSetSpec> podSets) {

    public static final int MOST_POD_SETS = 256;

    public WorkloadSpec {
        revision = requireNonNullElse(revision, "");
        podSets = List.copyOf(requireNonNullElse(podSets, List.of()));
    }
}
