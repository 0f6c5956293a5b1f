package dev.fairlead.simulation;

import dev.fairlead.simulation.History.Run;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** A span of time cut into equal steps, over each of which a replay is averaged for a plot. */
public record Timeline(Instant begin, Instant end, int steps) {

    /** The part of the cluster's GPUs or CPUs that was in use in each step. */
    public List<Double> utilisation(History history, String resource) {
        double[] sums = new double[steps];
        for (Run run : history.runs()) {
            add(sums, run.start(), run.end(), run.held().get(resource));
        }
        double[] offered = new double[steps];
        Arrays.fill(offered, history.capacity().get(resource));
        for (History.PoolNode node : history.poolNodes()) {
            add(offered, node.from(), node.until(), node.size().get(resource));
        }
        Arrays.setAll(sums, step -> offered[step] == 0 ? 0 : sums[step] / offered[step]);
        return Arrays.stream(sums).boxed().toList();
    }

    /** How many jobs waited in each step. */
    public List<Double> queueLength(History history) {
        double[] sums = new double[steps];
        history.runs().forEach(run -> add(sums, run.queued(), run.start(), 1));
        return Arrays.stream(sums).boxed().toList();
    }

    private void add(double[] sums, Instant from, Instant to, double amount) {
        double first = place(from);
        double last = place(to);
        for (int step = (int) first; step < last; step++) {
            sums[step] += amount * (Math.min(last, step + 1) - Math.max(first, step));
        }
    }

    private double place(Instant time) {
        double span = (double) Math.max(1, end.getEpochSecond() - begin.getEpochSecond());
        return Math.clamp((time.getEpochSecond() - begin.getEpochSecond()) / span * steps, 0, steps);
    }
}
