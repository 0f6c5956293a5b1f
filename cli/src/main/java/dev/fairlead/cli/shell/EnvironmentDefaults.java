package dev.fairlead.cli.shell;

import dev.fairlead.cli.input.BadInputException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The environment variables that stand for a command's options, where the command line does not give those. */
public final class EnvironmentDefaults {

    /**
     * A variable and the option that it stands for.
     *
     * @param unless other options that override it, whether the command line or an earlier variable gives them
     * @param spelledOut whether it must say true or false; otherwise any value turns a flag on
     */
    public record Variable(String name, String option, List<String> unless, boolean spelledOut) {
        public static Variable of(String name, String option, String... unless) {
            return new Variable(name, option, List.of(unless), false);
        }

        public static Variable trueOrFalse(String name, String option, String... unless) {
            return new Variable(name, option, List.of(unless), true);
        }
    }

    private EnvironmentDefaults() {}

    public static void apply(List<Variable> variables, CommandSpec command, Shell shell) {
        Set<OptionSpec> given =
                new HashSet<>(command.commandLine().getParseResult().matchedOptions());
        for (Variable variable : variables) {
            OptionSpec option = command.findOption(variable.option);
            String value = shell.variable(variable.name).orElse(null);
            if (value == null
                    || given.contains(option)
                    || variable.unless.stream().map(command::findOption).anyMatch(given::contains)) {
                continue;
            }
            given.add(option);
            if (option.typeInfo().isBoolean()) {
                option.setValue(!variable.spelledOut || truthOf(variable.name, value));
            } else {
                option.setValue(value);
            }
        }
    }

    private static boolean truthOf(String name, String value) {
        if (!value.matches("(?i)true|t|false|f")) {
            throw new BadInputException(name + ": \"" + value + "\" is neither true nor false");
        }
        return value.matches("(?i)true|t");
    }
}
