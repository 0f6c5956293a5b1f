package dev.fairlead.operator.pod;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.array.JobArray;
import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Demand;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.step.ComponentVariables;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.ThreadPools;
import dev.fairlead.step.Variables;
import dev.fairlead.translation.Components;
import dev.fairlead.translation.Person;
import dev.fairlead.translation.ScratchSpace;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The variables that tell a job's container what it was given: Slurm's, and those that PyTorch's launchers read. */
final class JobEnvironment {
    /** Those that the submitter can set to anything, and those that describe one task. */
    private static final List<String> NOT_FOR_PROGRAMS = List.of(
            "SLURM_SUBMIT_HOST",
            "SLURM_SUBMIT_DIR",
            "SLURM_JOB_DEPENDENCY",
            "SLURM_PROCID",
            "SLURM_GTIDS",
            "SLURM_LOCALID");

    private final PodLaunch launch;
    private final List<NodeShare> nodes;
    private final int place;
    private final Map<String, String> variables = new LinkedHashMap<>();

    /** Tells of these nodes, as the one at this place among them sees it. */
    private JobEnvironment(PodLaunch launch, List<NodeShare> nodes, int place) {
        this.launch = launch;
        this.nodes = nodes;
        this.place = place;
    }

    /**
     * As sbatch sets them, except that each pod has its own node's and component's. The job cannot override these.
     *
     * @param demands one for each component; an ordinary job counts as one
     */
    static Map<String, String> slurm(PodLaunch launch, List<Demand> demands) {
        List<Map<String, String>> components = IntStream.range(0, demands.size())
                .mapToObj(component -> ofComponent(launch, component, demands.get(component)))
                .toList();
        Map<String, String> variables = components.get(launch.component());
        if (components.size() > 1) {
            variables.putAll(ComponentVariables.describing(components));
            variables.put("FAIRLEAD_COMPONENT", Integer.toString(launch.component()));
        }
        return variables;
    }

    /** As the pod sees its own component, or as the first node of another sees that. */
    private static Map<String, String> ofComponent(PodLaunch launch, int component, Demand demand) {
        List<NodeShare> nodes = launch.attempt().nodes().stream()
                .filter(node -> Components.of(node, launch.spec()) == component)
                .toList();
        JobEnvironment environment = new JobEnvironment(launch, nodes, Math.max(0, nodes.indexOf(launch.node())));
        environment.identity();
        environment.times();
        environment.layout();
        environment.node();
        environment.request(Components.specs(launch.spec()).get(component), demand);
        environment.cards();
        environment.array();
        return environment.variables;
    }

    /** For a prolog or an epilog, whose rank counts nodes. It is told of all that the job has on its own. */
    static Map<String, String> ofProgram(PodLaunch launch) {
        JobEnvironment environment = new JobEnvironment(
                launch, launch.attempt().assignment().allocation().byNode(), launch.rank());
        environment.identity();
        environment.layout();
        environment.cards();
        environment.array();
        environment.variables.keySet().removeAll(NOT_FOR_PROGRAMS);
        environment.set("SLURM_JOB_ACCOUNT", launch.attempt().assignment().account());
        environment.set("SLURM_JOB_RESTART_COUNT", launch.restarts());
        environment.set("SLURM_JOB_WORK_DIR", launch.spec().workingDirectory);
        environment.set("FAIRLEAD_JOB_NAMESPACE", launch.job().namespace());
        environment.set("FAIRLEAD_ATTEMPT", launch.attempt().number());
        launch.attempt().ending().ifPresent(ending -> environment.set("SLURM_JOB_EXIT_CODE2", exit(ending.exitCode())));
        return environment.variables;
    }

    /** As code:signal. */
    private static @Nullable String exit(@Nullable Integer code) {
        return code == null
                ? null
                : PosixSignal.behind(code).map(signal -> "0:" + signal.number()).orElse(code + ":0");
    }

