package dev.fairlead.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pods of a workload that are alike. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PodSetSpec(
        @JsonPropertyDescription("Its name, which is unique in the job.") @Required
        String name,

        @JsonPropertyDescription(
                "The pods' role according to their labels, such as worker. Several sets may have the same role.")
        String role,

        @JsonPropertyDescription("How many pods it has.") @Required @Min(1)
        int count,

        @JsonPropertyDescription(
                "Whether its pods are created only after the others are running. Their resources are held"
                        + " from the start.")
        boolean later,

        @JsonPropertyDescription(
                "Whether its pods cannot share a node, because of their host ports or their anti-affinity.")
        boolean onePerNode,

        @JsonPropertyDescription("What each pod requests in all, as kube-scheduler counts it: cpu, memory, its GPU"
                + " resource and any others, each as a quantity.")
        Map<String, String> requests,

        @JsonPropertyDescription("The type that its cards must have, such as h100.") @Nullable
        String gpuType,

        @JsonPropertyDescription("Whether its pods ask for nvidia.com/gpu in several containers or in an init"
                + " container, which only NVIDIA's device plugin serves.")
        boolean needsNvidiaPlugin,

        @JsonPropertyDescription("Its pods' node selector.") Map<String, String> nodeSelector,
        @JsonPropertyDescription("Its pods' tolerations.") List<Toleration> tolerations,

        @JsonPropertyDescription("Its pods' required node affinity, with that of their bound volumes. A node must meet"
                + " one of these terms, if there are any.")
        List<NodeSelectorTerm> nodeAffinity,

        @JsonPropertyDescription("The PersistentVolumeClaims whose volumes have narrowed nodeAffinity.")
        List<String> claims,

        @JsonPropertyDescription("Its pods' terminationGracePeriodSeconds.")
        long graceSeconds,

        @JsonPropertyDescription("How close together its pods are to be.") @Nullable
        PodSetTopology topology) {

    public PodSetSpec {
        role = requireNonNullElse(role, "");
        requests = Map.copyOf(requireNonNullElse(requests, Map.of()));
        nodeSelector = Map.copyOf(requireNonNullElse(nodeSelector, Map.of()));
        tolerations = List.copyOf(requireNonNullElse(tolerations, List.of()));
        nodeAffinity = List.copyOf(requireNonNullElse(nodeAffinity, List.of()));
        claims = List.copyOf(requireNonNullElse(claims, List.of()));
    }

    public PodSetSpec(
            String name,
            String role,
            int count,
            boolean later,
            boolean onePerNode,
            Map<String, String> requests,
            @Nullable String gpuType,
            boolean needsNvidiaPlugin,
            Map<String, String> nodeSelector,
            List<Toleration> tolerations,
            List<NodeSelectorTerm> nodeAffinity,
            List<String> claims,
            long graceSeconds) {
        this(
                name,
                role,
                count,
                later,
                onePerNode,
                requests,
                gpuType,
                needsNvidiaPlugin,
                nodeSelector,
                tolerations,
                nodeAffinity,
                claims,
                graceSeconds,
                null);
    }

    public PodSetSpec with(String newName, int newCount, boolean isLater) {
        return new PodSetSpec(
                newName,
                role,
                newCount,
                isLater,
                onePerNode,
                requests,
                gpuType,
                needsNvidiaPlugin,
                nodeSelector,
                tolerations,
                nodeAffinity,
                claims,
                graceSeconds,
                topology);
    }

    public PodSetSpec withVolumes(List<NodeSelectorTerm> narrowed, List<String> boundClaims) {
        return new PodSetSpec(
                name,
                role,
                count,
                later,
                onePerNode,
                requests,
                gpuType,
                needsNvidiaPlugin,
                nodeSelector,
                tolerations,
                narrowed,
                boundClaims,
                graceSeconds,
                topology);
    }
}
