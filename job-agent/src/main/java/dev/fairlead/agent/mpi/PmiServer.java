package dev.fairlead.agent.mpi;

import dev.fairlead.step.Lines;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What the ranks on one node share through PMI, in either version. What any rank has put is on every node after the
 * next barrier. Each rank's thread calls this, and waits in it.
 */
final class PmiServer {
    /** The limits are those of MPICH's own launcher, for which clients size their buffers. */
    static final int LONGEST_NAME = 256;

    static final int LONGEST_KEY = 64;
    static final int LONGEST_VALUE = 1024;

    /** Between two barriers. It must fit into one message. */
    private static final int MOST_ENTRIES = 1 << 13;

    private final RankLayout layout;
    private final RankLayout.Node node;
    private final List<Integer> secrets;
    private final Consumer<MpiMessage> srun;
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, String> unsent = new HashMap<>();
    private final Map<String, String> nodeValues = new HashMap<>();
    private final Set<Integer> connected = new HashSet<>();
    private final Map<Integer, Integer> programsRun = new HashMap<>();
    private int arrived;
    private int barriers;
    private boolean closed;

    /** {@code secrets} are the values of PMI_ID, in the order of the node's ranks. */
    PmiServer(RankLayout layout, int node, List<Integer> secrets, Consumer<MpiMessage> srun) {
        this.layout = layout;
        this.node = layout.nodes().get(node);
        this.secrets = secrets;
        this.srun = srun;
        String mapping = layout.processMapping();
        // Without it, the ranks compare their host names.
        if (mapping.length() < LONGEST_VALUE) {
            values.put("PMI_process_mapping", mapping);
        }
    }

    RankLayout layout() {
        return layout;
    }

    RankLayout.Node node() {
        return node;
    }

    void tell(MpiMessage message) {
        srun.accept(message);
    }

    /** Returns the rank that has this PMI_ID. A task may run several MPI programs, but one after the other. */
    int join(String id) throws IOException {
        int place = secrets.stream().map(String::valueOf).toList().indexOf(id);
        if (place < 0) {
            throw new IOException("no rank has this PMI_ID");
        }
        int rank = node.ranks().get(place);
        if (!connect(rank)) {
            tell(MpiMessage.saying(
                    MpiMessage.Kind.NOTICE,
                    rank,
                    "a second process has called MPI_Init as this rank, and is refused; unset PMI_PORT for it"));
            throw new IOException("the rank is connected already");
        }
        tell(MpiMessage.about(MpiMessage.Kind.JOINED, rank));
        return rank;
    }

    private synchronized boolean connect(int rank) {
        if (!connected.add(rank)) {
            return false;
        }
        programsRun.merge(rank, 1, Integer::sum);
        return true;
    }

    synchronized void disconnect(int rank) {
        connected.remove(rank);
    }

    /** Returns whether it was within the limits. */
    synchronized boolean put(String key, String value) {
        return store(unsent, key, key, value);
    }

    synchronized Optional<String> get(String key) {
        return Optional.ofNullable(unsent.getOrDefault(key, values.get(key)));
    }

    /** For the ranks of this node only, and at once. */
    synchronized boolean putOnNode(int rank, String key, String value) {
        notifyAll();
        return store(nodeValues, ofProgram(rank, key), key, value);
    }

    synchronized Optional<String> getOnNode(int rank, String key, boolean await) throws InterruptedException {
        while (await && !closed && !nodeValues.containsKey(ofProgram(rank, key))) {
            wait();
        }
        return Optional.ofNullable(nodeValues.get(ofProgram(rank, key)));
    }

    /** A rank that waits for a value must not get the one of the program before. */
    private String ofProgram(int rank, String key) {
        return programsRun.get(rank) + " " + key;
    }

    private static boolean store(Map<String, String> map, String place, String key, String value) {
        boolean fits = !key.isEmpty()
                && key.length() <= LONGEST_KEY
                && value.length() <= LONGEST_VALUE
                && map.size() < MOST_ENTRIES;
        if (fits) {
            map.put(place, value);
        }
        return fits;
    }

    /** Returns when every rank of the step has called it. */
    void barrier() throws IOException, InterruptedException {
        int passed;
        Lines entries = null;
        synchronized (this) {
            passed = barriers;
            if (++arrived == node.ranks().size()) {
                entries = new Lines()
                        .addAll("key", List.copyOf(unsent.keySet()))
                        .addAll("value", List.copyOf(unsent.values()));
            }
        }
        // Not under the lock, which the thread that reads from srun needs.
        if (entries != null) {
            tell(new MpiMessage(MpiMessage.Kind.FENCE, 0, MpiMessage.OF_PMI, "", entries.toString()));
        }
        synchronized (this) {
            while (barriers == passed) {
                if (closed) {
                    throw new IOException("the step has ended");
                }
                wait();
            }
        }
    }

    /** Ends the barrier, with what all nodes have brought to it. */
    synchronized void release(String data) {
        Lines entries = Lines.parse(data);
        for (int place = 0; place < entries.all("key").size(); place++) {
            values.put(entries.all("key").get(place), entries.all("value").get(place));
        }
        unsent.clear();
        arrived = 0;
        barriers++;
        notifyAll();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
