package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes that an autoscaler can add under a NodeProfile's selector. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class NodePoolSpec {
    /** Its groups are the key, the value and the effect. */
    public static final String TAINT_PATTERN = "^(\\w[\\w./-]*)(?:=([\\w.-]*))?:(NoSchedule|NoExecute)$";

    @JsonPropertyDescription("The most nodes that the pool may have, counting those that exist.")
    @Required
    @ValidationRule(value = "self >= 0 && self <= 5000", message = "must be a count from 0 to 5000, such as 16")
    public @Nullable Integer maxNodes;

    @JsonPropertyDescription("What a new node has left for jobs after its DaemonSets, such as {cpu: 94, memory: 900Gi}."
            + " Include nvidia.com/gpu only if NVIDIA's device plugin serves the nodes.")
    @Required
    @Size(max = 32)
    @ValidationRule(
            value = "'cpu' in self && 'memory' in self",
            message = "must give cpu and memory, such as {cpu: 94, memory: 900Gi}")
    public Map<String, IntOrString> allocatable = Map.of();

    @JsonPropertyDescription(
            "The memory of each card, such as 80Gi. Without it, no node is added for a job that asks for vram.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString gpuMemory;

    @JsonPropertyDescription("The labels that a new node has besides those of nodeSelector. List those that partitions,"
            + " other profiles, jobs or the topology depend on.")
    @Size(max = 64)
    public Map<String, String> labels = Map.of();

    @JsonPropertyDescription("The taints that a new node keeps, such as nvidia.com/gpu=present:NoSchedule.")
    @Size(max = 16)
    @ValidationRule(
            value = "self.all(t, t.matches(r'" + TAINT_PATTERN + "'))",
            message = "each must be key[=value]:NoSchedule or key[=value]:NoExecute")
    public List<@Size(max = 400) String> taints = List.of();

    @JsonPropertyDescription("How long it takes from asking for a node until it can run a job. Default: 5m.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    @ValidationRule(value = PolicySyntax.NOT_ZERO, message = PolicySyntax.NOT_ZERO_HINT)
    public @Nullable String bootTime;

    @JsonPropertyDescription(
            "How long to wait for a node before giving up on it (ResumeTimeout). Default: bootTime plus 15m.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    @ValidationRule(value = PolicySyntax.NOT_ZERO, message = PolicySyntax.NOT_ZERO_HINT)
    public @Nullable String timeout;

    @JsonPropertyDescription(
            "How long to wait after a failure before asking for nodes again. It doubles with each failure"
                    + " in a row, up to 32 times this value. Default: 1m.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    @ValidationRule(value = PolicySyntax.NOT_ZERO, message = PolicySyntax.NOT_ZERO_HINT)
    public @Nullable String backoff;

    @JsonPropertyDescription("Ask for nodes with ProvisioningRequests. Default: ask with placeholder pods.")
    public @Nullable ProvisioningRequest provisioningRequest;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class ProvisioningRequest {
        @JsonPropertyDescription("The provisioning class. Default: best-effort-atomic-scale-up.autoscaling.x-k8s.io.")
        @Size(max = 253)
        public @Nullable String className;

        @JsonPropertyDescription("The parameters of that class.")
        @Size(max = 100)
        public Map<String, String> parameters = Map.of();
    }
}
