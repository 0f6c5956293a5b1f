package dev.fairlead.agent;

import static java.util.Objects.requireNonNull;

import dev.fairlead.step.FilePattern;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The files that some processes print to. Each is opened once, however many of them name it. */
final class OutputFiles implements Closeable {
    private final Path directory;
    private final boolean append;
    private final Consumer<String> reportError;
    private final Map<Path, OutputStream> open = new HashMap<>();

    /** A file that fills up or goes away must not stop the job, so a write that fails is only reported. */
    OutputFiles(Path directory, boolean append, Consumer<String> reportError) {
        this.reportError = reportError;
        this.directory = directory;
        this.append = append;
    }

    OutputStream open(String pattern, Map<String, String> variables) throws IOException {
        Path file =
                directory.resolve(new FilePattern(pattern).resolve(variables)).normalize();
        if (!open.containsKey(file)) {
            try {
                if (!append) {
                    new FileOutputStream(file.toFile()).close();
                }
                open.put(file, new ErrorReportingFile(file));
            } catch (FileNotFoundException failure) {
                throw new IOException("cannot write the output file " + failure.getMessage(), failure);
            }
        }
        return requireNonNull(open.get(file));
    }

    @Override
    public void close() throws IOException {
        for (OutputStream file : open.values()) {
            file.close();
        }
    }

    private final class ErrorReportingFile extends FilterOutputStream {
        private final Path file;
        private boolean failing;

        ErrorReportingFile(Path file) throws FileNotFoundException {
            super(new FileOutputStream(file.toFile(), true));
            this.file = file;
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            try {
                out.write(bytes, offset, length);
                failing = false;
            } catch (IOException failure) {
                if (!failing) {
                    reportError.accept("error: output is missing from " + file + ": " + failure.getMessage());
                }
                failing = true;
            }
        }
    }
}
