package dev.fairlead.plugin;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.plugin.driver.Driver;
import dev.fairlead.plugin.driver.FoundCard;
import dev.fairlead.plugin.driver.Scan;
import dev.fairlead.plugin.driver.Watchdog;
import dev.fairlead.plugin.health.CardTracker;
import dev.fairlead.plugin.inject.Injection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks the cards and the container runtime, each at its own interval, and remembers what it found. */
final class Hardware {
    private static final Duration RUNTIME_INTERVAL = Duration.ofMinutes(1);
    private static final int INTERVALS_BETWEEN_CHECKS_AT_REST = 12;

    /** {@code problem} keeps every card from starting new jobs. */
    record Findings(
            List<GpuCard> cards,
            Scan scan,
            Injection injection,
            @Nullable Problem problem) {}

    private final Driver driver;
    private final CardTracker tracker;
    private final Function<List<FoundCard>, Injection> injections;
    private final Duration interval;
    private final boolean cardsOnBus;
    private @Nullable Findings findings;
    private Instant scanned = Instant.EPOCH;
    private Instant runtimeAsked = Instant.EPOCH;

    Hardware(
            Driver driver,
            CardTracker tracker,
            Function<List<FoundCard>, Injection> injections,
            Duration interval,
            boolean cardsOnBus) {
        this.driver = driver;
        this.tracker = tracker;
        this.injections = injections;
        this.interval = interval;
        this.cardsOnBus = cardsOnBus;
    }

    /** At rest, which is when someone may want to reset a card or replace the driver, the driver is left alone. */
    Findings check(int declared, boolean atRest, Instant now) {
        Duration pause = atRest ? interval.multipliedBy(INTERVALS_BETWEEN_CHECKS_AT_REST) : interval;
        Findings latest = findings;
        if (latest == null || Duration.between(scanned, now).abs().compareTo(pause) >= 0) {
            Scan scan = driver.scan(declared);
            scanned = now;
            // A scan that timed out marks no card as faulty, since the jobs may well be running on.
            if (!Watchdog.NOT_ANSWERING.equals(scan.failure())) {
                tracker.update(scan, now);
            }
            Injection injection = injection(scan, now);
            latest = new Findings(tracker.cards(), scan, injection, problem(scan, injection, declared));
            findings = latest;
        }
        if (atRest) {
            driver.release();
        }
        return latest;
    }

    private Injection injection(Scan scan, Instant now) {
        Findings before = findings;
        if (before != null && uuids(before.scan).equals(uuids(scan))) {
            boolean due = before.injection instanceof Injection.Impossible
                    || now.isAfter(runtimeAsked.plus(RUNTIME_INTERVAL));
            if (!due || scan.cards().isEmpty()) {
                return before.injection;
            }
        }
        runtimeAsked = now;
        return injections.apply(scan.cards());
    }

    /** A node without cards is not at fault for lacking a driver. */
    private @Nullable Problem problem(Scan scan, Injection injection, int declared) {
        if (scan.failure() != null) {
            return cardsOnBus || declared > 0 || !tracker.cards().isEmpty() ? scan.failure() : null;
        }
        return injection instanceof Injection.Impossible impossible
                        && !scan.cards().isEmpty()
                ? impossible.problem()
                : null;
    }

    private static List<String> uuids(Scan scan) {
        return scan.cards().stream().map(FoundCard::uuid).toList();
    }
}
