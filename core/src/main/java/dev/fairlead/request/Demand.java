package dev.fairlead.request;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request with every default filled in and every contradiction ruled out: what selection must find.
 *
 * @param widest take as many nodes as can be had, as {@code -N 2-4} does, and not as few as will do
 * @param tasks in all, at least one on each node; 0 if every node has {@code tasksPerNode}
 * @param tasksPerNode exactly so many on each node; 0 if {@code tasks} may be laid out freely
 * @param tasksPerGpu if not 0, each node has so many tasks for each of its GPUs
 * @param cpusPerGpu 0 for no such floor
 * @param minCpus the fewest on each node
 * @param maxMemoryMiB the most that the job may have on one node
 * @param gres for each node, apart from cards and VRAM
 * @param vram the least size of a card in bytes; 0 for any
 * @param nodeList nodes that must be among the job's
 */
public record Demand(
        int minNodes,
        int maxNodes,
        boolean widest,
        int tasks,
        int tasksPerNode,
        int tasksPerGpu,
        int cpusPerTask,
        int cpusPerGpu,
        int minCpus,
        Memory memory,
        long maxMemoryMiB,
        Cards cards,
        List<Gres> gres,
        long vram,
        boolean exclusive,
        Constraint constraint,
        List<String> nodeList,
        Set<String> exclude,
        TopologyRequest topology) {

    /** More memory than any node has, yet safe to add to. */
    private static final long FITS_NOWHERE = 1L << 40;

    public Demand {
        gres = List.copyOf(gres);
        nodeList = List.copyOf(nodeList);
        exclude = Set.copyOf(exclude);
    }

    public Demand(
            int minNodes,
            int maxNodes,
            boolean widest,
            int tasks,
            int tasksPerNode,
            int tasksPerGpu,
            int cpusPerTask,
            int cpusPerGpu,
            int minCpus,
            Memory memory,
            long maxMemoryMiB,
            Cards cards,
            List<Gres> gres,
            long vram,
            boolean exclusive,
            Constraint constraint,
            List<String> nodeList,
            Set<String> exclude) {
        this(
                minNodes,
                maxNodes,
                widest,
                tasks,
                tasksPerNode,
                tasksPerGpu,
                cpusPerTask,
                cpusPerGpu,
                minCpus,
                memory,
                maxMemoryMiB,
                cards,
                gres,
                vram,
                exclusive,
                constraint,
                nodeList,
                exclude,
                TopologyRequest.NONE);
    }

    public Demand withTopology(TopologyRequest other) {
        return new Demand(
                minNodes,
                maxNodes,
                widest,
                tasks,
                tasksPerNode,
                tasksPerGpu,
                cpusPerTask,
                cpusPerGpu,
                minCpus,
                memory,
                maxMemoryMiB,
                cards,
                gres,
                vram,
                exclusive,
                constraint,
                nodeList,
                exclude,
                other);
    }

    /**
     * One node with these cards, and no CPUs or memory: a workload's pod, whose requests are counted apart.
     *
     * @throws InvalidRequestException if they are no cards, or too many
     */
    public static Demand ofPod(@Nullable Gres cards, Constraint constraint, long maxMemoryMiB) {
        if (cards != null && CardMode.ofGres(cards.name()).isEmpty()) {
            throw new InvalidRequestException(cards.name() + " is none of gpu, shard and mps");
        }
        return new Demand(
                1,
                1,
                false,
                0,
                1,
                0,
                0,
                0,
                0,
                new Memory(Memory.Per.NODE, 0),
                maxMemoryMiB,
                cards == null || cards.count() == 0 ? Cards.NONE : GresRequest.cards(Cards.Per.NODE, List.of(cards)),
                List.of(),
                0,
                false,
                constraint,
                List.of(),
                Set.of());
    }

    /** The same on a number of nodes within the bounds, which must overlap its own. */
    public Demand within(NodeRange bounds) {
        return new Demand(
                Math.max(minNodes, bounds.min()),
                Math.min(maxNodes, bounds.max()),
                widest,
                tasks,
                tasksPerNode,
                tasksPerGpu,
                cpusPerTask,
                cpusPerGpu,
                minCpus,
                memory,
                maxMemoryMiB,
                cards,
                gres,
                vram,
                exclusive,
                constraint,
                nodeList,
                exclude,
                topology);
    }

    /** The same on as few nodes as will do, even if it gives a range. */
    public Demand narrowest() {
        return new Demand(
                minNodes,
                maxNodes,
                false,
                tasks,
                tasksPerNode,
                tasksPerGpu,
                cpusPerTask,
                cpusPerGpu,
                minCpus,
                memory,
                maxMemoryMiB,
                cards,
                gres,
                vram,
                exclusive,
                constraint,
                nodeList,
                exclude,
                topology);
    }

    public Demand withConstraint(Constraint other) {
        return new Demand(
                minNodes,
                maxNodes,
                widest,
                tasks,
                tasksPerNode,
                tasksPerGpu,
                cpusPerTask,
                cpusPerGpu,
                minCpus,
                memory,
                maxMemoryMiB,
                cards,
                gres,
                vram,
                exclusive,
                other,
                nodeList,
                exclude,
                topology);
    }

    /** The CPUs of a node that holds so many tasks and cards; a shared card counts as one. */
    public int cpusOnNode(int tasks, int gpus) {
        long cpus = Math.max((long) tasks * cpusPerTask, (long) gpus * cpusPerGpu);
        return Math.clamp(cpus, minCpus, Integer.MAX_VALUE);
    }

    /** The MiB on a node of {@code nodeMiB}; more than any node has if that would pass the partition's ceiling. */
    public long memoryOnNode(int cpus, int gpus, long nodeMiB) {
        long mib = memory.per() == Memory.Per.ALL ? Math.min(nodeMiB, maxMemoryMiB) : memoryFor(1, cpus, gpus);
        return mib > maxMemoryMiB ? FITS_NOWHERE : mib;
    }

    /** What the job takes at the least, whichever nodes it gets. The fraction of a shared card depends on the card. */
    public Footprint least() {
        int eachTasks = Math.max(1, tasksPerNode);
        long cardLots = switch (cards.per()) {
            case JOB -> maxNodes == 1 ? 1 : 0;
            case NODE -> 1;
            case TASK -> eachTasks;
        };
        return new Footprint(total(cpusPerGpu), least(1, eachTasks, cardLots, cpusPerGpu));
    }

    /** The job's size for its priority, in which Slurm does not count CPUs that only come with GPUs. */
    public Tres size() {
        return total(0);
    }

    private Tres total(int cpusWithGpu) {
        long allTasks = tasks > 0 ? tasks : (long) tasksPerNode * minNodes;
        long cardLots = switch (cards.per()) {
            case JOB -> 1;
            case NODE -> minNodes;
            case TASK -> Math.min(allTasks, Integer.MAX_VALUE);
        };
        return least(minNodes, allTasks, cardLots, cpusWithGpu);
    }

    private Tres least(int nodes, long taskCount, long cardLots, int cpusWithGpu) {
        long gpus = cardLots * (cards.mode() == CardMode.WHOLE ? cards.count() : 1);
        long cpus = Math.max(
                Math.max(taskCount * cpusPerTask, Math.min(gpus, Integer.MAX_VALUE) * cpusWithGpu),
                (long) nodes * minCpus);
        Tres.Builder tres = Tres.builder().nodes(nodes).cpus((double) cpus);
        tres.memoryMiB(memoryFor(nodes, cpus, gpus));
        cards.counts().forEach(each -> tres.gres(each.name(), each.type(), each.count() * cardLots));
        // Other GRES may turn out to be no_consume, so only an allocation can tell what they come to.
        return tres.build();
    }

    private long memoryFor(long nodes, long cpus, long gpus) {
        long lots = switch (memory.per()) {
            case NODE -> nodes;
            case CPU -> cpus;
            case GPU -> gpus;
            case ALL -> 0;
        };
        return memory.mib() * Math.min(lots, Integer.MAX_VALUE);
    }
}
