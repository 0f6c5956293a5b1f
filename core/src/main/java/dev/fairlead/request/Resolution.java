package dev.fairlead.request;

import java.util.List;
import java.util.Set;

/** Turns a {@link Request} into a {@link Demand}: first the cards, then tasks, nodes, and last CPUs and memory. */
final class Resolution {
    private final Request request;
    private final ResourceRules rules;
    private final GresRequest gres;
    private Cards cards = Cards.NONE;
    private int minNodes;
    private int maxNodes;
    private int tasks;
    private int tasksPerNode;
    private int cpusPerTask;
    private int cpusPerGpu;
    private int minCpus;

    Resolution(Request request, ResourceRules rules) {
        this.request = request;
        this.rules = rules;
        gres = GresRequest.of(request);
        NodeRange nodes = request.nodes() == null ? NodeRange.ANY : request.nodes();
        minNodes = nodes.min();
        maxNodes = nodes.max();
        tasks = request.tasks();
        tasksPerNode = request.tasksPerNode();
    }

    Demand demand() {
        settleCards();
        settleTasksPerGpu();
        settleTasks();
        settleNodes();
        settleCpus();
        Memory memory = withinCeilingPerCpu(memory());
        Memory ceiling = rules.maxMemory();
        return new Demand(
                minNodes,
                maxNodes,
                request.nodes() != null && minNodes < maxNodes,
                tasks,
                tasksPerNode,
                cards.per() == Cards.Per.JOB ? request.tasksPerGpu() : 0,
                cpusPerTask,
                cpusPerGpu,
                minCpus,
                memory,
                ceiling != null && ceiling.per() == Memory.Per.NODE ? ceiling.mib() : Long.MAX_VALUE,
                cards,
                gres.custom(),
                gres.vram(),
                exclusive(),
                request.constraint(),
                request.nodeList().stream().distinct().toList(),
                Set.copyOf(request.exclude()),
                request.topology());
    }

    /** The finest of the three counts stands, and the coarser ones fix how many tasks or nodes there are. */
    private void settleCards() {
        Cards perJob = gres.perJob();
        Cards perNode = gres.perNode();
        Cards perTask = gres.perTask();
        cards = !perTask.isEmpty() ? perTask : perNode.isEmpty() && !perJob.isEmpty() ? perJob : perNode;
        if (!perJob.isEmpty() && !perNode.isEmpty()) {
            fixNodes(divide(perJob.count(), "GPUs", perNode.count(), "GPUs per node"), "its GPUs per node");
        }
        if (perTask.isEmpty()) {
            return;
        }
        if (!perJob.isEmpty()) {
            tasks = agree(tasks, divide(perJob.count(), "GPUs", perTask.count(), "GPUs per task"), "tasks");
        }
        if (!perNode.isEmpty()) {
            int each = divide(perNode.count(), "GPUs per node", perTask.count(), "GPUs per task");
            tasksPerNode = agree(tasksPerNode, each, "tasks per node");
        }
        require(tasks > 0 || tasksPerNode > 0, "GPUs per task need a number of tasks, or of GPUs in all");
    }

    private void settleTasksPerGpu() {
        int each = request.tasksPerGpu();
        if (each == 0) {
            return;
        }
        require(
                tasksPerNode == 0 && cards.per() != Cards.Per.TASK && cards.mode() == CardMode.WHOLE,
                "tasks per GPU cannot be combined with tasks per node, GPUs per task, shards or MPS");
        if (cards.isEmpty()) {
            require(tasks > 0, "tasks per GPU need a number of tasks or of GPUs");
            Gres gpus = new Gres(CardMode.WHOLE.gres(), null, divide(tasks, "tasks", each, "tasks per GPU"));
            cards = new Cards(CardMode.WHOLE, Cards.Per.JOB, List.of(gpus));
        } else if (cards.per() == Cards.Per.JOB) {
            tasks = agree(tasks, times(cards.count(), each, "tasks"), "tasks");
        } else {
            tasksPerNode = times(cards.count(), each, "tasks per node");
        }
    }

    private void settleTasks() {
        if (tasks > 0 && tasksPerNode > 0) {
            // As in Slurm, every node is then filled to the count per node.
            int needed = Math.ceilDiv(tasks, tasksPerNode);
            fixNodes(Math.max(needed, Math.min(minNodes, tasks)), tasks + " tasks at " + tasksPerNode + " per node");
            tasks = 0;
        } else if (tasks > 0) {
            minNodes = Math.min(minNodes, tasks);
            maxNodes = Math.min(maxNodes, tasks);
        } else if (tasksPerNode == 0) {
            tasksPerNode = 1;
        }
    }

