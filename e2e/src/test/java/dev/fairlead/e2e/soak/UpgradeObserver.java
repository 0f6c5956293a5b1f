package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Build;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.soak.UpgradeFindings.Kind;
import dev.fairlead.e2e.soak.UpgradeFindings.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes the {@link Observation}s of an upgrade. It gives the cluster time, and leaves the judgement to the checker. */
final class UpgradeObserver {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final List<Observation> observations = new ArrayList<>();

    /** The first reading that is good, or else the last. */
    static <T> T settled(Supplier<T> read, Predicate<T> good) {
        List<T> readings = new ArrayList<>();
        try {
            within(TIMEOUT, () -> {
                readings.add(read.get());
                assertThat(good.test(readings.getLast())).isTrue();
            });
        } catch (AssertionError neverGood) {
            if (readings.isEmpty()) {
                throw neverGood;
            }
        }
        return readings.getLast();
    }

    void expect(Kind kind, String subject, List<String> expected, Supplier<List<String>> read) {
        observations.add(settled(() -> new Observation(kind, subject, expected, read.get()), Observation::holds));
    }

    /** A tag proves nothing, since two builds can have the same. */
    void expectImage(String component, Build build, String subject, Supplier<List<Pod>> pods) {
        expect(
                Kind.IMAGE,
                component + " " + subject,
                List.of(build.imageId(component)),
                () -> pods.get().stream()
                        .flatMap(pod -> imageIds(pod.json(), component))
                        .distinct()
                        .toList());
    }

    List<Observation> observations() {
        return List.copyOf(observations);
    }

    private static Stream<String> imageIds(JsonNode pod, String component) {
        List<String> containers = pod.path("spec").findParents("image").stream()
                .filter(container -> container.path("image").asText().startsWith("fairlead/" + component + ":"))
                .map(container -> container.path("name").asText())
                .toList();
        return pod.path("status").findParents("imageID").stream()
                .filter(status -> containers.contains(status.path("name").asText()))
                .map(status -> status.path("imageID").asText());
    }
}
