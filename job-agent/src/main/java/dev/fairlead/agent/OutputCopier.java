package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/** Copies what one process prints, in whole lines so that those of several processes do not mix. */
final class OutputCopier {
    private static final int BUFFER = 1 << 14;
    private static final int READS_OF_A_FULL_PIPE = 32;
    private static final Duration QUIET = Duration.ofMillis(200);

    private final OutputStream to;
    private final OutputStream unlabelled;
    private final byte[] label;
    private final Thread thread;
    private final ByteArrayOutputStream labelled = new ByteArrayOutputStream();
    private volatile long reads;
    private volatile boolean reading;

    /**
     * Starts copying.
     *
     * @param label goes before each line, if it is not empty
     * @param eager whether to pass on a line that has not ended
     * @param unlabelled gets the same without the labels
     */
    OutputCopier(InputStream from, OutputStream to, String label, boolean eager, OutputStream unlabelled) {
        this.to = to;
        this.unlabelled = unlabelled;
        this.label = label.getBytes(UTF_8);
        this.thread = Threads.start("output", () -> {
            // The JDK closes a process's pipe when it exits, unless someone holds this lock. A shell dies of TERM at
            // once, and its children would then die of a broken pipe while they save their work.
            synchronized (from) {
                copy(from, eager && label.isEmpty());
            }
        });
    }

    OutputCopier(InputStream from, OutputStream to, String label, boolean eager) {
        this(from, to, label, eager, OutputStream.nullOutputStream());
    }

    /** The width is that of the highest rank. */
    static String label(int rank, int width) {
        return " ".repeat(width - Integer.toString(rank).length()) + rank + ": ";
    }

    /** For a process that has ended. One that it left in the background may hold the pipe open, and is not waited for. */
    void drain() throws InterruptedException {
        long last = reads + READS_OF_A_FULL_PIPE;
        for (long seen = reads; !thread.join(QUIET) && !(reading && seen == reads) && reads < last; ) {
            seen = reads;
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread writes it.
    private void copy(InputStream from, boolean eager) throws IOException {
        byte[] buffer = new byte[BUFFER];
        int held = 0;
        try (from) {
            while (true) {
                reading = true;
                int count = from.read(buffer, held, buffer.length - held);
                reading = false;
                reads++;
                if (count < 0) {
                    break;
                }
                held += count;
                int ready = held;
                while (!eager && ready > 0 && buffer[ready - 1] != '\n') {
                    ready--;
                }
                ready = ready == 0 && held == buffer.length ? held : ready;
                write(buffer, ready);
                System.arraycopy(buffer, ready, buffer, 0, held - ready);
                held -= ready;
            }
            write(buffer, held);
        }
    }

    private void write(byte[] bytes, int length) throws IOException {
        if (length == 0) {
            return;
        }
        unlabelled.write(bytes, 0, length);
        if (label.length == 0) {
            to.write(bytes, 0, length);
            return;
        }
        labelled.reset();
        for (int from = 0, at = 0; from < length; from = ++at) {
            while (at < length && bytes[at] != '\n') {
                at++;
            }
            labelled.writeBytes(label);
            labelled.write(bytes, from, at - from);
            labelled.write('\n');
        }
        labelled.writeTo(to);
    }
}
