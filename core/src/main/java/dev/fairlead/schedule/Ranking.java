package dev.fairlead.schedule;

import dev.fairlead.priority.Multifactor;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * All that decides a job's place in the queue, as it was at one moment. A job that arrives later is ranked as of that
 * moment too, so that it does not pass an older job whose priority has not been raised since.
 */
final class Ranking {
    private final PreparedPolicy rules;
    private final Preemptors preemptors;
    private final Multifactor multifactor;
    private final long moment;
    private final Map<String, Integer> precedences = new HashMap<>();

    Ranking(PassInput input, Preemptors preemptors) {
        this.preemptors = preemptors;
        rules = input.rules();
        multifactor = rules.sizes().multifactor(rules.policy(), input.snapshot().fairShare());
        moment = input.now();
    }

    /** Whether nothing but time and fair share has changed since. */
    boolean holdsFor(PassInput input, Preemptors present) {
        return rules.version() == input.rules().version() && preemptors.equals(present);
    }

    /** Gives the job's entries, one for each partition in which it waits. */
    void rank(WaitingEntry queued, Consumer<QueueEntry> entries) {
        WaitingJob job = queued.job;
        PartitionChoice held = preemptors.choiceOf(queued);
        long rank = held == null ? 0 : 1;
        rank = rank << 16 | precedences.computeIfAbsent(job.payer().qos(), rules.peckingOrder()::precedence);
        rank = rank << 1 | (job.reservation() == null ? 0 : 1);
        Duration age = Duration.ofSeconds(Math.max(0, moment - job.eligible().getEpochSecond()));
        for (PartitionChoice choice : held == null ? queued.choices : List.of(held)) {
            entries.accept(new QueueEntry(
                    queued,
                    choice,
                    choice.request(),
                    choice.preferred() == null ? null : choice.preferred().request(),
                    held != null,
                    (rank << Integer.SIZE) + choice.route().partition().priorityTier(),
                    multifactor.priority(job.payer(), choice.route(), job.nice(), age),
                    job.submitted().toEpochMilli()));
        }
    }
}
