package dev.fairlead.e2e.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * What one container wrote of its own life. Times are those of {@link Uptime}.
 *
 * @param allocation what the scheduler chose for it
 * @param alone how long it waited for the other ranks of its gang
 */
record ContainerRecord(
        JsonNode allocation, String task, Set<Integer> devices, double start, double end, double alone, boolean done) {
    /** Empty for a container that was stopped before it had begun its work. */
    static Optional<ContainerRecord> parse(List<String> lines) {
        if (lines.size() < 4 || !lines.get(3).startsWith("start")) {
            return Optional.empty();
        }
        ToDoubleFunction<String> time = line -> Double.parseDouble(line.split(" ", 2)[1]);
        double start = time.applyAsDouble(lines.get(3));
        return Optional.of(new ContainerRecord(
                Api.parse(lines.get(0)),
                lines.get(1),
                lines.get(2)
                        .chars()
                        .filter(Character::isDigit)
                        .mapToObj(digit -> digit - '0')
                        .collect(Collectors.toSet()),
                start,
                time.applyAsDouble(lines.getLast()),
                lines.stream()
                                .filter(line -> line.startsWith("alone"))
                                .mapToDouble(time)
                                .max()
                                .orElse(start)
                        - start,
                lines.getLast().startsWith("done")));
    }

    /** The part of a card that one entry of an allocation's cards stands for. */
    static double fractionOf(JsonNode card) {
        return card.path("count").asDouble() / card.path("of").asDouble();
    }

    double gpus() {
        return allocation
                .path("cards")
                .valueStream()
                .mapToDouble(ContainerRecord::fractionOf)
                .sum();
    }

    boolean runsAt(double time) {
        return start <= time && time < end;
    }

    String job() {
        return allocation.path("job").asText();
    }

    String node() {
        return allocation.path("node").asText();
    }

    int attempt() {
        return allocation.path("attempt").asInt();
    }
}
