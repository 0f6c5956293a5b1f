package dev.fairlead.agent;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An open file that the JDK does not know of, and whose number can therefore be handed to a {@link TaskProcess}. */
final class Descriptor implements Closeable {
    static final int READ = 0;
    static final int READ_AND_WRITE = 2;

    private static final int O_NOCTTY = 0x100;
    private static final int O_CLOEXEC = 0x80000;

    record Pipe(Descriptor reader, Descriptor writer) {}

    private final int number;
    private int users = 1;
    private boolean closed;

    /** Takes over this one. */
    Descriptor(int number) {
        this.number = number;
    }

    static Descriptor open(String file, int access) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            return new Descriptor(Libc.call("open", arena.allocateFrom(file), access | O_NOCTTY | O_CLOEXEC));
        } catch (IOException failure) {
            throw new IOException("cannot open " + file + ": " + failure.getMessage(), failure);
        }
    }

    static Pipe pipe() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(JAVA_INT, 2);
            Libc.call("pipe2", ends, O_CLOEXEC);
            int[] numbers = ends.toArray(JAVA_INT);
            return new Pipe(new Descriptor(numbers[0]), new Descriptor(numbers[1]));
        }
    }

    int number() {
        return number;
    }

    /** Calls a function that takes the descriptor and two more arguments. */
    int call(String function, Object second, Object third) throws IOException {
        synchronized (this) {
            if (closed) {
                throw new IOException("Stream closed");
            }
            users++;
        }
        try {
            return Libc.call(function, number, second, third);
        } finally {
            release();
        }
    }

    /** Closing the stream closes the descriptor. */
    InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment buffer = arena.allocate(length);
                    int count = call("read", buffer, length);
                    MemorySegment.copy(buffer, JAVA_BYTE, 0, bytes, offset, count);
                    return count == 0 && length > 0 ? -1 : count;
                }
            }

            @Override
            public void close() {
                Descriptor.this.close();
            }
        };
    }

    /** Closing the stream closes the descriptor. */
    OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment buffer = arena.allocate(length);
                    MemorySegment.copy(bytes, offset, buffer, JAVA_BYTE, 0, length);
                    for (int done = 0; done < length; ) {
                        done += call("write", buffer.asSlice(done), length - done);
                    }
                }
            }

            @Override
            public void close() {
                Descriptor.this.close();
            }
        };
    }

    /** The number stays taken until calls in progress have returned, so that none of them meets another file. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            release();
        }
    }

    private synchronized void release() {
        if (--users == 0) {
            Libc.result("close", number);
        }
    }
}
