package dev.fairlead.cli.submit;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.ComponentOptions;
import dev.fairlead.request.Dialect;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.step.PosixSignal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.ListIterator;
import java.util.Optional;
import java.util.Set;

/**
 * salloc's command line and variables, read and checked.
 *
 * @param command empty with --no-shell
 * @param timeout how long the job may wait, if --immediate says
 * @param killSignal for the command, should the allocation be revoked
 */
record SallocOptions(
        SbatchOptions all,
        JobOptions job,
        Optional<LocalCommand> command,
        Optional<Duration> timeout,
        Optional<PosixSignal> killSignal,
        int exitCodeIfBusy) {

    private static final Set<String> OF_THE_COMMAND =
            Set.of("bell", "no-bell", "no-shell", "immediate", "kill-command");

    static SallocOptions read(Shell shell, List<String> arguments) {
        ListIterator<String> rest = arguments.listIterator();
        List<SbatchOptions> components = ComponentOptions.merge(
                List.of(),
                SbatchOptions.ofEnvironment(shell.environment(), Dialect.SALLOC),
                ComponentOptions.parseLeading(rest, Dialect.SALLOC));
        SbatchOptions all = components.getLast();
        List<String> words = arguments.subList(rest.nextIndex(), arguments.size());
        check(all, words);
        Path directory = shell.directory()
                .resolve(all.get("chdir").map(TextFile::path).orElse(Path.of("")))
                .normalize();
        List<String> program = words.isEmpty() ? List.of(shell.variable("SHELL").orElse("/bin/sh")) : words;
        return new SallocOptions(
                all,
                JobOptions.of(components.stream()
                        .map(component -> component.without(OF_THE_COMMAND))
                        .toList()),
                all.has("no-shell") ? Optional.empty() : Optional.of(LocalCommand.find(shell, directory, program)),
                all.get("immediate").map(seconds -> parseTimeout(seconds, all)),
                all.get("kill-command").map(name -> killSignal(name, words.isEmpty(), all)),
                shell.variable("SLURM_EXIT_IMMEDIATE")
                        .filter(code -> code.matches("[1-9]\\d{0,2}"))
                        .map(Integer::parseInt)
                        .orElse(1));
    }

    /** Slurm's, whatever the command is. */
    String jobName() {
        return command.isEmpty() ? "no-shell" : "interactive";
    }

    boolean has(String option) {
        return all.has(option);
    }

    private static void check(SbatchOptions options, List<String> command) {
        for (String option : List.of("output", "error", "input", "open-mode")) {
            if (options.has(option)) {
                throw new BadInputException(options.placeOf(option) + " is not an option of salloc; give it to srun");
            }
        }
        if (options.has("no-shell") && !command.isEmpty()) {
            throw new BadInputException("--no-shell runs nothing, so it cannot go with " + command.getFirst());
        } else if (options.get("signal").orElse("").matches("(?i)R?BR?:.*")) {
            throw new BadInputException(options.placeOf("signal") + ": B: is for a batch script, and salloc has none");
        }
    }

    /** As in Slurm, one second means at once. */
    private static Duration parseTimeout(String seconds, SbatchOptions options) {
        if (!seconds.matches("\\d{0,9}")) {
            throw InvalidRequestException.notA("a number of seconds", seconds, "60")
                    .at(options.placeOf("immediate"));
        }
        int given = Integer.parseInt("0" + seconds);
        return Duration.ofSeconds(given > 1 ? given : 0);
    }

    /** An interactive shell ignores TERM. */
    private static PosixSignal killSignal(String name, boolean isShell, SbatchOptions options) {
        try {
            return PosixSignal.parse(name.isEmpty() ? (isShell ? "HUP" : "TERM") : name);
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(options.placeOf("kill-command"));
        }
    }
}
