package dev.fairlead.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** Saves what is needed to understand a failure once the cluster is gone. */
final class FailureLogs {
    private final Path directory;

    private FailureLogs(Path directory) {
        this.directory = directory;
    }

    static Path save(String test, String namespace) {
        FailureLogs logs = new FailureLogs(Checkout.file("e2e/target/failures/" + test));
        logs.ask("overview.txt", "get", "nodes,pods,fairlead", "--all-namespaces", "--output=wide");
        logs.ask("objects.yaml", "get", "fairlead,nodes", "--all-namespaces", "--output=yaml");
        logs.ask("pods.yaml", "get", "pods", "--all-namespaces", "--output=yaml");
        logs.ask("events.txt", "events", "--all-namespaces");
        for (String each : List.of(Release.NAMESPACE, namespace)) {
            Pod.list(each, "").forEach(logs::saveLogs);
        }
        return logs.directory;
    }

    private void saveLogs(Pod pod) {
        // The API server would wait long for a kubelet that is stopped or cut off.
        if (!Api.get("/api/v1/nodes/" + pod.node()).findValuesAsText("reason").contains("KubeletReady")) {
            return;
        }
        pod.containerStatuses().forEach(status -> {
            String container = status.path("name").asText();
            String file = pod.name() + "." + container;
            write(file + ".log", () -> pod.log(container));
            if (status.path("restartCount").asInt() > 0) {
                write(file + ".previous.log", () -> pod.log(container + "&previous=true"));
            }
        });
    }

    private void ask(String file, String... arguments) {
        write(file, () -> {
            Command command = Kubectl.ADMINISTRATOR.attempt(arguments);
            return command.output() + command.errors();
        });
    }

    private void write(String file, Supplier<String> source) {
        String text;
        try {
            text = source.get();
        } catch (AssertionError | RuntimeException unavailable) {
            text = unavailable.toString();
        }
        try {
            Files.writeString(Files.createDirectories(directory).resolve(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
