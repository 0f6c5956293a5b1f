package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assertions;

/**
 * A page of the manual that a reader follows at a workstation. Its {@code console} blocks hold commands, each after a
 * {@code $}, and their {@link ShownOutput output}. Each command gets a shell of its own, so a {@code cd} does not last.
 */
public final class Walk {
    /** A command goes on after a backslash, and through a here-document that ends with END. */
    private static final Pattern STEP =
            Pattern.compile("(?m)^\\$ (.*<<'END'\n(?:.*\n)*?END|(?:.*\\\\\n)*.*)\n((?:(?!\\$ ).*\n)*)");

    /** These only look, so they are repeated until the cluster has caught up, as a reader would repeat them. */
    private static final Pattern LOOKS =
            Pattern.compile("(squeue|sinfo|sacct|sshare|kubectl (get|logs)|fairlead (why|logs|doctor)|cat [^>]).*");

    private record Step(String command, String shown) {}

    private final String page;
    private final Workstation reader;
    private final ShownOutput output = new ShownOutput();

    /** The reader's home gets the checkout's examples. */
    public Walk(String page, Workstation reader) {
        try {
            this.page = Files.readString(Checkout.file(page));
            Files.createSymbolicLink(reader.home().resolve("examples"), Checkout.file("examples"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.reader = reader;
    }

    /** The text of the page's blocks in this language, such as {@code yaml}. */
    public List<String> blocks(String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** Runs the commands in order, and reports each that fails or prints something else than the page shows. */
    public void follow() {
        List<Step> steps = STEP.matcher(String.join("", blocks("console")))
                .results()
                .map(step -> new Step(step.group(1), step.group(2)))
                .toList();
        assertThat(steps).as("the page's commands").isNotEmpty();
        Assertions.assertAll(steps.stream().map(step -> () -> {
            if (LOOKS.matcher(step.command).matches()) {
                eventually(() -> take(step));
            } else {
                take(step);
            }
        }));
    }

    /** With kubectl and Helm on the path, and errors among the output as on a terminal. */
    public Command type(String command) {
        String path = System.getenv().getOrDefault("PATH", "").replace("'", "'\\''");
        return reader.attempt("PATH=$PATH:'" + path + "'; exec 2>&1\n" + command);
    }

    private void take(Step step) {
        String command = output.withRealJobs(step.command);
        Command ran = type(command);
        if (ran.exitCode() != 0 || !output.matches(step.shown, ran.output())) {
            throw new AssertionError("$ %s%nexited with %d and printed:%n%sThe page shows:%n%s"
                    .formatted(command, ran.exitCode(), ran.output(), step.shown));
        }
    }
}
