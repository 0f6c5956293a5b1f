package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PortForwardTest {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    @RegisterExtension
    final EnterableCluster cluster = new EnterableCluster();

    @Test
    void eachConnectionReachesTheJobWhateverBecameOfAnotherUntilTheJobEnds() throws IOException {
        cluster.pods.container = session -> {
            session.send(0, new byte[] {(byte) 0xb8, 0x22});
            session.send(1, new byte[] {(byte) 0xb8, 0x22});
            byte[] message = session.receive();
            if (message[1] == '!') {
                session.send(1, "dial tcp4 127.0.0.1:8888: connect: connection refused");
            } else {
                session.send(0, Arrays.copyOfRange(message, 1, message.length));
            }
        };
        int port;
        try (ServerSocket free = new ServerSocket(0, 0, LOOPBACK)) {
            port = free.getLocalPort();
        }
        CompletableFuture<Run> forwarding = new CompletableFuture<>();
        Thread.ofPlatform()
                .daemon()
                .start(() -> forwarding.complete(cluster.run("port-forward train-large-model " + port + ":8888")));
        CompletableFuture.anyOf(cluster.access, forwarding).join();

        List<String> answers = List.of(ask(port, "one"), ask(port, "!"), ask(port, "two"));
        cluster.phase = "Succeeded";

        assertThat(answers).containsExactly("one", "", "two");
        assertThat(forwarding.join().out())
                .isEqualTo("Forwarding from 127.0.0.1:" + port + " to port 8888 of job 4 on gpu01\n");
        assertThat(forwarding.join().code()).isZero();
        assertThat(forwarding.join().err()).contains("port 8888: nothing in the job listens there");
        assertThat(cluster.pods.sessions).allMatch(session -> session.target().endsWith("/portforward?ports=8888"));
        assertThat(cluster.requests).containsExactly("access job-04-1-0");
    }

    @Test
    void aLocalPortThatIsTakenIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 0, LOOPBACK)) {
            assertThat(cluster.run("port-forward 4 " + taken.getLocalPort()).err())
                    .contains("cannot listen on 127.0.0.1:" + taken.getLocalPort());
        }
    }

    private static String ask(int port, String question) throws IOException {
        try (Socket socket = new Socket(LOOPBACK, port)) {
            socket.getOutputStream().write(question.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
