package dev.fairlead.plugin.usage;

import dev.fairlead.plugin.cgroup.Cgroup;
import dev.fairlead.plugin.cgroup.Counters;
import dev.fairlead.plugin.cgroup.ProcessSample;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The CPU time and memory of a pod's job, without its other containers and its agent.
 *
 * <p>A container's cgroup goes the moment that it exits, while the pod's stays a little longer and keeps the count. So
 * the job's count is the pod's, less the other containers', less what no container accounted for when the job's first
 * appeared, which is the last moments of the init containers. The kubelet tells which container is the job's up to
 * seconds after it has started, so all are measured, and told apart only in the answer.
 */
final class CgroupMeter {
    /** A container that is restarted for ever leaves one each time. */
    private static final int MOST_CONTAINERS = 256;

    private static final class Container {
        final Counters unaccountedBefore;
        Counters counters = Counters.ZERO;
        Counters agent = Counters.ZERO;
        boolean isJobs;
        boolean agentSeen;

        @Nullable
        Long residentBytes;

        @Nullable
        Long peakBytes;

        Container(Counters unaccountedBefore) {
            this.unaccountedBefore = unaccountedBefore;
        }
    }

    private final Map<String, Container> containers = new LinkedHashMap<>();
    private @Nullable Counters total;
    private @Nullable Long peakOfSum;

    /** Returns the processes of the job's container if the pod has an agent, which is then the first of them. */
    List<ProcessSample> sample(MeasuredPod pod, Cgroup cgroup, Path proc) {
        containers.values().forEach(container -> container.residentBytes = null);
        Map<Cgroup, Counters> children = new LinkedHashMap<>();
        cgroup.children().forEach(child -> child.counters().ifPresent(counters -> children.put(child, counters)));
        Optional<Counters> whole = cgroup.counters();
        if (whole.isEmpty()) {
            return List.of();
        }
        total = whole.get().atLeast(total == null ? Counters.ZERO : total);
        count(children, whole.get());

        List<ProcessSample> ofJob = List.of();
        for (Cgroup child : children.keySet()) {
            Container container = containers.get(child.name());
            if (container != null) {
                List<ProcessSample> processes = pod.hasAgent() ? processes(child, proc) : List.of();
                measureMemory(container, child.residentBytes(), processes, pod.hasAgent());
                ofJob = pod.isJobs(child.name()) ? processes : ofJob;
            }
        }
        peakOfSum = Measurements.max(peakOfSum, residentBytes(pod));
        return ofJob;
    }

    private void count(Map<Cgroup, Counters> children, Counters whole) {
        Counters unaccounted = whole;
        for (Map.Entry<Cgroup, Counters> child : children.entrySet()) {
            Container known = containers.get(child.getKey().name());
            if (known == null) {
                unaccounted = unaccounted.minus(child.getValue());
            } else {
                known.counters = known.counters.atLeast(child.getValue());
            }
        }
        for (Container known : containers.values()) {
            unaccounted = unaccounted.minus(known.counters);
        }
        for (Map.Entry<Cgroup, Counters> child : children.entrySet()) {
            if (!containers.containsKey(child.getKey().name())) {
                var container = new Container(unaccounted);
                container.counters = child.getValue();
                containers.put(child.getKey().name(), container);
            }
        }
        if (containers.size() > MOST_CONTAINERS) {
            forgetOne(children.keySet().stream().map(Cgroup::name).toList());
        }
    }

    /** The oldest that has gone, but for the job's first. The pod's count still has its CPU time. */
    private void forgetOne(List<String> present) {
        containers.entrySet().stream()
                .filter(entry -> entry.getValue().isJobs && !present.contains(entry.getKey()))
                .skip(1)
                .findFirst()
                .or(() -> containers.entrySet().stream()
                        .filter(entry -> !entry.getValue().isJobs && !present.contains(entry.getKey()))
                        .findFirst())
                .map(Map.Entry::getKey)
                .ifPresent(containers::remove);
    }

    private static List<ProcessSample> processes(Cgroup container, Path proc) {
        return container.pids().stream()
                .flatMap(pid -> ProcessSample.read(proc, pid).stream())
                .sorted(Comparator.comparingLong(ProcessSample::started).thenComparingLong(ProcessSample::pid))
                .toList();
    }

    /** The agent is its container's oldest process. Each srun is the same program, and its memory is not the job's. */
    private static void measureMemory(
            Container container, @Nullable Long resident, List<ProcessSample> processes, boolean hasAgent) {
        if (resident == null || (hasAgent && processes.isEmpty())) {
            return;
        }
        long agents = 0;
        if (hasAgent) {
            ProcessSample agent = processes.getFirst();
            container.agentSeen = true;
            container.agent = container.agent.atLeast(new Counters(agent.cpuMicros(), agent.systemMicros(), 0));
            // On a node without a disk its files are shared memory, but that of the container that copied them.
            agents = processes.stream()
                    .filter(process -> process.program().equals(agent.program()))
                    .mapToLong(ProcessSample::anonymousBytes)
                    .sum();
        }
        container.residentBytes = Math.max(0, resident - agents);
        container.peakBytes = Measurements.max(container.peakBytes, container.residentBytes);
    }

    /** Empty if the job's part cannot be told from the rest. */
    Optional<Counters> counters(MeasuredPod pod) {
        List<Container> jobs = jobs(pod);
        boolean apart = pod.hasAgent()
                ? jobs.stream().anyMatch(container -> container.agentSeen)
                : !jobs.isEmpty()
                        || (!pod.hasInitContainers()
                                && !containers.isEmpty()
                                && !pod.containerIds().isEmpty());
        if (total == null || !apart) {
            return Optional.empty();
        }
        Counters left =
                pod.hasInitContainers() && !jobs.isEmpty() ? total.minus(jobs.getFirst().unaccountedBefore) : total;
        Counters seen = Counters.ZERO;
        for (Container container : containers.values()) {
            left = left.minus(container.isJobs ? container.agent : container.counters);
            seen = container.isJobs ? seen.plus(container.counters.minus(container.agent)) : seen;
        }
        return Optional.of(left.atLeast(seen).atLeast(Counters.ZERO));
    }

    @Nullable
    Long residentBytes(MeasuredPod pod) {
        Long sum = null;
        for (Container container : jobs(pod)) {
            sum = Measurements.sum(sum, container.residentBytes);
        }
        return sum;
    }

    @Nullable
    Long peakBytes(MeasuredPod pod) {
        Long peak = peakOfSum;
        for (Container container : jobs(pod)) {
            peak = Measurements.max(peak, container.peakBytes);
        }
        return peak;
    }

    /** A pod's status names only a container's last two runs, so what was once the job's stays so. */
    private List<Container> jobs(MeasuredPod pod) {
        List<Container> jobs = new ArrayList<>();
        containers.forEach((name, container) -> {
            container.isJobs = container.isJobs || pod.isJobs(name);
            if (container.isJobs) {
                jobs.add(container);
            }
        });
        return jobs;
    }
}
