package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.Orders;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.Warning;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Carries out the operator's {@link Orders} while the script runs: signals, warnings, the time limit and preemption. */
final class OrderHandler {
    /** A signal that is due from the start waits so long, for the script to set its trap. */
    private static final Duration TIME_TO_SET_TRAP = Duration.ofSeconds(3);

    private final PodPaths paths;
    private final Briefing briefing;
    private final StepLeases leases;
    private final JobEnding ending;
    private final Instant began;
    private int lastSignal;
    private List<String> written = List.of();
    private boolean warned;

    /** The time limit counts from {@code began}. */
    OrderHandler(PodPaths paths, Briefing briefing, StepLeases leases, JobEnding ending, Instant began) {
        this.paths = paths;
        this.briefing = briefing;
        this.leases = leases;
        this.ending = ending;
        this.began = began;
    }

    /** Reads the orders as they are now, and does what is new in them. */
    void poll(Process process, Script script) throws InterruptedException {
        Orders orders;
        try {
            orders = Orders.parse(Files.readString(paths.annotation("orders")));
        } catch (IOException beingReplaced) {
            return;
        }
        Instant now = Instant.now();
        for (Orders.Delivery delivery : orders.signals()) {
            if (delivery.number() > lastSignal) {
                lastSignal = delivery.number();
                deliver(delivery.signal(), delivery.target(), process);
            }
        }
        write(orders.warnings(), script);

        Instant limit = orders.timeLimit() == null ? Instant.MAX : began.plus(orders.timeLimit());
        warned &= limit.equals(ending.limit());
        ending.setLimit(limit);
        Orders.Preempted preempted = orders.preempted();
        boolean justPreempted = preempted != null && schedulePreemption(preempted, now);
        Warning warning = briefing.warning();
        if (warning != null && (justPreempted || isDue(warning, now))) {
            warned = true;
            deliver(warning.signal(), warning.target(), process);
        }
    }

    /** False if the job is being stopped already. */
    private boolean schedulePreemption(Orders.Preempted preempted, Instant now) {
        Instant termAt = briefing.warning() == null ? now : now.plus(preempted.notice());
        return ending.schedule(new JobEnding.Stop(" DUE TO PREEMPTION", termAt, now.plus(preempted.grace())));
    }

    private boolean isDue(Warning warning, Instant now) {
        return !warned && now.plus(warning.lead()).isAfter(ending.limit()) && now.isAfter(began.plus(TIME_TO_SET_TRAP));
    }

    private void write(List<String> warnings, Script script) {
        try {
            for (String warning : warnings) {
                if (!written.contains(warning)) {
                    script.printError("fairlead: warning: " + warning);
                }
            }
        } catch (IOException _) {
            // A full disk must not end the job. Its status has the warning too.
        }
        written = warnings;
    }

    private void deliver(PosixSignal signal, Orders.Target target, Process process) throws InterruptedException {
        switch (target) {
            case BATCH -> Signals.send(signal, List.of(process.toHandle()));
            case STEPS -> leases.signalAll(signal, List::of);
            case FULL -> leases.signalAll(signal, () -> Signals.treeIfAlive(process));
        }
    }
}
