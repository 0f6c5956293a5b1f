package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.Trial;
import dev.fairlead.array.JobArray;
import dev.fairlead.array.TaskSet;
import dev.fairlead.policy.Route;
import dev.fairlead.request.HostList;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.ReasonKind;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.Components;
import dev.fairlead.translation.JobFiles;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Moments;
import dev.fairlead.usage.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tries a job that has not been submitted, on schedulers of its own. Whatever looks at the queue runs under this
 * object's lock, one at a time. Every sbatch waits for {@link #admit}, which therefore takes neither that lock nor a
 * pass, and counts the queue only where a limit on submissions binds.
 */
final class Trials {
    private static final Duration BUDGET = Duration.ofSeconds(10);

    /** On an empty cluster any number will do. */
    private static final JobId ONLY_JOB = JobId.of(1);

    private final Scheduler alone = new Scheduler();
    private final Scheduler amongOthers = new Scheduler();

    /** Whether the job could ever run, and its owner may submit so many more. */
    Trial admit(BatchJob job, Moment moment) {
        var array = job.getSpec().array;
        TaskSet tasks = array == null
                ? TaskSet.of(0)
                : JobArray.parse(String.valueOf(array.getValue())).tasks();
        return admit(job, tasks, moment);
    }

    /** The same for some tasks of it. */
    Trial admit(BatchJob job, TaskSet tasks, Moment moment) {
        JobReading reading = JobReader.read(job, moment.rules());
        Trial alone = tryAlone(job, reading, moment);
        if (alone.refused() || !(reading instanceof JobReading.Accepted read)) {
            return alone;
        }
        return SubmitLimits.check(job, tasks, read, moment)
                .map(refusal -> new Trial(true, refusal.reason(), refusal.sentence(), null, null))
                .orElse(alone);
    }

    private Trial tryAlone(BatchJob job, JobReading reading, Moment moment) {
        Snapshot real = moment.snapshot();
        return switch (reading) {
            // On an empty cluster, any reason but capacity is a rule or a limit that the job alone breaks.
            case JobReading.Refused refused ->
                new Trial(
                        refused.reason().kind() != ReasonKind.CAPACITY,
                        refused.reason().word(),
                        refused.sentence(),
                        null,
                        null);
            case JobReading.Accepted read
            when missesDeadline(job, read, real.now()) ->
                new Trial(true, "DeadLine", "The job cannot end by its deadline.", null, null);
            case JobReading.Accepted read -> {
                String note = JobFiles.of(
                                job, read.routes().getFirst().partition().name(), moment.rules())
                        .note();
                WaitingJob waiting = waiting(job, read, ONLY_JOB, real.now(), moment);
                // It is tried within its reservation's window, so that it is not refused for being early.
                Instant when = real.reservations().stream()
                        .filter(each -> each.name().equals(waiting.reservation())
                                && each.start().isAfter(real.now()))
                        .map(each -> each.start())
                        .findFirst()
                        .orElse(real.now());
                Snapshot empty = new Snapshot(
                        when,
                        real.policy(),
                        Usage.NONE,
                        real.fairShare(),
                        real.nodes(),
                        real.reservations(),
                        List.of(),
                        List.of(waiting),
                        Map.of(),
                        real.pools().stream()
                                .map(pool -> pool.withBackoff(null))
                                .toList());
                yield decideAlone(empty) instanceof Decision.Wait wait
                        ? new Trial(
                                wait.reason().kind() != ReasonKind.CAPACITY,
                                wait.reason().word(),
                                wait.sentence(),
                                note,
                                null)
                        : new Trial(false, Reason.NONE.word(), "", note, null);
            }
        };
    }

    /** Slurm too takes these options where there is no topology. */
    static Optional<String> ignoredTopology(BatchJob job, Moment moment) {
        boolean isIgnored = moment.rules().policy().topology().isFlat()
                && Components.specs(job.getSpec()).stream()
                        .anyMatch(spec -> spec.switches != null || spec.segment != null);
        return isIgnored
                ? Optional.of("--switches and --segment are ignored: the SchedulingPolicy has no topology")
                : Optional.empty();
    }

    private Decision decideAlone(Snapshot empty) {
        synchronized (alone) {
            return alone.decide(empty, Plan.NONE).getFirst();
        }
    }

