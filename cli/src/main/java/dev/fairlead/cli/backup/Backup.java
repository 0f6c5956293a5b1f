package dev.fairlead.cli.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description =
                "Saves policy, jobs, their environments, numbers, usage and history in one file, while jobs go on. The file holds Secrets, and only you can read it.",
        footer = {"  fairlead backup fairlead-backup.gz"})
public final class Backup implements Callable<Integer> {
    /** How many requests about jobs are made at once. */
    static final int AT_ONCE = 8;

    /** A job may name anything as its Secret, and some names cannot even be asked for. */
    private static final Pattern SECRET_NAME = Pattern.compile("[a-z0-9][a-z0-9.-]*");

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Parameters(
            paramLabel = "FILE",
            description = "Where to save it. An earlier file is replaced once this one is whole.")
    private Path file = Path.of("");

    private long standIns;

    Backup(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        ClusterSession session = cluster.open();
        BackupContents contents = new BackupContents();
        new BackupFile(shell.directory().resolve(file)).write(out -> collect(session, out.andThen(contents::add)));
        shell.out().println("Saved " + Printable.of(file.toString()) + ", " + contents.summary());
        if (standIns > 0) {
            shell.out()
                    .println("Left out: jobs that stand for other controllers' pods " + standIns
                            + ". Their usage and history are saved, and such pods queue anew after a restore.");
        }
        return 0;
    }

    /** The operator's numbers, usage and ended jobs. */
    static BackupEntry.State state(ClusterSession session) {
        try {
            return new BackupEntry.State(session.live().get(LiveApi.BACKUP_STATE, ObjectNode.class));
        } catch (KubeException failure) {
            throw failure.isNotFound()
                    ? new BadInputException(
                            "this cluster's operator is of a release that has no backups; upgrade the chart first")
                    : failure;
        }
    }

    /**
     * The jobs come first, and as of one moment. An attempt leaves a status only once usage and history have it, so what
     * is read of those afterwards lacks nothing.
     */
    private void collect(ClusterSession session, Consumer<BackupEntry> out) {
        Kube kube = session.kube();
        // As text they take a fraction of the memory.
        List<String> jobs = new ArrayList<>();
        Set<String> namespaces = new TreeSet<>();
        kube.forEach(ApiPath.JOBS, job -> {
            if (job.path("spec").has("workload")) {
                standIns++;
            } else {
                jobs.add(Json.text(trimmed(job)));
                namespaces.add(Metadata.namespace(job));
            }
        });
        out.accept(state(session));
        for (ApiPath kind : BackupEntry.Policy.KINDS.values()) {
            kube.forEach(kind, object -> out.accept(new BackupEntry.Policy(trimmed(object))));
        }
        for (String name : namespaces) {
            kube.find(ApiPath.NAMESPACES.slash(name))
                    .ifPresent(namespace -> out.accept(new BackupEntry.Namespace(trimmed(namespace))));
        }
        jobs.stream()
                .gather(Gatherers.mapConcurrent(AT_ONCE, job -> withSecret(kube, parsed(job))))
                .forEach(out);
        String query = "";
        do {
            JsonNode page =
                    session.live().get(LiveApi.BACKUP_HISTORY + (query.isEmpty() ? "" : "?" + query), JsonNode.class);
            page.path("rows").forEach(row -> out.accept(new BackupEntry.HistoryRow((ObjectNode) row)));
            query = page.path("next").asText();
        } while (!query.isEmpty());
    }

    private BackupEntry.Job withSecret(Kube kube, ObjectNode job) {
        String namespace = Metadata.namespace(job);
        String name = job.at("/spec/environmentSecret").asText();
        if (name.isEmpty()) {
            return new BackupEntry.Job(job, null);
        }
        Optional<JsonNode> secret = SECRET_NAME.matcher(name).matches()
                ? kube.find(ApiPath.SECRETS.in(namespace).slash(name))
                : Optional.empty();
        if (secret.isEmpty() && !job.path("status").has("endTime")) {
            shell.warn(
                    SavedObjects.describe(job) + " is saved without its environment, since there is no Secret " + name);
        }
        return new BackupEntry.Job(job, secret.map(Backup::trimmed).orElse(null));
    }

    private static ObjectNode trimmed(JsonNode object) {
        ObjectNode tree = (ObjectNode) object;
        tree.withObjectProperty("metadata").remove("managedFields");
        return tree;
    }

    private static ObjectNode parsed(String job) {
        try {
            return Json.mapper().readValue(job, ObjectNode.class);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
