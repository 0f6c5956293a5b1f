package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.operator.TroubledServer.Trouble;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongToIntFunction;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;

/** The operator's logic against a cluster in memory. {@code ./dev bench crashes} runs thousands of seeds. */
class CrashTest {
    private static final Logger OPERATOR_LOG = Logger.getLogger("dev.fairlead.operator");

    private static final long FIRST_SEED = Long.getLong("seed", 0);
    private static final int SEEDS = 32;
    private static final int WORKLOAD_SEEDS = 12;

    private record Outcome(long crashes, List<String> violations) {}

    @ParameterizedTest
    @EnumSource
    void noJobIsLostStartedTwiceStoppedOrChargedWrongly(Trouble trouble) {
        Outcome outcome = run(trouble, FIRST_SEED, SEEDS);

        assertThat(outcome.violations).isEmpty();
        assertThat(outcome.crashes).isGreaterThan(20);
    }

    /** A restart mends what a race has left in memory, such as a job that nothing will wake, and so can hide it. */
    @Test
    void thePromisesAlsoHoldIfOnlyTheOrderOfTheThreadsVaries() {
        assertThat(run(null, FIRST_SEED, SEEDS).violations).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    @NullSource
    void noWorkloadIsLostLeftSuspendedOrGivenARankTwice(Trouble trouble) {
        Outcome outcome = runWorkloads(trouble, WORKLOAD_SEEDS);

        assertThat(outcome.violations).isEmpty();
        assertThat(outcome.crashes).isGreaterThanOrEqualTo(trouble == null ? 0 : WORKLOAD_SEEDS);
    }

    @Test
    void aSeedRepeatsItsRun() {
        assertThat(changesOf(FIRST_SEED)).isEqualTo(changesOf(FIRST_SEED));
    }

    private static List<String> changesOf(long seed) {
        var story = new CrashStory(seed, Trouble.CRASH_AT_EVERY_WRITE);
        story.run();
        return story.changes();
    }

    public static void main(String[] arguments) {
        int seeds = Integer.parseInt(arguments[0]);
        List<Outcome> outcomes = List.of(
                run(Trouble.CRASH_AT_EVERY_WRITE, FIRST_SEED, seeds),
                run(Trouble.UNRELIABLE_WRITES, FIRST_SEED, seeds),
                run(null, FIRST_SEED, seeds),
                runWorkloads(Trouble.CRASH_AT_EVERY_WRITE, seeds),
                runWorkloads(Trouble.UNRELIABLE_WRITES, seeds),
                runWorkloads(null, seeds));
        List<String> violations = outcomes.stream()
                .flatMap(outcome -> outcome.violations.stream())
                .toList();
        violations.stream().limit(10).forEach(System.err::println);
        System.out.printf(
                "{\"seeds\": %d, \"runs\": %d, \"crashes\": %d, \"violations\": %d}%n",
                seeds,
                outcomes.size() * seeds,
                outcomes.stream().mapToLong(Outcome::crashes).sum(),
                violations.size());
        System.exit(violations.isEmpty() ? 0 : 1);
    }

    private static Outcome runWorkloads(Trouble trouble, int seeds) {
        return run(trouble, FIRST_SEED, seeds, seed -> new WorkloadCrashStory(seed, trouble).run());
    }

    private static Outcome run(Trouble trouble, long first, int seeds) {
        return run(trouble, first, seeds, seed -> new CrashStory(seed, trouble).run());
    }

    /** A failed write is worth a warning, but an error in the log counts as a violation. */
    private static Outcome run(Trouble trouble, long first, int seeds, LongToIntFunction story) {
        List<String> violations = new CopyOnWriteArrayList<>();
        AtomicLong crashes = new AtomicLong();
        var errors = new StreamHandler() {
            @Override
            public void publish(LogRecord entry) {
                if (entry.getLevel().intValue() >= Level.SEVERE.intValue()) {
                    violations.add(entry.getMessage() + ": " + entry.getThrown());
                }
            }
        };
        OPERATOR_LOG.setUseParentHandlers(false);
        OPERATOR_LOG.addHandler(errors);
        // A story hands over to its operator's threads thousands of times, which is cheap among virtual threads.
        try (var stories = Executors.newFixedThreadPool(
                Runtime.getRuntime().availableProcessors(), Thread.ofVirtual().factory())) {
            LongStream.range(first, first + seeds)
                    .forEach(seed -> stories.execute(() -> {
                        try {
                            crashes.addAndGet(story.applyAsInt(seed));
                        } catch (RuntimeException | Error e) {
                            violations.add(Objects.toString(trouble, "No trouble") + ", seed " + seed + ": " + e);
                        }
                    }));
        }
        OPERATOR_LOG.removeHandler(errors);
        OPERATOR_LOG.setUseParentHandlers(true);
        return new Outcome(crashes.get(), violations);
    }
}
