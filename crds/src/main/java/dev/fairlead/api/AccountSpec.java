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

@JsonClassDescription(
        "What sacctmgr knows of an account. One named root holds cluster-wide limits and the members directly"
                + " under the root.")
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

    @JsonPropertyDescription("Anyone whom no Account lists may charge this one, with one share each.")
    @JsonProperty("default")
    public @Nullable Boolean isDefault;

    @JsonPropertyDescription("The users who may charge it.")
    @Size(max = 4000)
    public List<Member> users = List.of();

    @JsonPropertyDescription(
            "The namespaces whose jobs may charge it. Each has one place in the share tree, for all its jobs"
                    + " whose user is not listed.")
    @Size(max = 1000)
    public List<Member> namespaces = List.of();

    public static final class Member extends AssociationSpec {
        @JsonPropertyDescription("Its name.")
        @Required
        @Size(min = 1, max = 253)
        public String name = "";

        @JsonPropertyDescription(
                "The one Partition that this entry is for. It has shares, usage, limits and QOS of its own, and there"
                        + " it takes the place of their entry that names none. Default: every partition.")
        @Size(min = 1, max = 253)
        public @Nullable String partition;

        @JsonPropertyDescription(
                "Jobs of theirs that name no account charge this one. Default: the first by name that lists them.")
        @JsonProperty("default")
        public @Nullable Boolean isDefault;
    }
}
