package dev.fairlead.plugin.cgroup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The text of a file of procfs or of a cgroup, which is empty if it could not be read. */
record KernelFile(String text) {
    private static final int MOST_BYTES = 1 << 16;

    static KernelFile read(Path file) {
        // A process's name may be any bytes, and every byte is a character of this set.
        try (InputStream in = new FileInputStream(file.toFile())) {
            return new KernelFile(new String(in.readNBytes(MOST_BYTES), ISO_8859_1));
        } catch (IOException gone) {
            return new KernelFile("");
        }
    }

    /** The rest of the line that starts with this key, its separator included. */
    String after(String key) {
        int line = text.startsWith(key) ? 0 : text.indexOf("\n" + key) + 1;
        if (!text.startsWith(key, line)) {
            return "";
        }
        int end = text.indexOf('\n', line);
        return text.substring(line + key.length(), end < 0 ? text.length() : end)
                .strip();
    }

    /** The first word after the key; with an empty key, the file's first word. */
    @Nullable
    Long number(String key) {
        String rest = after(key);
        int space = rest.indexOf(' ');
        try {
            return rest.isEmpty() ? null : Long.valueOf(space < 0 ? rest : rest.substring(0, space));
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }

    /** For a figure that older kernels, or some kinds of process, do not have. */
    long numberOrZero(String key) {
        Long number = number(key);
        return number == null ? 0 : number;
    }
}