    /** The job may override these. */
    static Map<String, String> defaults(PodLaunch launch) {
        JobEnvironment environment = new JobEnvironment(launch, launch.attempt().nodes(), launch.rank());
        // Different for each job, since jobs on the host's network share their ports.
        long port = 20_000 + launch.ownId() % 10_000;
        String master = environment.nodes.getFirst().node();
        environment.set("MASTER_ADDR", master);
        environment.set("MASTER_PORT", port);
        environment.set("NODE_RANK", launch.rank());
        environment.set("TMPDIR", ScratchSpace.PATH);
        Person.Login login = launch.login();
        if (login != null) {
            environment.set("HOME", login.home());
            environment.set("USER", launch.status().user);
            environment.set("LOGNAME", launch.status().user);
        }
        if (launch.job().isScript()) {
            // For the commands, with which a script acts as its owner.
            environment.set("FAIRLEAD_POD", PodFactory.nameOf(launch));
            environment.set("FAIRLEAD_OWNER", launch.spec().user);
        } else {
            // torchrun takes the default of each --option from PET_OPTION.
            environment.set("PET_MASTER_ADDR", master);
            environment.set("PET_MASTER_PORT", port);
            environment.set("PET_NNODES", environment.nodes.size());
            environment.set("PET_NODE_RANK", launch.rank());
            environment.set(
                    "PET_NPROC_PER_NODE",
                    Math.max(launch.node().cards().size(), launch.node().tasks()));
        }
        return environment.variables;
    }

    /** For a command, which starts its node's tasks itself. A script's agent sets these, as it sees the image's own. */
    static Map<String, String> threadPools(PodLaunch launch) {
        NodeShare node = launch.node();
        return ThreadPools.sizes(node.cpus(), node.tasks(), node.cards().size());
    }

    private void identity() {
        BatchJobStatus status = launch.status();
        int restarts = launch.restarts();
        Person.Login login = launch.login();
        set("SLURM_CLUSTER_NAME", "fairlead");
        set("SLURM_JOB_ID", launch.ownId());
        set("SLURM_JOBID", launch.ownId());
        set("SLURM_JOB_NAME", launch.job().jobName());
        set("SLURM_JOB_USER", status.user);
        if (login != null) {
            set("SLURM_JOB_UID", login.uid());
            set("SLURM_JOB_GID", login.gid());
        }
        set("SLURM_SUBMIT_HOST", launch.spec().submitHost);
        set("SLURM_SUBMIT_DIR", launch.spec().submitDirectory);
        set("SLURM_JOB_ACCOUNT", status.account);
        set("SLURM_JOB_QOS", launch.attempt().assignment().qos());
        set("SLURM_JOB_PARTITION", launch.attempt().assignment().partition());
        set("SLURM_JOB_RESERVATION", launch.spec().reservation);
        set("SLURM_JOB_LICENSES", launch.spec().licenses);
        set("SLURM_JOB_DEPENDENCY", launch.spec().dependency);
        set("SLURM_RESTART_COUNT", restarts == 0 ? null : String.valueOf(restarts));
    }

    /** The pod is made before it starts, so both are a little early. As in Slurm, no limit counts as a year. */
    private void times() {
        long start = launch.attempt().podsDue().getEpochSecond();
        TimeLimit limit = launch.attempt().timeLimit();
        set("SLURM_JOB_START_TIME", start);
        set(
                "SLURM_JOB_END_TIME",
                start + (limit.isUnlimited() ? Duration.ofDays(365).toSeconds() : limit.seconds()));
    }

    private void node() {
        // Dots separate the parts of the address, and the name of an NVLink clique has one.
        String switches = launch.domains().stream()
                .map(domain -> domain.replace('.', '_') + ".")
                .collect(joining());
        set("SLURM_TOPOLOGY_ADDR", switches + nodes.get(place).node());
        set("SLURM_TOPOLOGY_ADDR_PATTERN", "switch.".repeat(launch.domains().size()) + "node");
        set("SLURM_PRIO_PROCESS", 0);
        set("SLURM_OOM_KILL_STEP", 0);
    }

    private void layout() {
        int firstTask = nodes.stream().limit(place).mapToInt(NodeShare::tasks).sum();
        String nodeList = HostList.compress(nodes.stream().map(NodeShare::node).toList());
        set("SLURM_JOB_NODELIST", nodeList);
        set("SLURM_NODELIST", nodeList);
        set("SLURM_JOB_NUM_NODES", nodes.size());
        set("SLURM_NNODES", nodes.size());
        set("SLURM_JOB_CPUS_PER_NODE", perNode(node -> node.cpus()));
        set("SLURM_TASKS_PER_NODE", perNode(node -> node.tasks()));
        set("SLURMD_NODENAME", nodes.get(place).node());
        set("SLURM_CPUS_ON_NODE", nodes.get(place).cpus());
        set("SLURM_NODEID", place);
        set("SLURM_PROCID", firstTask);
        set("SLURM_GTIDS", firstTask);
        set("SLURM_LOCALID", 0);
    }

