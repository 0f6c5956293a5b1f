package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an Account and each of its members have in common. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public class AssociationSpec {
    @JsonPropertyDescription(
            "Its claim on the cluster against those of its siblings, or parent to stand as its parent does."
                    + " Default: 1.")
    @ValidationRule(value = PolicySyntax.SHARES, message = PolicySyntax.SHARES_HINT)
    public @Nullable IntOrString shares;

    @JsonPropertyDescription("Its association priority. Default: that of the account above.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer priority;

    @JsonPropertyDescription(
            "The QOS that its jobs may use. Default: those of the account above, and in the end only the default"
                    + " QOS.")
    @Size(max = 32)
    public List<@Size(max = 253) String> qos = List.of();

    @JsonPropertyDescription(
            "The QOS of jobs that name none. Default: that of the account above, and in the end normal.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String defaultQos;

    @JsonPropertyDescription(
            "Its limits. Those of the accounts above hold too: every grp limit, and of each max limit the"
                    + " nearest.")
    public @Nullable LimitsSpec limits;

    @JsonPropertyDescription(
            "Usage from before Fairlead, as sshare's RawUsage; on an Account, that of its former users."
                    + " It is added once, and then decays. If the value changes, the difference is added.")
    @Min(0)
    public @Nullable Long importedUsage;

    @JsonPropertyDescription(
            "The resource-minutes that it spent of grpTresMins before Fairlead, such as cpu=600,gres/gpu=60;"
                    + " on an Account, those of its former users."
                    + " They are added once, and if a value changes, the difference is.")
    @Size(max = 4096)
    public @Nullable String importedTresMinutes;

    @JsonPropertyDescription("Likewise the seconds that it spent of grpWall.")
    @Min(0)
    public @Nullable Long importedWallSeconds;
}
