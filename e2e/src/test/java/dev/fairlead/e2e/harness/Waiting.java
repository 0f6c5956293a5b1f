package dev.fairlead.e2e.harness;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Assertions;

/** Assertions about a cluster, which takes its time. */
public final class Waiting {
    private static final Duration PATIENCE =
            Duration.ofSeconds(Long.parseLong(System.getenv().getOrDefault("FAIRLEAD_PATIENCE", "30")));

    private Waiting() {}

    /** Retries until the assertion holds, or fails with what it saw last. Any other exception ends the wait. */
    public static void eventually(ThrowingRunnable assertion) {
        within(PATIENCE, assertion);
    }

    public static void within(Duration patience, ThrowingRunnable assertion) {
        try {
            polling().atMost(patience).untilAsserted(assertion);
        } catch (ConditionTimeoutException e) {
            Throwable last = e.getCause() == null ? e : e.getCause();
            throw new AssertionError("still after " + patience.toSeconds() + " s: " + last.getMessage(), last);
        }
    }

    /** The assertion holds now and goes on holding for this long. */
    public static void throughout(Duration period, ThrowingRunnable assertion) {
        long end = System.nanoTime() + period.toNanos();
        polling().forever().until(() -> {
            try {
                assertion.run();
            } catch (Throwable broken) {
                throw new AssertionError(
                        "did not hold for " + period.toSeconds() + " s: " + broken.getMessage(), broken);
            }
            return System.nanoTime() - end >= 0;
        });
    }

    /** Plays the stories at once, so that their waits overlap, and reports each that fails. */
    public static void sideBySide(ThrowingRunnable... stories) {
        List<Throwable> failures = new CopyOnWriteArrayList<>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (ThrowingRunnable story : stories) {
                threads.execute(() -> {
                    try {
                        story.run();
                    } catch (Throwable failure) {
                        failures.add(failure);
                    }
                });
            }
        }
        Assertions.assertAll(failures.stream().map(failure -> () -> {
            throw failure;
        }));
    }

    private static ConditionFactory polling() {
        return Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(150));
    }
}
