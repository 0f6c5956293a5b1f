package dev.fairlead.extender;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.fairlead.api.ApiJson;
import dev.fairlead.api.PodAllocation;
import java.io.IOException;

/**
 * Shows kube-scheduler an adopted pod with the affinity to its node that a BatchJob's pod has, and that an existing pod
 * cannot be given. It then checks that node alone, and not every node of the cluster.
 */
final class NodePinning {
    private static final ObjectMapper JSON = new ObjectMapper(ApiJson.newFactory());
    private static final String TERMS =
            "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

    private NodePinning() {}

    /** Takes and returns a watch event. */
    static byte[] apply(byte[] line) throws IOException {
        if (!new String(line, ISO_8859_1).contains(PodAllocation.ADOPTED_ANNOTATION)) {
            return line;
        }
        JsonNode event = JSON.readTree(line);
        JsonNode pod = event.path("object");
        JsonNode annotations = pod.at("/metadata/annotations");
        // A spread is counted over the nodes that the affinity allows, so on one node it would always hold.
        if (!annotations.has(PodAllocation.ADOPTED_ANNOTATION)
                || pod.path("spec").has("nodeName")
                || pod.path("spec").has("topologySpreadConstraints")) {
            return line;
        }
        PodAllocation allocation = PodAllocation.parse(
                        annotations.path(PodAllocation.ANNOTATION).asText())
                .orElse(null);
        if (allocation == null) {
            return line;
        }
        ArrayNode terms = pod.withArray(TERMS);
        if (terms.isEmpty()) {
            terms.addObject();
        }
        for (JsonNode term : terms) {
            term.withArrayProperty("matchFields")
                    .addObject()
                    .put("key", "metadata.name")
                    .put("operator", "In")
                    .putArray("values")
                    .add(allocation.node());
        }
        return JSON.writeValueAsBytes(event);
    }
}
