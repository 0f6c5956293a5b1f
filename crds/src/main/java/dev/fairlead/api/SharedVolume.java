package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("A file system that every job mounts. If none of claimName, nfs and hostPath is set, the"
        + " Partition's template must mount it.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
        value = "[has(self.claimName), has(self.nfs), has(self.hostPath)].filter(x, x).size() <= 1",
        message = "set only one of claimName, nfs and hostPath, such as claimName: home")
public final class SharedVolume {
    @JsonPropertyDescription(
            "The path in jobs, such as /home. It must be the same as on the machines where jobs are submitted.")
    @Required
    @Size(max = 1024)
    @ValidationRule(value = Syntax.ABSOLUTE_PATH, message = Syntax.ABSOLUTE_PATH_HINT)
    public String mountPath = "";

    @JsonPropertyDescription("A PersistentVolumeClaim of this name in the job's namespace.")
    @Size(min = 1, max = 253)
    public @Nullable String claimName;

    @JsonPropertyDescription("An NFS export, as server:/path.")
    @Size(max = 1024)
    @ValidationRule(value = "self.matches('^[^/]+:/')", message = "must be server:/path, such as files:/export/home")
    public @Nullable String nfs;

    @JsonPropertyDescription("A directory on the node, for a file system that every node has mounted already.")
    @Size(max = 1024)
    @ValidationRule(value = Syntax.ABSOLUTE_PATH, message = Syntax.ABSOLUTE_PATH_HINT)
    public @Nullable String hostPath;
}
