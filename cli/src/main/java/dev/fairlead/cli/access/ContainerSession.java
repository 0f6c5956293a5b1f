package dev.fairlead.cli.access;

import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.shell.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Joins the user's streams to a process in a container with no agent between them, as kubectl does. */
public record ContainerSession(Shell shell, RunningPod pod) {
    private static final int CTRL_D = 4;

    /** To the script of a job that is {@code interactive}. Returns when that has ended. */
    public void attachTerminal() {
        try (PodStream stream = pod.attachTerminal()) {
            stream.input().write('\n'); // the agent starts the program at this
            relayTerminal(stream);
        } catch (IOException failure) {
            throw new KubeException("the terminal broke off: " + failure.getMessage());
        }
    }

    /** Returns the command's exit code. */
    int exec(List<String> command, boolean terminal) {
        try (PodStream stream =
                pod.exec(command, terminal, terminal ? PodStream.PROTOCOL : PodStream.PROTOCOL_WITH_END_OF_INPUT)) {
            if (terminal) {
                relayTerminal(stream);
            } else {
                relay(stream, false);
            }
            return stream.exitCode();
        } catch (IOException failure) {
            throw new KubeException("the output broke off: " + failure.getMessage());
        }
    }

    private void relayTerminal(PodStream stream) throws IOException {
        try (var _ = new Terminal(stream::resize)) {
            relay(stream, true);
        }
    }

    private void relay(PodStream stream, boolean terminal) throws IOException {
        InputStream input = UserStreams.input(shell);
        Thread.ofPlatform().name("input").daemon().start(() -> {
            try {
                JobInput.copy(input, stream.input());
                if (terminal) {
                    stream.input().write(CTRL_D);
                }
            } catch (IOException ended) {
                // The output's end tells of a connection that has closed, and input that cannot be read has ended.
            } finally {
                if (!terminal) {
                    stream.endInput();
                }
            }
        });
        stream.output(shell.err()).transferTo(UserStreams.output(shell));
    }
}
