package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.GzippedText;
import dev.fairlead.step.StepEvent;
import dev.fairlead.step.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Where the operator mounts what in a job's pod. */
record PodPaths(Path root) {

    /** The runtime, the programs and their launchers. */
    Path programs() {
        return root.resolve("agent");
    }

    /** One of the pod's annotations, which the kubelet keeps up to date. */
    Path annotation(String name) {
        return root.resolve("job").resolve(name);
    }

    /** A file in memory that only this pod's containers see. */
    Path scratch(String name) {
        return root.resolve("run").resolve(name);
    }

    /** Where this pod's agent listens. It exists once the agent has started. */
    Path socket() {
        return scratch("socket");
    }

    Path stepLog() {
        return root.resolve("steps").resolve(StepEvent.FILE);
    }

    /** The submitter's variables. Only the setup container has this mount. */
    Path secret() {
        return root.resolve("secret/environment");
    }

    /** The container's own, beside the root. */
    Path cgroup() {
        return root.resolveSibling("sys/fs/cgroup");
    }

    /** Where the setup container leaves the submitter's variables for the job's container. */
    Path environment() {
        return scratch("environment");
    }

    /** Empty if the submitter exported none. */
    Map<String, String> exportedVariables() throws IOException {
        return Files.exists(environment())
                ? Variables.unpack(new String(Files.readAllBytes(environment()), UTF_8))
                : Map.of();
    }

    Briefing briefing() throws IOException {
        return Briefing.parse(GzippedText.decodeIfEncoded(Files.readString(annotation("briefing"))));
    }

    /** It reaches the operator through the pod's status, so the job needs no right to the API. */
    void writeTerminationMessage(String message) {
        try {
            Files.writeString(root.resolveSibling("dev/termination-log"), message);
        } catch (IOException failure) {
            System.err.println("fairlead: error: cannot write the termination message: " + failure);
        }
    }
}