    /** When and where it would start, behind those that wait now. */
    synchronized Trial forecast(BatchJob job, Moment moment) {
        Trial admitted = admit(job, moment);
        if (admitted.refused() || !(JobReader.read(job, moment.rules()) instanceof JobReading.Accepted read)) {
            return admitted;
        }
        WaitingJob waiting = waiting(
                job, read, JobId.of(nextNumber(moment)), moment.snapshot().now(), moment);
        Snapshot snapshot = with(moment.snapshot(), waiting);
        Instant begin = begin(job, snapshot.now());
        return switch (decisionOn(
                waiting.id(), amongOthers.decide(snapshot, amongOthers.plan(snapshot, moment.plan(), BUDGET)))) {
            case Decision.Start start ->
                new Trial(
                        false,
                        Reason.NONE.word(),
                        "",
                        admitted.note(),
                        start(
                                waiting,
                                latest(snapshot.now(), begin),
                                start.partition(),
                                start.timeLimit(),
                                start.allocation().nodeNames(),
                                start.allocation().footprint().total()));
            case Decision.Wait wait ->
                new Trial(
                        false,
                        wait.reason().word(),
                        wait.sentence(),
                        admitted.note(),
                        planned(waiting, wait.forecast(), begin));
            case Decision.Preempt _ -> throw new IllegalStateException("a preemption is not a decision on the job");
        };
    }

    /** The decisions of a quick pass, in the order of the queue. */
    synchronized List<Decision> queue(Moment moment) {
        return amongOthers.decide(moment.snapshot(), moment.plan());
    }

    /** The start that a waiting job would get at once if it had this spec. */
    synchronized Optional<Decision.Start> startsNow(WaitingJob original, BatchJob changed, Moment moment) {
        if (!(JobReader.read(changed, moment.rules()) instanceof JobReading.Accepted read)) {
            return Optional.empty();
        }
        Snapshot snapshot = with(moment.snapshot(), waiting(changed, read, original.id(), original.eligible(), moment));
        return decisionOn(original.id(), amongOthers.decide(snapshot, moment.plan())) instanceof Decision.Start start
                ? Optional.of(start)
                : Optional.empty();
    }

    private static Trial.@Nullable Start planned(WaitingJob job, Decision.@Nullable Forecast forecast, Instant begin) {
        if (forecast == null) {
            return null;
        }
        Route route = job.routes().stream()
                .filter(each -> each.partition().name().equals(forecast.partition()))
                .findFirst()
                .orElseThrow();
        return start(
                job,
                latest(forecast.start(), begin),
                forecast.partition(),
                route.timeLimit(),
                forecast.nodes(),
                route.least().total());
    }

    private static Trial.Start start(
            WaitingJob job, Instant time, String partition, TimeLimit limit, List<String> nodes, Tres size) {
        return new Trial.Start(
                job.id().number(),
                time.getEpochSecond(),
                partition,
                job.payer().account(),
                job.payer().qos(),
                RowFields.seconds(limit),
                HostList.compress(nodes),
                RowFields.wholeCpus(size),
                size.asMap());
    }

    private static boolean missesDeadline(BatchJob job, JobReading.Accepted read, Instant now) {
        String deadline = job.getSpec().deadline;
        TimeLimit least = requireNonNullElse(
                JobReader.request(job).timeMin(), read.routes().getFirst().timeLimit());
        return deadline != null
                && begin(job, now)
                        .plusSeconds(least.isUnlimited() ? 0 : least.seconds())
                        .isAfter(Moments.parse(deadline, now));
    }

    private static Instant begin(BatchJob job, Instant now) {
        return latest(now, Moments.parse(requireNonNullElse(job.getSpec().begin, "now"), now));
    }

    private static Instant latest(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private static Decision decisionOn(JobId job, List<Decision> decisions) {
        return decisions.stream()
                .filter(each -> each.job().equals(job) && !(each instanceof Decision.Preempt))
                .findFirst()
                .orElseThrow();
    }

    private static WaitingJob waiting(BatchJob job, JobReading.Accepted read, JobId id, Instant since, Moment moment) {
        var programs = moment.rules().programs();
        return new WaitingJob(
                        id,
                        read.payer(),
                        read.routes(),
                        read.nice(),
                        since,
                        since,
                        read.nodeFilter(),
                        read.overhead(),
                        Set.of(),
                        read.grace().plus(programs.epilogTime(read.routes())),
                        job.getSpec().reservation)
                .withStartAllowance(moment.rules().startAllowance().plus(programs.prologTime(read.routes())));
    }

    private static Snapshot with(Snapshot real, WaitingJob job) {
        List<WaitingJob> waiting = Stream.concat(
                        real.waiting().stream().filter(other -> !other.id().equals(job.id())), Stream.of(job))
                .toList();
        return new Snapshot(
                real.now(),
                real.policy(),
                real.usage(),
                real.fairShare(),
                real.nodes(),
                real.reservations(),
                real.running(),
                waiting,
                real.healthChecks(),
                real.pools());
    }

    private static long nextNumber(Moment moment) {
        Stream<Long> stored = moment.jobs().stream().map(job -> requireNonNullElse(job.getStatus().id, 0L));
        return 1
                + Stream.concat(
                                stored,
                                moment.snapshot().waiting().stream()
                                        .map(job -> job.id().number()))
                        .max(Long::compare)
                        .orElse(0L);
    }
}
