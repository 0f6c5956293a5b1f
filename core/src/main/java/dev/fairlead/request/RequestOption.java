package dev.fairlead.request;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The options that make up a {@link Request}, each with its name for sbatch and its field in a manifest. */
public enum RequestOption {
    NODES("nodes", "nodes"),
    TASKS("ntasks", "tasks"),
    TASKS_PER_NODE("ntasks-per-node", "tasksPerNode"),
    TASKS_PER_GPU("ntasks-per-gpu", "tasksPerGpu"),
    CPUS_PER_TASK("cpus-per-task", "cpusPerTask"),
    CPUS_PER_GPU("cpus-per-gpu", "cpusPerGpu"),
    MIN_CPUS("mincpus", "minCpus"),
    MEMORY("mem", "memory"),
    MEMORY_PER_CPU("mem-per-cpu", "memoryPerCpu"),
    MEMORY_PER_GPU("mem-per-gpu", "memoryPerGpu"),
    GRES("gres", "gres"),
    GPUS("gpus", "gpus"),
    GPUS_PER_NODE("gpus-per-node", "gpusPerNode"),
    GPUS_PER_TASK("gpus-per-task", "gpusPerTask"),
    EXCLUSIVE("exclusive", "exclusive"),
    CONSTRAINT("constraint", "constraint"),
    NODE_LIST("nodelist", "nodeList"),
    EXCLUDE("exclude", "exclude"),
    TIME_LIMIT("time", "timeLimit"),
    TIME_MIN("time-min", "timeMin"),
    TOPOLOGY_REQUIRED("topology-required", "topologyRequired"),
    TOPOLOGY_PREFERRED("topology-preferred", "topologyPreferred"),
    SWITCHES("switches", "switches"),
    SEGMENT("segment", "segment");

    /** The largest count of anything. */
    static final int MOST = 1_000_000;

    private final String flag;
    private final String field;

    RequestOption(String flag, String field) {
        this.flag = flag;
        this.field = field;
    }

    /** Without the dashes. */
    public String flag() {
        return flag;
    }

    public String field() {
        return field;
    }

    /**
     * Reads values in sbatch's spelling. {@link #EXCLUSIVE} counts by being there.
     *
     * @param place how an error names the option
     */
    public static Request read(Map<RequestOption, String> values, Function<RequestOption, String> place) {
        return new Values(values, place).request();
    }

    private record Values(Map<RequestOption, String> values, Function<RequestOption, String> place) {
        Request request() {
            return new Request(
                    get(NODES, NodeRange::parse),
                    count(TASKS),
                    count(TASKS_PER_NODE),
                    count(TASKS_PER_GPU),
                    count(CPUS_PER_TASK),
                    count(CPUS_PER_GPU),
                    count(MIN_CPUS),
                    memory(),
                    get(GRES, Gres::parseList, List.of()),
                    get(GPUS, Gres::parseGpus, List.of()),
                    get(GPUS_PER_NODE, Gres::parseGpus, List.of()),
                    get(GPUS_PER_TASK, Gres::parseGpus, List.of()),
                    values.containsKey(EXCLUSIVE),
                    get(CONSTRAINT, Constraint::parse, Constraint.NONE),
                    get(NODE_LIST, HostList::expand, List.of()),
                    get(EXCLUDE, HostList::expand, List.of()),
                    get(TIME_LIMIT, TimeLimit::parse),
                    get(TIME_MIN, TimeLimit::parse),
                    topology());
        }

        private TopologyRequest topology() {
            TopologyRequest.Preference switches = get(SWITCHES, TopologySyntax::switches);
            TopologyRequest.Preference preferred = get(TOPOLOGY_PREFERRED, TopologySyntax::preferred);
            if (switches != null && preferred != null) {
                throw new InvalidRequestException("cannot be combined with " + place.apply(TOPOLOGY_PREFERRED))
                        .at(place.apply(SWITCHES));
            }
            var topology = new TopologyRequest(
                    get(TOPOLOGY_REQUIRED, TopologySyntax::level),
                    switches == null ? preferred : switches,
                    get(SEGMENT, TopologySyntax::segments));
            return topology.isEmpty() ? TopologyRequest.NONE : topology;
        }

        private @Nullable Memory memory() {
            List<RequestOption> given = List.of(MEMORY, MEMORY_PER_CPU, MEMORY_PER_GPU).stream()
                    .filter(values::containsKey)
                    .toList();
            if (given.isEmpty()) {
                return null;
            }
            RequestOption option = given.getFirst();
            if (given.size() > 1) {
                throw new InvalidRequestException("cannot be combined with " + place.apply(given.get(1)))
                        .at(place.apply(option));
            }
            Memory.Per per =
                    option == MEMORY ? Memory.Per.NODE : option == MEMORY_PER_CPU ? Memory.Per.CPU : Memory.Per.GPU;
            return get(option, text -> Memory.of(per, Memory.parseMiB(text)));
        }

        private int count(RequestOption option) {
            return get(option, Values::parseCount, 0);
        }

        private static int parseCount(String text) {
            int count = text.matches("\\d{1,7}") ? Integer.parseInt(text) : 0;
            if (count < 1 || count > MOST) {
                throw InvalidRequestException.notA("a count from 1 to " + MOST, text, "4");
            }
            return count;
        }

        private <T> T get(RequestOption option, Function<String, T> parser, T otherwise) {
            T value = get(option, parser);
            return value == null ? otherwise : value;
        }

        private <T> @Nullable T get(RequestOption option, Function<String, ? extends @Nullable T> parser) {
            String text = values.get(option);
            try {
                return text == null ? null : parser.apply(text);
            } catch (InvalidRequestException unreadable) {
                throw unreadable.at(place.apply(option));
            }
        }
    }
}
