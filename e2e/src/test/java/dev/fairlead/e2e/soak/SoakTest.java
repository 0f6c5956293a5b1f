package dev.fairlead.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** About two minutes of `./dev bench soak`. */
@Order(Order.DEFAULT + 1) // before a test that changes the values anyway
class SoakTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void thePromisesHoldThroughASliceOfTheFaults() throws IOException {
        List<Faults.Kind> faults = Stream.of(
                        "KILL_PLUGIN",
                        "DELETE_POD",
                        "KILL_OPERATOR",
                        "STOP_DATABASE",
                        "FAIL_CARD",
                        "THROTTLE",
                        "DELETE_JOB",
                        "KILL_EXTENDER",
                        "LOSE_ANSWERS",
                        "RESTART_KUBELET",
                        "DELETE_ACCOUNT",
                        "CHANGE_LEADER",
                        "KILL_SCHEDULER")
                .map(Faults.Kind::valueOf)
                .toList();

        // A reservation, or a slow start before a job ahead, would take longer than the whole slice.
        Soak.Outcome outcome =
                new Soak(cluster, 1).run(faults, 2, EnumSet.complementOf(EnumSet.of(Scenarios.Kind.PLANNING)));

        assertThat(outcome.violations())
                .withFailMessage(() -> Diagnosis.of(outcome.found(), outcome.violations()))
                .isEmpty();
        assertThat(outcome.found().containers()).hasSizeGreaterThan(25);
        // Each scenario is played once, and a fault may spoil it, so no single feature is sure to be among these.
        Map<String, Long> exercised = Coverage.of(outcome.found());
        assertThat(exercised.values())
                .as("%s", exercised)
                .filteredOn(count -> count > 0)
                .hasSizeGreaterThanOrEqualTo(5);
    }
}
