package dev.fairlead.agent;

import dev.fairlead.step.PosixSignal;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whoever runs srun or sattach: a process of the job, or a caller outside it. Errors go to System.err either way. */
interface Console {
    Path directory();

    /** Called once. */
    InputStream input() throws IOException;

    OutputStream output();

    /** From now on signals go there, and do not end this process. */
    void onSignal(Consumer<PosixSignal> handler);

    /** Null if the input is no terminal. */
    @Nullable
    WindowSize window() throws InterruptedException;

    /** Passes every key on as it is typed, and tells of each new size, until the result is closed. */
    Closeable takeTerminal(Consumer<WindowSize> onResize) throws IOException;
}
