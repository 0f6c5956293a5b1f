package dev.fairlead.agent;

import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.Step;
import dev.fairlead.step.StepEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** One step's lines in the step log, and the measuring between them. */
final class StepRecord {
    private final StepLog log;
    private final String step;
    private final StepMeter meter;
    private final CountDownLatch running;
    private ResourceUsage reaped = ResourceUsage.NONE;
    private int exitCode;
    private int signal;

    /** Writes the first line. */
    StepRecord(StepLog log, String step, String name, int tasks, List<Long> pids, ProcessTree tree) {
        this.log = log;
        this.step = step;
        this.meter = new StepMeter(tree);
        this.running = new CountDownLatch(tasks);
        log.append(new StepEvent.Began(step, Instant.now(), name, tasks, pids));
    }

    void allocated(Step.Part part) {
        log.append(new StepEvent.Allocated(
                step, Instant.now(), part.cpus(), part.gpus().size()));
    }

    /** Before a signal, which may end processes that no task will wait for. */
    void sample() {
        meter.sample();
    }

    /** The last task writes the last line. */
    synchronized void taskEnded(int code, int killedBy, ResourceUsage usage) {
        reaped = reaped.plus(usage);
        exitCode = Math.max(exitCode, code);
        signal = Math.max(signal, killedBy);
        if (running.getCount() == 1) {
            log.append(meter.end(step, signal == 0 ? exitCode : 0, signal, reaped));
        }
        running.countDown();
    }

    /** For the script, whose exit code is all that the JDK tells. */
    void scriptEnded(int status) {
        int killedBy = PosixSignal.behind(status).isPresent() ? status - 128 : 0;
        taskEnded(status, killedBy, ReapedChildren.ofScript());
    }

    void awaitEnd(Duration timeout) throws InterruptedException {
        var _ = running.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }
}
