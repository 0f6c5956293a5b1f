package dev.fairlead.agent.mpi;

import dev.fairlead.step.MpiType;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one node offers to the MPI libraries of a step's tasks. Unless PMIx is asked for, that is no more than a port on
 * loopback until a rank calls it.
 */
public final class NodeMpi implements Closeable {
    /** Every libpmix since 2.1 reads this one. */
    private static final String PMIX_SERVER = "PMIX_SERVER_URI21";

    private final MpiType type;
    private final RankLayout layout;
    private final int node;
    private final Consumer<byte[]> srun;
    private final ServerSocketChannel listener;
    private final String address;
    private final List<Integer> secrets = new ArrayList<>();
    private final StringBuilder fenceData = new StringBuilder();
    private volatile String withoutPmix = "run it with --mpi=pmix, or with --mpi=none as separate programs of one rank";
    private @Nullable PmiServer pmi;
    private @Nullable PmixProcess pmix;

    /**
     * Begins to listen.
     *
     * @param name this node's
     * @param srun takes messages for the step's {@link MpiCoordinator}, from any thread
     */
    public NodeMpi(MpiType type, RankLayout layout, String name, Consumer<byte[]> srun) throws IOException {
        this.type = type;
        this.layout = layout;
        this.node = layout.nodes().stream().map(RankLayout.Node::name).toList().indexOf(name);
        this.srun = srun;
        // On the host's network others can reach the port, so a rank names itself by a number that only it was told.
        try (DataInputStream random = new DataInputStream(new FileInputStream("/dev/urandom"))) {
            while (secrets.size() < ranks().size()) {
                int secret = random.readInt() >>> 1;
                if (secret > 0 && !secrets.contains(secret)) {
                    secrets.add(secret);
                }
            }
        }
        listener = ServerSocketChannel.open(StandardProtocolFamily.INET)
                .bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 1024);
        address = "127.0.0.1:" + ((InetSocketAddress) listener.getLocalAddress()).getPort();
        Thread.ofPlatform().name("pmi").daemon().start(this::accept);
    }

    /**
     * Starts PMIx, before any task. Without it the step still runs, since many that ask for it do not use it.
     *
     * @param variables those of a task, and {@code program} its file, which say where to look for the library
     */
    public void startPmix(String program, Map<String, String> variables) {
        try {
            pmix = new PmixProcess(layout, node, program, variables, this::tell);
        } catch (IOException failure) {
            withoutPmix = failure.getMessage() + "; name the library in " + PmixLibraries.VARIABLE + ", or use mpirun";
        }
    }

    /** Adds to a task's variables. */
    public void describe(int rank, Map<String, String> variables) {
        variables.put("PMI_PORT", address);
        variables.put("PMI_ID", secrets.get(ranks().indexOf(rank)).toString());
        if (type == MpiType.PMI2) {
            // Only on request: Accelerate and others change their ways when they see these.
            variables.put("PMI_RANK", Integer.toString(rank));
            variables.put("PMI_SIZE", Integer.toString(layout.size()));
            variables.put("PMI_JOBID", layout.name());
        }
        if (pmix != null) {
            variables.putAll(pmix.variables(rank));
            // MPICH refuses to choose between the two. One that has only PMIx passes over this.
            variables.putIfAbsent("MPIR_CVAR_PMI_VERSION", "1");
        } else if (layout.size() > 1) {
            // Open MPI runs as one rank if it finds no server. This way it calls first, and the step can be ended.
            variables.put(PMIX_SERVER, "fairlead.0;tcp4://" + address);
        }
    }

    /** A message from the step's {@link MpiCoordinator}. One thread calls this. */
    public void receive(byte[] bytes) throws IOException {
        MpiMessage message = MpiMessage.parse(bytes);
        if (message.kind() == MpiMessage.Kind.FENCE && message.number() == MpiMessage.OF_PMI) {
            pmi().release(fenceData + message.data());
            fenceData.setLength(0);
        } else if (message.kind() == MpiMessage.Kind.FENCE_PART && message.number() == MpiMessage.OF_PMI) {
            fenceData.append(message.data());
        } else if (pmix != null) {
            pmix.send(message);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        listener.close();
        if (pmi != null) {
            pmi.close();
        }
        if (pmix != null) {
            pmix.close();
        }
    }

    private List<Integer> ranks() {
        return layout.nodes().get(node).ranks();
    }

    private void accept() {
        try {
            while (true) {
                SocketChannel caller = listener.accept();
                Thread.ofPlatform().name("rank").daemon().start(new PmiConnection(caller, pmi(), withoutPmix));
            }
        } catch (IOException failure) {
            if (listener.isOpen()) {
                tell(MpiMessage.abort(ranks().getFirst(), 1, "cannot be served PMI: " + failure.getMessage()));
            }
        }
    }

    private synchronized PmiServer pmi() {
        if (pmi == null) {
            pmi = new PmiServer(layout, node, secrets, this::tell);
        }
        return pmi;
    }

    private void tell(MpiMessage message) {
        srun.accept(message.bytes());
    }
}
