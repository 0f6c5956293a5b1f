package dev.fairlead.cli.access;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobLookup;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.step.ExecClient;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sattach",
        description = "Follows the output of a running step, and gives it your input. Ctrl-C leaves the step running.",
        footer = {"  sattach 42.0", "  sattach --label --output-filter=3 43_7.1"})
public final class Sattach implements Callable<Integer> {
    private static final Pattern STEP = Pattern.compile("(" + JobIds.ONE + ")\\.(\\d{1,9})");

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Parameters(paramLabel = "JOB.STEP", description = "As sacct and sstat show it.")
    private String step = "";

    @Option(
            names = {"-l", "--label"},
            description = "Begin each line with its task's number.")
    private boolean label;

    @Option(names = "--layout", description = "Print where the tasks run, and do not attach.")
    private boolean layout;

    @Option(names = "--pty", description = "Join the terminal of a step that was started with --pty.")
    private boolean terminal;

    @Option(names = "--input-filter", paramLabel = "TASK", description = "Give the input to this task alone.")
    private @Nullable Integer inputFilter;

    @Option(names = "--output-filter", paramLabel = "TASK", description = "Show the output of this task alone.")
    private @Nullable Integer outputFilter;

    @Option(names = "--error-filter", paramLabel = "TASK", description = "Show the errors of this task alone.")
    private @Nullable Integer errorFilter;

    @Option(
            names = {"-Q", "--quiet"},
            description = "Print no messages of its own but errors.")
    private boolean quiet;

    Sattach(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        Matcher named = STEP.matcher(step);
        if (!named.matches()) {
            throw new BadInputException("\"" + step + "\" is not a step, such as 42.0"
                    + (step.endsWith(".batch") ? "; fairlead logs -f follows the script" : ""));
        }
        List<String> arguments = options();
        ClusterSession session = cluster.open();
        var job = JobLookup.running(session, named.group(1));
        RunningPod pod = RunningPod.of(session, job, null);
        if (!pod.isOfAScript()) {
            throw new BadInputException(
                    "job " + job.label() + " runs no script, and so has no steps; fairlead logs -f follows it");
        }
        arguments.add(job.rawId() + "." + named.group(2));
        InputStream input = layout ? InputStream.nullInputStream() : UserStreams.input(shell);
        return new AgentSession(shell, pod).run(ExecClient.sattach(arguments), terminal && !layout, input, _ -> {});
    }

    private List<String> options() {
        List<String> options = new ArrayList<>();
        addFilter(options, "--input-filter", inputFilter);
        addFilter(options, "--output-filter", outputFilter);
        addFilter(options, "--error-filter", errorFilter);
        addFlag(options, "--label", label);
        addFlag(options, "--layout", layout);
        addFlag(options, "--pty", terminal);
        addFlag(options, "--quiet", quiet);
        return options;
    }

    private void addFilter(List<String> options, String name, @Nullable Integer task) {
        if (task != null && (terminal || task < 0)) {
            throw new BadInputException(name + (terminal ? " cannot go with --pty" : " takes a task's number, from 0"));
        }
        addFlag(options, name + "=" + task, task != null);
    }

    private static void addFlag(List<String> options, String flag, boolean isSet) {
        if (isSet) {
            options.add(flag);
        }
    }
}
