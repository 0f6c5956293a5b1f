package dev.fairlead.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.JobNode;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two pods of a job and a stranger, on loopback. */
class AgentConnectionsTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @TempDir
    Path scratch;

    @Test
    void anAgentHearsItsOwnJobAndNoOther() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String first = PodTls.createKey(pod("first"));
        String second = PodTls.createKey(pod("second"));
        String stranger = PodTls.createKey(pod("stranger"));

        try (Closeable _ = agent("second", 1, port, first, second).answer(caller -> {
            heard.add(caller.receive().text());
            caller.send(Frame.Kind.GRANTED, "");
        })) {
            call(agent("first", 0, port, first, second), "own");
            // All that the API shows of the job is known to the stranger.
            assertThatThrownBy(() -> call(agent("stranger", 0, port, stranger, second), "foreign"))
                    .isInstanceOf(IOException.class);
            assertThatThrownBy(() -> call(agent("first", 0, port, first, stranger), "to an impostor"))
                    .isInstanceOf(IOException.class);
        }
        assertThat(heard).containsExactly("own");
    }

    private static void call(AgentConnections from, String text) throws IOException {
        try (Channel channel = from.call(1)) {
            channel.send(Frame.Kind.JOIN, text);
            assertThat(channel.receive().kind()).isEqualTo(Frame.Kind.GRANTED);
        }
    }

    private PodPaths pod(String name) throws IOException {
        Files.createDirectories(scratch.resolve(name + "/run"));
        Files.createDirectories(scratch.resolve(name + "/job"));
        return new PodPaths(scratch.resolve(name));
    }

    private AgentConnections agent(String name, int rank, int port, String first, String second) throws IOException {
        Files.writeString(pod(name).annotation("peers"), "127.0.0.1 n1 #" + first + "\n127.0.0.1 n2 #" + second + "\n");
        List<JobNode> nodes = List.of(new JobNode("n1", 1, 1, 0), new JobNode("n2", 1, 1, 0));
        return new AgentConnections(
                pod(name),
                new Briefing(
                        rank, nodes, port, List.of(), null, null, null, null, false, null, false, false, null,
                        List.of()));
    }
}
