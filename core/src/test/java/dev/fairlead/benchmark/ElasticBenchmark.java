package dev.fairlead.benchmark;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Scaling;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.simulation.Autoscaling;
import dev.fairlead.simulation.Setting;
import dev.fairlead.simulation.Simulation;
import dev.fairlead.simulation.Summary;
import dev.fairlead.simulation.TraceJob;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Node-hours and waits when the plan asks for nodes, beside two simpler rules. Run by e2e/bench/elastic.sh. */
final class ElasticBenchmark {
    private static final String POOL = "gpu";
    private static final Duration BOOT_TIME = Duration.ofMinutes(5);
    private static final Duration SCALE_DOWN_AFTER = Duration.ofMinutes(10);

    /** Philly's first weeks are nearly empty. */
    private static final Instant PHILLY_FROM = Instant.parse("2017-10-01T00:00:00Z");

    private ElasticBenchmark() {}

    /** Takes the folder of the traces, and how many days of Philly to replay. */
    public static void main(String[] arguments) throws IOException {
        Path traces = Path.of(arguments[0]);
        Instant until = PHILLY_FROM.plus(Duration.ofDays(Long.parseLong(arguments[1])));
        List<TraceJob> philly = new ElasticTrace()
                .philly(traces).stream()
                        .filter(job -> !job.submitted().isBefore(PHILLY_FROM)
                                && job.submitted().isBefore(until))
                        .toList();
        Figures figures = new Figures();
        compare("helios", new ElasticTrace().helios(traces), 2 * 22, figures);
        compare("philly", philly, 2 * 89, figures);
        System.out.println(figures);
    }

    private static void compare(String trace, List<TraceJob> jobs, int maxNodes, Figures figures) {
        Setting setting = Setting.of(Policy.builder().build(), jobs);
        Node template = Node.named(POOL)
                .allocatable(64, 524_288)
                .cards(ElasticTrace.GPUS_OF_A_NODE, "gpu", 0)
                .build();
        List<NodePool> pools = List.of(NodePool.of(POOL, template, maxNodes, BOOT_TIME));
        Function<Function<Snapshot, Scaling>, Autoscaling> by = rule -> new Autoscaling(pools, SCALE_DOWN_AFTER, rule);
        double gpuHours = jobs.stream()
                        .mapToDouble(job ->
                                gpusOf(setting.policy(), job) * job.runTime().toSeconds())
                        .sum()
                / 3600;
        figures.add(trace + "_jobs", jobs.size(), 0)
                .add(trace + "_least_node_hours", gpuHours / ElasticTrace.GPUS_OF_A_NODE, 0);
        Summary plan = replay(trace, setting, new Autoscaling(pools, SCALE_DOWN_AFTER), figures);
        Summary baseline = replay(trace + "_baseline", setting, by.apply(ElasticBenchmark::nodesForEachJob), figures);
        replay(trace + "_packed", setting, by.apply(ElasticBenchmark::nodesForAllGpus), figures);
        figures.add(trace + "_node_hours_saved_percent", 100 * (1 - plan.nodeHours() / baseline.nodeHours()), 1);
    }

    private static double gpusOf(Policy policy, TraceJob job) {
        return ((Admitted) policy.admit(job.submission()))
                .routes()
                .getFirst()
                .least()
                .total()
                .get(Tres.GPU);
    }

    private static Summary replay(String name, Setting setting, Autoscaling autoscaling, Figures figures) {
        long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        Summary summary = Summary.of(Simulation.replay(
                List.of(), autoscaling, setting.policy(), setting.jobs(), Duration.ofMinutes(5), _ -> {}));
        if (summary.started() != setting.jobs().size()) {
            throw new IllegalStateException(name + " left jobs unstarted: " + summary.neverStarted());
        }
        figures.add(name + "_node_hours", summary.nodeHours(), 0)
                .add(name + "_mean_wait_s", summary.waitSeconds().mean(), 1)
                .add(name + "_cpu_s", (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began) / 1e9, 1);
        return summary;
    }

    /** Every job that does not fit gets as many new nodes as it runs on. */
    private static Scaling nodesForEachJob(Snapshot snapshot) {
        return asking(sumOver(snapshot.waiting(), Tres.NODE));
    }

    /** The jobs that do not fit get as many new nodes as their GPUs fill, as an autoscaler that packs pods would add. */
    private static Scaling nodesForAllGpus(Snapshot snapshot) {
        return asking(Math.ceilDiv(sumOver(snapshot.waiting(), Tres.GPU), ElasticTrace.GPUS_OF_A_NODE));
    }

    private static int sumOver(List<WaitingJob> jobs, String resource) {
        return (int) jobs.stream()
                .mapToDouble(job -> job.routes().getFirst().least().total().get(resource))
                .sum();
    }

    private static Scaling asking(int nodes) {
        return new Scaling(List.of(new Scaling.Request(JobId.of(0), Map.of(POOL, nodes))), Set.of());
    }
}
