package dev.fairlead.agent;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The terminal of the first task of {@code srun --pty}. */
final class PseudoTerminal implements Closeable {
    private static final int TIOCSWINSZ = 0x5414;
    private static final int CONTROL_D = 4;
    private static final int LONGEST_PATH = 64;

    private final Descriptor master = Descriptor.open("/dev/ptmx", Descriptor.READ_AND_WRITE);

    PseudoTerminal(WindowSize size) throws IOException {
        resize(size);
    }

    /** The task's side. */
    Descriptor openSlave() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment path = arena.allocate(LONGEST_PATH);
            master.call("unlockpt", 0, 0);
            master.call("ptsname_r", path, LONGEST_PATH);
            return Descriptor.open(path.getString(0), Descriptor.READ_AND_WRITE);
        }
    }

    void resize(WindowSize size) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            short[] winsize = {(short) size.rows(), (short) size.columns(), 0, 0};
            master.call("ioctl", TIOCSWINSZ, arena.allocateFrom(JAVA_SHORT, winsize));
        }
    }

    /** What the task prints. Closing it leaves the terminal open, or a task that still runs would be hung up on. */
    InputStream screen() {
        return new FilterInputStream(master.input()) {
            @Override
            public void close() {}
        };
    }

    /** Closing it types Ctrl-D. */
    OutputStream keyboard() {
        return new FilterOutputStream(master.output()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                out.write(CONTROL_D);
            }
        };
    }

    @Override
    public void close() {
        master.close();
    }
}
