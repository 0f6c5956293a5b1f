package dev.fairlead.cli.kube;

import com.fasterxml.jackson.databind.JsonNode;

/** Reads an object's metadata. What is absent is empty. */
public final class Metadata {
    private Metadata() {}

    public static String name(JsonNode object) {
        return object.at("/metadata/name").asText();
    }

    public static String namespace(JsonNode object) {
        return object.at("/metadata/namespace").asText();
    }

    public static String uid(JsonNode object) {
        return object.at("/metadata/uid").asText();
    }

    public static String label(JsonNode object, String key) {
        return object.at("/metadata/labels").path(key).asText();
    }

    public static String annotation(JsonNode object, String key) {
        return object.at("/metadata/annotations").path(key).asText();
    }
}
