package dev.fairlead.cli.site;

import dev.fairlead.api.live.HistoryState;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PersonRow;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.print.JsonOptions;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.LiveClient;
import dev.fairlead.cli.shell.Shell;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The {@code ping} of scontrol and of sacctmgr. Each returns the exit code. */
record Ping(ClusterSession session, Shell shell, JsonOptions options) {

    /** The operator stands for slurmctld. It answers this route only once it schedules. */
    int controller() {
        return report("scontrol", "Slurmctld", "controller-ping", () -> {
            var _ = session.ask(LiveApi.PERSON + "?user=ping", PersonRow.class);
            return Optional.empty();
        });
    }

    /** History stands for slurmdbd. */
    int database() {
        return report(
                "sacctmgr",
                "slurmdbd",
                "database-ping",
                () -> session.isDescribed()
                        ? Optional.empty()
                        : Optional.ofNullable(session.ask(LiveApi.HISTORY_STATE, HistoryState.class)
                                .problem()));
    }

    private int report(String command, String daemon, String kind, Supplier<Optional<String>> probe) {
        long began = System.nanoTime();
        Optional<String> problem = problemOf(probe);
        long micros = TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - began);
        String state = problem.isEmpty() ? "UP" : "DOWN";
        problem.ifPresent(shell::warn);
        if (options.isWanted()) {
            SlurmJson json = options.form(command, shell);
            SlurmObject ping = json.object(kind)
                    .set("hostname", ReportedCluster.NAME)
                    .set("pinged", state)
                    .set("responding", problem.isEmpty())
                    .set("latency", micros);
            json.print(json.answer().setRows("pings", json.rows(List.of(ping), each -> each)));
        } else {
            shell.out().println(daemon + "(primary) at " + ReportedCluster.NAME + " is " + state);
        }
        return problem.isEmpty() ? 0 : 1;
    }

    /** Someone who may not ask learns nothing of whether it is up. */
    private static Optional<String> problemOf(Supplier<Optional<String>> probe) {
        try {
            return probe.get();
        } catch (KubeException failure) {
            if (failure instanceof LiveClient.Unavailable away
                    && away.reason() == LiveClient.Unavailable.Reason.FORBIDDEN) {
                throw failure;
            }
            return Optional.of(String.valueOf(failure.getMessage()));
        }
    }
}
