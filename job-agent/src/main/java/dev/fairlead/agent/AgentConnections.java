package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Connects to the job's agents: to this pod's by a Unix socket, and to the others by TLS. */
final class AgentConnections {
    private static final int CONNECT_TIMEOUT_MILLIS = 30_000;
    private static final String[] CIPHER = {"TLS_CHACHA20_POLY1305_SHA256"};

    interface Service {
        void serve(Channel caller) throws IOException, InterruptedException;
    }

    private final PodPaths paths;
    private final Briefing briefing;
    private @Nullable SSLContext tls;

    AgentConnections(PodPaths paths, Briefing briefing) {
        this.paths = paths;
        this.briefing = briefing;
    }

    Channel call(int rank) throws IOException {
        if (rank == briefing.rank()) {
            return channel(SocketChannel.open(UnixDomainSocketAddress.of(paths.socket())));
        }
        Socket plain = new Socket();
        try {
            plain.connect(
                    new InetSocketAddress(Peers.read(paths).all().get(rank).address(), briefing.port()),
                    CONNECT_TIMEOUT_MILLIS);
            return secured(plain, true);
        } catch (IOException failure) {
            plain.close();
            throw new IOException(
                    "cannot reach the agent on " + briefing.nodes().get(rank).name() + ": " + failure.getMessage(),
                    failure);
        }
    }

    /** Serves each caller on a thread of its own, until the result is closed. */
    Closeable answer(Service service) throws IOException {
        ServerSocketChannel local =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(paths.socket()));
        Threads.start("local callers", () -> {
            while (local.isOpen()) {
                SocketChannel caller = local.accept();
                Threads.start("caller", () -> serve(channel(caller), service));
            }
        });
        if (briefing.nodes().size() == 1) {
            return local;
        }
        ServerSocket remote = new ServerSocket(
                briefing.port(),
                128,
                Peers.read(paths).all().get(briefing.rank()).address());
        Threads.start("remote callers", () -> {
            while (!remote.isClosed()) {
                Socket caller = remote.accept();
                Threads.start("caller", () -> {
                    try (caller) {
                        serve(secured(caller, false), service);
                    }
                });
            }
        });
        return () -> {
            local.close();
            remote.close();
        };
    }

    private static void serve(Channel caller, Service service) throws IOException, InterruptedException {
        try (caller) {
            service.serve(caller);
        }
    }

    private static Channel channel(SocketChannel socket) {
        return new Channel(Channels.newInputStream(socket), Channels.newOutputStream(socket), socket);
    }

    private Channel secured(Socket plain, boolean calling) throws IOException {
        plain.setTcpNoDelay(true);
        plain.setKeepAlive(true);
        plain.setSoTimeout(CONNECT_TIMEOUT_MILLIS);
        SSLSocket socket = (SSLSocket) tls().getSocketFactory().createSocket(plain, null, plain.getPort(), true);
        socket.setUseClientMode(calling);
        socket.setNeedClientAuth(true);
        socket.setEnabledCipherSuites(CIPHER);
        socket.startHandshake();
        plain.setSoTimeout(0);
        // Closing the TLS socket would wait for a thread that is reading it.
        return new Channel(socket.getInputStream(), socket.getOutputStream(), plain);
    }

    private synchronized SSLContext tls() throws IOException {
        if (tls == null) {
            tls = PodTls.context(paths, Peers.read(paths));
        }
        return tls;
    }
}
