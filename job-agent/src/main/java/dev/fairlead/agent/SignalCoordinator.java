package dev.fairlead.agent;

import dev.fairlead.step.PosixSignal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Makes a signal reach all nodes at one moment, since ranks that see it at different points of their work deadlock.
 * Each node first prepares, which may take long. Then all are told a time in the near future, by their own clocks.
 */
final class SignalCoordinator {
    /** A node that takes longer gets the signal when it can, and does not hold up the others. */
    static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(3);

    private static final int MOST_CLOCK_ROUNDS = 6;
    private static final long CLOSE_ENOUGH_MICROS = 2_000;

    /** More than the period for which a CPU limit can stop an agent. */
    private static final long SHORTEST_LEAD_MICROS = 130_000;

    private static final long LONGEST_LEAD_MICROS = 2_000_000;

    /** A thread that has just slept is not interrupted as soon as one that has just worked. */
    private static final long REST_MICROS = 40_000;

    private final LocalSteps local;
    private final List<FollowerConnection> others;

    /** The others are those of rank 1 and up. */
    SignalCoordinator(LocalSteps local, List<FollowerConnection> others) {
        this.local = local;
        this.others = others;
    }

    /**
     * Returns when the signal has been sent, with what {@code besides} gave.
     *
     * @param step its number, or {@link LocalSteps#ALL}
     * @param nodes the ranks of those that it runs on
     * @param besides processes of this node that get the signal too, the first of them before any task
     */
    synchronized List<ProcessHandle> send(
            PosixSignal signal, int step, Set<Integer> nodes, Supplier<List<ProcessHandle>> besides)
            throws InterruptedException {
        List<FollowerConnection> remote = new ArrayList<>();
        nodes.stream().filter(rank -> rank > 0).forEach(rank -> remote.add(others.get(rank - 1)));
        List<FollowerConnection> responsive = new ArrayList<>(
                remote.stream().filter(FollowerConnection::isResponsive).toList());
        long deadline = System.nanoTime() + ANSWER_TIMEOUT.toNanos();
        remote.forEach(other -> other.prepare(step));
        List<Long> tasks = nodes.contains(0) ? local.signalTargets(step) : List.of();
        long start = System.nanoTime();
        List<ProcessHandle> further = besides.get();
        long toList = (System.nanoTime() - start) / 1000;
        var _ = new PreparedSignal(targets(further, tasks));
        awaitAnswers(responsive, deadline);

        long slowest = Math.max(toList, compareClocks(responsive));
        long lead = remote.isEmpty() ? REST_MICROS : Math.min(SHORTEST_LEAD_MICROS + 4 * slowest, LONGEST_LEAD_MICROS);
        long moment = PreparedSignal.nowMicros() + lead;
        remote.forEach(other -> other.signalAt(moment, signal));

        // These have no group of their own that would catch newcomers, so they are listed again.
        PreparedSignal.sleepUntil(moment - lead / 2);
        further = besides.get();
        new PreparedSignal(targets(further, tasks)).sendAt(moment, signal);
        return further;
    }

    /** A script that outlived its step by a moment would go on to its next line. */
    private static List<Long> targets(List<ProcessHandle> besides, List<Long> tasks) {
        List<Long> targets = new ArrayList<>();
        besides.forEach(process -> targets.add(process.pid()));
        targets.addAll(Math.min(1, targets.size()), tasks);
        return targets;
    }

    /** Returns how many microseconds the slowest round took. */
    private static long compareClocks(List<FollowerConnection> agents) throws InterruptedException {
        long slowest = 0;
        long deadline = System.nanoTime() + ANSWER_TIMEOUT.toNanos();
        List<FollowerConnection> unsure = new ArrayList<>(agents);
        for (int round = 0; round < MOST_CLOCK_ROUNDS && !unsure.isEmpty(); round++) {
            long start = System.nanoTime();
            unsure.forEach(FollowerConnection::askClock);
            awaitAnswers(unsure, deadline);
            slowest = Math.max(slowest, (System.nanoTime() - start) / 1000);
            unsure.removeIf(agent -> agent.uncertaintyMicros() <= CLOSE_ENOUGH_MICROS);
        }
        return slowest;
    }

    /** Removes those that do not answer in time. */
    private static void awaitAnswers(List<FollowerConnection> agents, long deadline) throws InterruptedException {
        for (FollowerConnection agent : List.copyOf(agents)) {
            if (!agent.awaitAnswer(deadline)) {
                agents.remove(agent);
            }
        }
    }
}
