package dev.fairlead.cli.submit;

import dev.fairlead.api.JobState;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.session.JobLog;
import dev.fairlead.cli.session.JobRequests;
import dev.fairlead.cli.shell.SelfParsing;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.ComponentOptions;
import dev.fairlead.request.Dialect;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.ReasonKind;
import dev.fairlead.step.SrunComponent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;

@Command(
        name = "srun",
        customSynopsis = "srun [OPTION...] PROGRAM [ARGUMENT...]",
        description = {
            "Submits a job of one step, says why it waits, prints its output and returns its exit code. Ctrl-C cancels it.",
            "It takes sbatch's options, and -l, -u, -K and -m for the tasks. With --pty the program gets your terminal; without, it gets no input.",
            "A colon begins another component of a heterogeneous job, with options and a program of its own."
        },
        footer = {"  srun -N 2 --gpus-per-node=8 nvidia-smi -L", "  srun --gres=shard:2 --pty bash"})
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
            "multi-prog",
            "task-prolog",
            "task-epilog");

    private final Shell shell;

    Srun(Shell shell) {
        this.shell = shell;
    }

    @Override
    public int run(List<String> arguments) {
        List<SrunComponent> parts = SrunComponent.parse(arguments);
        SbatchOptions variables = SbatchOptions.ofEnvironment(shell.environment(), Dialect.SRUN);
        SbatchOptions options = parts.getLast().options();
        List<String> command = parts.getFirst().command();
        boolean terminal = options.has("pty");
        if (parts.getLast().command().isEmpty()) {
            throw new BadInputException("No command given to execute.");
        } else if (options.has("jobid")) {
            throw new BadInputException("--jobid is not supported; kubectl exec reaches a job that runs");
        } else if (parts.stream().anyMatch(part -> part.options().has("het-group"))) {
            throw new BadInputException("--het-group chooses among the components of a job, and so works only in one");
        } else if (terminal && parts.stream().anyMatch(part -> !part.command().equals(command))) {
            throw new BadInputException("--pty runs one program, on the first component; name it once, at the end");
        }
        List<String> step = new ArrayList<>();
        for (SrunComponent part : parts) {
            step.add(step.isEmpty() ? "srun" : ComponentOptions.SEPARATOR);
            step.addAll(stepOptions(part.options()));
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
        return attend(job.submit(), terminal, options.has("quiet"));
    }

    private static List<String> stepOptions(SbatchOptions options) {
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

    private int attend(NewJob.Submitted job, boolean terminal, boolean quiet) {
        AtomicBoolean over = new AtomicBoolean();
        Runnable cancel = () -> {
            if (!over.getAndSet(true)) {
                new JobRequests(job.session()).send(job.path(), "cancel");
                shell.err().println("srun: job " + job.id() + " is cancelled");
            }
        };
        Runtime.getRuntime().addShutdownHook(new Thread(cancel));
        try {
            Set<Reason> said = new HashSet<>();
            job.await(status -> {
                if (!quiet
                        && status.is(JobState.PENDING)
                        && status.reason().kind() != ReasonKind.NONE
                        && said.add(status.reason())) {
                    shell.err()
                            .println(Printable.of("srun: job " + job.id() + " queued and waiting (" + status.reason()
                                    + "): " + status.message()));
                }
                return status.hasStarted();
            });
            JobLog log = new JobLog(job.session().kube(), job.session().kube().namespace(), job.id());
            log.startedPod(null, 0).ifPresent(pod -> {
                if (terminal) {
                    new Terminal(shell).attach(job.session().kube(), pod, log.container(pod));
                } else {
                    log.print(pod, true, shell.out());
                }
            });
            if (shell.out().checkError()) {
                return 1;
            }
            Optional<JobStatus> end = job.await(_ -> false);
            over.set(true);
            if (end.filter(Srun::endedByItself).isEmpty()) {
                shell.err()
                        .println(Printable.of("srun: error: job " + job.id() + ": "
                                + end.map(JobStatus::message).orElse("it was deleted")));
            }
            return end.map(JobStatus::commandExitCode).orElse(1);
        } finally {
            cancel.run();
        }
    }

    /** Then the program's output and exit code say it all. */
    private static boolean endedByItself(JobStatus end) {
        return end.hasStarted()
                && (end.reason().equals(Reason.NONE) || end.reason().equals(Reason.NON_ZERO_EXIT_CODE));
    }
}
