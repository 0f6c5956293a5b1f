package dev.fairlead.agent;

import dev.fairlead.step.FilePattern;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts the tasks of one step on this node, with their standard streams, in one process group. */
final class TaskStarter {
    private static final String NOWHERE = "/dev/null";

    /**
     * A task that has started, and the agent's ends of its streams.
     *
     * @param input null if it reads a file
     * @param output null if it is dropped
     * @param errors null if they go where the output does
     */
    record Task(
            int rank,
            TaskProcess process,
            @Nullable OutputStream input,
            @Nullable InputStream output,
            @Nullable InputStream errors,
            @Nullable PseudoTerminal terminal) {}

    private final Launch launch;
    private final Path directory;
    private final ProcessTree tree;
    private final Consumer<String> reportError;
    private long group = TaskProcess.NEW_GROUP;

    TaskStarter(Launch launch, ProcessTree tree, Consumer<String> reportError) {
        this.launch = launch;
        this.directory = Path.of(launch.directory());
        this.tree = tree;
        this.reportError = reportError;
    }

    /** Nobody may wait for a task until all have been started, since their group would go with it. */
    Task start(int rank, Map<String, String> variables, boolean errorsWithOutput) throws IOException {
        List<Descriptor> theirs = new ArrayList<>();
        List<Closeable> ours = new ArrayList<>();
        try {
            WindowSize size = launch.terminal();
            PseudoTerminal terminal = null;
            OutputStream input = null;
            InputStream output = null;
            InputStream errors = null;
            if (size == null) {
                input = connectInput(rank, variables, theirs, ours);
                output = connectOutput(theirs, ours);
                if (errorsWithOutput) {
                    theirs.add(theirs.getLast());
                } else {
                    errors = connectOutput(theirs, ours);
                }
            } else if (rank == 0) {
                terminal = new PseudoTerminal(size);
                ours.add(terminal);
                input = terminal.keyboard();
                output = terminal.screen();
                Descriptor slave = terminal.openSlave();
                theirs.addAll(List.of(slave, slave, slave));
            } else {
                Descriptor nowhere = Descriptor.open(NOWHERE, Descriptor.READ_AND_WRITE);
                theirs.addAll(List.of(nowhere, nowhere, nowhere));
            }
            return new Task(rank, spawn(variables, theirs, terminal != null), input, output, errors, terminal);
        } catch (IOException failure) {
            for (Closeable unused : ours) {
                unused.close();
            }
            throw failure;
        } finally {
            theirs.forEach(Descriptor::close);
        }
    }

    private TaskProcess spawn(Map<String, String> variables, List<Descriptor> descriptors, boolean onTerminal)
            throws IOException {
        List<String> command = new ArrayList<>(launch.command());
        command.set(0, program(command.getFirst()));
        List<String> wrapped = TaskPid.around(command, variables);
        TaskProcess process = TaskProcess.start(
                wrapped, variables, workingDirectory(), descriptors, onTerminal ? TaskProcess.NEW_SESSION : group);
        if (!onTerminal && group == TaskProcess.NEW_GROUP) {
            group = process.pid();
        }
        tree.addTask(process.pid(), onTerminal ? process.pid() : group);
        return process;
    }

    private @Nullable OutputStream connectInput(
            int rank, Map<String, String> variables, List<Descriptor> theirs, List<Closeable> ours) throws IOException {
        if (launch.forwardsInputTo(rank)) {
            Descriptor.Pipe pipe = Descriptor.pipe();
            theirs.add(pipe.reader());
            ours.add(pipe.writer());
            return pipe.writer().output();
        }
        String pattern = launch.input();
        String file = pattern == null || launch.forwardsInput() ? NOWHERE : new FilePattern(pattern).resolve(variables);
        theirs.add(Descriptor.open(directory.resolve(file).toString(), Descriptor.READ));
        return null;
    }

    private static InputStream connectOutput(List<Descriptor> theirs, List<Closeable> ours) throws IOException {
        Descriptor.Pipe pipe = Descriptor.pipe();
        theirs.add(pipe.writer());
        ours.add(pipe.reader());
        return pipe.reader().input();
    }

    private Path workingDirectory() {
        if (Files.isDirectory(directory)) {
            return directory;
        }
        reportError.accept("error: there is no " + directory + " here; going to /tmp instead");
        return Path.of("/tmp");
    }

    /** As in Slurm, the working directory is searched last. */
    String program(String name) throws IOException {
        String[] folders = name.contains("/") ? new String[] {""} : (launch.searchPath() + ":").split(":", -1);
        for (String folder : folders) {
            Path file = directory.resolve(folder).resolve(name);
            if (Files.isRegularFile(file) && (name.contains("/") || Files.isExecutable(file))) {
                return file.toString();
            }
        }
        throw new IOException("execve(): " + name + ": No such file or directory");
    }
}
