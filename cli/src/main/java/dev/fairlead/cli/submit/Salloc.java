package dev.fairlead.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.api.JobState;
import dev.fairlead.cli.access.JobInput;
import dev.fairlead.cli.access.RunningPod;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.shell.SelfParsing;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.step.PosixSignal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;

@Command(
        name = "salloc",
        customSynopsis = "salloc [OPTION...] [: OPTION...]... [PROGRAM [ARGUMENT...]]",
        description = {
            "Gets an allocation and runs a program on this machine, by default your shell. There, srun runs steps in the allocation, which is released when the program ends.",
            "It takes sbatch's options for resources and the queue, and these:",
            "",
            "  -I[SECONDS], --immediate      give up unless it is granted at once, or in that time",
            "  -K[SIGNAL], --kill-command    signal the program if the allocation is revoked",
            "  --no-shell                    run nothing, and keep the allocation for srun --jobid until scancel",
            "  --bell, --no-bell             ring when it is granted; by default only after ten seconds",
            ""
        },
        footer = {"  salloc -N 2 --gpus-per-node=8 -t 60", "  salloc --gres=gpu:1 srun --pty bash"})
public final class Salloc implements SelfParsing {

    /** The job's script only waits to be told the exit code with which to end. */
    private static final String SCRIPT = "#!/bin/sh\nread -r code\nexit \"${code:-1}\"\n";

    private static final Duration LONG_WAIT = Duration.ofSeconds(10);

    private final Shell shell;

    Salloc(Shell shell) {
        this.shell = shell;
    }

    @Override
    public int run(List<String> arguments) {
        if (shell.variable("FAIRLEAD_POD").isPresent()) {
            throw new BadInputException(
                    "salloc does not work inside a job, whose srun knows only that job; use sbatch");
        }
        SallocOptions options = SallocOptions.read(shell, arguments);
        NewJob job = new NewJob(shell, options.job(), new JobScript("salloc", options.jobName(), SCRIPT), List.of());
        job.spec().put("noRequeue", true).put("stdin", true);
        if (options.has("test-only")) {
            return job.test("salloc");
        }
        Instant submitted = shell.clock().instant();
        try (AttendedJob attended = new AttendedJob(shell, "salloc", job.submit(), options.has("quiet"))) {
            if (options.timeout().filter(time -> !isScheduled(attended, time)).isPresent()) {
                attended.complain("Unable to allocate resources: Requested nodes are busy");
                return options.exitCodeIfBusy();
            }
            RunningPod pod = awaitGrant(attended);
            Map<String, String> variables = AllocationVariables.of(shell, options.all(), pod.container());
            attended.say("Nodes " + variables.get("SLURM_JOB_NODELIST") + " are ready for job");
            boolean tookLong = shell.clock().instant().isAfter(submitted.plus(LONG_WAIT));
            if ((tookLong || options.has("bell")) && !options.has("no-bell") && Shell.hasTerminal()) {
                shell.out().print('\007');
                shell.out().flush();
            }
            if (options.command().isEmpty()) {
                attended.detach();
                return 0;
            }
            open(attended, pod);
            return attend(attended, pod, options.command().get().start(variables), options.killSignal());
        }
    }

    /** The time counts from the scheduler's first answer, and pulling an image is no part of it. */
    private static boolean isScheduled(AttendedJob job, Duration timeout) {
        Optional<JobStatus> first = job.await(status -> status.hasAttempts() || AttendedJob.waits(status));
        return first.filter(AttendedJob::waits).isEmpty()
                || (!timeout.isZero() && job.reaches(JobStatus::hasAttempts, timeout));
    }

    private static RunningPod awaitGrant(AttendedJob job) {
        Optional<JobStatus> status = job.await(JobStatus::hasStarted);
        if (status.filter(JobStatus::hasStarted).filter(Salloc::holds).isEmpty()) {
            job.detach();
            throw new BadInputException("Job allocation " + job.id() + " has been revoked: "
                    + status.map(JobStatus::message).orElse("it was deleted"));
        }
        RunningPod pod = job.firstPod().orElseThrow(() -> new KubeException("job " + job.id() + " has lost its pod"));
        job.say("Granted job allocation " + job.id());
        return pod;
    }

    /** An allocation may have been long in coming, so it is kept even so, and each srun asks again. */
    private void open(AttendedJob job, RunningPod pod) {
        try {
            pod.prepareForSteps();
        } catch (KubeException failure) {
            shell.warn("srun may not get into job " + job.id() + ": " + failure.getMessage());
        }
    }

    private static boolean holds(JobStatus status) {
        return status.is(JobState.RUNNING);
    }

    private int attend(AttendedJob job, RunningPod pod, Process process, Optional<PosixSignal> killSignal) {
        AtomicBoolean settled = new AtomicBoolean();
        Thread.ofPlatform().name("allocation").daemon().start(() -> {
            try {
                Optional<JobStatus> end = job.await(status -> !holds(status));
                if (!settled.getAndSet(true)) {
                    job.detach();
                    job.say("Job allocation " + job.id() + " has been revoked. "
                            + end.map(JobStatus::message).orElse("It was deleted."));
                    if (killSignal.isPresent()) {
                        LocalCommand.signal(process, killSignal.get());
                    }
                }
            } catch (KubeException | IOException failure) {
                job.complain("job " + job.id() + " is no longer watched: " + failure.getMessage());
            }
        });
        int code = LocalCommand.awaitExit(process);
        if (!settled.getAndSet(true)) {
            job.say("Relinquishing job allocation " + job.id());
            release(job, pod, code);
        } else if (killSignal.isPresent() && PosixSignal.behind(code).equals(killSignal)) {
            return 1;
        }
        return code;
    }

    /** So the job completes or fails as the program did. If it cannot be told, it is cancelled. */
    private void release(AttendedJob job, RunningPod pod, int code) {
        try {
            new JobInput(new ByteArrayInputStream((code + "\n").getBytes(UTF_8))).sendTo(pod);
            job.detach();
        } catch (KubeException failure) {
            shell.warn("job " + job.id() + " cannot be told the exit code: " + failure.getMessage());
        }
    }
}
