package dev.fairlead.simulation;

import dev.fairlead.request.Tres;
import dev.fairlead.simulation.History.Ending;
import dev.fairlead.simulation.History.Run;
import dev.fairlead.simulation.History.Unstarted;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The figures of a replay. Parts run from 0 to 1.
 *
 * @param spanSeconds from the first submission to the last end, over which utilisation is taken
 * @param gpuUtilisationWhileWaiting taken over only the time in which some job waited
 * @param wideWaitSeconds of jobs on more than one node
 * @param slowdown (wait + run) / run, where a run counts as at least a minute; never below 1
 * @param estimateErrorSeconds how far a start fell from the first estimate, either way
 * @param startedLate the part of the jobs with an estimate that started after it
 * @param nodeHours of all nodes; one of a pool counts from when it is asked for until it is removed
 */
public record Summary(
        int started,
        int backfilled,
        int timedOut,
        int preempted,
        long spanSeconds,
        double gpuUtilisation,
        double gpuUtilisationWhileWaiting,
        double cpuUtilisation,
        Spread waitSeconds,
        Spread wideWaitSeconds,
        Spread slowdown,
        Spread estimateErrorSeconds,
        double startedLate,
        List<AccountShare> accounts,
        List<Leftover> neverStarted,
        double nodeHours,
        List<DomainsSpanned> domainsSpanned) {

    /** So that the slowdown of jobs that fail at once does not drown all else. */
    private static final double SHORTEST_RUN_SECONDS = 60;

    /** The jobs that never started for one reason, and one of them as an example. */
    public record Leftover(String reason, int jobs, String example, String sentence) {}

    /** One without node-hours or domains. */
    public Summary(
            int started,
            int backfilled,
            int timedOut,
            int preempted,
            long spanSeconds,
            double gpuUtilisation,
            double gpuUtilisationWhileWaiting,
            double cpuUtilisation,
            Spread waitSeconds,
            Spread wideWaitSeconds,
            Spread slowdown,
            Spread estimateErrorSeconds,
            double startedLate,
            List<AccountShare> accounts,
            List<Leftover> neverStarted) {
        this(
                started,
                backfilled,
                timedOut,
                preempted,
                spanSeconds,
                gpuUtilisation,
                gpuUtilisationWhileWaiting,
                cpuUtilisation,
                waitSeconds,
                wideWaitSeconds,
                slowdown,
                estimateErrorSeconds,
                startedLate,
                accounts,
                neverStarted,
                0,
                List.of());
    }

    public static Summary of(History history) {
        List<Run> runs = history.runs();
        long span = Duration.between(history.begin(), history.end()).toSeconds();
        List<Duration> errors = runs.stream()
                .filter(run -> run.forecast() != null)
                .map(run -> Duration.between(run.forecast(), run.start()))
                .toList();
        return new Summary(
                runs.size(),
                count(runs, Run::backfilled),
                count(runs, run -> run.ending() == Ending.TIMED_OUT),
                count(runs, run -> run.ending() == Ending.PREEMPTED),
                span,
                utilisation(history, Tres.GPU),
                new Contention(history).utilisation(Tres.GPU),
                utilisation(history, Tres.CPU),
                waits(runs),
                waits(runs.stream().filter(run -> run.held().get(Tres.NODE) > 1).toList()),
                Spread.of(runs.stream().mapToDouble(Summary::slowdown)),
                Spread.of(errors.stream().mapToDouble(error -> error.abs().toSeconds())),
                errors.isEmpty()
                        ? 0
                        : (double) errors.stream().filter(Duration::isPositive).count() / errors.size(),
                AccountShare.of(history),
                leftovers(history.unstarted()),
                history.nodeHours(),
                DomainsSpanned.of(history));
    }

    static Spread waits(List<Run> runs) {
        return Spread.of(runs.stream().mapToDouble(run -> run.waited().toSeconds()));
    }

    private static int count(List<Run> runs, Predicate<Run> which) {
        return (int) runs.stream().filter(which).count();
    }

    private static double utilisation(History history, String resource) {
        double offered = history.offered(resource, Instant::getEpochSecond);
        double used = history.runs().stream()
                .mapToDouble(run -> run.held().get(resource) * run.ran().toSeconds())
                .sum();
        return offered == 0 ? 0 : used / offered;
    }

    private static double slowdown(Run run) {
        double ran = (double) run.ran().toSeconds();
        return Math.max(1, (run.waited().toSeconds() + ran) / Math.max(ran, SHORTEST_RUN_SECONDS));
    }

    private static List<Leftover> leftovers(List<Unstarted> unstarted) {
        return unstarted.stream()
                .collect(Collectors.groupingBy(Unstarted::reason, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> new Leftover(
                        alike.getFirst().reason(),
                        alike.size(),
                        alike.getFirst().job().id(),
                        alike.getFirst().sentence()))
                .sorted(Comparator.comparingInt(leftover -> -leftover.jobs))
                .toList();
    }
}
