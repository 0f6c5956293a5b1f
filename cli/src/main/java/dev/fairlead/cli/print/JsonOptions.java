package dev.fairlead.cli.print;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.shell.Shell;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;

/** The mixin of {@code --json} and {@code --yaml}, whose value names a version of Slurm's form. */
public final class JsonOptions {
    /** The version that a bare {@code --json} stands for, where a site wants one. */
    private static final String VARIABLE = "FAIRLEAD_JSON";
    /** Names the form that has Fairlead's keys, and Slurm's beside them. */
    private static final String OWN = "fairlead";

    private static final List<String> VERSIONS = List.of("v0.0.42", "v0.0.41", "v0.0.40");

    @Option(
            names = "--json",
            arity = "0..1",
            paramLabel = "VERSION",
            preprocessor = OnlyAttached.class,
            description = "Print JSON; with a version, such as v0.0.42, exactly in Slurm's form.")
    private @Nullable String json;

    @Option(
            names = "--yaml",
            arity = "0..1",
            paramLabel = "VERSION",
            preprocessor = OnlyAttached.class,
            description = "Print YAML, in Slurm's form.")
    private @Nullable String yaml;

    public boolean isWanted() {
        return json != null || yaml != null;
    }

    /** The form that the options, or else the site's variable, ask of this command. */
    public SlurmJson form(String command, Shell shell) {
        Optional<String> given = Optional.ofNullable(yaml != null ? yaml : json).filter(text -> !text.isEmpty());
        String word = given.or(() -> shell.variable(VARIABLE)).orElse(OWN);
        String version = word.equals(OWN) || word.equals("latest")
                ? VERSIONS.getFirst()
                : word.replaceFirst("^data_parser/", "");
        if (!VERSIONS.contains(version)) {
            throw new BadInputException((given.isEmpty() ? VARIABLE : yaml != null ? "--yaml" : "--json") + ": \""
                    + word + "\" is not a version, and none takes parameters; give " + String.join(", ", VERSIONS)
                    + ", latest or " + OWN);
        }
        return new SlurmJson(command, shell, version, yaml != null || !word.equals(OWN), yaml != null);
    }

    /** For what Slurm prints only as text, and so has no version. */
    void requirePlainJson() {
        if (yaml != null || (json != null && !json.isEmpty() && !json.equals(OWN))) {
            throw new BadInputException("Slurm has no JSON or YAML of this; plain --json gives Fairlead's own");
        }
    }

    /** Answers {@code --json=list}, which needs no cluster. Tells whether that was asked. */
    public static boolean listVersions(ParseResult parsed, Shell shell) {
        if (parsed.matchedOptions().stream()
                .noneMatch(option -> option.preprocessor() instanceof OnlyAttached
                        && option.stringValues().contains("list"))) {
            return false;
        }
        shell.err().println("Possible data_parser plugins:");
        VERSIONS.forEach(version -> shell.out().println("data_parser/" + version));
        return true;
    }

    /** As with getopt, the word after a space is no value: {@code scontrol --json show job}. */
    static final class OnlyAttached implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's interface has a Stack.
        public boolean preprocess(Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (" ".equals(info.get("separator"))) {
                words.push("");
            }
            return false;
        }
    }
}
