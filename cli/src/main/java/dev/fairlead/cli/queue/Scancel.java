package dev.fairlead.cli.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobRequests;
import dev.fairlead.cli.shell.EnvironmentDefaults;
import dev.fairlead.cli.shell.EnvironmentDefaults.Variable;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.step.PosixSignal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "scancel",
        description = "Cancels jobs, or sends them a signal.",
        footer = {"  scancel 42 43_[5-9]", "  scancel --me -t PD", "  scancel --signal=USR1 --batch 42"})
public final class Scancel implements Callable<Integer> {
    public static final List<Variable> VARIABLES = List.of(
            Variable.of("SCANCEL_ACCOUNT", "--account"),
            Variable.trueOrFalse("SCANCEL_BATCH", "--batch"),
            Variable.of("SCANCEL_CRON", "--cron"),
            Variable.of("SCANCEL_CTLD", "--ctld"),
            Variable.trueOrFalse("SCANCEL_FULL", "--full"),
            Variable.of("SCANCEL_HURRY", "--hurry"),
            Variable.trueOrFalse("SCANCEL_INTERACTIVE", "--interactive"),
            Variable.of("SCANCEL_NAME", "--name"),
            Variable.of("SCANCEL_PARTITION", "--partition"),
            Variable.of("SCANCEL_QOS", "--qos"),
            Variable.of("SCANCEL_STATE", "--state"),
            Variable.of("SCANCEL_USER", "--user", "--me"),
            Variable.trueOrFalse("SCANCEL_VERBOSE", "--verbose"),
            Variable.of("SCANCEL_WCKEY", "--wckey"),
            Variable.of("SLURM_CLUSTERS", "--clusters"));

    private final Shell shell;

    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private CancelFilter filter;

    @Option(
            names = {"-s", "--signal"},
            paramLabel = "SIGNAL",
            description = "Send this to srun's tasks, and do not cancel.")
    private String signal = "KILL";

    @Option(
            names = {"-b", "--batch"},
            description = "Send it to the script alone.")
    private boolean batch;

    @Option(
            names = {"-f", "--full"},
            description = "Send it to the script, its children and the tasks.")
    private boolean full;

    @Option(
            names = {"-i", "--interactive"},
            description = "Ask before each job.")
    private boolean interactive;

    @Option(
            names = {"-Q", "--quiet"},
            description = "Say nothing of jobs that have ended or do not exist.")
    private boolean quiet;

    @Option(
            names = {"-v", "--verbose"},
            description = "Name each job.")
    private boolean verbose;

    /** There is one controller, no scrontab and no burst buffer. */
    @Option(
            names = {"--ctld", "-c", "--cron", "-H", "--hurry"},
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private boolean withoutEffect;

    @Option(names = "--wckey", hidden = true)
    private @Nullable String wckey;

    @Option(names = "--sibling", hidden = true)
    private @Nullable String sibling;

    Scancel(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
        this.filter = new CancelFilter(shell);
    }

    @Override
    public Integer call() {
        EnvironmentDefaults.apply(VARIABLES, requireNonNull(command), shell);
        if (wckey != null || sibling != null) {
            throw new BadInputException(
                    wckey != null
                            ? "--wckey and SCANCEL_WCKEY cannot choose jobs, since no key is recorded"
                            : "--sibling is for a federation, and there is none");
        }
        PosixSignal given = PosixSignal.parse(signal);
        boolean cancels = given.equals(PosixSignal.KILL);
        String verb = cancels ? "cancel" : "signal " + given + (full ? " full" : batch ? " batch" : "");
        ClusterSession session = cluster.open();
        List<JobRow> rows = filter.rows(session);
        List<String> complaints = new ArrayList<>();
        // Jobs that wait go first, or they could start in the room of those that run.
        Map<Long, List<JobRow>> byJob =
                confirmed(rows.stream()
                                .sorted(Comparator.comparing(row -> row.state() != SlurmState.PENDING))
                                .toList())
                        .stream()
                        .collect(groupingBy(JobRow::id, LinkedHashMap::new, toList()));
        byJob.forEach((id, ofJob) -> {
            announce(given, id.toString());
            new JobRequests(session)
                    .send(verb, ofJob, !interactive && filter.takesAllTasksOf(id))
                    .ifPresent(cause -> complaints.add("Kill job error on job id " + id + ": " + cause));
        });
        // To cancel what has gone already is no failure, but a signal that reaches no job is one.
        if (!quiet && (verbose || !cancels)) {
            for (String id : filter.idsNotAmong(rows)) {
                announce(given, id);
                String complaint = "Kill job error on job id " + id + ": Invalid job id specified";
                if (cancels) {
                    shell.err().println("scancel: error: " + complaint);
                } else {
                    complaints.add(complaint);
                }
            }
        }
        if (!complaints.isEmpty()) {
            throw new BadInputException(complaints);
        }
        return 0;
    }

    private void announce(PosixSignal given, String id) {
        if (verbose) {
            String action = given.equals(PosixSignal.KILL) ? "Terminating" : "Signal " + given.number() + " to";
            shell.err().println("scancel: " + action + " job " + id);
        }
    }

    private List<JobRow> confirmed(List<JobRow> rows) {
        if (!interactive) {
            return rows;
        }
        Scanner answers = new Scanner(shell.in(), UTF_8);
        List<JobRow> confirmed = new ArrayList<>();
        for (JobRow row : rows) {
            String answer;
            do {
                shell.out()
                        .print(Printable.of("Cancel job_id=" + row.label() + " name=" + row.name() + " partition="
                                + row.partition() + " [y/n]? "));
                shell.out().flush();
                answer = answers.hasNextLine() ? answers.nextLine().strip().toLowerCase(Locale.ROOT) : "n";
            } while (!answer.startsWith("y") && !answer.startsWith("n"));
            if (answer.startsWith("y")) {
                confirmed.add(row);
            }
        }
        return confirmed;
    }
}
