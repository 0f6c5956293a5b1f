package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("An account's settings, as in sacctmgr. The Account named root holds the cluster-wide limits and"
        + " the members that are directly under the root.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class AccountSpec extends AssociationSpec {
    @JsonPropertyDescription(
            "The name by which jobs and other objects refer to this account, if Kubernetes does not allow it as"
                    + " metadata.name.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String slurmName;

    @JsonPropertyDescription("The Account above this one. Default: root.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String parent;

    @JsonPropertyDescription("Makes this the account of everyone whom no Account lists. Each of them gets one share.")
    @JsonProperty("default")
    public @Nullable Boolean isDefault;

    @JsonPropertyDescription("The users who may charge it.")
    @Size(max = 4000)
    public List<Member> users = List.of();

    @JsonPropertyDescription(
            "The namespaces whose jobs may charge it. A namespace is one member of the share tree, and is"
                    + " charged for those of its jobs whose user is not listed.")
    @Size(max = 1000)
    public List<Member> namespaces = List.of();

    public static final class Member extends AssociationSpec {
        @JsonPropertyDescription("The name of the user or namespace.")
        @Required
        @Size(min = 1, max = 253)
        public String name = "";

        @JsonPropertyDescription(
                "Restricts this entry to one Partition. It then has its own shares, usage, limits and QOS,"
                        + " and applies there instead of the member's entry without a partition. Default: every"
                        + " partition.")
        @Size(min = 1, max = 253)
        public @Nullable String partition;

        @JsonPropertyDescription("Makes this the member's default account, for jobs that name none. Default: the first"
                + " Account, by name, that lists the member.")
        @JsonProperty("default")
        public @Nullable Boolean isDefault;
    }
}
