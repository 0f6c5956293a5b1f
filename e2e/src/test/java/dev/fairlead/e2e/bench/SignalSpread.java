package dev.fairlead.e2e.bench;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Workstation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The time from the first rank of a job having a signal until the last has it, with four ranks on two nodes. Each rank
 * notes the time in its trap, which can be compared since the test cluster's nodes have one clock.
 */
public final class SignalSpread {
    private static final int RANKS = 4;
    private static final int ROUNDS = 3;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** A rank has no children, and waits on a pipe to which nothing is written. */
    private static final String SCRIPT = """
        #!/bin/bash
        trap : TERM
        srun bash -c '
          note() { echo $EPOCHREALTIME >>$SLURM_JOB_ID.$SLURM_PROCID; }
          exec 3<> <(:); trap note USR1 USR2; trap "note; exit" TERM
          note; while :; do read -r -t 600 -u 3; done'
        """;

    private final Workstation shell;
    private final Map<String, List<Double>> spreads = new LinkedHashMap<>();

    private SignalSpread(Workstation shell) {
        this.shell = shell;
    }

    public static void main(String[] arguments) throws IOException {
        Figures figures = new Figures();
        Cluster cluster = new Cluster().open("");
        cluster.apply("Partition", "main", Workstation.PARTITION);
        Workstation shell = Workstation.ofAdministrator(cluster);

        double quiet = new SignalSpread(shell).measure(figures, "quiet");
        List<Process> load = new ArrayList<>();
        double loaded;
        try {
            for (int cpu = 0; cpu < Runtime.getRuntime().availableProcessors(); cpu++) {
                load.add(new ProcessBuilder("timeout", "600", "sh", "-c", "while :; do :; done").start());
            }
            loaded = new SignalSpread(shell).measure(figures, "loaded");
        } finally {
            load.forEach(Process::destroy);
        }
        figures.put("worst_ms", Math.max(quiet, loaded));
        cluster.close();
        figures.finish();
    }

    /** Puts the median and the worst of each kind of signal, and returns the worst of all. */
    private double measure(Figures figures, String machine) {
        for (int round = 0; round < ROUNDS; round++) {
            signalsOnRequest();
        }
        warningOfTheTimeLimit();
        Map<String, Double> parts = new LinkedHashMap<>();
        spreads.forEach((kind, millis) -> {
            millis.sort(null);
            parts.put(kind + "_median", millis.get(millis.size() / 2));
            parts.put(kind + "_worst", millis.getLast());
        });
        figures.put(machine + "_ms", parts);
        return parts.values().stream().max(Double::compare).orElseThrow();
    }

    private void signalsOnRequest() {
        Job job = start("");
        String id = job.status("id");
        List<String> signals = List.of("USR1", "USR2", "USR1");
        for (int sent = 1; sent <= signals.size(); sent++) {
            shell.run("scancel --signal=" + signals.get(sent - 1) + " " + id);
            note(sent == 1 ? "first" : "later", id, sent);
        }
        shell.run("scancel " + id);
        note("cancel", id, signals.size() + 1);
        job.awaitState("Cancelled");
    }

    private void warningOfTheTimeLimit() {
        Job job = start("--time=2 --signal=USR1@100");
        note("warning", job.status("id"), 1);
        job.request("cancel").awaitState("Cancelled");
    }

    private Job start(String options) {
        Job job = shell.sbatch("-p main -N 2 -n " + RANKS + " --ntasks-per-node=" + RANKS / 2 + " " + options, SCRIPT);
        times(job.status("id"), 0);
        return job;
    }

    private void note(String kind, String id, int signal) {
        DoubleSummaryStatistics times = times(id, signal);
        spreads.computeIfAbsent(kind, _ -> new ArrayList<>()).add((times.getMax() - times.getMin()) * 1000);
    }

    /** Waits until every rank has noted that signal. The first note, number 0, says that the rank is ready. */
    private DoubleSummaryStatistics times(String id, int signal) {
        within(PATIENCE, () -> assertThat(notes(id)).as("the ranks' notes").allMatch(notes -> notes.size() > signal));
        return notes(id).stream()
                .mapToDouble(notes -> Double.parseDouble(notes.get(signal)))
                .summaryStatistics();
    }

    private List<List<String>> notes(String id) {
        return IntStream.range(0, RANKS)
                .mapToObj(rank -> shell.read(id + "." + rank).lines().toList())
                .toList();
    }
}
