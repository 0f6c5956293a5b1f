package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("Who the person is to Kubernetes and to the shared file systems.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
        value = "has(self.uid) || !(has(self.groups) || has(self.home) || has(self.shell))",
        message = "groups, home and shell need a uid, such as uid: 1001",
        fieldPath = ".uid")
public final class IdentitySpec {
    private static final String ID = "self >= 0 && self <= 2147483647";
    private static final String ID_HINT = "must be from 0 to 2147483647, such as 1001";
    private static final String PASSWD_PATH = "self.matches(r'^/[^:\\n]*$')";
    private static final String PASSWD_PATH_HINT = "must be an absolute path without a colon, such as /home/alice";

    public static final class PosixGroup {
        @JsonPropertyDescription("The group's name.")
        @Required
        @Size(max = 253)
        @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
        public String name = "";

        @JsonPropertyDescription("The group's number.")
        @Required
        @ValidationRule(value = ID, message = ID_HINT)
        public long gid;
    }

    @JsonPropertyDescription("The person's short name, if Kubernetes does not allow it as metadata.name.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String slurmName;

    @JsonPropertyDescription(
            "Their Kubernetes user names, as kubectl auth whoami prints them. The short name is always included.")
    @Size(max = 64)
    public List<@Size(min = 1, max = 253) String> kubernetesUsers = List.of();

    @JsonPropertyDescription("The uid of their jobs, whatever a template says. Default: the template's or the image's.")
    @ValidationRule(value = ID, message = ID_HINT)
    public @Nullable Long uid;

    @JsonPropertyDescription(
            "Their groups, the primary one first. Default: one group, with their short name as its name and"
                    + " their uid as its gid.")
    @Size(max = 256)
    public List<PosixGroup> groups = List.of();

    @JsonPropertyDescription("Their home directory. Default: /home/ and the short name.")
    @Size(max = 1024)
    @ValidationRule(value = PASSWD_PATH, message = PASSWD_PATH_HINT)
    public @Nullable String home;

    @JsonPropertyDescription("Their login shell. Default: /bin/sh.")
    @Size(max = 1024)
    @ValidationRule(value = PASSWD_PATH, message = PASSWD_PATH_HINT)
    public @Nullable String shell;
}
