package dev.fairlead.cli.simulate;

import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.shell.Shell;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.IntConsumer;

/** Says how far a replay has come: in place on a terminal, and as a line now and then in a log. Silent if it is quick. */
final class Progress implements IntConsumer, AutoCloseable {
    private final PrintWriter out;
    private final String name;
    private final int jobs;
    private final boolean inPlace = Shell.hasTerminal();
    private final long pauseNanos = inPlace ? 250_000_000L : 5_000_000_000L;
    private long last = System.nanoTime();
    private int width;

    Progress(PrintWriter out, String name, int jobs) {
        this.out = out;
        this.name = Printable.of(name);
        this.jobs = jobs;
    }

    @Override
    public void accept(int done) {
        if (System.nanoTime() - last >= pauseNanos) {
            last = System.nanoTime();
            String line = String.format(Locale.ROOT, "%s: %,d of %,d jobs", name, Math.min(done, jobs), jobs);
            width = line.length();
            out.print(inPlace ? "\r" + line : line + "\n");
            out.flush();
        }
    }

    @Override
    public void close() {
        if (inPlace && width > 0) {
            out.print("\r" + " ".repeat(width) + "\r");
            out.flush();
        }
    }
}
