package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.GzippedText;
import dev.fairlead.step.StepEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the operator mounts what in a job's pod. */
record PodPaths(Path root) {

    /** The runtime, the programs and their launchers. */
    Path programs() {
        return root.resolve("agent");
    }

    /** One of the pod's annotations, which the kubelet keeps up to date. */
    Path told(String name) {
        return root.resolve("job").resolve(name);
    }

    /** A file in memory that only this pod's containers see. */
    Path scratch(String name) {
        return root.resolve("run").resolve(name);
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

    Briefing briefing() throws IOException {
        return Briefing.parse(GzippedText.decodeIfEncoded(Files.readString(told("briefing"))));
    }

    /** The container's termination message, which reaches the operator with no right to the API. */
    void leaveLastWords(String words) {
        try {
            Files.writeString(root.resolveSibling("dev/termination-log"), words);
        } catch (IOException failure) {
            System.err.println("fairlead: error: cannot write the termination message: " + failure);
        }
    }
}
