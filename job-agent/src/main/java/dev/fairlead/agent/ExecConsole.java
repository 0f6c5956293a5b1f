package dev.fairlead.agent;

import dev.fairlead.step.ExecClient;
import dev.fairlead.step.ExecMessage;
import dev.fairlead.step.PosixSignal;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** A caller outside the job, whose {@link ExecClient} speaks on this process's standard input and output. */
final class ExecConsole implements Console {
    /** The exit code of a process that dies of SIGHUP. */
    private static final int HUNG_UP = 129;

    private final Path directory;
    private final OutputStream toCaller;
    private final IntConsumer exit;
    private final BlockingQueue<byte[]> typed = new LinkedBlockingQueue<>();
    private final CountDownLatch heard = new CountDownLatch(1);
    private volatile long lastHeard = System.nanoTime();
    private volatile WindowSize window = WindowSize.USUAL;
    private volatile Consumer<WindowSize> onResize = _ -> {};
    private volatile Consumer<PosixSignal> onSignal;

    /** {@code exit} ends this process, and with it a step of its own. */
    ExecConsole(Path directory, OutputStream toCaller, IntConsumer exit) {
        this.directory = directory;
        this.toCaller = toCaller;
        this.exit = exit;
        this.onSignal = signal -> exit.accept(128 + signal.number());
    }

    /** Exits when the caller hangs up, or has been silent for this long. */
    void listen(InputStream fromCaller, Duration silence) {
        Threads.start("caller", () -> {
            try {
                while (true) {
                    handle(ExecMessage.readFrom(fromCaller));
                    lastHeard = System.nanoTime();
                    heard.countDown();
                }
            } finally {
                exit.accept(HUNG_UP);
            }
        });
        Threads.start("silence", () -> {
            while (System.nanoTime() - lastHeard < silence.toNanos()) {
                Thread.sleep(silence.dividedBy(10));
            }
            exit.accept(HUNG_UP);
        });
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public InputStream input() {
        return new InputStream() {
            private ByteBuffer rest = ByteBuffer.allocate(0);

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (!rest.hasRemaining()) {
                    rest = ByteBuffer.wrap(nextInput());
                }
                int count = Math.min(length, rest.remaining());
                rest.get(bytes, offset, count);
                return rest.capacity() == 0 ? -1 : count;
            }
        };
    }

    @Override
    public OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int from = offset, end = offset + length; from < end; from += ExecMessage.LARGEST_PAYLOAD) {
                    byte[] part = Arrays.copyOfRange(bytes, from, Math.min(end, from + ExecMessage.LARGEST_PAYLOAD));
                    new ExecMessage(ExecMessage.Kind.OUTPUT, part).writeTo(toCaller);
                }
            }
        };
    }

    @Override
    public void onSignal(Consumer<PosixSignal> handler) {
        onSignal = handler;
    }

    /** A caller that has a terminal tells its size before anything else. One that has none may still want --pty. */
    @Override
    public WindowSize window() throws InterruptedException {
        heard.await();
        return window;
    }

    @Override
    public Closeable takeTerminal(Consumer<WindowSize> handler) {
        onResize = handler;
        return () -> onResize = _ -> {};
    }

    private byte[] nextInput() throws IOException {
        try {
            byte[] bytes = typed.take();
            new ExecMessage(ExecMessage.Kind.TAKEN).writeTo(toCaller);
            return bytes;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return new byte[0];
        }
    }

    private void handle(ExecMessage message) {
        ByteBuffer payload = ByteBuffer.wrap(message.payload());
        switch (message.kind()) {
            case INPUT -> typed.add(message.payload());
            case SIGNAL -> onSignal.accept(new PosixSignal(payload.get()));
            case RESIZE -> {
                window = new WindowSize(payload.getChar(), payload.getChar());
                onResize.accept(window);
            }
            default -> {}
        }
    }
}
