package dev.fairlead.cli.shell;

import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Gives an option whose value may be left out an empty one, so that it does not take the option that follows it. */
public final class OptionalValue implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's interface has a Stack.
    public boolean preprocess(Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
        if (rest.isEmpty() || rest.peek().startsWith("-")) {
            rest.push("");
        }
        return false;
    }
}
