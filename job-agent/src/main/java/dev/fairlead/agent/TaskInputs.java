package dev.fairlead.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The standard inputs of one step's tasks on this node. One that is not read holds up the others only after a while. */
final class TaskInputs {
    /** In place of a task's rank. */
    static final int ALL = -1;

    /** The tasks share the bytes, so this is also all that the step holds. */
    private static final int LARGEST_BACKLOG = 4 << 20;

    private final List<Input> inputs = new ArrayList<>();
    private final List<Runnable> senders = new ArrayList<>();
    private boolean ended;

    private static final class Input {
        final int rank;
        final OutputStream stream;
        final Queue<byte[]> backlog = new ArrayDeque<>();
        long bytes;
        boolean isWriting;

        Input(int rank, OutputStream stream) {
            this.rank = rank;
            this.stream = stream;
        }
    }

    synchronized void add(int rank, OutputStream stream) {
        inputs.add(new Input(rank, stream));
    }

    /** Does not wait. {@code taken} runs when there is room for more. */
    void feed(int rank, byte[] bytes, Runnable taken) {
        synchronized (this) {
            for (Input input : inputs) {
                if (!ended && bytes.length > 0 && (rank == ALL || rank == input.rank)) {
                    input.backlog.add(bytes);
                    input.bytes += bytes.length;
                    if (!input.isWriting) {
                        input.isWriting = true;
                        Threads.start("input", () -> write(input));
                    }
                }
            }
            senders.add(taken);
            notifyAll();
        }
        releaseSenders();
    }

    /** Each is closed once it has been given what is waiting. */
    void end() {
        List<Input> idle = new ArrayList<>();
        synchronized (this) {
            ended = true;
            notifyAll();
            for (Input input : inputs) {
                if (!input.isWriting) {
                    idle.add(input);
                }
            }
        }
        for (Input input : idle) {
            close(input);
        }
    }

    private void write(Input input) throws IOException, InterruptedException {
        try {
            for (byte[] bytes = next(input); bytes != null; bytes = next(input)) {
                releaseSenders();
                input.stream.write(bytes);
            }
        } finally {
            close(input);
            releaseSenders();
        }
    }

    private synchronized byte @Nullable [] next(Input input) throws InterruptedException {
        while (input.backlog.isEmpty() && !ended) {
            wait();
        }
        byte[] bytes = input.backlog.poll();
        input.bytes -= bytes == null ? 0 : bytes.length;
        return bytes;
    }

    @SuppressWarnings("EmptyCatch") // The task has closed its end.
    private void close(Input input) {
        synchronized (this) {
            inputs.remove(input);
        }
        try {
            input.stream.close();
        } catch (IOException _) {
        }
    }

    private void releaseSenders() {
        List<Runnable> released;
        synchronized (this) {
            for (Input input : inputs) {
                if (input.bytes >= LARGEST_BACKLOG) {
                    return;
                }
            }
            released = new ArrayList<>(senders);
            senders.clear();
        }
        for (Runnable sender : released) {
            sender.run();
        }
    }
}
