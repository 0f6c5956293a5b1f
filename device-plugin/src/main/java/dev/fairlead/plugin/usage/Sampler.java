package dev.fairlead.plugin.usage;

import dev.fairlead.plugin.cgroup.PodCgroups;
import dev.fairlead.plugin.driver.Driver;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the samples, on one thread for cgroups and one for cards, so that a driver that hangs costs no CPU figure. */
public final class Sampler {
    private static final Logger log = LoggerFactory.getLogger(Sampler.class);

    private static final Duration TICK = Duration.ofMillis(250);

    private final PodMeters meters;
    private final CardSource cards;
    private final @Nullable ShardLimits limits;
    private final InstantSource clock;
    private Instant cardsSampled = Instant.EPOCH;

    private Sampler(PodMeters meters, CardSource cards, @Nullable ShardLimits limits, InstantSource clock) {
        this.meters = meters;
        this.cards = cards;
        this.limits = limits;
        this.clock = clock;
    }

    public static Sampler ofRealCards(
            PodMeters meters, Driver driver, PodCgroups cgroups, boolean limitShards, InstantSource clock) {
        return new Sampler(
                meters, new DriverCards(driver), limitShards ? new ShardLimits(driver, cgroups) : null, clock);
    }

    public static Sampler ofSimulatedCards(PodMeters meters, Driver driver, InstantSource clock) {
        return new Sampler(meters, new SimulatedCards(driver), null, clock);
    }

    public void start() {
        repeat("cgroup-sampler", TICK, meters::sampleDue);
        repeat("card-sampler", TICK, this::sampleCards);
    }

    void sampleCards() {
        List<PodMeter> holders = meters.live().stream()
                .filter(meter -> !meter.pod().allocation().cards().isEmpty())
                .toList();
        if (limits != null) {
            limits.apply(holders);
        }
        // A pod that still pulls its image, or waits for its peers, is not idle.
        List<PodMeter> running =
                holders.stream().filter(meter -> meter.pod().running()).toList();
        Instant now = clock.instant();
        if (!running.isEmpty() && Duration.between(cardsSampled, now).abs().compareTo(cards.interval()) >= 0) {
            cardsSampled = now;
            CardSource.Sample sample = cards.sample(running);
            running.forEach(meter -> meter.sampleCards(sample, now));
        }
    }

    private static void repeat(String name, Duration pause, Runnable turn) {
        Thread.ofPlatform().name(name).daemon().start(() -> {
            String lastFailure = "";
            while (true) {
                try {
                    turn.run();
                } catch (RuntimeException failure) {
                    if (!failure.toString().equals(lastFailure)) {
                        log.error("The {} missed a turn", name, failure);
                    }
                    lastFailure = failure.toString();
                }
                LockSupport.parkNanos(pause.toNanos());
            }
        });
    }
}
