package dev.fairlead.e2e.soak;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.fairlead.e2e.soak.UpgradeFindings.Kind;
import dev.fairlead.e2e.soak.UpgradeFindings.Observation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Holds an upgrade to all that the {@link Checker} asks of a soak, with no fault as an excuse, and to its own promises. */
record UpgradeChecker(UpgradeFindings found) {
    List<String> violations() {
        List<String> violations = new ArrayList<>(Checker.violations(found.run()));
        found.running().forEach((job, count) -> {
            long through = containersOf(job)
                    .filter(container -> container.start() < found.began() && found.ended() < container.end())
                    .count();
            if (through != count) {
                violations.add("interrupted: %d containers of %s ran through the upgrade, and not %d"
                        .formatted(through, job, count));
            }
        });
        found.waiting().stream()
                .flatMap(this::containersOf)
                .filter(container -> container.start() < found.ended())
                .forEach(container -> violations.add("started early: " + container));
        found.run().history().stream()
                .collect(groupingBy(
                        row -> row.path("rawId").asLong(),
                        mapping(row -> row.path("object").asText(), toSet())))
                .forEach((number, jobs) -> {
                    if (jobs.size() > 1) {
                        violations.add("number given twice: " + number + " to " + jobs);
                    }
                });
        found.observations().stream()
                .filter(observation -> !observation.holds())
                .forEach(observation -> violations.add(describe(observation)));
        Stream.of(Kind.values())
                .filter(kind -> found.observations().stream().noneMatch(observation -> observation.kind() == kind))
                .forEach(kind -> violations.add("not observed: " + nameOf(kind)));
        return violations;
    }

    private Stream<ContainerRecord> containersOf(String job) {
        return found.run().containers().stream()
                .filter(container -> container.job().equals(job));
    }

    static String describe(Observation observation) {
        List<String> missing = new ArrayList<>(observation.expected());
        observation.seen().forEach(missing::remove);
        List<String> unexpected = new ArrayList<>(observation.seen());
        observation.expected().forEach(unexpected::remove);
        return "wrong %s: %s lacks %s, and has %s besides"
                .formatted(nameOf(observation.kind()), observation.subject(), missing, unexpected);
    }

    private static String nameOf(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
