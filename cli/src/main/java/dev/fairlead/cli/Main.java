package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.print.JsonOptions;
import dev.fairlead.cli.shell.SelfParsing;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.step.SlurmVersion;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Finds the command that the arguments name, runs it, and words its failures. */
public final class Main {
    private static final List<String> CLUSTER_OPTIONS = List.of("--kubeconfig", "--context", "--namespace", "-n");
    private static final List<String> HELP = List.of("--help", "-h", "--version", "-V");

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(Shell.ofProcess(), arguments));
    }

    /** Returns the exit code. */
    public static int run(Shell shell, String... arguments) {
        List<String> words = commandFirst(arguments);
        if (!words.isEmpty() && MissingCommands.ADVICE.containsKey(words.getFirst())) {
            shell.err()
                    .println(words.getFirst() + ": error: this cluster runs Fairlead, which has no " + words.getFirst()
                            + "; " + MissingCommands.ADVICE.get(words.getFirst()));
            return 1;
        }
        Optional<Commands.Entry> named = Commands.ALL.stream()
                .filter(entry -> !words.isEmpty() && entry.name().equals(words.getFirst()))
                .findFirst();
        String name = named.map(entry -> (entry.slurms() ? "" : "fairlead ") + entry.name())
                .orElse("fairlead");
        String prefix = named.filter(Commands.Entry::slurms).isPresent() ? name + ": error: " : "fairlead: ";
        List<String> rest = words.subList(named.isPresent() ? 1 : 0, words.size());
        Parsers parsers = new Parsers(shell);
        try {
            if (named.isEmpty()) {
                return execute(parsers.ofAll(), rest, shell, prefix);
            }
            Object command = parsers.command(named.get());
            if (command instanceof SelfParsing own && (rest.isEmpty() || !HELP.contains(rest.getFirst()))) {
                return own.run(rest);
            }
            CommandLine line = parsers.of(command).setCommandName(name);
            if (named.get().slurms()) {
                line.getCommandSpec().version(SlurmVersion.LINE);
            }
            return execute(line, rest, shell, prefix);
        } catch (RuntimeException failure) {
            return report(failure, shell, prefix);
        } finally {
            shell.out().flush();
        }
    }

    private static int execute(CommandLine line, List<String> arguments, Shell shell, String prefix) {
        PrintWriter out = new PrintWriter(shell.out(), false, UTF_8);
        PrintWriter err = new PrintWriter(shell.err(), true, UTF_8);
        line.setOut(out).setErr(err).setAllowOptionsAsOptionParameters(true);
        // picocli's search for abbreviations throws on a word that has no letter, such as - for standard input.
        line.setAbbreviatedOptionsAllowed(
                arguments.stream().noneMatch(word -> word.matches("\\W*") && !word.equals("--")));
        line.setExecutionStrategy(
                parsed -> JsonOptions.listVersions(parsed, shell) ? 0 : new CommandLine.RunLast().execute(parsed));
        line.setExecutionExceptionHandler((failure, _, _) -> report(failure, shell, prefix));
        line.setParameterExceptionHandler((wrong, _) -> {
            err.println(prefix + Printable.of(String.valueOf(wrong.getMessage())));
            CommandLine.UnmatchedArgumentException.printSuggestions(wrong, err);
            err.println("Try '" + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
            return 2;
        });
        int code = line.execute(arguments.toArray(String[]::new));
        out.flush();
        return code;
    }

    private static int report(Exception failure, Shell shell, String prefix) {
        shell.out().flush();
        linesOf(failure).forEach(line -> shell.err().println(prefix + Printable.of(line)));
        if (shell.variable("FAIRLEAD_DEBUG").isPresent()) {
            failure.printStackTrace(shell.err());
        }
        return 1;
    }

    /** As with kubectl, the options that choose a cluster may come before the command. */
    private static List<String> commandFirst(String[] arguments) {
        List<String> words = new ArrayList<>(List.of(arguments));
        int at = 0;
        while (at < words.size() && CLUSTER_OPTIONS.contains(words.get(at).split("=", 2)[0])) {
            boolean hasValue = words.get(at).contains("=");
            words.set(at, words.get(at).replaceFirst("^-n", "--namespace"));
            at += hasValue ? 1 : 2;
        }
        if (at < words.size()) {
            words.addFirst(words.remove(at));
        }
        return words;
    }

    private static List<String> linesOf(Exception failure) {
        return switch (failure) {
            case BadInputException bad -> bad.lines();
            case KubeException refused -> refused.sentence().lines().toList();
            case IllegalArgumentException _, NoSuchElementException _, ParameterException _ ->
                String.valueOf(failure.getMessage()).lines().toList();
            default -> List.of("a fault in Fairlead itself: " + failure, "FAIRLEAD_DEBUG=1 shows where it is");
        };
    }
}
