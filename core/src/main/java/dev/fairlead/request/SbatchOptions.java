package dev.fairlead.request;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Options as sbatch takes them, under their long names. Of two values for one option the later stands. */
public final class SbatchOptions {
    private static final Map<String, String> OPPOSITES = Map.of("requeue", "no-requeue", "no-requeue", "requeue");

    private static final String TRES_PER_TASK = "tres-per-task";

    /** A value, and the line or variable that it came from; that is empty for the command line. */
    private record Given(String value, String origin) {}

    private final Dialect dialect;
    private final Map<String, List<String>> everyValue = new HashMap<>();

    private final Map<String, Given> values = new LinkedHashMap<>();

    private SbatchOptions(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Reads options that hold no spaces from one line, such as {@code -N2 --gres=gpu:8 -t 60}. */
    public static SbatchOptions parse(String line) {
        return parse(line.isBlank() ? List.of() : List.of(line.strip().split("\\s+", -1)));
    }

    public static SbatchOptions parse(List<String> arguments) {
        return parse(arguments.iterator(), () -> "");
    }

    /** Reads a command line up to its first word that is no option, and leaves that word to come next. */
    public static SbatchOptions parseLeading(ListIterator<String> rest, Dialect dialect) {
        SbatchOptions options = new SbatchOptions(dialect);
        while (rest.hasNext()) {
            String word = rest.next();
            if (word.equals("--")) {
                break;
            } else if (!options.read(word, rest, "")) {
                rest.previous();
                break;
            }
        }
        return options;
    }

    /** Reads words that must all be options. {@code origin} says where the latest came from. */
    static SbatchOptions parse(Iterator<String> rest, Supplier<String> origin) {
        SbatchOptions options = new SbatchOptions(Dialect.SBATCH);
        while (rest.hasNext()) {
            String word = rest.next();
            if (!options.read(word, rest, origin.get())) {
                throw ComponentOptions.isSeparator(word)
                        ? new InvalidRequestException("\"" + word + "\" stands among options; to begin another"
                                + " component of a heterogeneous job, write #SBATCH hetjob on a line of its own")
                        : InvalidRequestException.notA("an option", word, "--time=60");
            }
        }
        return options;
    }

    /** False if the word is no option. */
    private boolean read(String word, Iterator<String> rest, String origin) {
        if (word.startsWith("--") && word.length() > 2) {
            readLong(word.substring(2), rest, origin);
        } else if (word.startsWith("-") && word.length() > 1) {
            readShort(word.substring(1), rest, origin);
        } else {
            return false;
        }
        return true;
    }

    private void readLong(String argument, Iterator<String> rest, String origin) {
        int equals = argument.indexOf('=');
        SbatchFlag flag = dialect.named(equals < 0 ? argument : argument.substring(0, equals));
        if (equals >= 0 && flag.value() == SbatchFlag.Value.NONE) {
            throw new InvalidRequestException("--" + flag.name() + " takes no value");
        }
        String value = equals < 0 ? valueAfter(flag, rest) : argument.substring(equals + 1);
        // Scripts give a line to each kind of mail, and in Slurm those add up.
        String earlier = flag.name().equals("mail-type") ? get("mail-type").orElse("") : "";
        boolean addsUp = !earlier.isEmpty() && !earlier.equalsIgnoreCase("none");
        put(flag.name(), new Given(addsUp ? earlier + "," + value : value, origin));
    }

    private void readShort(String letters, Iterator<String> rest, String origin) {
        for (int at = 0; at < letters.length(); at++) {
            SbatchFlag flag = dialect.lettered(letters.charAt(at));
            if (flag.value() != SbatchFlag.Value.NONE && at + 1 < letters.length()) {
                put(flag.name(), new Given(letters.substring(at + 1), origin));
                return;
            }
            put(flag.name(), new Given(valueAfter(flag, rest), origin));
        }
    }

    private void put(String name, Given given) {
        values.remove(OPPOSITES.get(name));
        Given earlier = name.equals("switches") ? values.get(name) : null;
        values.put(
                name,
                earlier == null
                        ? given
                        : new Given(TopologySyntax.mergeSwitches(earlier.value, given.value), given.origin));
        everyValue.computeIfAbsent(name, _ -> new ArrayList<>()).add(given.value);
    }

    private static String valueAfter(SbatchFlag flag, Iterator<String> rest) {
        if (flag.value() != SbatchFlag.Value.REQUIRED) {
            return "";
        }
        if (!rest.hasNext()) {
            throw new InvalidRequestException("--" + flag.name() + " needs a value");
        }
        return rest.next();
    }

    /** The options that {@code SBATCH_*} variables set. */
    public static SbatchOptions ofEnvironment(Map<String, String> environment) {
        return ofEnvironment(environment, Dialect.SBATCH);
    }

    /** The options that variables set for a new job. */
    public static SbatchOptions ofEnvironment(Map<String, String> environment, Dialect dialect) {
        return ofVariables(
                OptionVariables.ofJob(dialect, environment.containsKey("SLURM_JOB_ID")), environment, dialect);
    }

    /** Those that variables set for a step, apart from the ones that describe its job. */
    public static SbatchOptions ofStepEnvironment(Map<String, String> environment) {
        return ofVariables(OptionVariables.ofStep(), environment, Dialect.SRUN);
    }

    /** A variable for an option without a value sets it by being empty, yes or a number other than 0. */
    private static SbatchOptions ofVariables(
            Map<String, String> byVariable, Map<String, String> environment, Dialect dialect) {
        SbatchOptions options = new SbatchOptions(dialect);
        byVariable.forEach((variable, name) -> {
            String value = environment.get(variable);
            if (value == null) {
                return;
            }
            SbatchFlag.Value takes = dialect.named(name).value();
            boolean isNumber = Set.of("immediate", "kill-command").contains(name) && value.matches("\\d+");
            if (takes != SbatchFlag.Value.REQUIRED && !isNumber && value.matches("(?i)|yes|exclusive|0*[1-9]\\d*")) {
                options.put(name, new Given("", variable));
            } else if (takes != SbatchFlag.Value.NONE && !value.isEmpty() && !isOff(name, value)) {
                options.put(name, new Given((variable.endsWith("_WAIT4SWITCH") ? "@" : "") + value, variable));
            }
        });
        return options;
    }

    /** The options for which 0 is no value of their own. */
    private static boolean isOff(String name, String value) {
        return value.equals("0")
                && Set.of("bcast", "exclusive", "get-user-env", "no-kill").contains(name);
    }

    /** Slurm's precedence is {@code script.overriddenBy(environment).overriddenBy(commandLine)}. */
    public SbatchOptions overriddenBy(SbatchOptions stronger) {
        SbatchOptions merged = without(Set.of());
        stronger.values.forEach(merged::put);
        return merged;
    }

    public SbatchOptions without(Set<String> names) {
        SbatchOptions rest = new SbatchOptions(dialect);
        values.forEach(rest::put);
        rest.values.keySet().removeAll(names);
        return rest;
    }

    /** With other options in place of one that stands for them. Messages about them name its line. */
    public SbatchOptions replacing(String name, Map<String, String> equivalents) {
        SbatchOptions rest = without(Set.of(name));
        Given given = values.get(name);
        equivalents.forEach((other, value) -> rest.put(other, new Given(value, given == null ? "" : given.origin)));
        return rest;
    }

    /** Every value of an option that may be given several times. */
    public List<String> all(String name) {
        return List.copyOf(everyValue.getOrDefault(name, List.of()));
    }

    /** An option's value by its long name; the empty string for one that was given without. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name)).map(Given::value);
    }

    /** The long names of those that were given. */
    public List<String> names() {
        return List.copyOf(values.keySet());
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    /** How a message names the option: {@code --mem}, or with its origin, {@code job.sh:3: --mem}. */
    public String placeOf(String name) {
        Given given = values.get(name);
        return (given == null || given.origin.isEmpty() ? "" : given.origin + ": ") + "--" + name;
    }

    public Request request() {
        Map<RequestOption, String> resources = new EnumMap<>(RequestOption.class);
        for (RequestOption option : RequestOption.values()) {
            get(option.flag()).ifPresent(value -> resources.put(option, value));
        }
        if (!takesWholeNodes()) {
            resources.remove(RequestOption.EXCLUSIVE);
        }
        perTask().forEach((option, value) -> {
            if (!resources.getOrDefault(option, value).equals(value)) {
                throw new InvalidRequestException("contradicts " + placeOf(option.flag())).at(placeOf(TRES_PER_TASK));
            }
            resources.put(option, value);
        });
        return RequestOption.read(resources, option -> placeOf(has(option.flag()) ? option.flag() : TRES_PER_TASK));
    }

    public JobWideRequest jobWide() {
        return JobWideRequest.of(
                read("licenses", Licenses::parse),
                read("prefer", Constraint::parse),
                get("exclusive").orElse("").equalsIgnoreCase("user"));
    }

    private <T> T read(String name, Function<String, T> parser) {
        try {
            return parser.apply(get(name).orElse(""));
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(placeOf(name));
        }
    }

    /** --exclusive=user and its kin keep out other people's jobs, not all jobs, and take no whole node. */
    private boolean takesWholeNodes() {
        String value = get("exclusive").orElse("");
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "", "exclusive" -> !has("oversubscribe");
            case "user", "mcs", "topo", "oversubscribe" -> false;
            default ->
                throw InvalidRequestException.notA("a kind of exclusion", value, "user, mcs, topo or no value at all")
                        .at(placeOf("exclusive"));
        };
    }

    private Map<RequestOption, String> perTask() {
        String text = get(TRES_PER_TASK).orElse("");
        try {
            return text.isEmpty() ? Map.of() : TresPerTask.parse(text);
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(placeOf(TRES_PER_TASK));
        }
    }

    /** Empty for the default partition. */
    public List<String> partitions() {
        return Arrays.stream(get("partition").orElse("").split(",", -1))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** A bare {@code --nice} is 100. */
    public int nice() {
        String text = get("nice").orElse("0");
        if (!text.matches("\\d{0,9}")) {
            throw InvalidRequestException.notA("a nice value of 0 or more", text, "100")
                    .at(placeOf("nice"));
        }
        return text.isEmpty() ? 100 : Integer.parseInt(text);
    }

    /** The options that were given and are no part of {@link #request}, for the caller to honour or warn of. */
    public Map<String, String> others() {
        Map<String, String> others = new LinkedHashMap<>();
        values.forEach((name, given) -> others.put(name, given.value));
        for (RequestOption option : RequestOption.values()) {
            if (option != RequestOption.EXCLUSIVE
                    || get(option.flag()).orElse("").isEmpty()) {
                others.remove(option.flag());
            }
        }
        return others;
    }
}
