package dev.fairlead.cli.session;

import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.shell.Shell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin that chooses a cluster: kubectl's options, in long form since Slurm has the short ones. */
public final class ClusterOptions {
    private final Shell shell;

    @Option(
            names = "--from",
            paramLabel = "PATH",
            order = 900,
            description =
                    "Answer for the idle cluster that these manifests or Slurm files describe, with no Kubernetes.")
    private List<Path> from = new ArrayList<>();

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            order = 901,
            description = "In place of $KUBECONFIG or ~/.kube/config.")
    private @Nullable String kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", order = 902, description = "In place of the current context.")
    private @Nullable String context;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            order = 903,
            description = "In place of the context's namespace.")
    private @Nullable String namespace;

    /** Slurm's clients pass it on; the context chooses the cluster. */
    @Option(
            names = {"-M", "--clusters"},
            hidden = true)
    private @Nullable String clusters;

    public ClusterOptions(Shell shell) {
        this.shell = shell;
    }

    /** The line that Slurm prints above a table when clusters are named, and that Open OnDemand skips unread. */
    public Optional<String> heading() {
        return Optional.ofNullable(clusters)
                .map(names ->
                        "CLUSTER: " + (names.matches("(?i)all|.*,.*") ? ReportedCluster.NAME : Printable.of(names)));
    }

    public ClusterSession open() {
        return new ClusterSession(shell, from, kubeconfig, context, namespace);
    }
}
