package dev.fairlead.cli.simulate;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cli.trace.Column;
import dev.fairlead.cli.trace.TimeLimitSource;
import dev.fairlead.cli.trace.Trace;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.simulation.Autoscaling;
import dev.fairlead.simulation.History;
import dev.fairlead.simulation.Simulation;
import dev.fairlead.simulation.Summary;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "simulate",
        description = "Replays a trace of jobs through the scheduler, under a virtual clock and with no cluster.",
        sortOptions = false,
        sortSynopsis = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  fairlead simulate --from cluster.yaml jobs.csv",
            "  fairlead simulate --from policy/ --against new-weights.yaml --report report.html jobs.csv",
            "  sacct -aXP -S 2030-01-01 -o JobID,User,Account,Submit,Start,End,Timelimit,AllocTRES |",
            "    fairlead simulate --from policy/ -"
        })
public final class SimulateCommand implements Callable<Integer> {
    private static final int MOST_FAULTS_SHOWN = 10;

    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(
            paramLabel = "TRACE",
            description = "The output of sacct -P, CSV with a header, or SWF; - for standard input.")
    private Path traceFile = Path.of("-");

    @Option(
            names = "--from",
            required = true,
            paramLabel = "PATH",
            description = "Manifests or Slurm files, or a folder of them, that describe the nodes and the policy.")
    private List<Path> from = new ArrayList<>();

    @Option(
            names = "--against",
            paramLabel = "PATH",
            description =
                    "Replay again, side by side, with these manifests in place of those of the same kind and name.")
    private List<Path> against = new ArrayList<>();

    @Option(
            names = "--column",
            paramLabel = "COLUMN=HEADER",
            description =
                    "The trace's name for a column, as in submit=timestamp. Columns: id, submit, start, end, runtime, limit, user, account, partition, qos, nodes, cpus, gpus, memory, tres, topology, switches, segment, options.")
    private Map<Column, String> headers = new EnumMap<>(Column.class);

    @Option(
            names = "--time-limits",
            paramLabel = "SOURCE",
            description =
                    "trace (the default), exact (each job's run time) or rounded (the next round figure above it).")
    private TimeLimitSource timeLimits = TimeLimitSource.TRACE;

    @Option(
            names = "--plan-interval",
            paramLabel = "TIME",
            description =
                    "How often, in virtual time, fair share and the plan of the whole queue are renewed. Default: 5m.")
    private String planInterval = "5m";

    @Option(
            names = "--scale-down-after",
            paramLabel = "TIME",
            description = "How long a node of a pool stays idle before the autoscaler removes it. Default: 10m.")
    private String scaleDownAfter = "10m";

    @Option(names = "--skip-bad-rows", description = "Go on without the rows that cannot be read.")
    private boolean skipBadRows;

    @Option(names = "--json", description = "Print JSON, not tables.")
    private boolean json;

    @Option(names = "--report", paramLabel = "FILE", description = "Also write a self-contained HTML page with plots.")
    private @Nullable Path reportFile;

    @Override
    public Integer call() {
        try {
            return simulate();
        } catch (OutOfMemoryError full) {
            // Only that call held the trace and its replays, so there is room again.
            throw new BadInputException(List.of(
                    traceFile + " is too large for the " + (Runtime.getRuntime().maxMemory() >> 20)
                            + " MiB of memory that this command may use",
                    "replay a shorter time or leave out the steps with sacct -X, or allow more, as in"
                            + " JAVA_TOOL_OPTIONS=-Xmx16g"));
        }
    }

    private int simulate() {
        Duration interval = duration("--plan-interval", planInterval);
        Duration idleTime = duration("--scale-down-after", scaleDownAfter);
        Trace trace = readTrace();
        List<Scenario> scenarios = new ArrayList<>(List.of(Scenario.read(ScenarioNames.BASELINE, from, trace.jobs())));
        List<String> names = ScenarioNames.of(against);
        for (int place = 0; place < against.size(); place++) {
            List<Path> paths =
                    Stream.concat(from.stream(), Stream.of(against.get(place))).toList();
            scenarios.add(Scenario.read(names.get(place), paths, trace.jobs()));
        }
        if (reportFile != null) {
            refuseToReplaceInput(reportFile, scenarios);
        }
        List<String> notes = new ArrayList<>(trace.notes());
        if (!trace.faults().isEmpty()) {
            notes.add("Rows left out since they could not be read: "
                    + trace.faults().size() + ".");
        }
        notes.addAll(Scenario.notesOf(scenarios));
        SimulationReport report = new SimulationReport(
                traceFile.toString(),
                trace.jobs().size(),
                scenarios.stream().map(each -> replay(each, interval, idleTime)).toList(),
                notes);

        PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
        out.print(json ? JsonReport.of(report) : TextReport.of(report));
        out.flush();
        if (reportFile != null) {
            try {
                Files.writeString(reportFile, HtmlReport.of(report));
            } catch (IOException failure) {
                throw new BadInputException("cannot write " + reportFile + ": " + TextFile.causeOf(failure));
            }
        }
        return 0;
    }

    /** Under any name, such as a link's. */
    private void refuseToReplaceInput(Path report, List<Scenario> scenarios) {
        Path trace = traceFile.toString().equals("-") ? Path.of("/dev/stdin") : traceFile;
        Stream.concat(Stream.of(trace), scenarios.stream().flatMap(scenario -> scenario.files().stream()))
                .filter(input -> isSameFile(report, input))
                .findFirst()
                .ifPresent(input -> {
                    throw new BadInputException("--report " + report + " would overwrite " + input
                            + ", which this run reads; name another file");
                });
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isRegularFile(one) && Files.isSameFile(one, other);
        } catch (IOException absent) {
            return false;
        }
    }

    private static Duration duration(String option, String text) {
        try {
            return TimeLimit.parseDuration(text);
        } catch (InvalidRequestException unreadable) {
            throw new BadInputException(option + ": " + unreadable.getMessage());
        }
    }

    private Trace readTrace() {
        Trace trace = Trace.read(traceFile, headers, timeLimits);
        List<String> shown =
                new ArrayList<>(trace.faults().stream().limit(MOST_FAULTS_SHOWN).toList());
        if (trace.faults().size() > shown.size()) {
            shown.add("and " + (trace.faults().size() - shown.size()) + " more such rows");
        }
        if (!shown.isEmpty() && !skipBadRows) {
            shown.add("mend these rows, or leave them out with --skip-bad-rows");
            throw new BadInputException(shown);
        }
        shown.forEach(fault -> errors().println("fairlead: " + Printable.of(fault)));
        if (trace.jobs().isEmpty()) {
            throw new BadInputException(traceFile + " holds no job that ran");
        }
        return trace;
    }

    private Replay replay(Scenario scenario, Duration interval, Duration idleTime) {
        var setting = scenario.setting();
        try (Progress progress =
                new Progress(errors(), scenario.name(), setting.jobs().size())) {
            var autoscaling = new Autoscaling(scenario.pools(), idleTime);
            History history = Simulation.replay(
                    scenario.nodes(), autoscaling, setting.policy(), setting.jobs(), interval, progress);
            return new Replay(scenario.name(), history, Summary.of(history));
        }
    }

    private PrintWriter errors() {
        return Objects.requireNonNull(spec).commandLine().getErr();
    }
}
