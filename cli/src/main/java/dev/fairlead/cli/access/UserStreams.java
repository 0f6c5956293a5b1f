package dev.fairlead.cli.access;

import dev.fairlead.cli.shell.Shell;
import dev.fairlead.cli.shell.SignalHandlers;
import dev.fairlead.request.SbatchOptions;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The command's standard input and output, as a job's tasks need them. */
public final class UserStreams {
    private static final Duration BACKGROUND_POLL = Duration.ofMillis(250);

    private UserStreams() {}

    /** Whether srun's --input leaves the tasks, or one of them, with srun's own. */
    public static boolean readsInput(Shell shell, SbatchOptions options) {
        return options.get("input")
                .or(() -> shell.variable("SRUN_INPUT"))
                .orElse("")
                .matches("(?i)|all|\\d+");
    }

    /**
     * Reading a terminal would stop {@code srun ... &}. With that signal ignored the read fails instead, and is tried
     * again until the command is in the foreground.
     */
    static InputStream input(Shell shell) {
        if (!shell.in().equals(System.in) || !inputIsATerminal()) {
            return shell.in();
        }
        SignalHandlers.ignore("TTIN");
        return new FilterInputStream(shell.in()) {
            @Override
            public int read(byte[] bytes, int offset, int length) {
                while (true) {
                    try {
                        return in.read(bytes, offset, length);
                    } catch (IOException inTheBackground) {
                        LockSupport.parkNanos(BACKGROUND_POLL.toNanos());
                    }
                }
            }
        };
    }

    /** Unlike the shell's own, it holds nothing back, and fails once nobody reads it, as behind {@code | head}. */
    static OutputStream output(Shell shell) {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                shell.out().write(bytes, offset, length);
                if (shell.out().checkError()) {
                    throw new IOException("Broken pipe");
                }
            }
        };
    }

    private static boolean inputIsATerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString().matches("/dev/(pts/|tty|console).*");
        } catch (IOException notLinux) {
            return false;
        }
    }
}
