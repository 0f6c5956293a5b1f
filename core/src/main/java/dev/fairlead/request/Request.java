package dev.fairlead.request;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The resources that a job asks for, as it asked. Null, zero and empty mean that it did not say. */
public record Request(
        @Nullable NodeRange nodes,
        int tasks,
        int tasksPerNode,
        int tasksPerGpu,
        int cpusPerTask,
        int cpusPerGpu,
        int minCpus,
        @Nullable Memory memory,
        List<Gres> gres,
        List<Gres> gpus,
        List<Gres> gpusPerNode,
        List<Gres> gpusPerTask,
        boolean exclusive,
        Constraint constraint,
        List<String> nodeList,
        List<String> exclude,
        @Nullable TimeLimit timeLimit,
        @Nullable TimeLimit timeMin,
        TopologyRequest topology) {

    public Request {
        gres = List.copyOf(gres);
        gpus = List.copyOf(gpus);
        gpusPerNode = List.copyOf(gpusPerNode);
        gpusPerTask = List.copyOf(gpusPerTask);
        nodeList = List.copyOf(nodeList);
        exclude = List.copyOf(exclude);
    }

    public Request(
            @Nullable NodeRange nodes,
            int tasks,
            int tasksPerNode,
            int tasksPerGpu,
            int cpusPerTask,
            int cpusPerGpu,
            int minCpus,
            @Nullable Memory memory,
            List<Gres> gres,
            List<Gres> gpus,
            List<Gres> gpusPerNode,
            List<Gres> gpusPerTask,
            boolean exclusive,
            Constraint constraint,
            List<String> nodeList,
            List<String> exclude,
            @Nullable TimeLimit timeLimit,
            @Nullable TimeLimit timeMin) {
        this(
                nodes,
                tasks,
                tasksPerNode,
                tasksPerGpu,
                cpusPerTask,
                cpusPerGpu,
                minCpus,
                memory,
                gres,
                gpus,
                gpusPerNode,
                gpusPerTask,
                exclusive,
                constraint,
                nodeList,
                exclude,
                timeLimit,
                timeMin,
                TopologyRequest.NONE);
    }

    public Request withTopology(TopologyRequest other) {
        return new Request(
                nodes,
                tasks,
                tasksPerNode,
                tasksPerGpu,
                cpusPerTask,
                cpusPerGpu,
                minCpus,
                memory,
                gres,
                gpus,
                gpusPerNode,
                gpusPerTask,
                exclusive,
                constraint,
                nodeList,
                exclude,
                timeLimit,
                timeMin,
                other);
    }

    /**
     * Fills in a partition's defaults and works out what follows from the options together.
     *
     * @throws InvalidRequestException if they contradict each other
     */
    public Demand resolve(ResourceRules rules) {
        return new Resolution(this, rules).demand();
    }
}
