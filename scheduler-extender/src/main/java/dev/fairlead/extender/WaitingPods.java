package dev.fairlead.extender;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.fairlead.api.PodAllocation;
import java.io.IOException;

/** Recognises the pods that kube-scheduler must not see, reading no more of their JSON than it has to. */
final class WaitingPods {
    private WaitingPods() {}

    /** Whether the pod at whose opening brace the parser stands has neither an allocation nor a node. */
    static boolean isWaiting(JsonParser pod) throws IOException {
        for (String field = pod.nextFieldName(); field != null; field = pod.nextFieldName()) {
            pod.nextToken();
            boolean placed = switch (field) {
                case "metadata" -> has(pod, 0, "annotations", PodAllocation.ANNOTATION);
                case "spec" -> has(pod, 0, "nodeName");
                default -> false;
            };
            if (placed) {
                return false;
            }
            pod.skipChildren();
        }
        return true;
    }

    /** Reads to the end of the current object, unless it finds the path. The API server leaves out empty fields. */
    private static boolean has(JsonParser json, int depth, String... path) throws IOException {
        if (!json.hasToken(JsonToken.START_OBJECT)) {
            return false;
        }
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            json.nextToken();
            if (field.equals(path[depth]) && (depth == path.length - 1 || has(json, depth + 1, path))) {
                return true;
            }
            json.skipChildren();
        }
        return false;
    }
}
