package dev.fairlead.translation.live;

import dev.fairlead.api.BatchJob;
import dev.fairlead.fairshare.FairTree;
import dev.fairlead.priority.Multifactor;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Sizes;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.IdleCluster;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Job;
import dev.fairlead.usage.Ledger;
import dev.fairlead.usage.Usage;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The cluster as one pass saw it.
 *
 * @param reader reads a job under the rules
 * @param typed each job in its typed form
 */
public record Moment(
        Rulebook rules,
        Snapshot snapshot,
        Plan plan,
        Collection<BatchJob> jobs,
        Function<BatchJob, JobReading> reader,
        Function<BatchJob, Job> typed) {

    public Moment(
            Rulebook rules,
            Snapshot snapshot,
            Plan plan,
            Collection<BatchJob> jobs,
            Function<BatchJob, JobReading> reader) {
        this(rules, snapshot, plan, jobs, reader, Job::of);
    }

    /** The cluster that the resources describe, with no job in it. */
    public static Moment idle(Rulebook rules, List<dev.fairlead.cluster.Node> nodes, Instant now) {
        Ledger ledger = new Ledger(Usage.NONE);
        rules.importedUsage()
                .forEach((association, seconds) -> ledger.bringIn(rules.policy(), association, seconds, now));
        ledger.bringIn(rules.policy(), rules.importedBudgets(), now);
        Usage usage = ledger.usage(rules.policy(), now);
        Snapshot snapshot = new Snapshot(
                now,
                rules.policy(),
                usage,
                FairTree.rank(rules.policy().accounts(), usage),
                nodes,
                List.of(),
                List.of(),
                List.of(),
                Map.of(),
                rules.pools().with(nodes));
        return new Moment(rules, snapshot, Plan.NONE, List.of(), job -> JobReader.read(job, rules));
    }

    /** The idle cluster of these resources, with their Reservations. */
    public static Moment described(Collection<? extends HasMetadata> resources, Rulebook rules, Instant now) {
        Moment idle = idle(rules, IdleCluster.of(resources, rules.policy()), now);
        Snapshot free = idle.snapshot;
        var reservations = IdleCluster.reservations(resources, free).stream()
                .flatMap(reading -> Stream.ofNullable(reading.reservation()))
                .toList();
        return new Moment(rules, free.with(reservations), Plan.NONE, List.of(), idle.reader);
    }

    /** Reads one task under the rules. That is costly if an update has made it differ from others. */
    JobReading readingOf(BatchJob job, int task) {
        if (job.getStatus().updates == null || job.getStatus().updates.variants.size() == 1) {
            return reader.apply(job);
        }
        return typed.apply(job).variantOf(task).readUnder(rules);
    }

    /** Of all jobs, whether eligible or not. */
    public long waitingTasks() {
        return jobs.stream()
                .map(typed)
                .mapToLong(job -> job.tasks().waiting().size())
                .sum();
    }

    long now() {
        return snapshot.now().getEpochSecond();
    }

    Multifactor multifactor() {
        return Sizes.of(snapshot.nodesAtFullSize(), rules.policy()).multifactor(rules.policy(), snapshot.fairShare());
    }
}
