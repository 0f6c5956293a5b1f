package dev.fairlead.agent.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.step.MpiType;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The MPI side of a step's nodes and of its srun, joined directly, with ranks that a test speaks for. */
final class LoopbackStep implements Closeable {
    final List<NodeMpi> nodes = new ArrayList<>();
    final BlockingQueue<String> errors = new LinkedBlockingQueue<>();
    final Semaphore cancels = new Semaphore(0);
    final MpiCoordinator srun;
    private final RankLayout layout;
    private final List<Socket> sockets = new ArrayList<>();

    LoopbackStep(MpiType type, String ranks) throws IOException {
        layout = layout(ranks);
        srun = new MpiCoordinator(layout, this::toNode, errors::add, cancels::release);
        for (RankLayout.Node node : layout.nodes()) {
            int place = nodes.size();
            nodes.add(new NodeMpi(type, layout, node.name(), message -> toSrun(place, message)));
        }
    }

    /** From text such as {@code 0 1/2}, for the nodes n1 and n2. Each node runs a program of its own. */
    static RankLayout layout(String ranks) {
        List<RankLayout.Node> nodes = new ArrayList<>();
        for (String node : ranks.split("/", -1)) {
            nodes.add(new RankLayout.Node(
                    "n" + (nodes.size() + 1),
                    nodes.size(),
                    List.of(node.split(" ", -1)).stream().map(Integer::valueOf).toList()));
        }
        return new RankLayout("7.0", nodes);
    }

    Map<String, String> variables(int rank) {
        Map<String, String> variables = new HashMap<>();
        nodes.get(layout.nodeOfRank()[rank]).describe(rank, variables);
        return variables;
    }

    String nextError() throws InterruptedException {
        return errors.poll(30, TimeUnit.SECONDS);
    }

    /** Connected, and silent so far. */
    Client call(int rank) throws IOException {
        String[] address = variables(rank).get("PMI_PORT").split(":", -1);
        Socket socket = new Socket(InetAddress.ofLiteral(address[0]), Integer.parseInt(address[1]));
        socket.setSoTimeout(30_000);
        sockets.add(socket);
        return new Client(socket);
    }

    /** After the opening with which MPICH's client of PMI-1 begins. */
    Client version1(int rank) throws IOException {
        Client client = call(rank);
        assertThat(List.of(
                        client.ask("cmd=initack pmiid=" + variables(rank).get("PMI_ID")),
                        client.line(),
                        client.line(),
                        client.line(),
                        client.ask("cmd=init pmi_version=1 pmi_subversion=1")))
                .containsExactly(
                        "cmd=initack",
                        "cmd=set size=" + layout.size(),
                        "cmd=set rank=" + rank,
                        "cmd=set debug=0",
                        "cmd=response_to_init rc=0 pmi_version=1 pmi_subversion=1");
        return client;
    }

    Client version2(int rank) throws IOException {
        // As MPICH's client names it, and as libpmi2 does.
        String field = rank % 2 == 0 ? "pmirank" : "srcid";
        Client client = call(rank);
        assertThat(client.ask("cmd=init pmi_version=2 pmi_subversion=0")).contains("pmi_version=2", "rc=0");
        assertThat(client.askFramed(
                        "cmd=fullinit;" + field + "=" + variables(rank).get("PMI_ID") + ";threaded=FALSE;"))
                .startsWith("cmd=fullinit-response;rc=0;")
                .contains(";rank=" + rank + ";size=" + layout.size() + ";appnum=" + layout.nodeOfRank()[rank] + ";");
        return client;
    }

    @Override
    public void close() throws IOException {
        for (Closeable each : sockets) {
            each.close();
        }
        for (Closeable each : nodes) {
            each.close();
        }
    }

    private void toNode(int node, byte[] message) {
        try {
            nodes.get(node).receive(message);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void toSrun(int node, byte[] message) {
        try {
            srun.receive(node, message);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    record Client(Socket socket) {
        void write(String text) throws IOException {
            socket.getOutputStream().write(text.getBytes(ISO_8859_1));
        }

        /** Empty if the server has hung up. */
        String line() throws IOException {
            StringBuilder line = new StringBuilder();
            int next = socket.getInputStream().read();
            while (next >= 0 && next != '\n') {
                line.append((char) next);
                next = socket.getInputStream().read();
            }
            return line.toString();
        }

        String ask(String line) throws IOException {
            write(line + "\n");
            return line();
        }

        void writeFramed(String text) throws IOException {
            write("%-6d%s".formatted(text.length(), text));
        }

        String frame() throws IOException {
            return read(Integer.parseInt(read(6).strip()));
        }

        String askFramed(String text) throws IOException {
            writeFramed(text);
            return frame();
        }

        private String read(int length) throws IOException {
            return new String(socket.getInputStream().readNBytes(length), ISO_8859_1);
        }
    }
}
