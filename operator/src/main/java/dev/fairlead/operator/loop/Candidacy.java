package dev.fairlead.operator.loop;

import dev.fairlead.array.TaskSet;
import dev.fairlead.operator.lifecycle.WaitStatus;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What the scheduling thread has worked out about a job that waits. It is kept for as long as it holds. */
final class Candidacy {
    /** What the latest check said of its tasks, if it has been updated. */
    WaitStatus.OfTasks ofTasks = WaitStatus.OfTasks.NONE;

    /** Those of its variants, by their tasks. They are dropped whenever the job is read again. */
    private Map<TaskSet, JobReading> variantReadings = Map.of();

    private volatile @Nullable JobReading reading;
    private @Nullable Rulebook readUnder;
    private boolean outdated;
    private @Nullable Instant eligibleSince;
    private List<WaitingJob> offered = List.of();
    private Duration epilogTime = Duration.ZERO;

    /** Whether the offer was made from the latest reading. */
    private boolean current;

    private Decision.@Nullable Wait answer;
    private long answeredInPass;
    private PreemptionVetoes.@Nullable Veto veto;

    /** Drops what the job's latest version outdates. */
    void follow(Job before, Job latest) {
        outdated |= !before.readsAs(latest);
        if (before.revision() != latest.revision()) {
            answer = null;
            current = false;
        }
        if (before.eligible().isPresent() && !before.eligible().equals(latest.eligible())) {
            eligibleSince = null;
        }
        if (before.revision() != latest.revision() || !before.backoff().equals(latest.backoff())) {
            veto = null;
        }
        if (latest.tasks().waiting().isEmpty()) {
            // Otherwise each finished job would keep the whole policy of its day.
            readUnder = null;
            reading = latest.end().isPresent() ? null : reading;
        }
    }

    /** Reads the job, unless it has been read under these rules. */
    JobReading read(Job job, Rulebook rules) {
        JobReading read = reading;
        if (read == null || outdated || !rules.equals(readUnder)) {
            JobReading fresh = job.readUnder(rules);
            // Storing its defaults changes nothing, and a new reading would be a second copy beside that in core's
            // caches.
            if (read == null || !rules.equals(readUnder) || !fresh.equals(read)) {
                read = fresh;
                current = false;
            }
            reading = read;
            variantReadings = job.hasVariants() ? new HashMap<>() : Map.of();
            current &= !job.hasVariants();
            readUnder = rules;
            outdated = false;
        }
        return read;
    }

    /** Reads a variant of the job that has just been read. */
    JobReading readVariant(Job variant, Rulebook rules) {
        return variantReadings.computeIfAbsent(variant.variantTasks(), _ -> variant.readUnder(rules));
    }

    /** For any thread. */
    Optional<JobReading> lastReading() {
        return Optional.ofNullable(reading);
    }

    /** The tasks that are in the waiting list. */
    List<WaitingJob> offered() {
        return offered;
    }

    /** Offers these tasks. One that is offered as before stays the same object, which core's caches rely on. */
    void offer(
            long number,
            Job job,
            int[] tasks,
            IntFunction<JobReading.Accepted> readings,
            Set<String> avoid,
            Duration startAllowance,
            Duration epilogTime,
            Instant now) {
        if (eligibleSince == null) {
            eligibleSince = job.eligible().orElse(now.truncatedTo(ChronoUnit.SECONDS));
        }
        Map<JobId, WaitingJob> known = new HashMap<>();
        for (WaitingJob task : offered) {
            if (current
                    && task.eligible().equals(eligibleSince)
                    && task.avoid().equals(avoid)
                    && task.mayPreempt() == (veto == null)
                    && this.epilogTime.equals(epilogTime)
                    && task.startAllowance().equals(startAllowance)) {
                known.put(task.id(), task);
            }
        }
        List<WaitingJob> next = new ArrayList<>(tasks.length);
        for (int task : tasks) {
            JobId id = job.terms().array() == null ? JobId.of(number) : JobId.of(number, task);
            WaitingJob same = known.get(id);
            JobReading.Accepted read = readings.apply(task);
            next.add(
                    same != null
                            ? same
                            : new WaitingJob(
                                    id,
                                    read.payer(),
                                    read.routes(),
                                    read.nice(),
                                    job.submitted(),
                                    eligibleSince,
                                    read.nodeFilter(),
                                    read.overhead(),
                                    avoid,
                                    read.grace().plus(epilogTime),
                                    job.variantOf(task).reservation().orElse(null),
                                    veto == null,
                                    startAllowance));
        }
        offered = List.copyOf(next);
        this.epilogTime = epilogTime;
        current = true;
    }

    /** How much of the offered tasks' grace is for their epilogs. */
    Duration epilogTime() {
        return epilogTime;
    }

    /** Offers nothing, while the job's age goes on accruing. */
    void withdraw() {
        offered = List.of();
        answer = null;
    }

    /** Offers nothing, and its age begins anew. */
    void suspend() {
        withdraw();
        eligibleSince = null;
    }

    /** Set while nobody may be preempted for the job. */
    PreemptionVetoes.@Nullable Veto veto() {
        return veto;
    }

    void setVeto(PreemptionVetoes.@Nullable Veto next) {
        veto = next;
    }

    /** Why core last left the job waiting. */
    Optional<Decision.Wait> answer() {
        return Optional.ofNullable(answer);
    }

    /**
     * Notes core's answer, and tells whether it is news. Answers come in queue order, so of an array's the first in each
     * pass counts.
     */
    boolean noteAnswer(Decision.Wait wait, long pass) {
        if (answeredInPass == pass) {
            return false;
        }
        answeredInPass = pass;
        Decision.Wait before = answer;
        if (before != null
                && before.reason().equals(wait.reason())
                && before.sentence().equals(wait.sentence())
                && Objects.equals(before.forecast(), wait.forecast())) {
            return false;
        }
        answer = wait;
        return true;
    }
}
