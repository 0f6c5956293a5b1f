package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.Orders;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.StepEvent;
import dev.fairlead.step.Warning;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The work of a job's first agent: it runs the script, obeys the operator, and ends the job. */
final class Head {
    static final Duration TICK = Duration.ofMillis(100);

    /** The other nodes have passed the same gate, so their agents are seconds behind at most. */
    private static final Duration MUSTER = Duration.ofMinutes(2);

    /** Between TERM and KILL, when it is the script or the job itself that ends the job. */
    private static final Duration OWN_GRACE = Duration.ofSeconds(10);

    /** The operator counts the time limit from a moment before this process starts. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(3);

    /** How long the operator has to see that another pod was stopped, before this one's exit code might mislead it. */
    private static final Duration LINGER = Duration.ofSeconds(10);

    private final PodPaths paths;
    private final Briefing briefing;
    private final List<OtherAgent> others = new ArrayList<>();
    private final StepLeases leases;
    private final OomKills oomKills;
    private final CountDownLatch terminated = new CountDownLatch(1);
    private final Instant began = Instant.now();
    private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();
    private final AtomicBoolean asked = new AtomicBoolean();
    private volatile Instant limit = Instant.MAX;
    private volatile boolean otherTerminated;
    private volatile boolean outOfMemory;
    private int lastSignal;
    private List<String> written = List.of();
    private boolean warned;

    /** @param cause how Slurm's last line in the output names it */
    private record Ending(String cause, Instant termAt, Instant killAt) {}

    Head(PodPaths paths, Briefing briefing, LocalSteps steps, OomKills oomKills) {
        this.paths = paths;
        this.briefing = briefing;
        this.oomKills = oomKills;
        this.leases = new StepLeases(briefing.nodes(), steps, others);
    }

    StepLeases leases() {
        return leases;
    }

    /** Returns the script's exit code. */
    int run(AgentConnections connections, Script script, StepLog log) throws IOException, InterruptedException {
        for (int rank = 1; rank < briefing.nodes().size(); rank++) {
            others.add(new OtherAgent(muster(connections, rank), this::terminateWithOther));
        }
        leases.open();
        Process process = script.start();
        ProcessTree tree = new ProcessTree();
        tree.addTask(process.pid(), ProcessStatus.ofAgent().group());
        StepRecord batch = new StepRecord(log, StepEvent.BATCH, StepEvent.BATCH, 1, List.of(process.pid()), tree);
        while (!isTimeToStop() && !process.waitFor(TICK)) {
            obeyOrders(process, script);
        }

        Ending end = ending.get();
        if (end != null) {
            script.say("fairlead: error: *** JOB " + System.getenv("SLURM_JOB_ID") + " ON "
                    + briefing.node().name() + " CANCELLED AT " + Instant.now().truncatedTo(ChronoUnit.SECONDS)
                    + end.cause + " ***");
        }
        batch.sample();
        stop(process, end == null ? Instant.now().plus(OWN_GRACE) : end.killAt);
        script.drain();
        batch.scriptEnded(process.waitFor());
        reportOomKills(script);
        others.forEach(OtherAgent::close);
        if (end != null && otherTerminated) {
            var _ = terminated.await(LINGER.toMillis(), TimeUnit.MILLISECONDS);
        }
        return process.exitValue();
    }

    /** On the kubelet's TERM, which is followed by its KILL. */
    void terminate() {
        terminated.countDown();
        endNow();
    }

    private void terminateWithOther() {
        otherTerminated = true;
        endNow();
    }

    private void endNow() {
        Instant now = Instant.now();
        String cause = now.plus(CLOCK_SLACK).isAfter(limit) ? " DUE TO TIME LIMIT" : "";
        ending.updateAndGet(earlier ->
                earlier == null ? new Ending(cause, now, Instant.MAX) : new Ending(earlier.cause, now, earlier.killAt));
    }

    void noteOutOfMemory() {
        outOfMemory = true;
    }

    /** A job that was stopped keeps that cause, and the termination message that may tell of it. */
    private void reportOomKills(Script script) throws IOException {
        long count = oomKills.unclaimed();
        if ((count > 0 || outOfMemory) && ending.get() == null) {
            paths.leaveLastWords(Briefing.OUT_OF_MEMORY);
        }
        if (count > 0) {
            script.say("fairlead: " + OomKills.describe(count, System.getenv("SLURM_JOB_ID") + ".batch"));
        }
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

    private void write(List<String> warnings, Script output) {
        try {
            for (String warning : warnings) {
                if (!written.contains(warning)) {
                    output.say("fairlead: warning: " + warning);
                }
            }
        } catch (IOException _) {
            // A full disk must not end the job. Its status has the warning too.
        }
        written = warnings;
    }

    private void obeyOrders(Process script, Script output) throws InterruptedException {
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

        write(orders.warnings(), output);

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

    private void deliver(PosixSignal signal, Orders.Target target, Process script) throws InterruptedException {
        switch (target) {
            case BATCH -> Signals.send(signal, List.of(script.toHandle()));
            case STEPS -> leases.signalAll(signal, List::of);
            case FULL -> leases.signalAll(signal, () -> familyOf(script));
        }
    }

    private static List<ProcessHandle> familyOf(Process script) {
        return script.isAlive() ? Signals.family(script.toHandle()) : List.of();
    }

    /** A shell dies of TERM at once, so what it had started is waited for by name. */
    private void stop(Process script, Instant killAt) throws InterruptedException {
        List<ProcessHandle> family = leases.signalAll(PosixSignal.TERM, () -> familyOf(script));
        while ((!leases.isEmpty() || family.stream().anyMatch(Signals::runs))
                && Instant.now().isBefore(killAt)) {
            Thread.sleep(TICK.dividedBy(5));
        }
        Signals.send(PosixSignal.KILL, family);
    }
}
