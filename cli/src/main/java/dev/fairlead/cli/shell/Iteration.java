package dev.fairlead.cli.shell;

import dev.fairlead.cli.input.BadInputException;
import java.time.Duration;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin that repeats a report. */
public final class Iteration {
    @Option(
            names = {"-i", "--iterate"},
            paramLabel = "SECONDS",
            description = "Report again after each such pause, until interrupted.")
    private @Nullable Integer seconds;

    public boolean repeats() {
        return seconds != null;
    }

    /** Returns the exit code of the last report. It stops at a failure, and when nothing reads the output any more. */
    public int run(Shell shell, IntSupplier report) throws InterruptedException {
        if (seconds == null) {
            return report.getAsInt();
        } else if (seconds < 1) {
            throw new BadInputException("--iterate takes a number of seconds, from 1");
        }
        while (true) {
            int code = report.getAsInt();
            shell.out().println();
            if (code != 0 || shell.out().checkError()) {
                return code;
            }
            Thread.sleep(Duration.ofSeconds(seconds));
        }
    }
}
