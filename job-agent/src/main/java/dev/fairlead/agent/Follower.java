package dev.fairlead.agent;

import dev.fairlead.step.PosixSignal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The work of every agent but the first: it signals its tasks when that one says, and ends when that one hangs up. */
final class Follower {
    /** How long the first agent has to arrange the job's TERM, before it is taken to be out of reach. */
    private static final Duration TERM_TIMEOUT = SignalCoordinator.ANSWER_TIMEOUT.plusSeconds(2);

    private final LocalSteps steps;
    private final CountDownLatch released = new CountDownLatch(1);
    private final CountDownLatch termSent = new CountDownLatch(1);
    private volatile @Nullable Channel first;

    Follower(LocalSteps steps) {
        this.steps = steps;
    }

    void awaitRelease() throws InterruptedException {
        released.await();
    }

    void follow(Channel head) throws IOException, InterruptedException {
        try {
            head.send(Frame.Kind.GRANTED, "");
            first = head;
            int step = LocalSteps.ALL;
            PreparedSignal prepared = null;
            while (true) {
                Frame frame = head.receive();
                if (frame.kind() == Frame.Kind.PREPARE) {
                    step = frame.number();
                    prepared = new PreparedSignal(steps.signalTargets(step));
                }
                if (frame.kind() != Frame.Kind.SIGNAL) {
                    head.send(Frame.Kind.CLOCK, Long.toString(PreparedSignal.nowMicros()));
                } else if (prepared != null) {
                    prepared.sendAt(Long.parseLong(frame.text()), new PosixSignal(frame.number()));
                    if (step == LocalSteps.ALL && frame.number() == PosixSignal.TERM.number()) {
                        termSent.countDown();
                    }
                }
            }
        } finally {
            released.countDown();
        }
    }

    /**
     * On the kubelet's TERM. Each kubelet has its own moment, so the tasks get theirs from the first agent. The
     * kubelet's KILL follows if they take too long.
     */
    void terminate() {
        Threads.start("terminate", () -> {
            Channel head = first;
            if (head != null && !steps.isEmpty()) {
                head.offer(Frame.Kind.TERMINATED, 0, "");
                if (!termSent.await(TERM_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
                    List<Long> targets = steps.signalTargets(LocalSteps.ALL);
                    new PreparedSignal(targets).send(PosixSignal.TERM);
                }
            }
            while (!steps.isEmpty()) {
                Thread.sleep(Head.TICK);
            }
            released.countDown();
        });
    }
}
