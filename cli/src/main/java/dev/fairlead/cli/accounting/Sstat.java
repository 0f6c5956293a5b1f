package dev.fairlead.cli.accounting;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.RuledLayout;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sstat",
        description = "Shows what the steps of a running job use. A job without a script is shown as a whole.",
        footer = {"  sstat -a 42", "  sstat -j 42.batch -o JobID,AveCPU,MaxRSS,TRESUsageInTot%%60"})
public final class Sstat implements Callable<Integer> {
    private static final String USUAL = "JobID,NTasks,AveCPU,MaxRSS,MaxRSSNode,AveRSS,TRESUsageInTot%64";

    /** Slurm's, most of which are blank here. A script that cuts a parsable line counts on their places. */
    private static final String PARSABLE = """
        JobID MaxVMSize MaxVMSizeNode MaxVMSizeTask AveVMSize MaxRSS MaxRSSNode MaxRSSTask AveRSS MaxPages MaxPagesNode
        MaxPagesTask AvePages MinCPU MinCPUNode MinCPUTask AveCPU NTasks AveCPUFreq ReqCPUFreqMin ReqCPUFreqMax
        ReqCPUFreqGov ConsumedEnergy MaxDiskRead MaxDiskReadNode MaxDiskReadTask AveDiskRead MaxDiskWrite
        MaxDiskWriteNode MaxDiskWriteTask AveDiskWrite TRESUsageInAve TRESUsageInMax TRESUsageInMaxNode
        TRESUsageInMaxTask TRESUsageInMin TRESUsageInMinNode TRESUsageInMinTask TRESUsageInTot TRESUsageOutAve
        TRESUsageOutMax TRESUsageOutMaxNode TRESUsageOutMaxTask TRESUsageOutMin TRESUsageOutMinNode TRESUsageOutMinTask
        TRESUsageOutTot""";

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private RuledLayout layout = new RuledLayout();

    @Mixin
    private SizeUnits units = new SizeUnits();

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "JOB[.STEP]",
            description = "These jobs or steps. A job stands for the first of its steps that runs, or else its script.")
    private List<String> jobs = new ArrayList<>();

    @Parameters(paramLabel = "JOB[.STEP]", description = "The same, without -j.")
    private List<String> moreJobs = new ArrayList<>();

    @Option(
            names = {"-a", "--allsteps"},
            description = "Every step that runs, the script too.")
    private boolean allSteps;

    @Option(
            names = {"-o", "--format", "--fields"},
            paramLabel = "FIELDS",
            description = "Fields as NAME[%%[-]WIDTH], joined by commas.")
    private List<String> formats = new ArrayList<>();

    @Option(
            names = {"-e", "--helpformat"},
            description = "List the fields.")
    private boolean listFields;

    Sstat(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        ClusterSession session = cluster.open();
        List<Field<HistoryLine>> all = SacctFields.in(new SacctFields.Style(units, false, false), new Logins(session));
        if (listFields) {
            SacctFields.printNames(all, shell.out());
            return 0;
        }
        String usual = layout.isParsable() ? PARSABLE : USUAL;
        List<Field<HistoryLine>> fields =
                SacctFields.choose(formats.isEmpty() ? usual : String.join(",", formats), all);
        List<StepSelection> wanted = StepSelection.parse(
                Stream.concat(jobs.stream(), moreJobs.stream()).toList());
        if (wanted.isEmpty()) {
            throw new BadInputException("name a running job, as in sstat -a 42");
        }
        JobList list = session.jobs(
                LiveApi.HISTORY,
                JobQuery.ALL
                        .with(
                                JobQuery.Filter.JOB,
                                wanted.stream().map(StepSelection::job).toList())
                        .with(JobQuery.Flag.STEPS));
        Spelling spelling = Spelling.of(shell);
        List<HistoryLine> lines = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        for (StepSelection selection : wanted) {
            List<HistoryLine> found = list.jobs().stream()
                    .filter(selection::names)
                    .flatMap(row -> running(new JobFacts(row, list.now(), spelling), selection))
                    .toList();
            lines.addAll(found);
            if (found.isEmpty()) {
                missing.add(
                        selection.step() == null
                                ? "No steps running for job " + selection
                                : "StepId=" + selection + " not found running.");
            }
        }
        layout.print(fields, lines, shell.out());
        // As in Slurm this is no failure, so that a script which samples its own steps goes on.
        missing.forEach(complaint -> shell.err().println("sstat: error: " + complaint));
        return 0;
    }

    private Stream<HistoryLine> running(JobFacts job, StepSelection selection) {
        List<HistoryLine> steps = HistoryLine.of(job)
                .steps()
                .filter(line -> line.runs() && selection.includes(line))
                .toList();
        if (steps.isEmpty()) {
            return Stream.of(HistoryLine.of(job)).filter(line -> line.runs() && selection.step() == null);
        }
        // The script comes first, and stands for the job only when it is alone.
        return allSteps || selection.step() != null
                ? steps.stream()
                : Stream.of(steps.stream()
                        .filter(line -> !line.isScript())
                        .findFirst()
                        .orElse(steps.getFirst()));
    }
}
