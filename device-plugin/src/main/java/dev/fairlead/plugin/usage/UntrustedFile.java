package dev.fairlead.plugin.usage;

import dev.fairlead.plugin.driver.SharedLibrary;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Opens a file in a folder that a job can write. Between a check and an open, the job could put a link, a pipe or a
 * device there. So the check is of a descriptor that only names the file, which Java has no call for.
 */
final class UntrustedFile {
    private static final int O_NONBLOCK = 0x800;
    private static final int O_CLOEXEC = 0x80000;
    private static final int O_PATH = 0x200000;
    private static final int O_NOFOLLOW = "aarch64".equals(System.getProperty("os.arch")) ? 0x8000 : 0x20000;
    private static final SharedLibrary LIBC = new SharedLibrary("libc.so.6");

    private UntrustedFile() {}

    /** Empty unless it is a regular file that can be read at once. */
    static synchronized Optional<FileChannel> open(Path file) {
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        int named = descriptor(file, O_PATH | O_NOFOLLOW);
        if (named < 0) {
            return Optional.empty();
        }
        Path same = Path.of("/proc/self/fd/" + named);
        // An open waits for the holder of a lease. This one fails instead, and no lease can be taken while it lasts.
        int held = Files.isRegularFile(same) ? descriptor(same, O_NONBLOCK) : -1;
        try {
            return held < 0 ? Optional.empty() : Optional.of(FileChannel.open(same));
        } catch (IOException unreadable) {
            return Optional.empty();
        } finally {
            LIBC.call("close", named);
            if (held >= 0) {
                LIBC.call("close", held);
            }
        }
    }

    private static int descriptor(Path file, int flags) {
        try (Arena arena = Arena.ofConfined()) {
            return LIBC.call("open", arena.allocateFrom(file.toString()), flags | O_CLOEXEC);
        }
    }
}
