package dev.fairlead.cli.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.RestoreProtocol;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description =
                "Puts a backup into a cluster that has Fairlead and no jobs. Jobs that were running are requeued, or fail under noRequeue. If it stops halfway, run it again.",
        footer = {"  fairlead restore --check fairlead-backup.gz", "  fairlead restore --context new fairlead-backup.gz"
        })
public final class Restore implements Callable<Integer> {
    private static final int ROWS_PER_MESSAGE = 2000;
    private static final int STEPS_PER_MESSAGE = 50_000;
    private static final int MOST_NAMED = 20;
    private static final Duration STARTING = Duration.ofMinutes(2);

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Parameters(paramLabel = "FILE", description = "What fairlead backup saved.")
    private Path path = Path.of("");

    @Option(names = "--check", description = "Only check the file and say what it holds. This needs no cluster.")
    private boolean check;

    @Option(names = "--replace-usage", description = "Go on although the cluster has usage of its own, which is lost.")
    private boolean replaceUsage;

    @Option(names = "--skip-refused", description = "Finish without the jobs that the cluster refuses.")
    private boolean skipRefused;

    Restore(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        BackupFile file = new BackupFile(shell.directory().resolve(path));
        BackupContents contents = new BackupContents();
        String id = file.read(contents::add);
        if (!contents.hasOneState()) {
            throw file.damaged("it must have one entry with numbers, usage and ended jobs");
        }
        if (check) {
            shell.out().println(Printable.of(path.toString()) + " is whole, " + contents.summary());
            return 0;
        }
        ClusterSession session = cluster.open();
        PausedOperator operator = pause(session, id);
        try {
            requireNoOtherJobs(session.kube(), Restore::isAnothers);
            fill(session.kube(), operator, file, id, contents);
            operator.end();
        } catch (KubeException | BadInputException failure) {
            throw new BadInputException(Stream.concat(
                            String.valueOf(failure.getMessage()).lines(),
                            Stream.of(
                                    "the restore is unfinished, and nothing is scheduled until you run it again to its end"))
                    .toList());
        }
        awaitScheduling(session);
        shell.out().println("Restored " + Printable.of(path.toString()) + ", " + contents.summary());
        if (contents.underWay() > 0) {
            shell.out().println("The jobs that were under way start again, unless their specs forbid a requeue.");
        }
        return 0;
    }

    /** If a restore that is new fails here, it leaves the cluster as it was. */
    private PausedOperator pause(ClusterSession session, String id) {
        Kube kube = session.kube();
        if (kube.find(ApiPath.raw(LiveApi.LOCATOR_PATH)).isEmpty()) {
            throw new BadInputException(
                    "Fairlead is not installed in this cluster; install the chart, and then restore");
        }
        PausedOperator operator = new PausedOperator(kube, session.live().namespace());
        Optional<String> unfinished = operator.unfinishedBackup();
        if (unfinished.isPresent()) {
            if (!unfinished.get().equals(id)) {
                throw new BadInputException(
                        "the restore of another backup is unfinished; run that again, or see docs/platform-teams/backup.md for how to give it up");
            }
            operator.pause();
            return operator;
        }
        requireNoOtherJobs(kube, _ -> true);
        if (!Backup.state(session).documents().at("/usage/associations").isEmpty() && !replaceUsage) {
            throw new BadInputException(
                    "this cluster has recorded usage, which the backup's would replace; if it is the right cluster, add --replace-usage");
        }
        operator.begin(id);
        try {
            operator.pause();
        } catch (KubeException failure) {
            operator.end();
            throw failure;
        }
        return operator;
    }

    private void fill(Kube kube, PausedOperator operator, BackupFile file, String id, BackupContents contents) {
        // First, so that a restore which is given up leaves no job or row whose number could come again.
        operator.send(RestoreProtocol.Message.NUMBERS, contents.state().at("/numbers/next"));
        new PolicyRestorer(kube, shell).restore(contents.policy);
        contents.namespaces.forEach(namespace -> restoreNamespace(kube, namespace));
        sendHistory(operator, file, id);
        Map<String, Integer> lastAttempts = new HashMap<>();
        contents.jobUids.stream()
                .gather(Gatherers.windowFixed(ROWS_PER_MESSAGE))
                .forEach(some -> lastAttempts.putAll(operator.lastAttempts(some)));
        JobRestorer jobs = new JobRestorer(kube, contents.time(), lastAttempts);
        file.read(id, entry -> {
            if (entry instanceof BackupEntry.Job job) {
                jobs.add(job);
            }
        });
        List<String> refusals = jobs.finish();
        if (!refusals.isEmpty() && !skipRefused) {
            throw new BadInputException(Stream.concat(
                            refusals.stream().limit(MOST_NAMED),
                            Stream.of("jobs that were refused: " + refusals.size()
                                    + "; mend that, or add --skip-refused to do without them"))
                    .toList());
        }
        refusals.forEach(refusal -> shell.warn("not restored: " + refusal));
        operator.send(RestoreProtocol.Message.STATE, jobs.adapted(contents.state()));
    }

    /** If it is refused and is not there already, its jobs are refused in their turn. */
    private void restoreNamespace(Kube kube, BackupEntry.Namespace namespace) {
        try {
            var _ = SavedObjects.createIfAbsent(kube, ApiPath.NAMESPACES, SavedObjects.toCreate(namespace.object()));
        } catch (KubeException failure) {
            if (!SavedObjects.isRefusal(failure)) {
                throw failure;
            }
            shell.warn("not restored: " + failure.getMessage());
        }
    }

    private static void sendHistory(PausedOperator operator, BackupFile file, String id) {
        ArrayNode rows = Json.mapper().createArrayNode();
        AtomicInteger steps = new AtomicInteger();
        file.read(id, entry -> {
            if (entry instanceof BackupEntry.HistoryRow(ObjectNode row)) {
                steps.addAndGet(row.at("/detail/measured/steps").size());
                if (rows.add(row).size() == ROWS_PER_MESSAGE || steps.get() >= STEPS_PER_MESSAGE) {
                    operator.send(RestoreProtocol.Message.HISTORY, rows);
                    rows.removeAll();
                    steps.set(0);
                }
            }
        });
        operator.send(RestoreProtocol.Message.HISTORY, rows);
    }

    /** Whether this cluster's operator has numbered the job. One that comes while it is paused gets its number later. */
    private static boolean isAnothers(JsonNode job) {
        return job.path("status").has("id") && !job.path("status").has("origin");
    }

    private static void requireNoOtherJobs(Kube kube, Predicate<JsonNode> isOther) {
        kube.forEach(ApiPath.JOBS, job -> {
            if (isOther.test(job)) {
                throw new BadInputException("this cluster has jobs of its own, such as " + SavedObjects.describe(job)
                        + ", and a backup goes only into one that has none");
            }
        });
    }

    /** So that the next command finds the live API. */
    private void awaitScheduling(ClusterSession session) {
        Instant deadline = Instant.now().plus(STARTING);
        while (Instant.now().isBefore(deadline)) {
            try {
                session.forgetLiveTimeout();
                session.live().get(LiveApi.HISTORY_STATE, JsonNode.class);
                return;
            } catch (KubeException notYet) {
                LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
            }
        }
        shell.warn("everything is restored, but the operator does not answer yet; run fairlead doctor");
    }
}
