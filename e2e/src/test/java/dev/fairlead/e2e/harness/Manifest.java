package dev.fairlead.e2e.harness;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** An object of Kubernetes' own that is or makes pods. */
public record Manifest(ObjectNode json) {
    public static Manifest pod(String name, PodTemplate template) {
        return of("v1", "Pod", name, template.withSpec("restartPolicy: Never").json());
    }

    /** Pods of one group, named after it and numbered from 0. The size may be more than there are. */
    public static List<Manifest> podGroup(String name, int size, List<PodTemplate> members) {
        return IntStream.range(0, members.size())
                .mapToObj(index -> pod(
                        name + "-" + index,
                        members.get(index)
                                .annotated("pod-group", name)
                                .annotated("pod-group-size", String.valueOf(size))))
                .toList();
    }

    /** A batch/v1 Job with these fields in its spec. */
    public static Manifest job(String name, String fields, PodTemplate template) {
        return owner("batch/v1", "Job", name, fields, template.withSpec("restartPolicy: Never"));
    }

    /** The fields of a Job whose pods all run at once. */
    public static String indexed(int pods) {
        return "completionMode: Indexed, completions: %d, parallelism: %d".formatted(pods, pods);
    }

    public static Manifest deployment(String name, int replicas, PodTemplate template) {
        return replicated("Deployment", name, "replicas: " + replicas, template);
    }

    public static Manifest statefulSet(String name, int replicas, PodTemplate template) {
        return replicated("StatefulSet", name, "replicas: " + replicas + ", serviceName: " + name, template);
    }

    /** An object of any kind, with this metadata and spec. */
    public static Manifest of(String apiVersion, String kind, String name, ObjectNode body) {
        ObjectNode json = body.deepCopy().put("apiVersion", apiVersion).put("kind", kind);
        json.withObject("/metadata").put("name", name);
        return new Manifest(json);
    }

    public String name() {
        return json.at("/metadata/name").asText();
    }

    /** The path in the {@link Api} at which it is created. */
    public String collection(String namespace) {
        String version = json.path("apiVersion").asText();
        return "%s/%s/namespaces/%s/%ss"
                .formatted(
                        version.contains("/") ? "/apis" : "/api",
                        version,
                        namespace,
                        json.path("kind").asText().toLowerCase(Locale.ROOT));
    }

    public String path(String namespace) {
        return collection(namespace) + "/" + name();
    }

    /** Its pods go too, which those of a Job would not by default. */
    public void delete(String namespace) {
        Api.delete(path(namespace) + "?propagationPolicy=Background");
    }

    private static Manifest replicated(String kind, String name, String fields, PodTemplate template) {
        String selector = ", selector: {matchLabels: {app: " + name + "}}";
        return owner("apps/v1", kind, name, fields + selector, template.labelled("app: " + name));
    }

    private static Manifest owner(String apiVersion, String kind, String name, String fields, PodTemplate template) {
        ObjectNode body = Yaml.mapping("spec: {" + fields + "}");
        body.withObject("/spec").set("template", template.json());
        return of(apiVersion, kind, name, body);
    }
}
