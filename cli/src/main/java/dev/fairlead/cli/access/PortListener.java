package dev.fairlead.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.shell.Shell;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Optional;

/** One local port. Each connection to it gets a WebSocket of its own, so one that fails takes no other along. */
final class PortListener implements Closeable {
    private static final int DATA = 0;

    /** The server begins the data's channel and that of errors with the port's number. */
    private static final int PREAMBLE_BYTES = 2;

    private final Shell shell;
    private final RunningPod pod;
    private final int remote;
    private final ServerSocket listener;

    PortListener(Shell shell, String address, int local, RunningPod pod, int remote) {
        this.shell = shell;
        this.pod = pod;
        this.remote = remote;
        try {
            this.listener = new ServerSocket(local, 0, InetAddress.getAllByName(address)[0]);
        } catch (IOException failure) {
            throw new BadInputException("cannot listen on " + address + ":" + local + ": " + failure.getMessage()
                    + "; :" + remote + " takes a port that is free");
        }
    }

    void start() {
        Thread.ofPlatform().name("listener").daemon().start(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Thread.ofPlatform().name("from the job").daemon().start(() -> serve(client));
                }
            } catch (IOException failure) {
                if (!listener.isClosed()) {
                    shell.warn("port " + remote + " is no longer forwarded: " + failure.getMessage());
                }
            }
        });
    }

    private void serve(Socket client) {
        try (client;
                PodStream stream = pod.forward(remote)) {
            client.setTcpNoDelay(true);
            Thread.ofPlatform().name("to the job").daemon().start(() -> send(client, stream));
            receive(stream, client);
        } catch (KubeException failure) {
            warn(failure.getMessage());
        } catch (IOException clientHasGone) {
            // Browsers drop connections all the time.
        }
    }

    /** The protocol cannot close one direction alone, so the client's end of sending ends the connection. */
    private static void send(Socket client, PodStream stream) {
        try {
            JobInput.copy(client.getInputStream(), stream.input());
        } catch (IOException eitherHasGone) {
            // The connection ends as it would have.
        } finally {
            stream.shutDown();
        }
    }

    private void receive(PodStream stream, Socket client) throws IOException {
        int[] toSkip = {PREAMBLE_BYTES, PREAMBLE_BYTES};
        for (Optional<ByteBuffer> next = stream.receive(); next.isPresent(); next = stream.receive()) {
            ByteBuffer message = next.get();
            int channel = message.get() == DATA ? 0 : 1;
            int skipped = Math.min(toSkip[channel], message.remaining());
            toSkip[channel] -= skipped;
            byte[] bytes = PodStream.remainderOf(message.position(message.position() + skipped));
            if (channel == DATA) {
                client.getOutputStream().write(bytes);
            } else if (bytes.length > 0) {
                String said = new String(bytes, UTF_8);
                warn(said.contains("connection refused") ? "nothing in the job listens there" : said);
            }
        }
    }

    private void warn(String trouble) {
        shell.warn("port " + remote + ": " + trouble);
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    @Override
    public String toString() {
        return "Forwarding from " + listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort()
                + " to port " + remote;
    }
}
