package dev.fairlead.plugin.usage;

import dev.fairlead.api.measured.StepUsage;
import dev.fairlead.plugin.cgroup.ProcessSample;
import dev.fairlead.step.StepEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The steps of one pod, and which of its processes belong to which of their tasks. */
final class PodSteps {
    /** Each pod may have this many, whatever the others have taken of the node's allowance. */
    static final int GUARANTEED = 50;

    static final int MOST = 5000;
    private static final int MOST_TASKS = 1024;

    /** Its root is the id, in the container, of its first process. */
    private record Task(String step, long root) {}

    private record ProcessId(long pid, long started) {}

    private final Semaphore allowance;
    private final Map<String, StepUsage> rows = new LinkedHashMap<>();
    private final Map<String, StepMeter> running = new LinkedHashMap<>();
    private final Map<Long, Task> roots = new HashMap<>();

    /** Kept from one sample to the next, since an orphan's parent becomes the agent. */
    private Map<ProcessId, Task> members = Map.of();

    private int leftOut;

    /** The allowance is the steps that the node's pods may have beyond those guaranteed. It bounds the heap. */
    PodSteps(Semaphore allowance) {
        this.allowance = allowance;
    }

    void accept(StepEvent event) {
        switch (event) {
            case StepEvent.Began began -> begin(began);
            case StepEvent.Allocated allocated -> {
                StepMeter meter = running.get(allocated.step());
                if (meter != null) {
                    meter.allocated(allocated);
                }
            }
            case StepEvent.Ended ended -> {
                StepMeter meter = running.remove(ended.step());
                if (meter != null) {
                    rows.put(ended.step(), meter.ended(ended));
                    roots.values().removeIf(task -> task.step.equals(ended.step()));
                }
            }
        }
    }

    private void begin(StepEvent.Began event) {
        if (rows.containsKey(event.step())) {
            return;
        }
        if (rows.size() >= MOST || (rows.size() >= GUARANTEED && !allowance.tryAcquire())) {
            leftOut++;
            return;
        }
        var meter = new StepMeter(event);
        running.put(event.step(), meter);
        rows.put(event.step(), meter.running());
        event.pids().stream()
                .limit(MOST_TASKS - roots.size())
                .forEach(pid -> roots.put(pid, new Task(event.step(), pid)));
    }

    /** Takes the processes of the job's container, oldest first, and so each after its parent and the agent first. */
    void sample(List<ProcessSample> processes, @Nullable Long podBytes) {
        Map<ProcessId, Task> now = new HashMap<>();
        Map<Long, Task> byPid = new HashMap<>();
        Map<String, Map<Long, List<ProcessSample>>> byStep = new HashMap<>();
        for (ProcessSample process : processes) {
            ProcessSample agent = processes.getFirst();
            var id = new ProcessId(process.pid(), process.started());
            Task task = taskOf(process, members.get(id), agent.pids().size() - 1, byPid);
            if (task != null) {
                now.put(id, task);
                byPid.put(process.pid(), task);
                if (!process.program().equals(agent.program())) {
                    byStep.computeIfAbsent(task.step, _ -> new HashMap<>())
                            .computeIfAbsent(task.root, _ -> new ArrayList<>())
                            .add(process);
                }
            }
        }
        members = now;
        running.forEach((step, meter) -> meter.sample(byStep.getOrDefault(step, Map.of()), podBytes));
    }

    /** A root is claimed once, so that a later process with the same id is not taken for it. */
    private @Nullable Task taskOf(ProcessSample process, @Nullable Task before, int depth, Map<Long, Task> byPid) {
        Task own = depth < process.pids().size() ? roots.remove(process.pids().get(depth)) : null;
        if (own != null) {
            return own;
        }
        return before != null ? before : byPid.get(process.parent());
    }

    /** In the order in which they began. */
    List<StepMeter> running() {
        return List.copyOf(running.values());
    }

    List<StepUsage> usage() {
        running.forEach((step, meter) -> rows.put(step, meter.running()));
        return List.copyOf(rows.values());
    }

    /** Gives the allowance back, and returns how many steps there was no room for. To be called once. */
    int close() {
        running.forEach((step, meter) -> rows.put(step, meter.cutOff()));
        running.clear();
        allowance.release(Math.max(0, rows.size() - GUARANTEED));
        return leftOut;
    }
}
