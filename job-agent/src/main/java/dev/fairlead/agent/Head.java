package dev.fairlead.agent;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.step.Briefing;
import dev.fairlead.step.Lines;
import dev.fairlead.step.Orders;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.Step;
import dev.fairlead.step.StepBook;
import dev.fairlead.step.StepRequest;
import dev.fairlead.step.Warning;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The work of a job's first agent: it runs the script, divides the allocation among steps, and ends the job. */
final class Head {
    static final Duration TICK = Duration.ofMillis(100);

    /** The other nodes have passed the same gate, so their agents are seconds behind at most. */
    private static final Duration MUSTER = Duration.ofMinutes(2);

    /** Between TERM and KILL, when it is the script or the job itself that ends the job. */
    private static final Duration OWN_GRACE = Duration.ofSeconds(10);

    /** The operator counts the time limit from a moment before this process starts. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(3);

    private final PodPaths paths;
    private final Briefing briefing;
    private final Supplier<List<ProcessHandle>> localTasks;
    private final StepBook book;
    private final List<Channel> others = new ArrayList<>();
    private final Instant began = Instant.now();
    private final AtomicInteger leases = new AtomicInteger();
    private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();
    private final AtomicBoolean asked = new AtomicBoolean();
    private volatile Instant limit = Instant.MAX;
    private int lastSignal;
    private boolean warned;

    /** @param cause how Slurm's last line in the output names it */
    private record Ending(String cause, Instant termAt, Instant killAt) {}

    Head(PodPaths paths, Briefing briefing, Supplier<List<ProcessHandle>> localTasks) {
        this.paths = paths;
        this.briefing = briefing;
        this.localTasks = localTasks;
        this.book = new StepBook(briefing.nodes());
    }

    /** Returns the script's exit code. */
    int run(AgentConnections connections, Script script) throws IOException, InterruptedException {
        for (int rank = 1; rank < briefing.nodes().size(); rank++) {
            others.add(muster(connections, rank));
        }
        Process process = script.start();
        while (!isTimeToStop() && !process.waitFor(TICK)) {
            obeyOrders(process);
        }

        Ending end = ending.get();
        if (end != null) {
            script.say("fairlead: error: *** JOB " + System.getenv("SLURM_JOB_ID") + " ON "
                    + briefing.node().name() + " CANCELLED AT " + Instant.now().truncatedTo(ChronoUnit.SECONDS)
                    + end.cause + " ***");
        }
        stop(process, end == null ? Instant.now().plus(OWN_GRACE) : end.killAt);
        script.drain();
        others.forEach(Channel::close);
        return process.waitFor();
    }

    /** On the kubelet's TERM, which is followed by its KILL. */
    void terminate() {
        Instant now = Instant.now();
        String cause = now.plus(CLOCK_SLACK).isAfter(limit) ? " DUE TO TIME LIMIT" : "";
        ending.updateAndGet(earlier ->
                earlier == null ? new Ending(cause, now, Instant.MAX) : new Ending(earlier.cause, now, earlier.killAt));
    }

    void endOnRequest(String how, Channel caller) throws IOException {
        boolean requeue = how.equals(Briefing.REQUEUE);
        if (requeue && !briefing.mayRequeue()) {
            caller.send(
                    Frame.Kind.REFUSED,
                    "Requested operation is presently disabled for job " + System.getenv("SLURM_JOB_ID"));
            return;
        }
        // The caller is one of those to be stopped, and should first have its answer.
        Instant soon = Instant.now().plusSeconds(1);
        ending.compareAndSet(null, new Ending(requeue ? " DUE TO JOB REQUEUE" : "", soon, soon.plus(OWN_GRACE)));
        if (!asked.getAndSet(true)) {
            paths.leaveLastWords(how);
        }
        caller.send(Frame.Kind.GRANTED, "");
    }

