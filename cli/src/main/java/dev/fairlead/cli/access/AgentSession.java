package dev.fairlead.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.cli.shell.SignalHandlers;
import dev.fairlead.step.ExecClient;
import dev.fairlead.step.PosixSignal;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Runs the agent's srun or sattach in a job's first pod, with the user's streams, terminal and signals. */
record AgentSession(Shell shell, RunningPod pod) {
    private static final List<String> FORWARDED = List.of("HUP", "TERM", "USR1");

    /** After so many, the connection is taken to be stuck, and the agent is left to notice that its caller has gone. */
    private static final int MOST_INTERRUPTS = 4;

    /** The exit code of a program that dies of SIGPIPE. */
    private static final int BROKEN_PIPE = 141;

    /**
     * Returns the command's exit code.
     *
     * @param opening says what the command must hear before anything else
     */
    int run(List<String> command, boolean terminal, InputStream input, Consumer<ExecClient> opening) {
        try (PodStream stream = pod.exec(command, false, PodStream.PROTOCOL);
                SignalHandlers signals = new SignalHandlers()) {
            ExecClient client = new ExecClient(stream.input());
            opening.accept(client);
            forward(signals, client);
            Errors errors = new Errors(shell.err());
            try (var _ = terminal ? new Terminal(client::resize) : null) {
                client.relay(input, stream.output(errors), UserStreams.output(shell));
            }
            if (errors.areOfAnOlderAgent) {
                throw new KubeException("the job's agent is of an older release, and serves nobody outside the job;"
                        + " for a shell there, run kubectl exec -it -n " + pod.namespace() + " " + pod.name()
                        + " -- sh");
            }
            return stream.exitCode();
        } catch (IOException failure) {
            if (shell.out().checkError()) {
                return BROKEN_PIPE;
            }
            throw new KubeException("cannot follow the job's agent: " + failure.getMessage());
        }
    }

    /** Passes on all but the answer of an agent that lacks these commands, as in a job that began before an upgrade. */
    private static final class Errors extends FilterOutputStream {
        private static final String OLDER_USAGE = "fairlead: error: usage: agent setup|hosts|run|srun|requeue|cancel";

        private boolean areOfAnOlderAgent;

        Errors(OutputStream shown) {
            super(shown);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            areOfAnOlderAgent |=
                    new String(bytes, offset, length, UTF_8).strip().equals(OLDER_USAGE);
            if (!areOfAnOlderAgent) {
                out.write(bytes, offset, length);
            }
        }
    }

    private static void forward(SignalHandlers signals, ExecClient client) {
        FORWARDED.forEach(name -> signals.on(name, () -> client.signal(PosixSignal.parse(name))));
        AtomicInteger interrupts = new AtomicInteger();
        signals.on("INT", () -> {
            if (interrupts.incrementAndGet() == MOST_INTERRUPTS) {
                signals.close();
            }
            client.signal(PosixSignal.parse("INT"));
        });
    }
}
