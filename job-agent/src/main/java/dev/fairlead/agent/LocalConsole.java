package dev.fairlead.agent;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.fairlead.step.PosixSignal;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This process's own streams, signals and terminal. */
final class LocalConsole implements Console {
    private static final int INPUT = 0;
    private static final int TIOCGWINSZ = 0x5413;
    private static final int TCSANOW = 0;
    private static final int TERMIOS_BYTES = 256;

    private final OutputStream output = new FileOutputStream(FileDescriptor.out);

    @Override
    public Path directory() {
        return Path.of("").toAbsolutePath();
    }

    /** As in Slurm, what is there already is srun's, however soon the tasks end. */
    @Override
    public InputStream input() {
        // In the background of a terminal, reading then fails instead of stopping this process.
        Signals.ignore("TTIN");
        InputStream in = new BufferedInputStream(new FileInputStream(FileDescriptor.in), 1 << 16);
        try {
            if (in.available() > 0) {
                in.mark(1);
                in.read();
                in.reset();
            }
            return in;
        } catch (IOException unreadable) {
            return InputStream.nullInputStream();
        }
    }

    @Override
    public OutputStream output() {
        return output;
    }

    @Override
    public void onSignal(Consumer<PosixSignal> handler) {
        for (String name : List.of("HUP", "INT", "TERM", "USR1", "USR2")) {
            Signals.handle(name, () -> handler.accept(PosixSignal.parse(name)));
        }
    }

    @Override
    public @Nullable WindowSize window() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment winsize = arena.allocate(JAVA_SHORT, 4);
            Libc.call("ioctl", INPUT, TIOCGWINSZ, winsize);
            short[] size = winsize.toArray(JAVA_SHORT);
            return size[0] <= 0 || size[1] <= 0 ? WindowSize.USUAL : new WindowSize(size[0], size[1]);
        } catch (IOException noTerminal) {
            return null;
        }
    }

    @Override
    public Closeable takeTerminal(Consumer<WindowSize> onResize) throws IOException {
        Signals.handle("WINCH", () -> {
            WindowSize size = window();
            if (size != null) {
                onResize.accept(size);
            }
        });
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment settings = arena.allocate(TERMIOS_BYTES, Long.BYTES);
            Libc.call("tcgetattr", INPUT, settings);
            byte[] before = settings.toArray(JAVA_BYTE);
            // A signal may end sattach at any time.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> apply(before)));
            Libc.result("cfmakeraw", settings);
            apply(settings.toArray(JAVA_BYTE));
            return () -> apply(before);
        }
    }

    private static void apply(byte[] settings) {
        try (Arena arena = Arena.ofConfined()) {
            Libc.result("tcsetattr", INPUT, TCSANOW, arena.allocateFrom(JAVA_BYTE, settings));
        }
    }
}
