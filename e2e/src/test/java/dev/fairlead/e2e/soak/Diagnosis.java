package dev.fairlead.e2e.soak;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells the whole life of each job that a violation names, with the faults that it met. */
public final class Diagnosis {
    private static final int MOST_JOBS = 20;

    /** The seconds before a job's submission in which a fault may still bear on it. */
    private static final double BEFORE = 45;

    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private record Line(double at, String text) {}

    private Diagnosis() {}

    /** Judges the findings that a soak has saved, without a cluster. Takes their file, and more jobs to tell of. */
    public static void main(String[] arguments) throws IOException {
        Findings found = load(Path.of(arguments[0]));
        List<String> violations = Checker.violations(found);
        System.out.print(of(found, violations));
        Stream.of(arguments).skip(1).forEach(job -> System.out.print(of(found, List.of(job))));
        System.out.println(violations.size() + " violations; exercised: " + Coverage.of(found));
    }

    static void save(Findings found, Path file) throws IOException {
        Files.createDirectories(file.getParent());
        JSON.writeValue(file.toFile(), found);
    }

    static Findings load(Path file) throws IOException {
        return JSON.readValue(file.toFile(), Findings.class);
    }

    static String of(Findings found, List<String> violations) {
        Set<String> words = violations.stream()
                .flatMap(violation -> Stream.of(violation.split("\\W+", -1)))
                .collect(Collectors.toSet());
        Stream<String> reports = found.submitted().stream()
                .filter(work -> work.isWorkload()
                        ? words.contains(work.workload())
                                || String.join(" ", violations).contains(work.name())
                        : words.contains(work.name()))
                .limit(MOST_JOBS)
                .map(work -> "\n" + reportOn(work, found));
        return Stream.concat(violations.stream(), reports)
                .map(text -> text + "\n")
                .collect(joining());
    }

    private static String reportOn(Work work, Findings found) {
        String job = work.name();
        Timeline timeline = found.timeline();
        List<Line> lines = new ArrayList<>();
        double submitted = timeline.submissionOf(job);
        lines.add(new Line(submitted, "submitted as " + work.spec()));
        timeline.changesOf(job)
                .forEach(change -> lines.add(new Line(
                        change.at(),
                        "%s (%s) after %d attempts: %s"
                                .formatted(change.state(), change.reason(), change.lastAttempt(), change.message()))));
        timeline.requests().stream()
                .filter(request -> request.job().equals(job))
                .forEach(request -> lines.add(new Line(request.sent(), request.toString())));
        timeline.workloads().adoptions().values().stream()
                .filter(adoption -> adoption.job().equals(job))
                .forEach(adoption -> lines.add(new Line(adoption.seen(), adoption.toString())));
        Run.all(found).stream().filter(run -> run.job().equals(job)).forEach(run -> addRun(run, timeline, lines));
        double last =
                found.statuses().containsKey(job) && !found.statuses().get(job).has("endTime")
                        ? Double.MAX_VALUE
                        : lines.stream().mapToDouble(Line::at).max().orElseThrow();
        timeline.faults().stream()
                .filter(fault -> submitted - BEFORE < fault.to() && fault.from() < last)
                .forEach(fault -> lines.add(new Line(fault.from(), fault.toString())));
        timeline.reservations().stream()
                .filter(each -> submitted < each.closes() && each.known() < last)
                .forEach(each -> lines.add(new Line(each.known(), each.toString())));
        Stream<String> pods = timeline.failedPods().entrySet().stream()
                .filter(pod -> pod.getKey().startsWith((work.isWorkload() ? work.workload() : job) + "-"))
                .map(pod -> "pod " + pod.getKey() + ": " + pod.getValue());
        return Stream.of(
                        Stream.of(job + ":"),
                        lines.stream()
                                .sorted(Comparator.comparingDouble(Line::at))
                                .map(line -> print(line, timeline)),
                        pods,
                        Stream.of("last status: " + found.statuses().get(job)))
                .flatMap(part -> part)
                .collect(joining("\n  "));
    }

    private static void addRun(Run run, Timeline timeline, List<Line> lines) {
        for (ContainerRecord rank : run.ranks()) {
            lines.add(new Line(rank.start(), "container saw the cards " + rank.devices() + " of " + rank.allocation()));
            lines.add(new Line(
                    rank.end(),
                    "container of %s on %s %s, after %s s alone"
                            .formatted(run, rank.node(), rank.done() ? "was done" : "was stopped", rank.alone())));
        }
        timeline.slotOf(run.job(), run.attempt())
                .ifPresent(slot -> lines.add(new Line(run.start(), run + ": " + slot)));
        run.rows()
                .forEach(row -> lines.add(new Line(run.chargedFrom(), "charged for " + run.charged() + " s: " + row)));
    }

    /** With the time of day too, which is what logs and Kubernetes' objects have. */
    private static String print(Line line, Timeline timeline) {
        if (!Double.isFinite(line.at())) {
            return "at no time " + line.text();
        }
        Instant time = Instant.ofEpochSecond((long) (timeline.epoch() + line.at()));
        return String.format(Locale.ROOT, "%.1f %s %s", line.at(), time, line.text());
    }
}
