package dev.fairlead.benchmark;

import dev.fairlead.benchmark.RackedCluster.View;
import dev.fairlead.benchmark.TrainingStream.Mix;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.Snapshot;
import java.lang.management.ManagementFactory;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What keeping segments whole costs in occupancy and in time to plan. Run by e2e/bench/topology.sh. */
final class TopologyBenchmark {
    private static final int NODES = 5_000;
    private static final int BACKLOG = 300;
    private static final int LONG_QUEUE = 10_000;
    private static final int STEPS_TO_A_DAY = 24 * 60 / TrainingStream.STEP_MINUTES;
    private static final int DAYS_MEASURED = 2;
    private static final int PLANS = 3;

    private final Mix mix;
    private final RackedCluster cluster;
    private final DoubleSummaryStatistics occupancy = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics wholeSegments = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics racksSpanned = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics fewestRacks = new DoubleSummaryStatistics();

    /** Half a day fills the cluster, and is not measured. */
    private TopologyBenchmark(View view, Mix mix, long seed) {
        this.mix = mix;
        cluster = new RackedCluster(NODES, view, new TrainingStream(mix, seed));
        for (int step = 0; step < STEPS_TO_A_DAY / 2; step++) {
            cluster.step(BACKLOG, (_, _) -> {});
        }
        for (int step = 0; step < DAYS_MEASURED * STEPS_TO_A_DAY; step++) {
            cluster.step(BACKLOG, this::noteStart);
            occupancy.accept(100 * cluster.occupancy());
        }
    }

    /** Takes the seed of the stream, which is 1 otherwise. */
    public static void main(String[] arguments) {
        long seed = arguments.length == 0 ? 1 : Long.parseLong(arguments[0]);
        List<TopologyBenchmark> runs = Stream.<Supplier<TopologyBenchmark>>of(
                        () -> new TopologyBenchmark(View.FLAT, Mix.MANY_SMALL, seed),
                        () -> new TopologyBenchmark(View.LEVELS_AND_SEGMENTS, Mix.MANY_SMALL, seed),
                        () -> new TopologyBenchmark(View.LEVELS, Mix.MANY_SMALL, seed),
                        () -> new TopologyBenchmark(View.FLAT, Mix.FEW_SMALL, seed),
                        () -> new TopologyBenchmark(View.LEVELS_AND_SEGMENTS, Mix.FEW_SMALL, seed))
                .parallel()
                .map(Supplier::get)
                .toList();
        TopologyBenchmark flat = runs.get(0);
        TopologyBenchmark segments = runs.get(1);
        TopologyBenchmark unasked = runs.get(2);
        Figures figures = new Figures();
        figures.add("segments_whole_percent", segments.wholeSegments.getAverage(), 2)
                .add("segments_whole_percent_flat", flat.wholeSegments.getAverage(), 2)
                .add("segments", (double) segments.wholeSegments.getCount(), 0);
        segments.addOccupancy("", flat, figures);
        runs.get(4).addOccupancy("few_small_", runs.get(3), figures);
        segments.timePlans("", figures);
        figures.add("unasked_racks_spanned", unasked.racksSpanned.getAverage(), 2)
                .add("unasked_racks_spanned_flat", flat.racksSpanned.getAverage(), 2)
                .add("unasked_racks_at_least", unasked.fewestRacks.getAverage(), 2)
                .add("unasked_occupancy_lost_points", unasked.pointsLostTo(flat), 2);
        runs.get(4).timePlans("few_small_", figures);
        System.out.println(figures);
    }

    private void noteStart(TrainingStream.Job job, List<String> nodes) {
        for (int first = 0; job.segment() > 1 && first < nodes.size(); first += job.segment()) {
            wholeSegments.accept(racksOf(nodes.subList(first, first + job.segment())) == 1 ? 100 : 0);
        }
        if (nodes.size() > 1) {
            racksSpanned.accept((double) racksOf(nodes));
            fewestRacks.accept(Math.ceilDiv(nodes.size(), RackedCluster.RACK));
        }
    }

    private static long racksOf(List<String> nodes) {
        return nodes.stream().map(RackedCluster::rackOf).distinct().count();
    }

    /**
     * The ceiling holds in the long run for any scheduler that serves all of the stream: segments cannot fill what a rack
     * has beyond a multiple of 4 nodes, and the other jobs bring only their share of the work.
     */
    private void addOccupancy(String prefix, TopologyBenchmark flat, Figures figures) {
        int inSegments = NODES / RackedCluster.RACK * (RackedCluster.RACK / 4 * 4) + NODES % RackedCluster.RACK / 4 * 4;
        double small = mix.smallShare();
        figures.add(prefix + "occupancy_lost_points", pointsLostTo(flat), 2)
                .add(prefix + "occupancy_percent", occupancy.getAverage(), 2)
                .add(prefix + "occupancy_percent_flat", flat.occupancy.getAverage(), 2)
                .add(prefix + "occupancy_ceiling_percent", Math.min(100, 100.0 * inSegments / NODES / (1 - small)), 1)
                .add(prefix + "unsegmented_work_percent", 100 * small, 1);
    }

    private double pointsLostTo(TopologyBenchmark other) {
        return other.occupancy.getAverage() - occupancy.getAverage();
    }

    /** Medians, of plans that take turns on the same running and waiting jobs. */
    private void timePlans(String prefix, Figures figures) {
        cluster.topUp(LONG_QUEUE);
        Snapshot ignoring = cluster.seenAs(View.FLAT);
        Snapshot minding = cluster.seenAs(View.LEVELS_AND_SEGMENTS);
        double[] flatSeconds = new double[PLANS];
        double[] seconds = new double[PLANS];
        for (int run = 0; run < PLANS; run++) {
            flatSeconds[run] = secondsToPlan(ignoring);
            seconds[run] = secondsToPlan(minding);
        }
        double flat = Figures.quantile(flatSeconds, 0.5);
        double segments = Figures.quantile(seconds, 0.5);
        figures.add(prefix + "plan_10k_s", segments, 2)
                .add(prefix + "plan_10k_s_flat", flat, 2)
                .add(prefix + "plan_ratio_to_flat", segments / flat, 2);
    }

    /** The thread's CPU time for a new scheduler with no former plan, which must give every job a start time. */
    private static double secondsToPlan(Snapshot snapshot) {
        long begun = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        Plan plan = new Scheduler().plan(snapshot, Plan.NONE, FullCluster.NO_BUDGET);
        long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - begun;
        if (!snapshot.waiting().stream().allMatch(job -> plan.forecast(job.id()).isPresent())) {
            throw new IllegalStateException("the plan left out a job");
        }
        return nanos / 1e9;
    }
}
