package dev.fairlead.cli.trace;

import dev.fairlead.policy.Submission;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.ComponentOptions;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Memory;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.request.Tres;
import dev.fairlead.request.TresText;
import dev.fairlead.simulation.TraceJob;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line of a trace, of whichever format. Its amounts are those of the whole job. */
record Row(int line, Map<Column, String> cells) {
    /** How sacct and spreadsheets say that there is no value. */
    private static final Set<String> ABSENT = Set.of("", "None", "Unknown", "Partition_Limit", "INVALID", "N/A", "NA");

    /** sacct lists each step of a job below it, as 12.batch or 12.0. */
    boolean isStep() {
        return text(Column.ID)
                        .filter(id -> id.matches("[\\d_+]+\\.(batch|extern|interactive|\\d+(\\+\\d+)?)"))
                        .isPresent()
                && text(Column.USER).isEmpty()
                && text(Column.PARTITION).isEmpty();
    }

    /**
     * A job that never started, or has not ended, has no run time to replay. An older sacct gives one that was
     * cancelled in the queue a start, which is its end, and no TRES.
     */
    boolean isUnfinished() {
        return (cells.containsKey(Column.START) && text(Column.START).isEmpty())
                || (cells.containsKey(Column.END) && text(Column.END).isEmpty())
                || (cells.containsKey(Column.TRES) && text(Column.TRES).isEmpty() && !tookTime());
    }

    /** False too if its times cannot be read. */
    boolean tookTime() {
        try {
            return !runTime().isZero();
        } catch (InvalidRequestException unreadable) {
            return false;
        }
    }

    /** Whether each cell has its column's form, as it would not if the fields had slipped. */
    boolean isWellFormed() {
        try {
            var _ = required(Column.SUBMIT, Times::moment);
            var _ = List.of(
                    read(Column.START, Times::moment),
                    read(Column.END, Times::moment),
                    read(Column.RUNTIME, Times::span),
                    read(Column.LIMIT, Times::limit),
                    resources());
            return true;
        } catch (InvalidRequestException slipped) {
            return false;
        }
    }

    private Duration runTime() {
        return cells.containsKey(Column.RUNTIME)
                ? required(Column.RUNTIME, Times::span)
                : Duration.between(required(Column.START, Times::moment), required(Column.END, Times::moment));
    }

    TraceJob job(TimeLimitSource limits) {
        Instant submitted = required(Column.SUBMIT, Times::moment);
        Duration runTime = runTime();
        if (runTime.isNegative()) {
            throw new InvalidRequestException("the job ends before it starts");
        }
        List<String> options = resources();
        if (options.isEmpty()
                && cells.containsKey(Column.TRES)
                && text(Column.OPTIONS).isEmpty()) {
            throw new InvalidRequestException("the job ran, but no column says on what; add NCPUS or ReqTRES");
        }
        text(Column.TOPOLOGY).ifPresent(level -> options.add("--topology-required=" + level));
        List.of(Column.ACCOUNT, Column.PARTITION, Column.QOS, Column.SWITCHES, Column.SEGMENT)
                .forEach(column -> text(column).ifPresent(value -> options.add("--" + column + "=" + value)));
        read(Column.LIMIT, Times::limit).ifPresent(limit -> options.add("--time=" + limit.toExactString()));
        SbatchOptions all = SbatchOptions.parse(options)
                .overriddenBy(read(Column.OPTIONS, Row::options).orElseGet(() -> SbatchOptions.parse(List.of())))
                .overriddenBy(SbatchOptions.parse(limits.forJobOf(runTime).stream()
                        .map(limit -> "--time=" + limit.toExactString())
                        .toList()));
        Submission submission = Submission.of(text(Column.USER).orElse(null), "default", all);
        submission.request().resolve(ResourceRules.DEFAULT);
        return new TraceJob(text(Column.ID).orElse("on line " + line), submitted, runTime, submission);
    }

    private static SbatchOptions options(String text) {
        if (Stream.of(text.split("\\s+", -1)).anyMatch(ComponentOptions::isSeparator)) {
            throw new InvalidRequestException("a heterogeneous job cannot be simulated; give each component a row");
        }
        SbatchOptions options = SbatchOptions.parse(text);
        for (String other : options.others().keySet()) {
            if (!Set.of("account", "partition", "qos").contains(other)) {
                throw new InvalidRequestException("--" + other + " cannot be simulated");
            }
        }
        return options;
    }

    private List<String> resources() {
        Tres tres = read(Column.TRES, Row::tres).orElse(Tres.NONE);
        long nodes = read(Column.NODES, Row::count).orElse((long) tres.get(Tres.NODE));
        long cpus = read(Column.CPUS, Row::count).orElse((long) tres.get(Tres.CPU));
        long mib = read(Column.MEMORY, Memory::parseMiB).orElse((long) Math.ceil(tres.get(Tres.MEMORY)));
        long gpus = read(Column.GPUS, Row::count).orElse((long) tres.get(Tres.GPU));
        List<String> options = new ArrayList<>();
        if (nodes > 0) {
            options.add("--nodes=" + nodes);
        }
        if (cpus > 0 && nodes > 0 && cpus % nodes == 0) {
            options.add("--cpus-per-task=" + cpus / nodes);
        } else if (cpus > 0) {
            options.add("--ntasks=" + cpus);
        }
        if (mib > 0) {
            options.add(
                    nodes == 0 && cpus > 0
                            ? "--mem-per-cpu=" + Math.ceilDiv(mib, cpus)
                            : "--mem=" + Math.ceilDiv(mib, Math.max(1, nodes)));
        }
        if (gpus > 0) {
            String type = typeOfAll(tres, gpus).map(name -> name + ":").orElse("");
            options.add(
                    nodes > 0 && gpus % nodes == 0
                            ? "--gpus-per-node=" + type + gpus / nodes
                            : "--gpus=" + type + gpus);
        }
        for (CardMode shared : List.of(CardMode.SHARD, CardMode.MPS)) {
            long shares = (long) tres.get(Tres.GRES + shared.gres());
            if (shares > 0 && gpus == 0) {
                options.add("--gres=" + shared.gres() + ":" + Math.ceilDiv(shares, Math.max(1, nodes)));
            }
        }
        return options;
    }

    private static Optional<String> typeOfAll(Tres tres, long gpus) {
        String typed = Tres.GPU + ":";
        return tres.asMap().keySet().stream()
                .filter(name -> name.startsWith(typed) && (long) tres.get(name) == gpus)
                .map(name -> name.substring(typed.length()))
                .findFirst();
    }

    /** Energy, licences and the like are no part of a job's place in the cluster. */
    private static Tres tres(String text) {
        String known = Arrays.stream(text.split(",", -1))
                .filter(entry -> !entry.matches("(energy|vmem|pages|(fs|ic|bb|license)/[^=]*)=.*"))
                .collect(Collectors.joining(","));
        return TresText.amounts(known);
    }

    private static long count(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new InvalidRequestException("\"" + text + "\" is not a whole number, such as 4");
        }
        return Long.parseLong(text);
    }

    private Optional<String> text(Column column) {
        return Optional.ofNullable(cells.get(column)).filter(cell -> !ABSENT.contains(cell));
    }

    private <T> T required(Column column, Function<String, T> parser) {
        return read(column, parser)
                .orElseThrow(() -> new InvalidRequestException("has no value").at(column.toString()));
    }

    private <T> Optional<T> read(Column column, Function<String, T> parser) {
        try {
            return text(column).map(parser);
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(column.toString());
        }
    }
}
