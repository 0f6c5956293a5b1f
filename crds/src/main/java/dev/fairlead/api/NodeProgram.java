package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An administrator's container that runs once on a node: a prolog, an epilog or a health check. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public class NodeProgram {
    /** The timeout of a program that names none. */
    public static final String DEFAULT_TIMEOUT = "60s";

    @JsonPropertyDescription(
            "The container, which runs in a pod in Fairlead's namespace. It passes if it exits with 0. It"
                    + " needs no name, and may set resource limits but no requests.")
    @Required
    @SchemaFrom(type = Container.class)
    @ValidationRule(value = "has(self.image) && self.image != ''", message = "must name an image")
    @ValidationRule(
            value = "!has(self.resources) || !has(self.resources.requests)",
            message = "must not set resources.requests, since it has to fit on a full node; set limits alone")
    @ValidationRule(
            value = "!has(self.restartPolicy)",
            message = "must not set restartPolicy, since it runs once each time")
    public @Nullable ObjectNode container;

    @JsonPropertyDescription(
            "The volumes that the container mounts. Claims, ConfigMaps and Secrets come from Fairlead's namespace.")
    @Size(max = 64)
    public List<Volume> volumes = List.of();

    @JsonPropertyDescription("Whether it sees the node's processes.")
    public @Nullable Boolean hostPID;

    @JsonPropertyDescription("Whether it shares the node's IPC namespace.")
    public @Nullable Boolean hostIPC;

    @JsonPropertyDescription("Whether it uses the node's network.")
    public @Nullable Boolean hostNetwork;

    @JsonPropertyDescription("The RuntimeClass of its pod, such as nvidia.")
    @Size(max = 253)
    public @Nullable String runtimeClassName;

    @JsonPropertyDescription("Secrets in Fairlead's namespace with which to pull its image.")
    @Size(max = 16)
    public List<LocalObjectReference> imagePullSecrets = List.of();

    @JsonPropertyDescription(
            "How long it may take before it counts as failed. The time starts when its pod is created, so"
                    + " it includes pulling the image. Default: 60s.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    @ValidationRule(value = PolicySyntax.NOT_ZERO, message = PolicySyntax.NOT_ZERO_HINT)
    public @Nullable String timeout;
}
