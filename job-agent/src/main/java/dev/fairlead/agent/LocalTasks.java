package dev.fairlead.agent;

import dev.fairlead.agent.mpi.NodeMpi;
import dev.fairlead.step.Briefing;
import dev.fairlead.step.MpiType;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.TaskVariables;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tasks of one step on this node. They live no longer than the connection to their srun. */
final class LocalTasks implements Closeable {
    /** What srun reports for a program that cannot be run. */
    private static final int NOT_STARTED = 2;

    /** For a task that was killed, and may be stuck in the kernel. */
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(2);

    private record Started(TaskStarter.Task task, OutputStream output, OutputStream error) {}

    private final Launch launch;
    private final Channel srun;
    private final Briefing briefing;
    private final StepLog log;
    private final StepOomWatch memory;
    private final Map<String, String> container;
    private final TaskVariables variables;
    private final OutputFiles files;
    private final ProcessTree tree = new ProcessTree();
    private final TaskStarter starter;
    private final TaskInputs inputs = new TaskInputs();
    private final Attachments attachments = new Attachments();
    private volatile @Nullable StepRecord record;
    private volatile @Nullable PseudoTerminal terminal;
    private volatile @Nullable NodeMpi mpi;

    LocalTasks(
            Launch launch,
            Channel srun,
            Briefing briefing,
            Map<String, String> container,
            StepLog log,
            StepOomWatch memory) {
        this.launch = launch;
        this.srun = srun;
        this.briefing = briefing;
        this.log = log;
        this.memory = memory;
        this.container = container;
        this.variables = new TaskVariables(launch.steps(), briefing, launch.variables(), container);
        this.files = new OutputFiles(Path.of(launch.directory()), launch.append(), this::reportError);
        this.starter = new TaskStarter(launch, tree, this::reportError);
    }

    void start() {
        List<Started> started = new ArrayList<>();
        List<Long> pids = new ArrayList<>();
        List<Integer> failed = new ArrayList<>();
        for (int rank : variables.tasks()) {
            try {
                started.add(startTask(rank));
                pids.add(started.getLast().task.process().pid());
            } catch (IOException failure) {
                reportError("error: " + failure.getMessage());
                failed.add(rank);
            }
        }
        StepRecord begun = new StepRecord(
                log, launch.stepOn(briefing.rank()), launch.name(), pids.size() + failed.size(), pids, tree);
        launch.partOn(briefing.rank()).ifPresent(begun::allocated);
        record = begun;
        for (Started each : started) {
            watch(each, begun);
        }
        for (int rank : failed) {
            begun.taskEnded(NOT_STARTED, 0, ResourceUsage.NONE);
            reportExit(rank, NOT_STARTED);
        }
    }

    /** Handles srun's messages until it hangs up. */
    void serve() throws IOException {
        while (true) {
            Frame frame = srun.receive();
            if (frame.kind() == Frame.Kind.INPUT && frame.payload().length == 0) {
                inputs.end();
            }
            NodeMpi served = mpi;
            if (frame.kind() == Frame.Kind.MPI && served != null) {
                served.receive(frame.payload());
            }
            handle(frame, srun);
        }
    }

    /** Serves an sattach until it hangs up, or the step ends. */
    void attach(Channel sattach) throws IOException {
        try (Closeable _ = attachments.add(sattach, launch.terminal() != null)) {
            while (true) {
                handle(sattach.receive(), sattach);
            }
        }
    }

    /** For a {@link PreparedSignal}. */
    Set<Long> signalTargets() {
        StepRecord begun = record;
        if (begun != null) {
            begun.sample();
        }
        return tree.signalTargets();
    }

    void kill() {
        new PreparedSignal(signalTargets()).send(PosixSignal.KILL);
    }

    void awaitEnd(Duration timeout) throws InterruptedException {
        StepRecord begun = record;
        if (begun != null) {
            begun.awaitEnd(timeout);
        }
    }

    @Override
    public void close() throws IOException {
        kill();
        try {
            awaitEnd(EXIT_TIMEOUT);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        inputs.end();
        attachments.end();
        PseudoTerminal open = terminal;
        if (open != null) {
            open.close();
        }
        NodeMpi served = mpi;
        if (served != null) {
            served.close();
        }
        files.close();
    }

    private Started startTask(int rank) throws IOException {
        Map<String, String> own = variables.of(rank);
        TmpDir.ensureUsable(own, container);
        if (launch.mpi() != MpiType.NONE) {
            serveMpi(own).describe(rank, own);
        }
        OutputStream output =
                launch.output() == null ? srun.stream(Frame.Kind.OUTPUT) : files.open(launch.output(), own);
        OutputStream error = launch.error() == null ? srun.stream(Frame.Kind.ERROR) : files.open(launch.error(), own);
        TaskStarter.Task task = starter.start(rank, own, output.equals(error));
        if (task.input() != null) {
            inputs.add(rank, task.input());
        }
        if (task.terminal() != null) {
            terminal = task.terminal();
        }
        return new Started(task, output, error);
    }

    /** From the first task on. No task starts without it, or it would take itself for the only rank. */
    private NodeMpi serveMpi(Map<String, String> ofTask) throws IOException {
        NodeMpi served = mpi;
        if (served == null) {
            String program = starter.program(launch.command().getFirst());
            served = new NodeMpi(
                    launch.mpi(),
                    launch.ranks(briefing.nodes()),
                    briefing.node().name(),
                    srun::offerMpi);
            mpi = served;
            if (launch.mpi() == MpiType.PMIX) {
                served.startPmix(program, ofTask);
            }
        }
        return served;
    }

    private void watch(Started started, StepRecord begun) {
        TaskStarter.Task task = started.task;
        List<OutputCopier> copiers = new ArrayList<>();
        if (task.output() != null) {
            copiers.add(copy(task.rank(), Frame.Kind.OUTPUT, task.output(), started.output));
        }
        if (task.errors() != null) {
            copiers.add(copy(task.rank(), Frame.Kind.ERROR, task.errors(), started.error));
        }
        Threads.start("task", () -> {
            TaskProcess.Exit exit = task.process().waitFor();
            begun.taskEnded(exit.code(), exit.signal(), exit.usage());
            for (OutputCopier copier : copiers) {
                copier.drain();
            }
            memory.afterTask(this::reportError);
            reportExit(task.rank(), exit.status());
        });
    }

    private OutputCopier copy(int rank, Frame.Kind kind, InputStream from, OutputStream to) {
        int width = Integer.toString(variables.taskCount() - 1).length();
        String label = launch.label() ? OutputCopier.label(rank, width) : "";
        return new OutputCopier(from, to, label, launch.unbuffered(), attachments.stream(kind, rank));
    }

    private void reportExit(int rank, int status) {
        attachments.exited(rank, status);
        srun.offer(Frame.Kind.EXIT, rank, Integer.toString(status));
    }

    private void handle(Frame frame, Channel from) throws IOException {
        PseudoTerminal open = terminal;
        if (frame.kind() == Frame.Kind.INPUT) {
            inputs.feed(frame.number(), frame.payload(), () -> from.offer(Frame.Kind.TAKEN, 0, ""));
        } else if (frame.kind() == Frame.Kind.RESIZE && open != null) {
            open.resize(WindowSize.parse(frame.text()));
        }
    }

    private void reportError(String fault) {
        srun.offer(Frame.Kind.ERROR, 0, "fairlead-" + briefing.node().name() + ": " + fault + "\n");
    }
}
