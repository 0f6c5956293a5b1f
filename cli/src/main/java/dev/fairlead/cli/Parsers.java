package dev.fairlead.cli;

import dev.fairlead.cli.shell.Shell;
import java.lang.reflect.Constructor;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Makes picocli's parser for one command or for all, with the settings that they share. */
final class Parsers implements CommandLine.IFactory {
    private final Shell shell;

    Parsers(Shell shell) {
        this.shell = shell;
    }

    CommandLine of(Object command) {
        return finish(new CommandLine(command, this));
    }

    Object command(Commands.Entry entry) {
        try {
            return create(Class.forName(entry.className()));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("the command " + entry.name() + " cannot be made", missing);
        }
    }

    CommandLine ofAll() {
        CommandLine all = of(new Fairlead());
        Commands.ALL.forEach(entry -> all.addSubcommand(entry.name(), of(command(entry))));
        return all.addSubcommand(of(new Completion(all)));
    }

    @Override
    public <K> K create(Class<K> type) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 1 && constructor.getParameterTypes()[0] == Shell.class) {
                constructor.setAccessible(true);
                return type.cast(constructor.newInstance(shell));
            }
        }
        try {
            return CommandLine.defaultFactory().create(type);
        } catch (Exception failure) {
            throw new ReflectiveOperationException(failure);
        }
    }

    private static CommandLine finish(CommandLine line) {
        CommandSpec spec = line.getCommandSpec();
        spec.addOption(OptionSpec.builder(names(spec, "-h", "--help", "--usage"))
                .usageHelp(true)
                .order(998)
                .description("Show this help.")
                .build());
        spec.addOption(OptionSpec.builder(names(spec, "-V", "--version"))
                .versionHelp(true)
                .order(999)
                .description("Show the version.")
                .build());
        spec.version("fairlead " + Main.class.getPackage().getImplementationVersion());
        spec.usageMessage()
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .width(110)
                .longOptionsMaxWidth(28);
        if (spec.usageMessage().footer().length > 0) {
            spec.usageMessage().footerHeading("%nExamples:%n");
        }
        // An option that is given twice has its last value, as with getopt, which Slurm's commands use.
        return line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true);
    }

    /** Slurm has other uses for some letters: {@code squeue -h} leaves out the header. */
    private static String[] names(CommandSpec spec, String... names) {
        return Stream.of(names)
                .filter(name -> !spec.optionsMap().containsKey(name))
                .toArray(String[]::new);
    }

    @Command(
            name = "fairlead",
            description = "Slurm-style GPU batch scheduling on Kubernetes.",
            footer = {
                "  fairlead sbatch --gres=gpu:1 --time=30 train.sh",
                "  fairlead why 42",
                "  kubectl fairlead squeue --me"
            })
    private static final class Fairlead {}

    @Command(
            name = "completion",
            description = "Prints the script that completes these commands in bash and zsh.",
            footer = "  source <(fairlead completion)")
    private final class Completion implements Callable<Integer> {
        private final CommandLine all;

        Completion(CommandLine all) {
            this.all = all;
        }

        @Override
        public Integer call() {
            shell.out().println(AutoComplete.bash("fairlead", all));
            for (Commands.Entry entry : Commands.ALL) {
                if (entry.slurms()) {
                    shell.out()
                            .println(AutoComplete.bash(
                                    entry.name(), of(command(entry)).setCommandName(entry.name())));
                }
            }
            return 0;
        }
    }
}
