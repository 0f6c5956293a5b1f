package dev.fairlead.agent;

import dev.fairlead.step.PosixSignal;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * The first agent's connection to another, and what it knows of that node's clock.
 *
 * <p>The other reads its clock after a question was sent and before the answer arrives. So each answer bounds the
 * offset between the clocks from both sides, however long either way took.
 */
final class FollowerConnection {
    private final Channel channel;
    private final Runnable onTermination;
    private boolean listening;
    private boolean gone;
    private int unanswered;
    private long askedAt;
    private long leastOffset;
    private long greatestOffset;

    /** {@code onTermination} runs when the other's kubelet has told it to stop. */
    FollowerConnection(Channel channel, Runnable onTermination) {
        this.channel = channel;
        this.onTermination = onTermination;
    }

    /** It takes a thread, which a node that never has a step is not worth. */
    synchronized void listen() {
        if (!listening) {
            listening = true;
            Threads.start("other agent", this::receive);
        }
    }

    /** False if it has gone, or has left an earlier question unanswered. */
    synchronized boolean isResponsive() {
        return !gone && unanswered == 0;
    }

    /** Has it find the processes of this step, or of {@link LocalSteps#ALL}. */
    void prepare(int step) {
        synchronized (this) {
            leastOffset = Long.MIN_VALUE / 4;
            greatestOffset = Long.MAX_VALUE / 4;
        }
        ask(Frame.Kind.PREPARE, step);
    }

    void askClock() {
        ask(Frame.Kind.CLOCK, 0);
    }

    /** Whether it has answered by this {@link System#nanoTime}. */
    synchronized boolean awaitAnswer(long deadline) throws InterruptedException {
        while (!gone && unanswered > 0 && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return isResponsive();
    }

    synchronized long uncertaintyMicros() {
        return greatestOffset - leastOffset;
    }

    /** The moment is by this node's clock. */
    void signalAt(long micros, PosixSignal signal) {
        channel.offer(Frame.Kind.SIGNAL, signal.number(), Long.toString(micros + offset()));
    }

    void close() {
        channel.close();
    }

    /** Clocks that may agree most likely do, to better than can be measured from here. */
    private synchronized long offset() {
        return leastOffset <= 0 && greatestOffset >= 0 ? 0 : (leastOffset + greatestOffset) / 2;
    }

    private void ask(Frame.Kind kind, int number) {
        synchronized (this) {
            unanswered++;
            askedAt = PreparedSignal.nowMicros();
        }
        channel.offer(kind, number, "");
    }

    private void receive() throws IOException {
        try {
            while (true) {
                Frame frame = channel.receive();
                if (frame.kind() == Frame.Kind.TERMINATED) {
                    onTermination.run();
                } else {
                    answered(PreparedSignal.nowMicros(), Long.parseLong(frame.text()));
                }
            }
        } finally {
            synchronized (this) {
                gone = true;
                notifyAll();
            }
        }
    }

    private synchronized void answered(long here, long there) {
        if (--unanswered == 0) {
            leastOffset = Math.max(leastOffset, there - here);
            greatestOffset = Math.min(greatestOffset, there - askedAt);
            notifyAll();
        }
    }
}
