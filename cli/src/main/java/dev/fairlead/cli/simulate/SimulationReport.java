package dev.fairlead.cli.simulate;

import dev.fairlead.request.Tres;
import dev.fairlead.simulation.AccountShare;
import dev.fairlead.simulation.DomainsSpanned;
import dev.fairlead.simulation.Spread;
import dev.fairlead.simulation.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The replays of one trace, and the tables that the terminal and the page both show. A table's first row is its head. */
record SimulationReport(String trace, int jobs, List<Replay> replays, List<String> notes) {

    /** With the cluster's size, unless each column has its own. */
    String headline() {
        String source = count(jobs) + " jobs from " + trace;
        if (differInSize()) {
            return source;
        }
        Replay any = replays.getFirst();
        return source + " on " + size(any, Tres.NODE) + " nodes with " + peak(any, Tres.CPU) + " CPUs and "
                + peak(any, Tres.GPU) + " GPUs";
    }

    private boolean differInSize() {
        return sizes().stream().anyMatch(row -> row.stream().skip(1).distinct().count() > 1);
    }

    private List<List<String>> sizes() {
        return List.of(sizeRow("Nodes", Tres.NODE), sizeRow("CPUs", Tres.CPU), sizeRow("GPUs", Tres.GPU));
    }

    private List<String> sizeRow(String label, String resource) {
        return Stream.concat(Stream.of(label), replays.stream().map(replay -> size(replay, resource)))
                .toList();
    }

    private static String size(Replay replay, String resource) {
        return (replay.history().poolNodes().isEmpty() ? "" : "up to ") + peak(replay, resource);
    }

    private static String peak(Replay replay, String resource) {
        return String.format(
                Locale.ROOT, "%,.0f", replay.history().peakCapacity().get(resource));
    }

    boolean hasGpus() {
        return replays.stream()
                .anyMatch(replay -> replay.history().peakCapacity().has(Tres.GPU));
    }

    List<List<String>> figures() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(
                Stream.concat(Stream.of(""), replays.stream().map(Replay::name)).toList());
        if (differInSize()) {
            rows.addAll(sizes());
        }
        rows.add(row("Starts", summary -> count(summary.started())));
        rows.add(row("  backfilled", summary -> count(summary.backfilled())));
        rows.add(row("  timed out", summary -> count(summary.timedOut())));
        rows.add(row("  preempted", summary -> count(summary.preempted())));
        rows.add(row(
                "Never started",
                summary -> count(summary.neverStarted().stream()
                        .mapToInt(Summary.Leftover::jobs)
                        .sum())));
        rows.add(row("First submission to last end", summary -> time((double) summary.spanSeconds())));
        if (hasGpus()) {
            rows.add(row("GPU utilisation", summary -> percent(summary.gpuUtilisation())));
            rows.add(row("  while jobs waited", summary -> percent(summary.gpuUtilisationWhileWaiting())));
        }
        rows.add(row("CPU utilisation", summary -> percent(summary.cpuUtilisation())));
        if (replays.stream().anyMatch(replay -> !replay.history().poolNodes().isEmpty())) {
            rows.add(row("Node-hours", summary -> String.format(Locale.ROOT, "%,.1f", summary.nodeHours())));
        }
        rows.add(row("Wait, mean", summary -> time(summary.waitSeconds(), Spread::mean)));
        rows.add(row("  median", summary -> time(summary.waitSeconds(), Spread::median)));
        rows.add(row("  95th percentile", summary -> time(summary.waitSeconds(), Spread::p95)));
        rows.add(row("  longest", summary -> time(summary.waitSeconds(), Spread::max)));
        rows.add(row("  longest of multi-node jobs", summary -> time(summary.wideWaitSeconds(), Spread::max)));
        replays.stream()
                .flatMap(replay -> replay.summary().domainsSpanned().stream())
                .map(DomainsSpanned::level)
                .distinct()
                .forEach(
                        level -> rows.add(row("Mean span of multi-node jobs, by " + level, each -> span(each, level))));
        rows.add(row(
                "Slowdown, mean",
                summary -> String.format(Locale.ROOT, "%.2f", summary.slowdown().mean())));
        rows.add(
                row("Start off its estimate, median", summary -> time(summary.estimateErrorSeconds(), Spread::median)));
        rows.add(row("  95th percentile", summary -> time(summary.estimateErrorSeconds(), Spread::p95)));
        rows.add(row(
                "  started later than estimated",
                summary -> summary.estimateErrorSeconds().count() == 0 ? "-" : percent(summary.startedLate())));
        return rows;
    }

    private static String span(Summary summary, String level) {
        return summary.domainsSpanned().stream()
                .filter(spanned ->
                        spanned.level().equals(level) && spanned.domains().count() > 0)
                .map(spanned ->
                        String.format(Locale.ROOT, "%.2f", spanned.domains().mean()))
                .findFirst()
                .orElse("-");
    }

    List<List<String>> accounts() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Account", "Policy", "Entitled", "Used", "While jobs waited", "Starts", "Mean wait"));
        for (String account : accountNames()) {
            for (Replay replay : replays) {
                shareOf(replay, account)
                        .ifPresent(share -> rows.add(List.of(
                                account,
                                replay.name(),
                                percent(share.entitlement()),
                                percent(share.used()),
                                percent(share.usedWhileWaiting()),
                                count(share.jobs()),
                                time(share.waitSeconds(), Spread::mean))));
            }
        }
        return replays.size() > 1
                ? rows
                : rows.stream()
                        .map(row -> Stream.concat(
                                        row.stream().limit(1), row.stream().skip(2))
                                .toList())
                        .toList();
    }

    List<String> accountNames() {
        return replays.stream()
                .flatMap(replay -> replay.summary().accounts().stream())
                .map(AccountShare::account)
                .distinct()
                .toList();
    }

    static Optional<AccountShare> shareOf(Replay replay, String account) {
        return replay.summary().accounts().stream()
                .filter(share -> share.account().equals(account))
                .findFirst();
    }

    /** Why jobs never started, and then the notes. */
    List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        for (Replay replay : replays) {
            replay.summary()
                    .neverStarted()
                    .forEach(left -> remarks.add("Never started" + (replays.size() > 1 ? " under " + replay.name() : "")
                            + " for " + left.reason() + ": " + count(left.jobs()) + ", such as job " + left.example()
                            + ". " + left.sentence()));
        }
        remarks.addAll(notes);
        return remarks;
    }

    private List<String> row(String label, Function<Summary, String> figure) {
        return Stream.concat(
                        Stream.of(label), replays.stream().map(Replay::summary).map(figure))
                .toList();
    }

    private static String count(int count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String percent(double part) {
        return String.format(Locale.ROOT, "%.1f%%", part * 100);
    }

    private static String time(Spread spread, ToDoubleFunction<Spread> figure) {
        return spread.count() == 0 ? "-" : time(figure.applyAsDouble(spread));
    }

    static String time(double seconds) {
        if (seconds < 120) {
            return Math.round(seconds) + " s";
        }
        boolean inMinutes = seconds < 2 * 3600;
        boolean inHours = seconds < 10 * 86_400;
        return String.format(
                Locale.ROOT,
                "%.1f %s",
                seconds / (inMinutes ? 60 : inHours ? 3600 : 86_400),
                inMinutes ? "min" : inHours ? "h" : "d");
    }
}
