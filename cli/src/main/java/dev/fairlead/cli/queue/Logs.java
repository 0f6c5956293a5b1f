package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobLookup;
import dev.fairlead.cli.session.JobPods;
import dev.fairlead.cli.shell.Shell;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "logs",
        description = "Prints what a job has printed.",
        footer = {"  fairlead logs -f 42", "  fairlead logs 43_7"})
public final class Logs implements Callable<Integer> {
    private static final Duration POLL = Duration.ofMillis(500);

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Parameters(paramLabel = "JOB", description = "Its id, that of a task, or its name.")
    private String job = "";

    @Option(
            names = {"-f", "--follow"},
            description = "Wait for it to start, and go on until it ends.")
    private boolean follow;

    @Option(names = "--rank", paramLabel = "N", description = "The log of another pod than the first, from 0.")
    private int rank;

    Logs(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() throws InterruptedException {
        ClusterSession session = cluster.open();
        while (true) {
            JobRow row = JobLookup.inAnyState(session, job);
            JobPods pods = new JobPods(session.kube(), row.namespace(), row.id());
            Optional<ApiPath> pod =
                    pods.startedPod(row.tasks() == null ? null : row.tasks().split("[-,]", 2)[0], rank);
            if (pod.isPresent() && !(follow && row.state() == SlurmState.PENDING)) {
                pods.printLog(pod.get(), follow, shell.out());
                return 0;
            } else if (!follow
                    || row.state().hasEnded()
                    || (row.state() == SlurmState.RUNNING && rank >= podCount(row))) {
                throw new BadInputException("job " + row.label() + " is " + row.state() + ", and has no log"
                        + (rank > 0 ? " of rank " + rank : "") + ". "
                        + requireNonNull(row.detail()).message());
            }
            Thread.sleep(POLL);
        }
    }

    private static int podCount(JobRow row) {
        return row.workload() == null
                ? row.nodes()
                : requireNonNull(row.detail()).taskCount();
    }
}
