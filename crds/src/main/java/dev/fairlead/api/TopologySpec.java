package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The levels of the network, in a SchedulingPolicy. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
        value = "has(self.preset) != (has(self.levels) && size(self.levels) > 0)",
        message = "needs either preset or levels, such as levels: [{name: rack, label: example.org/rack}]")
public final class TopologySpec {
    public static final int MOST_LEVELS = 16;

    /** A level's name, which also ends the key of its default label. */
    public static final String LEVEL_NAME = "[a-z]([a-z0-9-]{0,61}[a-z0-9])?";

    public static final String LABEL_KEY = "([a-z0-9.-]{1,253}/)?[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?";

    public enum Preset {
        @JsonProperty("GKE")
        GKE,
        @JsonProperty("EKS")
        EKS,
        @JsonProperty("NVLink")
        NVLINK,
        @JsonProperty("Topograph")
        TOPOGRAPH
    }

    @JsonPropertyDescription("Use the levels that this platform's node labels describe, instead of listing levels.")
    public @Nullable Preset preset;

    @JsonPropertyDescription(
            "The levels, coarsest first. A job's switches, and by default its segment, refer to the last one.")
    @Size(max = MOST_LEVELS)
    public List<Level> levels = List.of();

    @JsonPropertyDescription(
            "How long a job waits for its preferred placement, if it gives no time itself. Default: 5m.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String defaultPatience;

    /** The label of a level that names none. A NodeProfile can stand in for it. */
    public static String defaultLabel(String level) {
        return "topology." + Fairlead.GROUP + "/" + level;
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class Level {
        @JsonPropertyDescription("What jobs and messages call it, such as rack.")
        @Required
        @Size(max = 63)
        @ValidationRule(
                value = "self.matches(r'^" + LEVEL_NAME + "$')",
                message = "must be a word of lower-case letters, digits and -, such as rack")
        public String name = "";

        @JsonPropertyDescription(
                "The node label whose value names a node's domain. Default: topology.fairlead.dev/NAME,"
                        + " which a NodeProfile's topology can override.")
        @Size(max = 317)
        @ValidationRule(
                value = "self.matches(r'^" + LABEL_KEY + "$')",
                message = "must be the key of a label, such as example.org/rack")
        public @Nullable String label;
    }
}
