package dev.fairlead.benchmark;

import dev.fairlead.policy.Submission;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.simulation.TraceJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The Philly and Helios traces, read as e2e/bench/replay.sh has the simulator read them. */
final class ElasticTrace {
    static final int GPUS_OF_A_NODE = 8;

    private static final long WEEK = 7 * 24 * 60;

    private final Map<String, Submission> submissions = new HashMap<>();

    List<TraceJob> philly(Path traces) throws IOException {
        return rows(traces.resolve("philly/philly.csv")).stream()
                .map(row -> job(
                        LocalDateTime.parse(row[0].replace(' ', 'T')).toInstant(ZoneOffset.UTC),
                        row[1],
                        row[2],
                        row[4],
                        row[4]))
                .toList();
    }

    List<TraceJob> helios(Path traces) throws IOException {
        return rows(traces.resolve("helios-venus/helios_venus_2vc_sept.csv")).stream()
                .map(row ->
                        job(Instant.ofEpochSecond(Long.parseLong(row[4]) / 1_000_000), row[8], row[5], row[2], row[1]))
                .toList();
    }

    private static List<String[]> rows(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .skip(1)
                .map(line -> line.strip().split(",", -1))
                .toList();
    }

    /** It takes as few nodes as hold its GPUs. */
    private TraceJob job(Instant submitted, String seconds, String gpus, String account, String user) {
        long run = Math.max(1, Math.round(Double.parseDouble(seconds)));
        String options = "-A " + account + " --mem=1G --gpus=" + gpus + " -N "
                + Math.ceilDiv(Integer.parseInt(gpus), GPUS_OF_A_NODE) + " -t " + roundedMinutes(run);
        Submission submission = submissions.computeIfAbsent(
                user + " " + options, _ -> Submission.of(user, "default", SbatchOptions.parse(options)));
        return new TraceJob(submitted.toString(), submitted, Duration.ofSeconds(run), submission);
    }

    /** As {@code --time-limits rounded} does. */
    private static long roundedMinutes(long seconds) {
        return LongStream.concat(
                        LongStream.of(15, 60, 240, 720, 1440, 2880, 5760),
                        LongStream.iterate(WEEK, last -> last + WEEK))
                .filter(minutes -> minutes * 60 >= seconds)
                .findFirst()
                .orElseThrow();
    }
}
