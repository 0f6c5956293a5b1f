package dev.fairlead.cli.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;

/** The condition Ready of a pod, an inventory or a policy object. One that is absent is unknown. */
public record ReadyCondition(Status status, String reason, String message) {
    public enum Status {
        TRUE,
        FALSE,
        UNKNOWN
    }

    public static ReadyCondition of(JsonNode object) {
        JsonNode ready = object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals("Ready"))
                .findFirst()
                .orElse(MissingNode.getInstance());
        Status status = switch (ready.path("status").asText()) {
            case "True" -> Status.TRUE;
            case "False" -> Status.FALSE;
            default -> Status.UNKNOWN;
        };
        return new ReadyCondition(
                status, ready.path("reason").asText(), ready.path("message").asText());
    }
}
