package dev.fairlead.cli.submit;

import dev.fairlead.api.JobState;
import dev.fairlead.cli.access.ContainerSession;
import dev.fairlead.cli.access.JobInput;
import dev.fairlead.cli.access.OutsideStep;
import dev.fairlead.cli.access.UserStreams;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.shell.SelfParsing;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.ComponentOptions;
import dev.fairlead.request.Dialect;
import dev.fairlead.request.OptionVerdicts;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.schedule.Reason;
import dev.fairlead.step.MpiType;
import dev.fairlead.step.SrunComponent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
        name = "srun",
        customSynopsis = "srun [OPTION...] PROGRAM [ARGUMENT...]",
        description = {
            "Submits a job of one step, says why it waits, prints its output and returns its exit code. Ctrl-C cancels it.",
            "It takes sbatch's options, and -l, -u, -K and -m for the tasks. The tasks get your input, and with --pty the program gets your terminal.",
            "With --jobid, or in the shell of an salloc, it runs the step in that job instead. --overlap lets it share CPUs and GPUs with the job's other steps.",
            "A colon begins another component of a heterogeneous job, with options and a program of its own."
        },
        footer = {
            "  srun -N 2 --gpus-per-node=8 nvidia-smi -L",
            "  srun --gres=shard:2 --pty bash",
            "  srun --jobid=42 --overlap --pty bash"
        })
public final class Srun implements SelfParsing {

    /** These go to the srun inside the job. */
    private static final Set<String> OF_THE_STEP = Set.of(
            "label",
            "unbuffered",
            "kill-on-bad-exit",
            "distribution",
            "output",
            "error",
            "input",
            "open-mode",
            "exact",
            "overlap",
            "cpu-bind",
            "mpi",
            "external-launcher",
            "preserve-env",
            "wait");

    /** How long it may take for the end of a container to show in its job's status. */
    private static final Duration END_DELAY = Duration.ofSeconds(15);

    private final Shell shell;

    Srun(Shell shell) {
        this.shell = shell;
    }

    @Override
    public int run(List<String> arguments) {
        List<SrunComponent> parts = SrunComponent.parse(arguments);
        SbatchOptions variables = SbatchOptions.ofEnvironment(shell.environment(), Dialect.SRUN);
        SbatchOptions options = parts.getLast().options();
        if (MpiType.asksForList(options, shell.environment())) {
            shell.out().println(MpiType.LIST);
            return 0;
        }
        // A wrong type is refused now, and not when the job has waited its turn.
        parts.forEach(part -> MpiType.of(part.options(), shell.environment()));
        List<String> command = parts.getFirst().command();
        boolean terminal = options.has("pty");
        Optional<OutsideStep> inAJob = OutsideStep.of(shell, parts);
        if (parts.getLast().command().isEmpty()) {
            throw new BadInputException("No command given to execute.");
        } else if (inAJob.isPresent()) {
            return inAJob.get().run(arguments, parts);
        } else if (parts.stream().anyMatch(part -> part.options().has("het-group"))) {
            throw new BadInputException("--het-group chooses among the components of a job, and so works only in one");
        } else if (terminal && parts.stream().anyMatch(part -> !part.command().equals(command))) {
            throw new BadInputException("--pty runs one program, on the first component; name it once, at the end");
        }
        List<String> step = new ArrayList<>();
        for (SrunComponent part : parts) {
            step.add(step.isEmpty() ? "srun" : ComponentOptions.SEPARATOR);
            step.addAll(stepOptions(variables.overriddenBy(part.options())));
            step.addAll(part.command());
        }
        JobScript script =
                new JobScript("srun", command.getFirst().replaceFirst(".*/", ""), "#!/bin/sh\nexec \"$@\"\n");
        List<SbatchOptions> components = parts.stream()
                .map(part -> variables.overriddenBy(part.options()))
                .map(part -> part.without(OF_THE_STEP).without(Set.of("pty")))
                .toList();
        NewJob job = new NewJob(shell, JobOptions.of(components), script, terminal ? command : step);
        job.spec().put("noRequeue", true);
        if (terminal) {
            job.spec().put("interactive", true);
        }
        if (options.has("test-only")) {
            return job.test("srun");
        }
        Optional<JobInput> input =
                !terminal && UserStreams.readsInput(shell, options) ? JobInput.of(shell) : Optional.empty();
        input.ifPresent(_ -> job.spec().put("stdin", true));
        try (AttendedJob attended = new AttendedJob(shell, "srun", job.submit(), options.has("quiet"))) {
            return attend(attended, terminal, input);
        }
    }

    /** What the step would refuse is refused before the job has waited for it. */
    private static List<String> stepOptions(SbatchOptions options) {
        OptionVerdicts.reviewStep(options.without(options.names().stream()
                .filter(name -> !OF_THE_STEP.contains(name))
                .collect(Collectors.toSet())));
        return OF_THE_STEP.stream()
                .sorted()
                .filter(options::has)
                .map(name -> "--" + name
                        + options.get(name)
                                .filter(value -> !value.isEmpty())
                                .map(value -> "=" + value)
                                .orElse(""))
                .toList();
    }

    private int attend(AttendedJob job, boolean terminal, Optional<JobInput> input) {
        job.await(JobStatus::hasStarted);
        AtomicBoolean inputWasLost = new AtomicBoolean();
        if (terminal) {
            job.firstPod().ifPresent(pod -> new ContainerSession(shell, pod).attachTerminal());
        } else {
            input.ifPresent(given ->
                    Thread.ofPlatform().name("job input").daemon().start(() -> send(given, job, inputWasLost)));
            job.pods().startedPod(null, 0).ifPresent(pod -> job.pods().printLog(pod, true, shell.out()));
        }
        if (shell.out().checkError()) {
            return 1;
        }
        Optional<JobStatus> end = job.await(_ -> false);
        job.detach();
        if (end.filter(Srun::endedByItself).isEmpty()) {
            job.complain("job " + job.id() + ": " + end.map(JobStatus::message).orElse("it was deleted"));
        }
        return Math.max(end.map(JobStatus::commandExitCode).orElse(1), inputWasLost.get() ? 1 : 0);
    }

    private static void send(JobInput input, AttendedJob job, AtomicBoolean wasLost) {
        try {
            job.firstPod().ifPresent(input::sendTo);
        } catch (KubeException failure) {
            // A job that needs no input may end before it can be entered.
            if (failure instanceof JobInput.CutShort || !endsSoon(job)) {
                wasLost.set(true);
                job.complain("job " + job.id() + " cannot be given its input: " + failure.getMessage());
                job.close();
            }
        }
    }

    private static boolean endsSoon(AttendedJob job) {
        return job.reaches(status -> !status.is(JobState.RUNNING), END_DELAY);
    }

    /** Then the program's output and exit code say it all. */
    private static boolean endedByItself(JobStatus end) {
        return end.hasStarted()
                && (end.reason().equals(Reason.NONE) || end.reason().equals(Reason.NON_ZERO_EXIT_CODE));
    }
}
