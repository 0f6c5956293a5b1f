package dev.fairlead.cli.submit;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.request.BatchScript;
import dev.fairlead.request.SbatchOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A batch script, copied at submission.
 *
 * @param source what messages call it
 * @param name the name of a job that gives itself none
 */
record JobScript(String source, String name, String text) {
    /** What a BatchJob holds. */
    private static final int MOST_BYTES = 200_000;

    JobScript {
        if (text.getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
            throw tooLarge(source);
        }
    }

    static JobScript wrapping(String command) {
        return new JobScript("--wrap", "wrap", "#!/bin/sh\n" + command + "\n");
    }

    /** Reads the file, or for {@code -} and {@code /dev/stdin} the caller's input. */
    static JobScript read(String file, Path directory, InputStream input) {
        try {
            if (file.equals("-") || file.equals("/dev/stdin")) {
                return read("standard input", file.equals("-") ? "sbatch" : "stdin", input);
            }
            Path path = directory.resolve(TextFile.path(file));
            try (InputStream stream = Files.newInputStream(path)) {
                return read(file, String.valueOf(path.getFileName()), stream);
            }
        } catch (IOException failure) {
            throw new BadInputException("cannot read " + file + ": " + TextFile.causeOf(failure));
        }
    }

    /** Only line ends and a byte-order mark are mended: the rest is a program, and stays as it is. */
    private static JobScript read(String source, String name, InputStream stream) throws IOException {
        byte[] bytes = stream.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw tooLarge(source);
        }
        String text = TextFile.decode(bytes).replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
        return new JobScript(source, name, text.contains("\n") ? text : text.replace('\r', '\n'));
    }

    /** The options of each component; most scripts have one. */
    List<SbatchOptions> components() {
        return BatchScript.components(text, this::place);
    }

    List<String> oversights() {
        return BatchScript.oversights(text, this::place);
    }

    String place(int line) {
        return source + ":" + line;
    }

    private static BadInputException tooLarge(String source) {
        return new BadInputException(
                source + ": a batch script may have at most " + MOST_BYTES + " bytes; keep data in files of its own");
    }
}
