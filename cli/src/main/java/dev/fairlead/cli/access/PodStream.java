package dev.fairlead.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A WebSocket to a pod, in Kubernetes' channel protocol: the first byte of a message says whose the rest is. */
final class PodStream implements AutoCloseable {
    static final String PROTOCOL = "v4.channel.k8s.io";

    /** Only in this one can the input end before the connection does. */
    static final String PROTOCOL_WITH_END_OF_INPUT = "v5.channel.k8s.io";

    private static final int INPUT = 0;
    private static final int OUTPUT = 1;
    private static final int ERRORS = 2;
    private static final int STATUS = 3;
    private static final int RESIZE = 4;
    private static final int CLOSE = 255;

    private static final int MOST_QUEUED_BYTES = 1 << 20;
    private static final int MOST_UNREAD_MESSAGES = 32;

    private final BlockingQueue<Optional<ByteBuffer>> received = new ArrayBlockingQueue<>(MOST_UNREAD_MESSAGES);
    private final ByteArrayOutputStream status = new ByteArrayOutputStream();
    private final WebSocket socket;
    private volatile boolean closed;
    private boolean ended;

    PodStream(Kube kube, ApiPath path, String protocol) {
        socket = kube.webSocket(path, protocol, new Receiver());
    }

    /** The next message, or none after the last. Only one thread may read. */
    Optional<ByteBuffer> receive() throws InterruptedIOException {
        try {
            Optional<ByteBuffer> message = ended ? Optional.empty() : received.take();
            ended = message.isEmpty();
            return message;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Takes a command's standard input, or what goes to a port. */
    OutputStream input() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (!send(INPUT, ByteBuffer.wrap(bytes, offset, length))) {
                    throw new IOException("the connection has closed");
                }
            }
        };
    }

    void endInput() {
        send(CLOSE, ByteBuffer.wrap(new byte[] {INPUT}));
    }

    /** Sends nothing, so that no load balancer takes the connection for idle. False once it has closed. */
    boolean keepAlive() {
        return send(INPUT, ByteBuffer.allocate(0));
    }

    void resize(int rows, int columns) {
        send(RESIZE, UTF_8.encode("{\"Height\":" + rows + ",\"Width\":" + columns + "}"));
    }

    /** A command's standard output. Reading it also copies the command's errors, so that the two keep their order. */
    InputStream output(OutputStream errors) {
        return new InputStream() {
            private ByteBuffer rest = ByteBuffer.allocate(0);

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                while (!rest.hasRemaining()) {
                    ByteBuffer message = receive().orElse(null);
                    if (message == null) {
                        return -1;
                    }
                    switch (message.get()) {
                        case OUTPUT -> rest = message;
                        case ERRORS -> errors.write(remainderOf(message));
                        case STATUS -> status.write(remainderOf(message));
                        default -> {}
                    }
                }
                int count = Math.min(length, rest.remaining());
                rest.get(bytes, offset, count);
                return count;
            }
        };
    }

    /** Whether the server has said how the command ended, as it does unless the connection breaks. */
    boolean hasStatus() {
        return status.size() > 0;
    }

    /** Once the output has been read to its end. */
    int exitCode() throws IOException {
        if (!hasStatus()) {
            throw new KubeException("the connection to the job broke off");
        }
        JsonNode answer = Json.mapper().readTree(status.toByteArray());
        if (answer.path("status").asText().equals("Success")) {
            return 0;
        }
        return answer.at("/details/causes")
                .valueStream()
                .filter(cause -> cause.path("reason").asText().equals("ExitCode"))
                .map(cause -> cause.path("message").asInt(1))
                .findFirst()
                .orElseThrow(() -> new KubeException(answer.path("message").asText()));
    }

    static byte[] remainderOf(ByteBuffer message) {
        byte[] bytes = new byte[message.remaining()];
        message.get(bytes);
        return bytes;
    }

    /** Ends the sending, after what is queued. What is on its way here can still be read. */
    void shutDown() {
        socket.sendClose(1000, "");
    }

    @Override
    public void close() {
        closed = true;
        received.clear();
        shutDown();
    }

    private boolean send(int channel, ByteBuffer bytes) {
        // The client queues what it cannot send yet, and closes the connection when that is too much.
        while (socket.queueSize() > MOST_QUEUED_BYTES && !closed) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        return !closed
                && socket.send(ByteBuffer.allocate(bytes.remaining() + 1)
                        .put((byte) channel)
                        .put(bytes)
                        .flip());
    }

    /** Its waiting for room holds the server back while the reader is slow. */
    private final class Receiver implements WebSocket.Listener {
        @Override
        public void onMessage(WebSocket from, ByteBuffer message) {
            if (message.hasRemaining()) {
                put(Optional.of(message));
            }
            from.request();
        }

        @Override
        public void onClose(WebSocket from, int code, String reason) {
            put(Optional.empty());
        }

        @Override
        public void onError(WebSocket from, Throwable failure) {
            put(Optional.empty());
        }

        private void put(Optional<ByteBuffer> message) {
            try {
                if (!closed) {
                    received.put(message);
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
