package dev.fairlead.cli.print;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.shell.Shell;
import java.time.Duration;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin with which squeue and sinfo lay out a listing, and repeat it. */
public final class ListingOptions {
    @Option(
            names = {"-i", "--iterate"},
            paramLabel = "SECONDS",
            description = "Report again after each such pause, until interrupted.")
    private @Nullable Integer seconds;

    @Option(
            names = {"-o", "--format"},
            paramLabel = "FORMAT",
            description = "Fields as %%[[.]WIDTH]LETTER, with Slurm's letters.")
    private @Nullable String letters;

    @Option(
            names = {"-O", "--Format"},
            paramLabel = "FIELDS",
            description = "Fields as NAME[:[.]WIDTH], joined by commas.")
    private @Nullable String names;

    @Option(
            names = {"-h", "--noheader"},
            description = "Leave out the header.")
    private boolean noHeader;

    @Option(
            names = {"-v", "--verbose"},
            description = "Print the time above the header.")
    private boolean verbose;

    public boolean hasHeader() {
        return !noHeader;
    }

    /** Whether the format is {@code -o %all}. */
    public boolean asksForAllLetters() {
        return names == null && "%all".equals(letters);
    }

    /** Whether the format is {@code -O all}. */
    public boolean asksForAllNames() {
        return "all".equalsIgnoreCase(names);
    }

    public <R> PercentLayout<R> layout(String usualLetters, List<Field<R>> fields) {
        return names != null
                ? PercentLayout.ofNames(names, fields)
                : PercentLayout.ofLetters(requireNonNullElse(letters, usualLetters), fields);
    }

    /** Whether the time stands above the header. */
    public boolean showsTime(boolean longForm) {
        return hasHeader() && (longForm || verbose || seconds != null);
    }

    /** Returns the exit code of the last listing. It stops at a failure, and when nothing reads the output any more. */
    public int run(Shell shell, IntSupplier listing) throws InterruptedException {
        if (seconds == null) {
            return listing.getAsInt();
        } else if (seconds < 1) {
            throw new BadInputException("--iterate takes a number of seconds, from 1");
        }
        while (true) {
            int code = listing.getAsInt();
            shell.out().println();
            if (code != 0 || shell.out().checkError()) {
                return code;
            }
            Thread.sleep(Duration.ofSeconds(seconds));
        }
    }
}
