package dev.fairlead.agent.mpi;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** srun's part in MPI: it completes fences across the nodes, passes on their questions, and watches the ranks. */
public final class MpiCoordinator {
    private static final int PART = 1 << 20;

    /** The shell around a lost rank gets this long to end with that rank's exit code. */
    private static final long SECONDS_TO_EXIT = 1;

    /** The way to each {@link NodeMpi}. */
    public interface Nodes {
        void send(int node, byte[] message);
    }

    private record Fence(int protocol, String ranks) {}

    private final RankLayout layout;
    private final int[] nodeOfRank;
    private final Nodes nodes;
    private final Consumer<String> errors;
    private final Runnable cancel;
    private final RankWatch watch = new RankWatch();
    private final Map<Fence, SortedMap<Integer, String>> fences = new HashMap<>();
    private boolean reported;
    private boolean cancelled;

    /** {@code cancel} ends the step. It is called at most once, and must not wait. */
    public MpiCoordinator(RankLayout layout, Nodes nodes, Consumer<String> errors, Runnable cancel) {
        this.layout = layout;
        this.nodeOfRank = layout.nodeOfRank();
        this.nodes = nodes;
        this.errors = errors;
        this.cancel = cancel;
    }

    /** A message from the step's node of this number. */
    public synchronized void receive(int node, byte[] bytes) throws IOException {
        MpiMessage message = MpiMessage.parse(bytes);
        int rank = message.rank();
        switch (message.kind()) {
            case JOINED -> watch.joined(rank);
            case FINALIZED -> watch.finalized(rank);
            case LOST -> watch.lost(rank);
            case ABORT -> watch.aborted(rank, message.number(), rank < 0 ? on(node, message.text()) : message.text());
            case FENCE -> arrive(node, message);
            case FETCH -> nodes.send(nodeOfRank[rank], new MpiMessage(message.kind(), rank, node, "", "").bytes());
            case FETCHED -> nodes.send(message.number(), bytes);
            case NOTICE -> errors.accept(on(node, (rank < 0 ? "" : "task " + rank + ": ") + message.text()));
            case FENCE_PART, START, VARIABLES -> throw new IOException("unexpected " + message.kind());
        }
        cancelIfFailed();
    }

    public synchronized void ended(int rank, int exitCode) {
        watch.ended(rank, exitCode);
        cancelIfFailed();
    }

    /** The step's, if it was ended from here. */
    public synchronized OptionalInt exitCode() {
        return watch.exitCode();
    }

    private void cancelIfFailed() {
        RankWatch.Failure failure = watch.failure().orElse(null);
        if (failure != null && !reported) {
            reported = true;
            int rank = failure.rank();
            errors.accept(rank < 0 ? failure.cause() : on(nodeOfRank[rank], "task " + rank + " " + failure.cause()));
            if (!watch.isSettled()) {
                CompletableFuture.delayedExecutor(SECONDS_TO_EXIT, TimeUnit.SECONDS)
                        .execute(this::cancelOnce);
            }
        }
        if (watch.isSettled()) {
            cancelOnce();
        }
    }

    private synchronized void cancelOnce() {
        if (!cancelled) {
            cancelled = true;
            cancel.run();
        }
    }

    private String on(int node, String text) {
        return layout.nodes().get(node).name() + ": " + text;
    }

    private void arrive(int node, MpiMessage message) {
        Fence fence = new Fence(message.number(), message.text());
        SortedMap<Integer, String> arrived = fences.computeIfAbsent(fence, _ -> new TreeMap<>());
        arrived.put(node, message.data());
        List<Integer> wanted = nodesOf(fence);
        if (arrived.size() < wanted.size()) {
            return;
        }
        fences.remove(fence);
        String data = String.join("", arrived.values());
        for (int from = 0; from == 0 || from < data.length(); from += PART) {
            int to = Math.min(data.length(), from + PART);
            MpiMessage.Kind kind = to == data.length() ? MpiMessage.Kind.FENCE : MpiMessage.Kind.FENCE_PART;
            byte[] part = new MpiMessage(kind, 0, fence.protocol, fence.ranks, data.substring(from, to)).bytes();
            wanted.forEach(each -> nodes.send(each, part));
        }
    }

    private List<Integer> nodesOf(Fence fence) {
        return fence.ranks.isEmpty()
                ? IntStream.range(0, layout.nodes().size()).boxed().toList()
                : Stream.of(fence.ranks.split(",", -1))
                        .map(rank -> nodeOfRank[Integer.parseInt(rank)])
                        .distinct()
                        .toList();
    }
}
