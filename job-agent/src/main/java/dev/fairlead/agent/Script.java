package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.step.BatchVariables;
import dev.fairlead.step.Briefing;
import dev.fairlead.step.ContainerMount;
import dev.fairlead.step.FilePattern;
import dev.fairlead.step.ThreadPools;
import dev.fairlead.step.Variables;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The job's script: its variables, its files and its process. */
final class Script {
    private final PodPaths paths;
    private final Briefing briefing;
    private final Map<String, String> container;
    private final List<OutputCopier> copiers = new ArrayList<>();
    private OutputStream errors = new FileOutputStream(FileDescriptor.err);

    Script(PodPaths paths, Briefing briefing, Map<String, String> container) {
        this.paths = paths;
        this.briefing = briefing;
        this.container = container;
    }

    Process start() throws IOException {
        briefing.notes().forEach(note -> System.err.println("fairlead: " + note));
        if (container.containsKey(ContainerMount.VARIABLE)) {
            ContainerMount.requireAll(container.getOrDefault(ContainerMount.VARIABLE, ""));
        }
        Path directory = directory();
        Map<String, String> variables = variables(directory);
        ProcessBuilder builder = new ProcessBuilder(TaskPid.around(command(), variables))
                .directory(directory.toFile())
                .inheritIO();
        builder.environment().clear();
        builder.environment().putAll(variables);
        if (briefing.interactive()) {
            // srun sends a line once it has attached, and would miss whatever was printed before.
            var _ = new FileInputStream(FileDescriptor.in).read();
            return launch(builder);
        }
        String input = requireNonNullElse(briefing.input(), "/dev/null");
        // The container's own input is inherited, since the job's user may not be allowed to open it anew.
        if (!input.equals("/dev/stdin")) {
            builder.redirectInput(
                    directory.resolve(new FilePattern(input).resolve(variables)).toFile());
        }
        if (briefing.output() == null && briefing.error() == null) {
            return launch(builder);
        }

        // Where the script could not go, its output cannot either; elsewhere it would vanish with the pod.
        Path home = briefing.directory() == null ? directory : Path.of(briefing.directory());
        OutputFiles files = new OutputFiles(home, briefing.append(), fault -> System.err.println("fairlead: " + fault));
        OutputStream output =
                briefing.output() == null ? OutputStream.nullOutputStream() : files.open(briefing.output(), variables);
        OutputStream error = briefing.error() == null ? output : files.open(briefing.error(), variables);
        OutputStream printed = new Tee(output, new FileOutputStream(FileDescriptor.out));
        errors = error.equals(output) ? printed : new Tee(error, errors);
        Process process = launch(builder.redirectOutput(ProcessBuilder.Redirect.PIPE)
                .redirectError(ProcessBuilder.Redirect.PIPE)
                .redirectErrorStream(error.equals(output)));
        copiers.add(new OutputCopier(process.getInputStream(), printed, "", true));
        copiers.add(new OutputCopier(process.getErrorStream(), errors, "", true));
        return process;
    }

    /** Adds a line to its standard error. */
    void printError(String line) throws IOException {
        errors.write((line + "\n").getBytes(UTF_8));
    }

    void drain() throws InterruptedException {
        for (OutputCopier copier : copiers) {
            copier.drain();
        }
    }

    private Process launch(ProcessBuilder builder) throws IOException {
        try {
            return builder.start();
        } catch (IOException failure) {
            boolean isOfInput = failure.getCause() instanceof FileNotFoundException;
            throw new IOException(
                    isOfInput
                            ? "cannot read the input file "
                                    + requireNonNull(failure.getCause()).getMessage()
                            : "cannot start the script; does the image have its interpreter, " + firstLine() + "? "
                                    + failure.getMessage(),
                    failure);
        }
    }

    private List<String> command() throws IOException {
        Stream<String> shell = firstLine().startsWith("#!") ? Stream.empty() : Stream.of("/bin/sh");
        return Stream.concat(
                        Stream.concat(
                                shell, Stream.of(paths.annotation("script").toString())),
                        briefing.arguments().stream())
                .toList();
    }

    private String firstLine() throws IOException {
        return Files.readString(paths.annotation("script")).lines().findFirst().orElse("");
    }

    /** Where it starts. */
    Path directory() {
        Path own = Path.of("").toAbsolutePath();
        if (briefing.directory() == null) {
            return own;
        }
        Path wanted = Path.of(briefing.directory());
        if (Files.isDirectory(wanted) && Files.isExecutable(wanted)) {
            return wanted;
        }
        System.err.println("fairlead: cannot enter " + wanted + ", so the script starts in " + own);
        return own;
    }

    /** What it starts with. */
    Map<String, String> variables(Path directory) throws IOException {
        Map<String, String> variables = Variables.merge(container, paths.exportedVariables());
        variables.put(
                "PATH",
                paths.programs().resolve("bin") + ":" + variables.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin"));
        variables.put("PWD", directory.toString());
        TmpDir.ensureUsable(variables, container);
        // The agent makes its socket as it starts, so a caller that comes later is told the same times.
        Path socket = paths.socket();
        BatchVariables.addTo(
                variables,
                Files.exists(socket) ? Files.getLastModifiedTime(socket).toInstant() : Instant.now());
        ProcessVariables.addForScript(variables);
        ThreadPools.sizeForScript(variables, briefing.node(), Files.readString(paths.annotation("script")));
        return variables;
    }

    private static final class Tee extends FilterOutputStream {
        private final OutputStream file;

        Tee(OutputStream file, OutputStream log) {
            super(log);
            this.file = file;
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            file.write(bytes, offset, length);
        }
    }
}
