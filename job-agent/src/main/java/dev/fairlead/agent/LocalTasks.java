package dev.fairlead.agent;

import static java.util.stream.Collectors.toSet;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.FilePattern;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.TaskVariables;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** The tasks of one step on this node. They live no longer than the connection to their srun. */
final class LocalTasks {
    /** What srun reports for a program that cannot be run. */
    private static final int NOT_STARTED = 2;

    private final Launch launch;
    private final Channel srun;
    private final String node;
    private final TaskVariables variables;
    private final Path directory;
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final Set<ProcessHandle> family = new LinkedHashSet<>();
    private final List<OutputStream> inputs = new CopyOnWriteArrayList<>();

    LocalTasks(Launch launch, Channel srun, Briefing briefing, Map<String, String> container) {
        this.launch = launch;
        this.srun = srun;
        this.node = briefing.node().name();
        this.variables = new TaskVariables(launch.steps(), briefing, launch.variables(), container);
        this.directory = Path.of(launch.directory());
    }

    /** Starts them, and obeys srun until it hangs up. */
    void run() throws IOException {
        try (OutputFiles files = new OutputFiles(
                directory,
                launch.append(),
                fault -> srun.offer(Frame.Kind.ERROR, 0, "fairlead-" + node + ": " + fault + "\n"))) {
            for (int task : variables.tasks()) {
                try {
                    start(task, files);
                } catch (IOException failure) {
                    srun.send(Frame.Kind.ERROR, "fairlead-" + node + ": error: " + failure.getMessage() + "\n");
                    srun.send(Frame.Kind.EXIT, task, Integer.toString(NOT_STARTED));
                }
            }
            while (true) {
                obey(srun.receive());
            }
        } finally {
            Signals.send(PosixSignal.KILL, processes());
        }
    }

    /** Those that still run, with their children. A child stays among them when a signal has ended its parent. */
    synchronized List<ProcessHandle> processes() {
        processes.forEach(task -> family.add(task.toHandle()));
        family.removeIf(process -> !process.isAlive());
        Set<ProcessHandle> eldest = family.stream()
                .filter(process -> process.parent().filter(family::contains).isEmpty())
                .collect(toSet());
        eldest.forEach(process -> family.addAll(Signals.family(process)));
        return List.copyOf(family);
    }

    private void start(int task, OutputFiles files) throws IOException {
        Map<String, String> own = variables.of(task);
        OutputStream output =
                launch.output() == null ? srun.stream(Frame.Kind.OUTPUT) : files.open(launch.output(), own);
        OutputStream error = launch.error() == null ? srun.stream(Frame.Kind.ERROR) : files.open(launch.error(), own);

        List<String> command = new ArrayList<>(launch.command());
        command.set(0, program(command.getFirst()));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(workingDirectory().toFile());
        builder.environment().clear();
        builder.environment().putAll(own);
        builder.redirectErrorStream(output.equals(error));
        String input = launch.input();
        boolean fed = input == null || input.equals(Integer.toString(task));
        if (input != null && !fed) {
            builder.redirectInput(directory
                    .resolve(launch.forwardsInput() ? "/dev/null" : new FilePattern(input).resolve(own))
                    .toFile());
        }
        Process process = builder.start();
        processes.add(process);
        if (fed) {
            inputs.add(process.getOutputStream());
        }

        int width = Integer.toString(variables.taskCount() - 1).length();
        String label =
                launch.label() ? " ".repeat(width - Integer.toString(task).length()) + task + ": " : "";
        List<OutputCopier> pumps = List.of(
                new OutputCopier(process.getInputStream(), output, label, launch.unbuffered()),
                new OutputCopier(process.getErrorStream(), error, label, launch.unbuffered()));
        Threads.start("task " + task, () -> {
            int code = process.waitFor();
            for (OutputCopier pump : pumps) {
                pump.drain();
            }
            srun.send(Frame.Kind.EXIT, task, Integer.toString(code));
        });
    }

    private Path workingDirectory() throws IOException {
        if (Files.isDirectory(directory)) {
            return directory;
        }
        srun.send(
                Frame.Kind.ERROR,
                "fairlead-" + node + ": error: there is no " + directory + " here; going to /tmp instead\n");
        return Path.of("/tmp");
    }

    /** As in Slurm, the working directory is searched last. */
    private String program(String name) throws IOException {
        List<String> folders = name.contains("/") ? List.of("") : List.of((launch.searchPath() + ":").split(":", -1));
        return folders.stream()
                .map(folder -> directory.resolve(folder).resolve(name))
                .filter(file -> Files.isRegularFile(file) && (name.contains("/") || Files.isExecutable(file)))
                .findFirst()
                .orElseThrow(() -> new IOException("execve(): " + name + ": No such file or directory"))
                .toString();
    }

    private void obey(Frame frame) {
        if (frame.kind() == Frame.Kind.SIGNAL) {
            Signals.send(new PosixSignal(frame.number()), processes());
        } else if (frame.kind() == Frame.Kind.INPUT) {
            // On a thread of its own, so that a task which reads nothing can still be signalled.
            byte[] bytes = frame.payload();
            Threads.start("input", () -> {
                inputs.forEach(input -> feed(input, bytes));
                srun.send(Frame.Kind.TAKEN, "");
            });
        }
    }

    private void feed(OutputStream input, byte[] bytes) {
        try {
            input.write(bytes);
            input.flush();
            if (bytes.length == 0) {
                input.close();
            }
        } catch (IOException taskHasClosedIt) {
            inputs.remove(input);
        }
    }
}