    private void settleNodes() {
        int named = (int) request.nodeList().stream().distinct().count();
        require(named <= maxNodes, "the node list has " + named + " nodes, but the job can use only " + maxNodes);
        Set<String> excluded = Set.copyOf(request.exclude());
        for (String node : request.nodeList()) {
            require(!excluded.contains(node), "node " + node + " is both required and excluded");
        }
        int counted = request.constraint().fewestNodes();
        require(counted <= maxNodes, "the constraint needs " + counted + " nodes, but the job can use " + maxNodes);
        minNodes = Math.max(minNodes, Math.max(named, counted));
        if (!cards.isEmpty() && cards.per() == Cards.Per.JOB) {
            require(cards.count() >= minNodes, cards.count() + " GPUs cannot be spread over " + minNodes + " nodes");
            maxNodes = Math.min(maxNodes, cards.count());
        } else if (tasks == 0 && request.nodes() == null) {
            maxNodes = minNodes;
        }
    }

    private void settleCpus() {
        require(request.cpusPerTask() == 0 || request.cpusPerGpu() == 0, "ask for CPUs per task or per GPU, not both");
        cpusPerTask = Math.max(1, request.cpusPerTask());
        minCpus = Math.max(1, request.minCpus());
        if (!cards.isEmpty()) {
            boolean unsaid = request.cpusPerTask() == 0 && request.cpusPerGpu() == 0;
            cpusPerGpu = unsaid && hasWholeCards() ? rules.defaultCpusPerGpu() : request.cpusPerGpu();
        }
    }

    private Memory memory() {
        Memory asked = request.memory();
        if (asked != null) {
            require(asked.per() != Memory.Per.GPU || !cards.isEmpty(), "memory per GPU needs a request for GPUs");
            return asked;
        }
        return hasWholeCards() && rules.defaultMemoryPerGpuMiB() > 0
                ? new Memory(Memory.Per.GPU, rules.defaultMemoryPerGpuMiB())
                : rules.defaultMemory();
    }

    /** Under a ceiling for each CPU, a job that wants more memory is given, and charged for, more CPUs. */
    private Memory withinCeilingPerCpu(Memory memory) {
        Memory ceiling = rules.maxMemory();
        if (ceiling == null || ceiling.per() != Memory.Per.CPU) {
            return memory;
        }
        int cpus = (int) Math.ceilDiv(memory.mib(), ceiling.mib());
        switch (memory.per()) {
            case NODE -> minCpus = Math.max(minCpus, cpus);
            case GPU -> cpusPerGpu = Math.max(cpusPerGpu, cpus);
            case ALL -> require(exclusive(), "memory per CPU is capped here: only exclusive jobs get it all");
            case CPU -> {
                cpusPerTask = times(cpusPerTask, cpus, "CPUs per task");
                cpusPerGpu = times(cpusPerGpu, cpus, "CPUs per GPU");
                minCpus = times(minCpus, cpus, "CPUs per node");
                return new Memory(Memory.Per.CPU, Math.ceilDiv(memory.mib(), cpus));
            }
        }
        return memory;
    }

    private boolean exclusive() {
        return request.exclusive() || rules.exclusive();
    }

    private boolean hasWholeCards() {
        return !cards.isEmpty() && cards.mode() == CardMode.WHOLE;
    }

    private void fixNodes(int count, String cause) {
        require(
                count >= minNodes && count <= maxNodes,
                cause + " come to " + count + " nodes, not " + new NodeRange(minNodes, maxNodes));
        minNodes = count;
        maxNodes = count;
    }

    private static int divide(int whole, String wholeName, int part, String partName) {
        require(whole % part == 0, whole + " " + wholeName + " are not a multiple of " + part + " " + partName);
        return whole / part;
    }

    private static int times(int a, int b, String name) {
        require((long) a * b <= RequestOption.MOST, "the job comes to more than " + RequestOption.MOST + " " + name);
        return a * b;
    }

    private static int agree(int asked, int implied, String name) {
        require(asked == 0 || asked == implied, "the GPUs come to " + implied + " " + name + ", not " + asked);
        return implied;
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidRequestException(otherwise);
        }
    }
}
