package dev.fairlead.operator;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.schedule.Snapshot;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/**
 * Times the operator's whole pass on a cluster in memory: 1,000 full nodes of 8 cards, 300 accounts and a long queue.
 * Each second the operator passes once as its timer has it, and then one job ends and another is submitted.
 */
final class PassBenchmark {
    private static final int NODES = 1000;
    private static final int ACCOUNTS = 300;
    private static final int WARM_UP = 300;
    private static final int ROUNDS = 300;
    private static final int NODE_ROUNDS = 40;
    private static final List<String> SIZES = List.of(
            "gpus: 1",
            "gpus: 1",
            "gpus: 2",
            "gpus: 4",
            "gpusPerNode: 8",
            "nodes: 2, gpusPerNode: 8",
            "nodes: 4, gpusPerNode: 8");

    private final Random random = new Random(1);
    private final MemoryCluster cluster = new MemoryCluster();
    private final MemoryOperator operator;
    private final Map<String, List<Pod>> running = new LinkedHashMap<>();
    private final List<Double> afterEnd = new ArrayList<>();
    private final List<Double> byTimer = new ArrayList<>();
    private int submitted;
    private int changesSeen;

    private PassBenchmark() {
        cluster.create(Partition.class, "main", "spec: {default: true, image: shell}");
        cluster.create(SchedulingPolicy.class, "default", "spec: {}");
        for (int n = 0; n < ACCOUNTS; n++) {
            cluster.create(Account.class, "a" + n, "spec: {namespaces: [{name: team}]}");
        }
        for (int n = 0; n < NODES; n++) {
            cluster.addNode("n" + n, 64, 8);
        }
        operator = new MemoryOperator(cluster, new TroubledServer(cluster, null, random), random);
    }

    public static void main(String[] arguments) {
        int waiting = Integer.parseInt(arguments[0]);
        PassBenchmark benchmark = new PassBenchmark();
        benchmark.fill(waiting);
        for (int round = -WARM_UP; round < ROUNDS; round++) {
            if (round == 0) {
                benchmark.afterEnd.clear();
                benchmark.byTimer.clear();
            }
            benchmark.round(round % 10 == 0, waiting);
        }
        Snapshot last = benchmark.snapshot();
        List<Double> afterNode = benchmark.passesAsNodesComeAndGo();
        System.out.printf(
                Locale.ROOT,
                "{\"waiting\": %d, \"running\": %d, \"pass_after_end_ms\": %.1f, \"pass_after_end_p95_ms\": %.1f,"
                        + " \"timer_pass_ms\": %.1f, \"timer_pass_p95_ms\": %.1f,"
                        + " \"pass_after_node_ms\": %.1f, \"pass_after_node_p95_ms\": %.1f}%n",
                last.waiting().size(),
                last.running().size(),
                percentile(benchmark.afterEnd, 50),
                percentile(benchmark.afterEnd, 95),
                percentile(benchmark.byTimer, 50),
                percentile(benchmark.byTimer, 95),
                percentile(afterNode, 50),
                percentile(afterNode, 95));
    }

    private void fill(int waiting) {
        settle();
        while (snapshot().waiting().size() < waiting) {
            for (int n = snapshot().waiting().size(); n < waiting; n++) {
                submit();
            }
            cluster.tick();
            settle();
        }
    }

    private void round(boolean plan, int waiting) {
        if (plan) {
            operator.wiring.planner.plan();
        }
        cluster.tick();
        byTimer.add(timedPass());
        settle();

        List<String> jobs = List.copyOf(running.keySet());
        running.remove(jobs.get(random.nextInt(jobs.size()))).forEach(pod -> report(pod, true));
        operator.reconcileWithoutPassing();
        afterEnd.add(timedPass());
        settle();

        for (int n = snapshot().waiting().size(); n < waiting; n++) {
            submit();
        }
        settle();
    }

    /** In thread CPU time. The nodes are of a pool, and too small for any job, so that the queue stays as it is. */
    private List<Double> passesAsNodesComeAndGo() {
        cluster.create(
                NodeProfile.class,
                "cloud",
                "spec: {nodeSelector: {pool: cloud}, pool: {maxNodes: 100, allocatable: {cpu: 1, memory: 1Gi}}}");
        settle();
        List<Double> millis = new ArrayList<>();
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        for (int round = 0; round < NODE_ROUNDS; round++) {
            if (round % 2 == 0) {
                cluster.addNode("cloud" + round, 1, 0);
                cluster.update(
                        cluster.all(Node.class).getLast(),
                        node -> node.getMetadata().getLabels().put("pool", "cloud"));
            } else {
                cluster.delete(cluster.all(Node.class).getLast(), null);
            }
            operator.reconcileWithoutPassing();
            long began = threads.getCurrentThreadCpuTime();
            pass();
            millis.add((threads.getCurrentThreadCpuTime() - began) / 1e6);
        }
        return millis;
    }

    private void submit() {
        cluster.create(
                BatchJob.class,
                "j" + submitted++,
                "spec: {command: [work], account: a%d, %s, timeLimit: %dh}"
                        .formatted(
                                random.nextInt(ACCOUNTS),
                                SIZES.get(random.nextInt(SIZES.size())),
                                1 + random.nextInt(48)));
    }

    /** Lets the operator do all that it can, and starts the pods that it makes. */
    private void settle() {
        do {
            for (; changesSeen < cluster.changes.size(); changesSeen++) {
                if (cluster.changes.get(changesSeen).object() instanceof Pod pod
                        && pod.getSpec().getNodeName() == null) {
                    running.computeIfAbsent(PodAllocation.of(pod).orElseThrow().job(), _ -> new ArrayList<>())
                            .add(report(pod, false));
                }
            }
            operator.settle(this::pass, () -> {});
        } while (changesSeen < cluster.changes.size());
    }

    private Pod report(Pod pod, boolean ended) {
        String state = ended
                ? "terminated: {exitCode: 0, startedAt: 'NOW', finishedAt: 'NOW'}"
                : "running: {startedAt: 'NOW'}";
        String status = "phase: %s\ncontainerStatuses: [{name: %s, state: {%s}}]"
                .formatted(
                        ended ? "Succeeded" : "Running",
                        pod.getSpec().getContainers().getFirst().getName(),
                        state.replace("NOW", cluster.instant().toString()));
        return cluster.update(pod, next -> {
            next.getSpec().setNodeName(PodAllocation.of(pod).orElseThrow().node());
            next.setStatus(MemoryCluster.JSON.unmarshal(status, PodStatus.class));
        });
    }

    private void pass() {
        operator.wiring.pass(cluster.instant());
    }

    private double timedPass() {
        long began = System.nanoTime();
        pass();
        return (System.nanoTime() - began) / 1e6;
    }

    private Snapshot snapshot() {
        return operator.wiring.loop.result().snapshot();
    }

    private static double percentile(List<Double> millis, int percent) {
        return millis.stream().sorted().toList().get(millis.size() * percent / 100);
    }
}
