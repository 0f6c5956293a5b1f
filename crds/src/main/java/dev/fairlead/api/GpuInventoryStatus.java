package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The node's cards. The Ready condition names everything that keeps the node from serving fully.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class GpuInventoryStatus extends ReconciledStatus {
    @JsonPropertyDescription("The cards and MIG slices. One that has failed stays listed, with its problem.")
    public List<GpuCard> cards = List.of();

    @JsonPropertyDescription("The cards in Slurm's GRES notation, such as gpu:h100:8,shard:64,mps:800.")
    public @Nullable String gres;

    @JsonPropertyDescription("Healthy cards out of those expected, such as 3/4.")
    public @Nullable String healthy;

    @JsonPropertyDescription("Whether the cards are simulated, for trials on machines without GPUs.")
    public boolean simulated;

    @JsonPropertyDescription("Whose device plugin offers the cards to the kubelet.")
    public Plugin servedBy = Plugin.FAIRLEAD;

    @JsonPropertyDescription(
            "Set while the Node's nvidia.com/gpu resource comes from Fairlead's plugin. It is withdrawn"
                    + " from when the plugin stops offering the resource until the kubelet has dropped it.")
    public @Nullable NvidiaName nvidiaName;

    @JsonPropertyDescription("How cards get into containers: cdi, env, devices or simulated.")
    public @Nullable String injection;

    @JsonPropertyDescription("The version of NVIDIA's driver.")
    public @Nullable String driverVersion;

    @JsonPropertyDescription("A problem that keeps new jobs off all the cards, such as a driver that is not loaded.")
    public @Nullable Problem problem;

    public enum Plugin {
        @JsonProperty("fairlead")
        FAIRLEAD,
        @JsonProperty("nvidia")
        NVIDIA
    }

    /** Why something is out of service. */
    public record Problem(
            @JsonPropertyDescription("The cause, in one word, such as DriverNotLoaded.")
            String reason,

            @JsonPropertyDescription("The cause, in a sentence.")
            String message) {

        private static final Set<String> FATAL =
                Set.of("Xid", "UncorrectableEcc", "RowRemapFailure", "FallenOffBus", "ResetRequired");

        /** Whether the work on a card with this problem is lost or in doubt. Any other only keeps new jobs off it. */
        public boolean endsJobs() {
            return reason != null && FATAL.contains(reason);
        }
    }
}
