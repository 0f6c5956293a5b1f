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
            "Its fair-share weight, relative to the others under the same parent. The word parent uses the"
                    + " parent account's fair share instead. Default: 1.")
    @ValidationRule(value = PolicySyntax.SHARES, message = PolicySyntax.SHARES_HINT)
    public @Nullable IntOrString shares;

    @JsonPropertyDescription("Its association priority. Default: that of the account above.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer priority;

    @JsonPropertyDescription(
            "The QOS that its jobs may use. Default: those of the nearest account above that lists any, or"
                    + " else only the default QOS.")
    @Size(max = 32)
    public List<@Size(max = 253) String> qos = List.of();

    @JsonPropertyDescription(
            "The QOS of jobs that name none. Default: that of the nearest account above that sets one, or else normal.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String defaultQos;

    @JsonPropertyDescription(
            "Its limits. The grp limits of all the accounts above apply too. A max limit that is unset is"
                    + " inherited from the nearest account that sets it.")
    public @Nullable LimitsSpec limits;

    @JsonPropertyDescription(
            "Usage from before Fairlead, as in sshare's RawUsage column. On an Account, give only the usage"
                    + " of its former users. It is counted once, and then decays. If you change the value, only the"
                    + " difference is added.")
    @Min(0)
    public @Nullable Long importedUsage;

    @JsonPropertyDescription("The part of the grpTresMins budget that was spent before Fairlead, such as"
            + " cpu=600,gres/gpu=60. On an Account, give only what its former users spent. It is counted once."
            + " If you change a value, only the difference is added.")
    @Size(max = 4096)
    public @Nullable String importedTresMinutes;

    @JsonPropertyDescription(
            "The seconds of the grpWall budget that were spent before Fairlead. They are counted once, like"
                    + " importedTresMinutes.")
    @Min(0)
    public @Nullable Long importedWallSeconds;
}