    /** Gives srun its step, for as long as it stays on the line. */
    void lease(List<StepRequest> requests, Channel srun) throws IOException, InterruptedException {
        List<Step> step;
        try {
            step = awaitRoom(requests, srun);
        } catch (InvalidRequestException impossible) {
            srun.send(Frame.Kind.REFUSED, String.valueOf(impossible.getMessage()));
            return;
        }
        leases.incrementAndGet();
        try {
            srun.send(Frame.Kind.GRANTED, new Lines().addAll("step", step).toString());
            srun.receive();
        } finally {
            leases.decrementAndGet();
            synchronized (book) {
                book.close(step);
                book.notifyAll();
            }
        }
    }

    private List<Step> awaitRoom(List<StepRequest> requests, Channel srun) throws IOException, InterruptedException {
        synchronized (book) {
            Optional<List<Step>> step = book.open(requests);
            if (step.isEmpty()) {
                // The step before may have ended just now, with its srun's farewell still on the way.
                book.wait(TICK.toMillis());
                step = book.open(requests);
            }
            if (step.isEmpty()) {
                srun.send(Frame.Kind.BUSY, "");
            }
            while (step.isEmpty()) {
                book.wait();
                step = book.open(requests);
            }
            return step.get();
        }
    }

    private Channel muster(AgentConnections connections, int rank) throws IOException, InterruptedException {
        while (true) {
            try {
                Channel other = connections.call(rank);
                other.send(Frame.Kind.JOIN, "");
                other.receive();
                return other;
            } catch (IOException failure) {
                if (ending.get() != null || Instant.now().isAfter(began.plus(MUSTER))) {
                    throw failure;
                }
                Thread.sleep(TICK);
            }
        }
    }

    private boolean isTimeToStop() {
        Ending end = ending.get();
        return end != null && !Instant.now().isBefore(end.termAt);
    }

    private void obeyOrders(Process script) {
        Orders orders;
        try {
            orders = Orders.parse(Files.readString(paths.told("orders")));
        } catch (IOException beingReplaced) {
            return;
        }
        Instant now = Instant.now();
        for (Orders.Delivery delivery : orders.signals()) {
            if (delivery.number() > lastSignal) {
                lastSignal = delivery.number();
                deliver(delivery.signal(), delivery.target(), script);
            }
        }

        Instant newLimit = orders.timeLimit() == null ? Instant.MAX : began.plus(orders.timeLimit());
        warned &= newLimit.equals(limit);
        limit = newLimit;
        Warning warning = briefing.warning();
        Orders.Preempted preempted = orders.preempted();
        boolean justPreempted = preempted != null
                && ending.compareAndSet(
                        null,
                        new Ending(
                                " DUE TO PREEMPTION",
                                warning == null ? now : now.plus(preempted.notice()),
                                now.plus(preempted.grace())));
        // A warning that is due from the start waits until the script has had time to set its trap.
        if (warning != null
                && (justPreempted
                        || (!warned
                                && now.plus(warning.lead()).isAfter(limit)
                                && now.isAfter(began.plus(CLOCK_SLACK))))) {
            warned = true;
            deliver(warning.signal(), warning.target(), script);
        }
    }

    private void deliver(PosixSignal signal, Orders.Target target, Process script) {
        if (target != Orders.Target.BATCH) {
            others.forEach(other -> other.offer(Frame.Kind.SIGNAL, signal.number(), ""));
            Signals.send(signal, localTasks.get());
        }
        if (target != Orders.Target.STEPS) {
            Signals.send(
                    signal,
                    target == Orders.Target.FULL ? Signals.family(script.toHandle()) : List.of(script.toHandle()));
        }
    }

    /** A shell dies of TERM at once, so what it had started is waited for by name. */
    private void stop(Process script, Instant killAt) throws InterruptedException {
        List<ProcessHandle> family = script.isAlive() ? Signals.family(script.toHandle()) : List.of();
        deliver(PosixSignal.TERM, Orders.Target.STEPS, script);
        Signals.send(PosixSignal.TERM, family);
        while ((leases.get() > 0 || family.stream().anyMatch(Signals::runs))
                && Instant.now().isBefore(killAt)) {
            Thread.sleep(TICK.dividedBy(5));
        }
        Signals.send(PosixSignal.KILL, family);
    }
}
