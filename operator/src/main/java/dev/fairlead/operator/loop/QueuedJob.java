package dev.fairlead.operator.loop;

import dev.fairlead.array.TaskSet;
import dev.fairlead.operator.loop.PendingDecisions.Proposal;
import dev.fairlead.operator.usage.Run;
import dev.fairlead.policy.Policy;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.job.Assignment;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A numbered job as the scheduling thread knows it: its latest version, and the decisions that it has yet to store. */
final class QueuedJob {
    final long number;

    /** The offer to core of its waiting tasks. */
    final Candidacy candidacy = new Candidacy();

    private Job job;
    private List<Run> runs = List.of();
    private Map<Integer, Instant> preempted = Map.of();
    private int lastAttempt;
    private Instant setAsideUntil = Instant.MIN;

    QueuedJob(long number, Job job) {
        this.number = number;
        this.job = job;
        update(job);
    }

    Job job() {
        return job;
    }

    /** As its stored status has it, so including tasks whose start is only proposed. */
    TaskSet waiting() {
        return job.isDeleted() ? TaskSet.NONE : job.tasks().waiting();
    }

    /** Its attempts, stored or proposed. One that has not changed stays the same object, which core's caches rely on. */
    List<Run> runs() {
        return runs;
    }

    Stream<Run> activeRunsOf(JobId task) {
        return runs.stream().filter(run -> run.isActive() && run.job().id().equals(task));
    }

    boolean hasNeverRun() {
        return runs.isEmpty() && waiting().equals(job.tasks().all());
    }

    Instant setAsideUntil() {
        return setAsideUntil;
    }

    void update(Job latest) {
        candidacy.follow(job, latest);
        boolean sameOwner = job.owner().equals(latest.owner());
        job = latest;
        lastAttempt = Math.max(lastAttempt, Math.max(job.lastAttempt(), job.lastAttemptBeforeRestore()));
        Map<Integer, Run> known = new HashMap<>();
        runs.forEach(run -> known.put(run.attempt().number(), run));
        Stream<Attempt> proposed = runs.stream().map(Run::attempt).filter(this::isProposed);
        runs = List.copyOf(Stream.concat(job.attempts().stream(), proposed)
                .map(attempt -> {
                    Run run = known.get(attempt.number());
                    return sameOwner && run != null && run.attempt().equals(attempt) ? run : run(attempt);
                })
                .toList());
        if (runs.stream().noneMatch(Run::isActive)) {
            preempted = Map.of();
        }
    }

    /** The start holds its resources from now on. */
    Attempt propose(Decision.Start start, WaitingJob task, Policy policy, Instant now) {
        Attempt attempt = Attempt.of(++lastAttempt, start, task, candidacy.epilogTime(), policy, now);
        runs = Stream.concat(runs.stream(), Stream.of(run(attempt))).toList();
        return attempt;
    }

    /** Drops those of the starts that its stored status does not hold, and tells whether there were any. */
    boolean withdraw(List<Proposal> starts) {
        Set<Integer> numbers =
                starts.stream().map(start -> start.attempt().number()).collect(Collectors.toSet());
        int before = runs.size();
        runs = List.copyOf(runs.stream()
                .filter(run -> !(isProposed(run.attempt())
                        && numbers.contains(run.attempt().number())))
                .toList());
        return runs.size() < before;
    }

    /** A victim counts as ending from the moment that it is chosen, so that no more are chosen in its place. */
    void preempt(Attempt victim, Instant endingBy) {
        preempted = new HashMap<>(preempted);
        preempted.put(victim.number(), endingBy);
        runs = runs.stream()
                .map(run -> run.attempt().number() == victim.number() ? run(run.attempt()) : run)
                .toList();
    }

    void setAside(Instant until) {
        setAsideUntil = until;
    }

    private boolean isProposed(Attempt attempt) {
        return attempt.number() > job.lastAttempt();
    }

    private Run run(Attempt attempt) {
        Assignment given = attempt.assignment();
        var running = new RunningJob(
                new JobId(number, attempt.task()),
                given.payer(job),
                given.partition(),
                given.allocation(),
                given.overhead(),
                attempt.start().orElse(given.time()),
                attempt.timeLimit(),
                attempt.timeToLeave(),
                attempt.leftBy().orElse(preempted.get(attempt.number())));
        return new Run(
                job.uid(),
                attempt,
                running.starting(given.startWindow())
                        .priced(given.price())
                        .withFirstVictim(attempt.preemptibleFor().isPresent()));
    }
}
