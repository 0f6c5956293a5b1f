package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.StepEvent;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The work of a job's first agent: it connects to the other agents, runs the script, and ends the job. */
final class Head {
    static final Duration TICK = Duration.ofMillis(100);

    /** Every pod has waited for the same list of peers, so the other agents are seconds behind at most. */
    private static final Duration JOIN_TIMEOUT = Duration.ofMinutes(2);

    /** Between TERM and KILL, when it is the script or the job itself that ends the job. */
    private static final Duration OWN_GRACE = Duration.ofSeconds(10);

    /** How long the operator has to see that another pod was stopped, before this one's exit code might mislead it. */
    private static final Duration LINGER = Duration.ofSeconds(10);

    private final PodPaths paths;
    private final Briefing briefing;
    private final List<FollowerConnection> others = new ArrayList<>();
    private final StepLeases leases;
    private final OomKills oomKills;
    private final CountDownLatch terminated = new CountDownLatch(1);
    private final Instant began = Instant.now();
    private final JobEnding ending = new JobEnding();
    private final AtomicBoolean asked = new AtomicBoolean();
    private volatile boolean otherTerminated;
    private volatile boolean outOfMemory;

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
            others.add(new FollowerConnection(join(connections, rank), this::terminateWithOther));
        }
        leases.open();
        Process process = script.start();
        ProcessTree tree = new ProcessTree();
        tree.addTask(process.pid(), ProcessStatus.ofAgent().group());
        StepRecord batch = new StepRecord(log, StepEvent.BATCH, StepEvent.BATCH, 1, List.of(process.pid()), tree);
        OrderHandler orders = new OrderHandler(paths, briefing, leases, ending, began);
        while (!ending.isDue() && !process.waitFor(TICK)) {
            orders.poll(process, script);
        }

        JobEnding.Stop end = ending.stop();
        if (end != null) {
            script.printError("fairlead: error: *** JOB " + System.getenv("SLURM_JOB_ID") + " ON "
                    + briefing.node().name() + " CANCELLED AT " + Instant.now().truncatedTo(ChronoUnit.SECONDS)
                    + end.cause() + " ***");
        }
        batch.sample();
        stop(process, end == null ? Instant.now().plus(OWN_GRACE) : end.killAt());
        script.drain();
        batch.scriptEnded(process.waitFor());
        reportOomKills(script);
        others.forEach(FollowerConnection::close);
        if (end != null && otherTerminated) {
            var _ = terminated.await(LINGER.toMillis(), TimeUnit.MILLISECONDS);
        }
        return process.exitValue();
    }

    /** On the kubelet's TERM, which is followed by its KILL. */
    void terminate() {
        terminated.countDown();
        ending.stopNow();
    }

    private void terminateWithOther() {
        otherTerminated = true;
        ending.stopNow();
    }

    void noteOutOfMemory() {
        outOfMemory = true;
    }

    /** A job that was stopped keeps that cause, and the termination message that may tell of it. */
    private void reportOomKills(Script script) throws IOException {
        long count = oomKills.unclaimed();
        if ((count > 0 || outOfMemory) && ending.stop() == null) {
            paths.writeTerminationMessage(Briefing.OUT_OF_MEMORY);
        }
        if (count > 0) {
            script.printError("fairlead: " + OomKills.describe(count, System.getenv("SLURM_JOB_ID") + ".batch"));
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
        ending.schedule(new JobEnding.Stop(requeue ? " DUE TO JOB REQUEUE" : "", soon, soon.plus(OWN_GRACE)));
        if (!asked.getAndSet(true)) {
            paths.writeTerminationMessage(how);
        }
        caller.send(Frame.Kind.GRANTED, "");
    }

    private Channel join(AgentConnections connections, int rank) throws IOException, InterruptedException {
        while (true) {
            try {
                Channel other = connections.call(rank);
                other.send(Frame.Kind.JOIN, "");
                other.receive();
                return other;
            } catch (IOException failure) {
                if (ending.stop() != null || Instant.now().isAfter(began.plus(JOIN_TIMEOUT))) {
                    throw failure;
                }
                Thread.sleep(TICK);
            }
        }
    }

    /** A shell dies of TERM at once, so this waits for the processes that it had started, too. */
    private void stop(Process script, Instant killAt) throws InterruptedException {
        List<ProcessHandle> processes = leases.signalAll(PosixSignal.TERM, () -> Signals.treeIfAlive(script));
        while ((!leases.isEmpty() || processes.stream().anyMatch(Signals::runs))
                && Instant.now().isBefore(killAt)) {
            Thread.sleep(TICK.dividedBy(5));
        }
        Signals.send(PosixSignal.KILL, processes);
    }
}
