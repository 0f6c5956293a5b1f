package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("A failure to start a job's pods that may be temporary.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class LaunchRefusal {
    public enum Cause {
        /** The API server would not admit a pod. */
        @JsonProperty("Admission")
        ADMISSION,

        /** kube-scheduler or a kubelet would not start a pod, or the policy has changed. */
        @JsonProperty("Launch")
        LAUNCH,

        /** Nothing was refused: a pod was taken away, a prolog failed, or the job gave way. */
        @JsonProperty("Interruption")
        INTERRUPTION
    }

    @JsonPropertyDescription("The number of refusals in a row. Each one doubles the wait before the next attempt.")
    public int count;

    @JsonPropertyDescription("The cause, as Kubernetes gave it.")
    public String message = "";

    @JsonPropertyDescription(
            "Admission if the API server refused a pod. Launch, or unset, if kube-scheduler or a kubelet"
                    + " did, or the policy changed. Interruption if a pod was removed, a prolog failed or the job gave"
                    + " up its nodes.")
    public @Nullable Cause cause;

    @JsonPropertyDescription("When the job is eligible again.")
    public String retryTime = "";

    @JsonPropertyDescription("The nodes that refused, which the job avoids for a while.")
    public List<String> nodes = List.of();

    /** Adds the cause to what else is said of the job until it has started, which may be minutes for each try. */
    public String appendedTo(String sentence) {
        return sentence + " An earlier try to start it failed: " + message;
    }
}
