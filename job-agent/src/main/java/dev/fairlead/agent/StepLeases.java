package dev.fairlead.agent;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.Lines;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.Step;
import dev.fairlead.step.StepBook;
import dev.fairlead.step.StepRequest;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The first agent's account of the steps that run. Each has its part of the job while its srun stays connected. */
final class StepLeases {
    private final StepBook book;
    private final List<FollowerConnection> others;
    private final Map<Integer, List<Step>> running = new HashMap<>();
    private final CountDownLatch opened = new CountDownLatch(1);
    private final SignalCoordinator signals;

    /** The others are those of rank 1 and up, who must all be there by {@link #open}. */
    StepLeases(List<JobNode> nodes, LocalSteps local, List<FollowerConnection> others) {
        this.book = new StepBook(nodes);
        this.others = others;
        this.signals = new SignalCoordinator(local, others);
    }

    /** An srun from outside the job may call before this, and waits. */
    void open() {
        opened.countDown();
    }

    synchronized boolean isEmpty() {
        return running.isEmpty();
    }

    /** Gives srun its step, and passes on its signals. */
    void lease(List<StepRequest> requests, Channel srun) throws IOException, InterruptedException {
        opened.await();
        List<Step> step;
        try {
            step = awaitRoom(requests, srun);
        } catch (InvalidRequestException impossible) {
            srun.send(Frame.Kind.REFUSED, String.valueOf(impossible.getMessage()));
            return;
        }
        try {
            srun.send(Frame.Kind.GRANTED, new Lines().addAll("step", step).toString());
            while (true) {
                PosixSignal signal = new PosixSignal(srun.receive().number());
                signals.send(signal, step.getFirst().id(), nodesOf(List.of(step)), List::of);
            }
        } finally {
            synchronized (this) {
                running.remove(step.getFirst().id());
                book.close(step);
                notifyAll();
            }
        }
    }

    /** Tells sattach where a step runs. */
    void describe(int id, Channel sattach) throws IOException {
        List<Step> step;
        synchronized (this) {
            step = running.get(id);
        }
        if (step == null) {
            sattach.send(Frame.Kind.REFUSED, "");
        } else {
            sattach.send(Frame.Kind.GRANTED, new Lines().addAll("step", step).toString());
        }
    }

    /** Signals every step, and these processes of this node with them. Returns those. */
    List<ProcessHandle> signalAll(PosixSignal signal, Supplier<List<ProcessHandle>> besides)
            throws InterruptedException {
        Set<Integer> nodes;
        synchronized (this) {
            nodes = nodesOf(running.values());
        }
        if (!nodes.isEmpty()) {
            return signals.send(signal, LocalSteps.ALL, nodes, besides);
        }
        List<ProcessHandle> processes = besides.get();
        Signals.send(signal, processes);
        return processes;
    }

    private synchronized List<Step> awaitRoom(List<StepRequest> requests, Channel srun)
            throws IOException, InterruptedException {
        Optional<List<Step>> step = book.open(requests);
        // The step before may have just ended, with its srun's connection not yet closed.
        long deadline = System.nanoTime() + Head.TICK.toNanos();
        while (step.isEmpty() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            step = book.open(requests);
        }
        if (step.isEmpty()) {
            srun.send(Frame.Kind.BUSY, "");
        }
        while (step.isEmpty()) {
            wait();
            step = book.open(requests);
        }
        for (int rank : nodesOf(List.of(step.get()))) {
            if (rank > 0) {
                others.get(rank - 1).listen();
            }
        }
        running.put(step.get().getFirst().id(), step.get());
        return step.get();
    }

    private static Set<Integer> nodesOf(Collection<List<Step>> steps) {
        Set<Integer> nodes = new TreeSet<>();
        for (List<Step> step : steps) {
            step.forEach(component -> component.parts().forEach(part -> nodes.add(part.node())));
        }
        return nodes;
    }
}
