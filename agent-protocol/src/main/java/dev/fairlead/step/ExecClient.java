package dev.fairlead.step;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/**
 * The caller's side of an srun or sattach that runs in a job's first pod, through an exec with no terminal.
 *
 * <p>An exec carries no signals, and its process outlives a caller that goes. So standard input and output carry
 * {@link ExecMessage}s, and the command takes their end, or silence, for a hang-up. Standard error and the exit code
 * are the command's own.
 */
public final class ExecClient {
    /** After this long without a message, the caller counts as gone. */
    public static final Duration SILENCE = Duration.ofSeconds(60);

    private static final Duration HEARTBEAT = Duration.ofSeconds(5);
    private static final String AGENT = "/fairlead/agent/bin/agent";

    private final OutputStream toCommand;
    private final Semaphore taken = new Semaphore(0);

    /** Takes the exec's standard input. */
    public ExecClient(OutputStream toCommand) {
        this.toCommand = toCommand;
    }

    /**
     * What to exec for a step, given srun's arguments as the user typed them, with or without --jobid and --pty.
     *
     * @param term the caller's TERM, or nothing
     */
    public static List<String> srun(String term, List<String> arguments) {
        return Stream.concat(Stream.of(AGENT, "exec-srun", term), arguments.stream())
                .toList();
    }

    /** The same for a step that takes the caller's variables and directory, which {@link #sendVariables} must bring. */
    public static List<String> srunAsCaller(String term, List<String> arguments) {
        return Stream.concat(Stream.of(AGENT, "exec-callers-srun", term), arguments.stream())
                .toList();
    }

    /** What to exec to follow a step, given sattach's options and then JOB.STEP. */
    public static List<String> sattach(List<String> arguments) {
        return Stream.concat(Stream.of(AGENT, "exec-sattach"), arguments.stream())
                .toList();
    }

    /** Copies the input to the command and its output back, and returns when that ends. */
    public void relay(InputStream input, InputStream fromCommand, OutputStream output) throws IOException {
        Thread heartbeat = Thread.ofPlatform().name("heartbeat").daemon().start(this::beat);
        Thread sender = Thread.ofPlatform().name("input").daemon().start(() -> forward(input));
        try {
            while (true) {
                ExecMessage message = ExecMessage.readFrom(fromCommand);
                if (message.kind() == ExecMessage.Kind.TAKEN) {
                    taken.release();
                } else if (message.kind() == ExecMessage.Kind.OUTPUT) {
                    output.write(message.payload());
                    output.flush();
                }
            }
        } catch (EOFException commandHasEnded) {
            output.flush();
        } finally {
            heartbeat.interrupt();
            sender.interrupt();
        }
    }

    /** Before all else, with the directory as PWD. As arguments, they would be in the API server's audit log. */
    public void sendVariables(Map<String, String> variables) {
        byte[] all = Variables.pack(variables).getBytes(StandardCharsets.UTF_8);
        for (int from = 0; from < all.length; from += ExecMessage.LARGEST_PAYLOAD) {
            int to = Math.min(all.length, from + ExecMessage.LARGEST_PAYLOAD);
            offer(new ExecMessage(ExecMessage.Kind.VARIABLES, Arrays.copyOfRange(all, from, to)));
        }
        offer(new ExecMessage(ExecMessage.Kind.VARIABLES));
    }

    /** As if the command had been sent it. */
    public void signal(PosixSignal signal) {
        offer(new ExecMessage(ExecMessage.Kind.SIGNAL, (byte) signal.number()));
    }

    /** For --pty: once before {@link #relay}, and whenever the window changes. */
    public void resize(int rows, int columns) {
        offer(new ExecMessage(
                ExecMessage.Kind.RESIZE,
                ByteBuffer.allocate(4)
                        .putShort((short) rows)
                        .putShort((short) columns)
                        .array()));
    }

    private void forward(InputStream input) {
        byte[] buffer = new byte[ExecMessage.LARGEST_PAYLOAD];
        try {
            for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
                if (count > 0 && offer(new ExecMessage(ExecMessage.Kind.INPUT, Arrays.copyOf(buffer, count)))) {
                    taken.acquire();
                }
            }
            offer(new ExecMessage(ExecMessage.Kind.INPUT));
        } catch (IOException unreadable) {
            offer(new ExecMessage(ExecMessage.Kind.INPUT));
        } catch (InterruptedException commandHasEnded) {
            Thread.currentThread().interrupt();
        }
    }

    private void beat() {
        try {
            while (offer(new ExecMessage(ExecMessage.Kind.HEARTBEAT))) {
                Thread.sleep(HEARTBEAT);
            }
        } catch (InterruptedException commandHasEnded) {
            Thread.currentThread().interrupt();
        }
    }

    /** If the command has gone, {@link #relay} finds out. */
    private boolean offer(ExecMessage message) {
        try {
            message.writeTo(toCommand);
            return true;
        } catch (IOException gone) {
            return false;
        }
    }
}
