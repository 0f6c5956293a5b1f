package dev.fairlead.cli.submit;

import dev.fairlead.api.JobState;
import dev.fairlead.cli.access.RunningPod;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.session.JobPods;
import dev.fairlead.cli.session.JobRequests;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.ReasonKind;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A job that lives no longer than its srun or salloc. Closing it cancels it, and so does the end of the process. */
final class AttendedJob implements AutoCloseable {
    private final Shell shell;
    private final String command;
    private final NewJob.Submitted job;
    private final boolean quiet;
    private final Set<Reason> said = ConcurrentHashMap.newKeySet();
    private boolean isOver;

    AttendedJob(Shell shell, String command, NewJob.Submitted job, boolean quiet) {
        this.shell = shell;
        this.command = command;
        this.job = job;
        this.quiet = quiet;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    long id() {
        return job.id();
    }

    /** Says each reason for which the job waits once. Returns the status that passes or ends it, unless it is gone. */
    Optional<JobStatus> await(Predicate<JobStatus> test) {
        return job.await(status -> {
            if (waits(status) && said.add(status.reason())) {
                say("job " + id() + " queued and waiting (" + status.reason() + "): " + status.message());
            }
            return test.test(status);
        });
    }

    /** Whether it passes the test, ends or goes within that time. */
    boolean reaches(Predicate<JobStatus> test, Duration timeout) {
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        Thread.ofPlatform().name("job watch").daemon().start(() -> {
            try {
                await(test);
                reached.complete(true);
            } catch (KubeException failure) {
                complain("job " + id() + " cannot be watched: " + failure.getMessage());
                reached.complete(false);
            }
        });
        return reached.completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    static boolean waits(JobStatus status) {
        return status.is(JobState.PENDING) && status.reason().kind() != ReasonKind.NONE;
    }

    JobPods pods() {
        return new JobPods(job.session().kube(), job.session().kube().namespace(), id());
    }

    Optional<RunningPod> firstPod() {
        return pods().startedPod(null, 0).map(pod -> new RunningPod(job.session(), job.path(), pod));
    }

    void say(String message) {
        if (!quiet) {
            shell.err().println(Printable.of(command + ": " + message));
        }
    }

    void complain(String message) {
        shell.err().println(Printable.of(command + ": error: " + message));
    }

    /** After this, closing cancels nothing: the job has ended, is about to, or is meant to stay. */
    synchronized void detach() {
        isOver = true;
    }

    /** One thread's cancel holds up the other, so that the process does not end under it. */
    @Override
    public synchronized void close() {
        if (!isOver) {
            isOver = true;
            try {
                new JobRequests(job.session()).send(job.path(), "cancel");
                shell.err().println(command + ": job " + id() + " is cancelled");
            } catch (KubeException failure) {
                complain("job " + id() + " could not be cancelled: " + failure.getMessage());
            }
        }
    }
}
