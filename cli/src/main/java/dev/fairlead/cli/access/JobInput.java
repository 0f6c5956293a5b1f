package dev.fairlead.cli.access;

import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.shell.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Input for the script of a job that has {@code spec.stdin}. The pod is entered only once there is something to say,
 * so an srun at whose terminal nobody types costs no grant.
 */
public final class JobInput {
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(20);

    /** Long enough for the first read of an input that has ended already. A longer one costs only a grant. */
    private static final long FIRST_READ_MILLIS = 100;

    private static final int CHUNK = 1 << 15;

    private final InputStream rest;

    /** Empty if the input ended at once. */
    private final CompletableFuture<byte[]> first = new CompletableFuture<>();

    private volatile boolean delivered;

    /** The input stopped on its way, and the script took that for its end. */
    public static final class CutShort extends KubeException {
        private static final long serialVersionUID = 1;

        CutShort() {
            super("the connection broke off, so the job may have had only part of its input");
        }
    }

    public JobInput(InputStream input) {
        this.rest = input;
        Thread.ofPlatform().name("first input").daemon().start(() -> first.complete(readSome(input)));
    }

    /** The user's, unless it is known to be empty, as /dev/null is. */
    public static Optional<JobInput> of(Shell shell) {
        JobInput input = new JobInput(UserStreams.input(shell));
        boolean isEmpty = input.first
                .thenApply(bytes -> bytes.length == 0)
                .completeOnTimeout(false, FIRST_READ_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        return isEmpty ? Optional.empty() : Optional.of(input);
    }

    /** Returns when the script has been given all of it, or has ended. */
    public void sendTo(RunningPod pod) {
        byte[] start = first.join();
        try (PodStream stream = pod.attachInput()) {
            Thread.ofPlatform().name("input").daemon().start(() -> send(start, stream));
            Thread.ofPlatform().name("keep-alive").daemon().start(() -> {
                do {
                    LockSupport.parkNanos(KEEP_ALIVE.toNanos());
                } while (!delivered && stream.keepAlive());
            });
            OutputStream nowhere = OutputStream.nullOutputStream();
            stream.output(nowhere).transferTo(nowhere);
            if (!stream.hasStatus()) {
                throw new CutShort();
            }
            stream.exitCode();
        } catch (IOException failure) {
            throw new CutShort();
        }
    }

    private void send(byte[] start, PodStream stream) {
        try {
            if (start.length > 0) {
                stream.input().write(start);
                copy(rest, stream.input());
            }
            delivered = true;
            stream.endInput();
        } catch (IOException closed) {
            // The reading side learns whether the script had ended.
        }
    }

    static void copy(InputStream input, OutputStream to) throws IOException {
        for (byte[] bytes = readSome(input); bytes.length > 0; bytes = readSome(input)) {
            to.write(bytes);
        }
    }

    /** What cannot be read, such as a directory, has ended. */
    private static byte[] readSome(InputStream input) {
        byte[] buffer = new byte[CHUNK];
        try {
            return Arrays.copyOf(buffer, Math.max(0, input.read(buffer, 0, buffer.length)));
        } catch (IOException unreadable) {
            return new byte[0];
        }
    }
}
