package dev.fairlead.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program that has run to its end. No shell reads its arguments. */
public record Command(List<String> words, int exitCode, String output, String errors) {
    private static final int TIMEOUT_SECONDS = 180;

    public static Command run(String... words) {
        return run(List.of(words), "");
    }

    public static Command run(List<String> words, String input) {
        try {
            // Files, not pipes: a kubelet that a command starts would hold a pipe open for ever.
            Path in = Files.writeString(Files.createTempFile("e2e", ".in"), input);
            Path out = Files.createTempFile("e2e", ".out");
            Path err = Files.createTempFile("e2e", ".err");
            try {
                Process process = new ProcessBuilder(words)
                        .redirectInput(in.toFile())
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
                if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                    process.destroyForcibly();
                    throw new IllegalStateException(words + " did not end: " + text(err));
                }
                return new Command(words, process.exitValue(), text(out), text(err));
            } finally {
                for (Path file : List.of(in, out, err)) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }

    /** What it printed, provided that it succeeded. */
    public String orFail() {
        if (exitCode != 0) {
            throw new AssertionError("`" + String.join(" ", words) + "` exited with " + exitCode + ": " + errors);
        }
        return output.strip();
    }

    /** Its complaint, provided that it failed. */
    public String refusal() {
        if (exitCode == 0) {
            throw new AssertionError("`" + String.join(" ", words) + "` should have been refused, but said: " + output);
        }
        return errors.strip();
    }
}
