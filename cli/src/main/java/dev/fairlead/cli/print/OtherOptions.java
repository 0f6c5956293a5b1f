package dev.fairlead.cli.print;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Slurm's options that a command takes without effect or refuses, from a table. The help shows neither kind. */
public final class OtherOptions {
    private OtherOptions() {}

    /**
     * Each line has an option's names, and after a colon why it is refused, if it is. The last name ends in {@code =} if
     * the option takes a value, and in {@code [=]} if it may.
     */
    public static void add(CommandSpec command, String table) {
        table.lines().map(line -> line.split(": ", 2)).forEach(entry -> {
            String names = entry[0].strip();
            String arity = names.endsWith("[=]") ? "0..1" : names.endsWith("=") ? "1" : "0";
            OptionSpec.Builder option = OptionSpec.builder(
                            names.replaceFirst("\\[?=]?$", "").split(" ", -1))
                    .arity(arity)
                    .type(arity.equals("0") ? boolean.class : String.class)
                    .hidden(true);
            if (entry.length > 1) {
                option.parameterConsumer((_, given, parser) -> {
                    throw new ParameterException(
                            parser.commandLine(),
                            ((OptionSpec) given).longestName() + " is not supported: " + entry[1]);
                });
            }
            command.addOption(option.build());
        });
    }
}
