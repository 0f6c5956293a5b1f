package dev.fairlead.e2e.harness;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** The metadata and spec of a pod that joins the queue. It runs {@link Job#HOLD} unless it is given other work. */
public final class PodTemplate {
    private final ObjectNode json;

    private PodTemplate(ObjectNode json) {
        this.json = json;
    }

    public static PodTemplate withoutGpus() {
        return new PodTemplate(Yaml.mapping("""
                        metadata: {annotations: {}}
                        spec:
                          schedulerName: fairlead
                          terminationGracePeriodSeconds: 1
                          containers: [{name: main, image: 'busybox:1', resources: {requests: {cpu: 100m, memory: 64Mi}}}]
                        """)).running(Job.HOLD);
    }

    /** Takes the request as a BatchJob's gres has it: {@code gpu:1} or {@code shard:a100:2}. */
    public static PodTemplate asking(String gres) {
        String[] parts = gres.split(":", -1);
        PodTemplate counted = withoutGpus()
                .withContainer(
                        "resources: {limits: {fairlead.dev/%s: %s}}".formatted(parts[0], parts[parts.length - 1]));
        return parts.length == 3 ? counted.annotated("gpu-type", parts[1]) : counted;
    }

    /** With one of Fairlead's annotations: {@code annotated("time", "5m")}. */
    public PodTemplate annotated(String name, String value) {
        return withAnnotation("fairlead.dev/" + name, value);
    }

    public PodTemplate withAnnotation(String key, String value) {
        ObjectNode copy = json();
        copy.withObject("/metadata/annotations").put(key, value);
        return new PodTemplate(copy);
    }

    public PodTemplate running(String shell) {
        ObjectNode copy = json();
        copy.withObject("/spec/containers/0")
                .putArray("command")
                .add("sh")
                .add("-c")
                .add(shell);
        return new PodTemplate(copy);
    }

    /** With these fields laid over its spec. */
    public PodTemplate withSpec(String fields) {
        return with("/spec", fields);
    }

    /** With these fields laid over its container's. */
    public PodTemplate withContainer(String fields) {
        return with("/spec/containers/0", fields);
    }

    public PodTemplate labelled(String labels) {
        return with("/metadata/labels", labels);
    }

    /** A copy. */
    public ObjectNode json() {
        return json.deepCopy();
    }

    private PodTemplate with(String pointer, String fields) {
        ObjectNode copy = json();
        Yaml.layOver(copy.withObject(pointer), Yaml.mapping(fields));
        return new PodTemplate(copy);
    }
}
