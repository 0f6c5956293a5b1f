package dev.fairlead.cli.submit;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.cli.shell.SignalHandlers;
import dev.fairlead.step.PosixSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The program that salloc runs on the user's own machine. */
record LocalCommand(Path directory, List<String> words) {

    /** Looks the program up before anything is allocated for it: on the PATH and then, as Slurm does, in the directory. */
    static LocalCommand find(Shell shell, Path directory, List<String> given) {
        if (!Files.isDirectory(directory)) {
            throw new BadInputException("--chdir: " + directory + " is not a directory");
        }
        String program = given.getFirst();
        Stream<String> path = program.contains("/")
                ? Stream.empty()
                : Stream.of(shell.variable("PATH").orElse("/usr/bin:/bin").split(":", -1));
        Path found = Stream.concat(path, Stream.of(""))
                .map(folder -> directory.resolve(folder).resolve(program))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new BadInputException("Unable to find command \"" + program + "\" on this machine;"
                        + " srun runs programs in the job"));
        List<String> words = new ArrayList<>(given);
        words.set(0, found.toString());
        return new LocalCommand(directory, words);
    }

    Process start(Map<String, String> variables) {
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(directory.toFile()).inheritIO();
        builder.environment().clear();
        builder.environment().putAll(variables);
        builder.environment().put("PWD", directory.toString());
        try {
            return builder.start();
        } catch (IOException failure) {
            throw new BadInputException("Unable to exec command \"" + words.getFirst() + "\": " + failure.getMessage());
        }
    }

    /** As in Slurm, Ctrl-C is the program's alone and TERM is passed on, while a hang-up ends this process at once. */
    static int awaitExit(Process process) {
        try (SignalHandlers signals = new SignalHandlers()) {
            signals.on("INT", () -> {});
            signals.on("USR1", () -> {});
            signals.on("TERM", process::destroy);
            return process.onExit().join().exitValue();
        }
    }

    /** Java itself can send only TERM and KILL. */
    static void signal(Process process, PosixSignal signal) throws IOException {
        if (process.isAlive()) {
            new ProcessBuilder("/bin/sh", "-c", "kill -" + signal.number() + " " + process.pid()).start();
        }
    }
}
