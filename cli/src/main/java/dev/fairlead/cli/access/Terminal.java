package dev.fairlead.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.cli.shell.SignalHandlers;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's terminal in raw mode, until it is closed. Where the input is no terminal, it only tells of a usual size. */
final class Terminal implements AutoCloseable {
    interface SizeListener {
        void resize(int rows, int columns);
    }

    private final Optional<String> settings = stty("-g");
    private final SignalHandlers signals = new SignalHandlers();

    /** Tells the listener the size now, and whenever it changes. */
    Terminal(SizeListener listener) {
        if (settings.isPresent()) {
            // A signal that ends the process must not leave the terminal raw.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> settings.ifPresent(Terminal::stty)));
            stty("raw", "-echo");
            signals.on("WINCH", () -> tellSize(listener));
        }
        tellSize(listener);
    }

    @Override
    public void close() {
        signals.close();
        settings.ifPresent(Terminal::stty);
    }

    private synchronized void tellSize(SizeListener listener) {
        String[] size = settings.flatMap(_ -> stty("size"))
                .filter(words -> words.matches("[1-9]\\d{0,4} \\d{1,5}"))
                .orElse("24 80")
                .split(" ", -1);
        listener.resize(Integer.parseInt(size[0]), Integer.parseInt(size[1]));
    }

    /** Empty if the input is no terminal. */
    private static Optional<String> stty(String... arguments) {
        try {
            Process stty = new ProcessBuilder(Stream.concat(Stream.of("stty"), Stream.of(arguments))
                            .toList())
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String said = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
            return stty.onExit().join().exitValue() == 0 ? Optional.of(said) : Optional.empty();
        } catch (IOException noStty) {
            return Optional.empty();
        }
    }
}