    private void request(BatchJobSpec spec, Demand demand) {
        if (spec.tasks != null || spec.tasksPerNode != null || spec.tasksPerGpu != null) {
            set(
                    "SLURM_NTASKS",
                    Objects.requireNonNullElse(
                            spec.tasks,
                            nodes.stream().mapToInt(node -> node.tasks()).sum()));
            set("SLURM_NPROCS", variables.get("SLURM_NTASKS"));
        }
        set("SLURM_NTASKS_PER_NODE", spec.tasksPerNode);
        set("SLURM_NTASKS_PER_GPU", spec.tasksPerGpu);
        set("SLURM_CPUS_PER_TASK", spec.cpusPerTask);
        set("SLURM_CPUS_PER_GPU", spec.cpusPerGpu);
        set("SLURM_GPUS", spec.gpus);
        set("SLURM_GPUS_PER_NODE", spec.gpusPerNode);
        set("SLURM_GPUS_PER_TASK", spec.gpusPerTask);
        set("SLURM_TRES_PER_TASK", tresPerTask(spec));
        Optional.ofNullable(demand.topology().segments())
                .ifPresent(segments -> set("SLURM_JOB_SEGMENT_SIZE", segments.size()));
        switch (demand.memory().per()) {
            case NODE -> set("SLURM_MEM_PER_NODE", demand.memory().mib());
            case CPU -> set("SLURM_MEM_PER_CPU", demand.memory().mib());
            case GPU -> set("SLURM_MEM_PER_GPU", demand.memory().mib());
            case ALL -> {}
        }
    }

    /** Such as {@code cpu=4,gres/gpu:a100=1}. */
    private static @Nullable String tresPerTask(BatchJobSpec spec) {
        List<String> amounts = new ArrayList<>();
        if (spec.cpusPerTask != null) {
            amounts.add("cpu=" + spec.cpusPerTask);
        }
        if (spec.gpusPerTask != null) {
            for (Gres gpus : Gres.parseGpus(spec.gpusPerTask.getValue().toString())) {
                amounts.add("gres/gpu" + (gpus.type() == null ? "" : ":" + gpus.type()) + "=" + (long) gpus.count());
            }
        }
        return amounts.isEmpty() ? null : String.join(",", amounts);
    }

    private void cards() {
        List<Grant> cards = nodes.get(place).cards();
        if (cards.isEmpty()) {
            return;
        }
        if (cards.getFirst().mode() == CardMode.SHARD) {
            set("SLURM_SHARDS_ON_NODE", cards.stream().mapToInt(Grant::count).sum());
            return;
        }
        set("SLURM_GPUS_ON_NODE", cards.size());
        if (cards.getFirst().delivery() instanceof CardDelivery.ByUuid) {
            set(
                    "SLURM_JOB_GPUS",
                    cards.stream().map(card -> String.valueOf(card.index())).collect(joining(",")));
        }
    }

    private void array() {
        JobArray array = launch.job().terms().array();
        if (array != null) {
            var indexes = array.tasks().stream().summaryStatistics();
            set("SLURM_ARRAY_JOB_ID", launch.jobId());
            set("SLURM_ARRAY_TASK_ID", launch.attempt().taskIndex());
            set("SLURM_ARRAY_TASK_COUNT", indexes.getCount());
            set("SLURM_ARRAY_TASK_MIN", indexes.getMin());
            set("SLURM_ARRAY_TASK_MAX", indexes.getMax());
            set("SLURM_ARRAY_TASK_STEP", array.step());
        }
    }

    private String perNode(ToIntFunction<NodeShare> amount) {
        return Variables.perNode(nodes.stream().mapToInt(amount).toArray());
    }

    private void set(String name, @Nullable Object value) {
        if (value != null) {
            variables.put(name, (value instanceof IntOrString either ? either.getValue() : value).toString());
        }
    }
}
