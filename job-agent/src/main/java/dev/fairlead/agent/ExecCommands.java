package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.step.ExecClient;
import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** srun and sattach for a caller outside the job. They have the variables and directory that the script began with. */
final class ExecCommands {
    /** A container counts as running a moment before its agent listens. */
    private static final Duration LISTEN_TIMEOUT = Duration.ofSeconds(30);

    private final PodPaths paths;
    private final Map<String, String> variables;
    private final ExecConsole console;

    ExecCommands(PodPaths paths, Map<String, String> container) throws IOException, InterruptedException {
        this(paths, container, false);
    }

    /** @param asCaller whether the caller first sends its own variables and directory, as from salloc's shell */
    ExecCommands(PodPaths paths, Map<String, String> container, boolean asCaller)
            throws IOException, InterruptedException {
        this.paths = paths;
        Script script = new Script(paths, paths.briefing(), container);
        Path directory = script.directory();
        variables = script.variables(directory);
        // --export has already been applied to these, and what it left out cannot come back.
        variables.remove("SLURM_EXPORT_ENV");
        // As in Slurm, a step from outside has one task on each node, unless its options or salloc's variables differ.
        List.of("SLURM_NTASKS", "SLURM_NPROCS", "SLURM_NTASKS_PER_NODE", "SLURM_NTASKS_PER_GPU")
                .forEach(variables::remove);
        InputStream fromCaller = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
        if (asCaller) {
            CallerVariables caller = CallerVariables.readFrom(fromCaller);
            directory = caller.directory(directory);
            caller.applyTo(variables, container, paths);
            variables.put("PWD", directory.toString());
        }
        console = new ExecConsole(directory, new FileOutputStream(FileDescriptor.out), System::exit);
        console.listen(fromCaller, ExecClient.SILENCE);
        System.setOut(new PrintStream(console.output(), true, UTF_8));

        Instant deadline = Instant.now().plus(LISTEN_TIMEOUT);
        while (!Files.exists(paths.socket()) && Instant.now().isBefore(deadline)) {
            Thread.sleep(Head.TICK);
        }
    }

    /** The words are the caller's TERM, and then srun's own. */
    int srun(List<String> words) throws IOException, InterruptedException {
        if (words.isEmpty()) {
            throw new IOException("usage: agent exec-srun TERM ARGUMENT...");
        }
        if (!words.getFirst().isEmpty()) {
            variables.put("TERM", words.getFirst());
        }
        return new StepCommand(paths, variables, console).run(words.subList(1, words.size()));
    }

    int sattach(List<String> words) throws IOException, InterruptedException {
        return new AttachCommand(paths, variables, console).run(words);
    }
}
