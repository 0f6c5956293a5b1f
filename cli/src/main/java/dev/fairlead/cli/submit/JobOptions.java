package dev.fairlead.cli.submit;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.fairlead.api.JobComponent;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.OptionVerdicts;
import dev.fairlead.request.RequestOption;
import dev.fairlead.request.SbatchOptions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The options of a submission, divided into the job's as a whole and those of each component.
 *
 * @param components empty unless the job is heterogeneous, and {@code whole} then has no resources but the times
 */
record JobOptions(SbatchOptions whole, List<SbatchOptions> components) {
    private static final Set<String> TIMES = Set.of("time", "time-min");

    private static final Set<String> RESOURCES = Stream.of(
                    Stream.of(RequestOption.values()).map(RequestOption::flag),
                    Stream.of("nodefile", "tres-per-task"),
                    Stream.of("cores-per-socket", "extra-node-info", "sockets-per-node", "threads-per-core"),
                    StepDefaults.OF_A_COMPONENT.stream())
            .flatMap(options -> options)
            .filter(option -> !TIMES.contains(option))
            .collect(toUnmodifiableSet());

    /** These are about the command and not the job, and count wherever they stand. */
    private static final Set<String> OF_THE_COMMAND = Set.of(
            "context", "from", "kubeconfig", "namespace", "parsable", "quiet", "test-only", "verbose", "wait", "wrap");

    /** A later component's value would only label that component, which has no row of its own. */
    private static final List<String> LABELS = List.of("job-name", "comment");

    /** A later component has no script, so nothing is lost with its files as long as the first names its own. */
    private static final List<String> OUTPUTS = List.of("output", "error");

    /** @throws InvalidRequestException if the components differ in what one job has only once */
    static JobOptions of(List<SbatchOptions> components) {
        SbatchOptions first = components.getFirst();
        if (components.size() == 1) {
            return new JobOptions(first, List.of());
        } else if (components.size() > JobComponent.MOST) {
            throw new InvalidRequestException("a heterogeneous job may have at most " + JobComponent.MOST
                    + " components, and this one has " + components.size());
        }
        SbatchOptions last = components.getLast();
        if (!last.get("array").orElse("").isEmpty()) {
            throw new InvalidRequestException("a heterogeneous job cannot be an array; submit a job for each index")
                    .at(last.placeOf("array"));
        }
        for (SbatchOptions component : components) {
            if (!component.get("prefer").orElse("").isEmpty()) {
                throw new InvalidRequestException("a heterogeneous job cannot prefer features; use --constraint")
                        .at(component.placeOf("prefer"));
            }
        }
        for (int place = 1; place < components.size(); place++) {
            requireAlike(first, components.get(place), place);
        }
        SbatchOptions whole = first.without(RESOURCES).overriddenBy(only(OF_THE_COMMAND, last));
        // One component that keeps other owners off its nodes does so for the whole job.
        for (SbatchOptions component : components) {
            if (component.jobWide().exclusiveUser()) {
                whole = whole.overriddenBy(only(Set.of("exclusive"), component));
            }
        }
        return new JobOptions(whole, components);
    }

    /** One for each option of a later component that is ignored. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (SbatchOptions component : components) {
            Stream.concat(LABELS.stream(), OUTPUTS.stream())
                    .filter(option -> !component.get(option).equals(whole.get(option)))
                    .forEach(option -> warnings.add(component.placeOf(option)
                            + " is ignored: a heterogeneous job has that of its first component"));
        }
        return warnings;
    }

    private static void requireAlike(SbatchOptions first, SbatchOptions later, int place) {
        if (!first.partitions().equals(later.partitions())) {
            throw new InvalidRequestException("component " + place + " is for " + partitionOf(later)
                            + " and component 0 for " + partitionOf(first) + ", but a job runs in one; name in each"
                            + " component a partition that has all the nodes, and choose among them with --constraint"
                            + " or --gres")
                    .at((later.has("partition") ? later : first).placeOf("partition"));
        }
        for (String option : later.names()) {
            boolean mayDiffer = LABELS.contains(option) || (OUTPUTS.contains(option) && first.has(option));
            boolean mustAgree = (TIMES.contains(option) || OptionVerdicts.isHonoured(option))
                    && !(RESOURCES.contains(option) || OF_THE_COMMAND.contains(option) || mayDiffer);
            if (mustAgree && !option.equals("partition") && !agree(option, first, later)) {
                throw new InvalidRequestException("component " + place + " differs in this from component 0, but a job"
                                + " has it only once; give it in the first component alone, and it holds for all")
                        .at(later.placeOf(option));
            }
        }
    }

    private static boolean agree(String option, SbatchOptions first, SbatchOptions later) {
        return TIMES.contains(option)
                ? only(Set.of(option), first)
                        .request()
                        .equals(only(Set.of(option), later).request())
                : first.get(option).equals(later.get(option));
    }

    private static String partitionOf(SbatchOptions options) {
        return options.partitions().isEmpty()
                ? "the default partition"
                : "partition " + String.join(",", options.partitions());
    }

    private static SbatchOptions only(Set<String> names, SbatchOptions options) {
        Set<String> others = new HashSet<>(options.names());
        others.removeAll(names);
        return options.without(others);
    }
}
