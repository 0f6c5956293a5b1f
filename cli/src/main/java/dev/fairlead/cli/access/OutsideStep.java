package dev.fairlead.cli.access;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobLookup;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.ComponentOptions;
import dev.fairlead.request.Dialect;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.step.ExecClient;
import dev.fairlead.step.SrunComponent;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An srun outside any job, which runs its step in one that exists: by --jobid, or in the shell of an salloc. */
public record OutsideStep(Shell shell, String jobId) {

    /** These find the job, and mean nothing inside it. */
    private static final Set<String> OWN = Set.of("jobid", "kubeconfig", "context", "namespace");

    /** What holds for a plain exec too. It is one task, which shares the container with all else. */
    private static final Set<String> WITHOUT_AN_AGENT = Set.of("overlap", "pty", "nodelist", "quiet", "unbuffered");

    /** Empty if the srun is to submit a job of its own. */
    public static Optional<OutsideStep> of(Shell shell, List<SrunComponent> parts) {
        return parts.getLast()
                .options()
                .get("jobid")
                .or(() -> allocation(shell))
                .map(id -> new OutsideStep(shell, id));
    }

    /** In a job's pod the variable names that job, whose steps are the agent's business. */
    private static Optional<String> allocation(Shell shell) {
        return shell.variable("SLURM_JOB_ID")
                .filter(_ -> shell.variable("FAIRLEAD_POD").isEmpty());
    }

    /** Returns the step's exit code. */
    public int run(List<String> arguments, List<SrunComponent> parts) {
        SbatchOptions options = parts.getLast().options();
        if (!jobId.matches(JobIds.ONE)) {
            throw new BadInputException((options.has("jobid") ? "--jobid" : "SLURM_JOB_ID") + ": \"" + jobId
                    + "\" is not a job's id, such as 42 or 43_7");
        } else if (options.has("from")) {
            throw new BadInputException("--from describes an idle cluster, and a step needs a job that runs");
        }
        ClusterSession session = ClusterSession.of(shell, options);
        JobRow job = JobLookup.running(session, jobId);
        RunningPod pod = RunningPod.of(session, job, null);
        if (!pod.isOfAScript()) {
            requireAPlainExec(job, parts);
            RunningPod chosen = options.get("nodelist")
                    .map(node -> RunningPod.of(session, job, node))
                    .orElse(pod);
            return new ContainerSession(shell, chosen).exec(parts.getLast().command(), options.has("pty"));
        }
        String term = shell.variable("TERM").orElse("");
        List<String> step = withoutOwnOptions(arguments);
        InputStream input =
                UserStreams.readsInput(shell, options) ? UserStreams.input(shell) : InputStream.nullInputStream();
        AgentSession agent = new AgentSession(shell, pod);
        if (!allocation(shell).equals(Optional.of(jobId))) {
            return agent.run(ExecClient.srun(term, step), options.has("pty"), input, _ -> {});
        }
        Map<String, String> variables = new HashMap<>(shell.environment());
        variables.put("PWD", shell.directory().toString());
        return agent.run(
                ExecClient.srunAsCaller(term, step),
                options.has("pty"),
                input,
                client -> client.sendVariables(variables));
    }

    /** All else goes to the agent as it was typed. The arguments have been read once, and so are in order. */
    private static List<String> withoutOwnOptions(List<String> arguments) {
        List<String> kept = new ArrayList<>();
        boolean amongOptions = true;
        for (int at = 0; at < arguments.size(); ) {
            String word = arguments.get(at);
            amongOptions &= word.matches("(?s)-.+") && !word.equals("--");
            List<String> words = arguments.subList(at, at + (amongOptions && needsAValue(word) ? 2 : 1));
            if (!amongOptions || !OWN.containsAll(read(words).names())) {
                kept.addAll(words);
            }
            amongOptions |= word.equals(ComponentOptions.SEPARATOR);
            at += words.size();
        }
        return kept;
    }

    private static boolean needsAValue(String option) {
        ListIterator<String> rest = List.of(option, "value").listIterator();
        SbatchOptions.parseLeading(rest, Dialect.SRUN);
        return !rest.hasNext();
    }

    private static SbatchOptions read(List<String> words) {
        return SbatchOptions.parseLeading(words.listIterator(), Dialect.SRUN);
    }

    private static void requireAPlainExec(JobRow job, List<SrunComponent> parts) {
        String why = "job " + job.label() + " runs no script, so srun can only run one program on one of its nodes";
        SbatchOptions options = parts.getLast().options();
        for (String option : options.names()) {
            boolean isOne = List.of("ntasks", "nodes").contains(option)
                    && options.get(option).equals(Optional.of("1"));
            if (!isOne && !OWN.contains(option) && !WITHOUT_AN_AGENT.contains(option)) {
                throw new BadInputException("--" + option + " is not supported: " + why);
            }
        }
        if (parts.size() > 1) {
            throw new BadInputException(why);
        } else if (job.nodes() > 1
                && List.of("ntasks", "nodes", "nodelist", "pty").stream().noneMatch(options::has)) {
            throw new BadInputException(why + "; choose it with -w, or the first with -N 1");
        }
    }
}
