package dev.fairlead.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.cli.input.Printable;
import dev.fairlead.step.Variables;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The surroundings of one run. A command or mixin gets it by having a constructor that takes it.
 *
 * @param out is buffered and flushed at the end; a command that goes on after printing flushes it
 */
public record Shell(
        Map<String, String> environment,
        Path directory,
        InputStream in,
        PrintStream out,
        PrintStream err,
        Clock clock) {

    public static Shell ofProcess() {
        return new Shell(
                variables(),
                Path.of("").toAbsolutePath(),
                System.in,
                new PrintStream(
                        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16), false, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                Clock.system(ZoneId.systemDefault()));
    }

    /** Whether this process's input and output are both a terminal. */
    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again where there is none.
    public static boolean hasTerminal() {
        return System.console() != null;
    }

    public void warn(String warning) {
        err.println("warning: " + Printable.of(warning));
    }

    /** A launcher changes some for Java, and passes on the user's own: in a pod all, and elsewhere LC_ALL. */
    private static Map<String, String> variables() {
        String file = System.getProperty("fairlead.environment");
        if (file == null) {
            Map<String, String> variables = new HashMap<>(System.getenv());
            String locale = System.getProperty("fairlead.locale");
            if (locale != null) {
                variables.compute("LC_ALL", (_, _) -> locale.isEmpty() ? null : locale);
            }
            return variables;
        }
        try {
            byte[] given = Files.readAllBytes(Path.of(file));
            Files.delete(Path.of(file));
            return Variables.unpack(new String(given, UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A variable that is set and not empty. */
    public Optional<String> variable(String name) {
        String value = environment.get(name);
        return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
    }
}
