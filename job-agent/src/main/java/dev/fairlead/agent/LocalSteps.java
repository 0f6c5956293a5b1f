package dev.fairlead.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The steps that have tasks on this node. */
final class LocalSteps {
    /** In place of a step's number. */
    static final int ALL = -1;

    /** For a step's launch, which may still be on its way when a signal or sattach asks for it, or for its end. */
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final Map<Integer, LocalTasks> running = new HashMap<>();
    private final BitSet started = new BitSet();

    /** Returns when their srun has hung up. */
    void run(int step, LocalTasks tasks) throws IOException, InterruptedException {
        synchronized (this) {
            running.put(step, tasks);
        }
        try (tasks) {
            tasks.start();
            synchronized (this) {
                started.set(step);
                notifyAll();
            }
            tasks.serve();
        } finally {
            synchronized (this) {
                running.remove(step);
            }
        }
    }

    synchronized boolean isEmpty() {
        return running.isEmpty();
    }

    List<Long> signalTargets(int step) throws InterruptedException {
        List<Long> targets = new ArrayList<>();
        for (LocalTasks tasks : find(step)) {
            targets.addAll(tasks.signalTargets());
        }
        return targets;
    }

    void attach(int step, Channel sattach) throws IOException, InterruptedException {
        for (LocalTasks tasks : find(step)) {
            tasks.attach(sattach);
        }
    }

    /** Before the agent ends, so that the step log tells how they ended. */
    void killAll() throws InterruptedException {
        List<LocalTasks> all = find(ALL);
        for (LocalTasks tasks : all) {
            tasks.kill();
        }
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        for (LocalTasks tasks : all) {
            tasks.awaitEnd(Duration.ofNanos(deadline - System.nanoTime()));
        }
    }

    private synchronized List<LocalTasks> find(int step) throws InterruptedException {
        if (step == ALL) {
            return new ArrayList<>(running.values());
        }
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (!started.get(step) && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        LocalTasks tasks = running.get(step);
        return tasks == null ? List.of() : List.of(tasks);
    }
}
