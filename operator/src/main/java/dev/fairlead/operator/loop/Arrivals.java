package dev.fairlead.operator.loop;

import dev.fairlead.operator.store.JobNumbers;
import dev.fairlead.translation.job.Job;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ObjLongConsumer;

/**
 * Jobs that have no number yet. Those that came between two passes are numbered together, oldest first, so that a job
 * and those that it names as dependencies join the queue at once.
 */
final class Arrivals {
    private final JobNumbers numbers;
    private final Map<String, Job> latest = new HashMap<>();
    private final Deque<List<String>> batches = new ArrayDeque<>();
    private final List<Arrival> fresh = new ArrayList<>();

    private record Arrival(String uid, Instant submitted, long version) {}

    Arrivals(JobNumbers numbers) {
        this.numbers = numbers;
    }

    void add(Job job) {
        if (latest.put(job.uid(), job) == null) {
            fresh.add(new Arrival(job.uid(), job.submitted(), job.version()));
        }
    }

    Optional<Job> remove(String uid) {
        return Optional.ofNullable(latest.remove(uid));
    }

    /** Hands over each job for which a number is reserved. The others wait for a later pass. */
    void number(ObjLongConsumer<Job> numbered) {
        if (!fresh.isEmpty()) {
            fresh.sort(Comparator.comparing(Arrival::submitted).thenComparingLong(Arrival::version));
            batches.add(fresh.stream().map(Arrival::uid).toList());
            fresh.clear();
        }
        while (!batches.isEmpty() && number(batches.element(), numbered)) {
            batches.remove();
        }
    }

    private boolean number(List<String> batch, ObjLongConsumer<Job> numbered) {
        List<Job> jobs =
                batch.stream().map(latest::get).filter(Objects::nonNull).toList();
        OptionalLong first =
                numbers.take(jobs.stream().mapToLong(Arrivals::numbersFor).sum());
        if (first.isEmpty()) {
            return false;
        }
        long next = first.getAsLong();
        for (Job job : jobs) {
            latest.remove(job.uid());
            numbered.accept(job, next);
            next += numbersFor(job);
        }
        return true;
    }

    /** An array takes one for itself and one for each task. */
    static int numbersFor(Job job) {
        long number = job.number().orElse(0);
        return (int) (job.taskNumbers(number).end() - number);
    }
}
