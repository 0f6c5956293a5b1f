package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.WorkloadAnnotations;
import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.fairshare.FairShare;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Association;
import dev.fairlead.priority.Factors;
import dev.fairlead.request.Cards;
import dev.fairlead.request.Demand;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Memory;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out why one job waits: who is ahead and why, what is in its way, and what smaller request would start now. */
final class Explainer {
    private static final int MOST_SHOWN = 5;

    private final Moment moment;
    private final Trials trials;
    private final QueueRows rows;
    private final Map<Long, BatchJob> byNumber = new HashMap<>();

    Explainer(Moment moment, Trials trials) {
        this.moment = moment;
        this.trials = trials;
        this.rows = new QueueRows(moment);
        moment.jobs().forEach(job -> Optional.ofNullable(job.getStatus().id).ifPresent(id -> byNumber.put(id, job)));
    }

    Explanation explain(JobQuery query) {
        if (query.values(JobQuery.Filter.JOB).size() != 1) {
            throw new BadQueryException("job: name one job");
        }
        JobRow row = rows.matching(query.inAnyState().with(JobQuery.Flag.DETAIL)).stream()
                .min(JobRows.mostTellingFirst())
                .orElseThrow(() ->
                        new NotFoundException("there is no job " + String.join("", query.values(JobQuery.Filter.JOB))));
        BatchJob whole = byNumber.get(row.id());
        int task = RowFields.firstTask(row);
        Job variant = whole == null ? null : moment.typed().apply(whole).variantOf(task);
        WaitingJob waiting = moment.snapshot().waiting().stream()
                .filter(each -> each.id().number() == row.id())
                .filter(each -> variant != null
                        && variant.variantTasks().contains(each.id().task().orElse(0)))
                .min(Comparator.comparing(WaitingJob::id))
                .orElse(null);
        if (whole == null
                || variant == null
                || waiting == null
                || row.state() != SlurmState.PENDING
                || !(moment.readingOf(whole, task) instanceof JobReading.Accepted read)) {
            return new Explanation(moment.now(), row, null, List.of(), 0, List.of(), List.of(), List.of());
        }
        BatchJob job = variant.resource();

        Set<String> partitions =
                read.routes().stream().map(route -> route.partition().name()).collect(toSet());
        Set<Long> rivals = moment.snapshot().waiting().stream()
                .filter(other -> other.routes().stream()
                        .anyMatch(route -> partitions.contains(route.partition().name())))
                .map(other -> other.id().number())
                .collect(toSet());
        List<Long> ahead = trials.queue(moment).stream()
                .map(decision -> decision.job().number())
                .takeWhile(number -> number != row.id())
                .filter(rivals::contains)
                .distinct()
                .toList();
        return new Explanation(
                moment.now(),
                row,
                QueueRows.points(factors(job, read)),
                moment.snapshot().fairShare().explain(read.payer().association()),
                ahead.size(),
                ahead.stream()
                        .limit(MOST_SHOWN)
                        .flatMap(number -> rival(byNumber.get(number), job, read))
                        .toList(),
                new Reason(row.reason()).equals(Reason.LICENSES) ? licenseHolders(waiting) : inTheWay(row),
                alternatives(job, waiting));
    }

    private Stream<Explanation.Rival> rival(@Nullable BatchJob other, BatchJob job, JobReading.Accepted read) {
        if (other == null || !(moment.reader().apply(other) instanceof JobReading.Accepted theirs)) {
            return Stream.empty();
        }
        String because = because(factors(other, theirs), theirs, factors(job, read), read);
        return rows.rowsOf(other, false).current().stream()
                .filter(row -> row.state() == SlurmState.PENDING)
                .limit(1)
                .map(row -> new Explanation.Rival(row, because));
    }

    private String because(Factors theirs, JobReading.Accepted other, Factors own, JobReading.Accepted job) {
        if (other.routes().getFirst().partition().priorityTier()
                > job.routes().getFirst().partition().priorityTier()) {
            return "Its partition has a higher tier.";
        }
        if (theirs.priority() <= own.priority()) {
            return theirs.priority() == own.priority()
                    ? "It has the same priority, and came first."
                    : "It has a reservation, or may preempt.";
        }
        Map<String, Double> leads = new TreeMap<>(Map.of(
                "age", theirs.age() - own.age(),
                "its association's priority", theirs.association() - own.association(),
                "fair share", theirs.fairShare() - own.fairShare(),
                "size", theirs.jobSize() - own.jobSize(),
                "its partition", theirs.partition() - own.partition(),
                "its QOS", theirs.qos() - own.qos(),
                "the resources that it asks for", sum(theirs.tres()) - sum(own.tres()),
                "a lower nice value", (double) own.nice() - theirs.nice()));
        Map.Entry<String, Double> most = Collections.max(leads.entrySet(), Map.Entry.comparingByValue());
        String sentence = "It has " + Math.round(most.getValue()) + " more points for " + most.getKey();
        return sentence
                + (most.getKey().equals("fair share")
                        ? ": "
                                + parting(
                                        other.payer().association(), job.payer().association())
                        : ".");
    }

    /** Fair Tree ranks two members at the level at which their branches part. */
    private String parting(Association theirs, Association own) {
        AccountTree accounts = moment.rules().policy().accounts();
        List<String> theirLine = accounts.lineage(theirs.account()).reversed().stream()
                .map(each -> each.name())
                .toList();
        List<String> ownLine = accounts.lineage(own.account()).reversed().stream()
                .map(each -> each.name())
                .toList();
        int level = 1;
        while (level < Math.min(theirLine.size(), ownLine.size())
                && theirLine.get(level).equals(ownLine.get(level))) {
            level++;
        }
        return "within " + ownLine.get(level - 1) + ", " + branch(theirs, theirLine, level) + " and "
                + branch(own, ownLine, level) + ".";
    }

    private String branch(Association member, List<String> line, int level) {
        FairShare tree = moment.snapshot().fairShare();
        OptionalDouble levelFs = (level < line.size() ? tree.standing(line.get(level)) : tree.standing(member))
                .map(standing -> standing.levelFs())
                .orElse(OptionalDouble.of(Double.POSITIVE_INFINITY));
        String figure = levelFs.isEmpty()
                ? "its parent's shares"
                : Double.isInfinite(levelFs.getAsDouble())
                        ? "no usage"
                        : String.format(Locale.ROOT, "Level FS %.3f", levelFs.getAsDouble());
        return (level < line.size() ? "account " + line.get(level) : member.member()) + " has " + figure;
    }

    private List<JobRow> licenseHolders(WaitingJob job) {
        Set<String> wanted =
                job.routes().getFirst().jobWide().licenses().asMap().keySet();
        return moment.snapshot().running().stream()
                .filter(other -> wanted.stream().anyMatch(other.allocation().licenses()::has))
                .sorted(Comparator.comparing(RunningJob::id))
                .limit(MOST_SHOWN)
                .flatMap(other -> rows
                        .matching(JobQuery.ALL.with(
                                JobQuery.Filter.JOB, other.id().toString()))
                        .stream())
                .filter(other -> other.nodeList() != null)
                .toList();
    }

    private List<JobRow> inTheWay(JobRow row) {
        if (row.plannedNodes() == null) {
            return List.of();
        }
        long planned = requireNonNullElse(row.start(), Long.MAX_VALUE);
        ToLongFunction<JobRow> end = other ->
                other.start() == null || other.timeLimit() == null ? Long.MAX_VALUE : other.start() + other.timeLimit();
        return rows.matching(JobQuery.ALL.with(JobQuery.Filter.NODE, row.plannedNodes())).stream()
                .filter(other -> end.applyAsLong(other) <= planned)
                .sorted(Comparator.comparingLong(end).reversed())
                .limit(MOST_SHOWN)
                .toList();
    }

    private List<Explanation.Alternative> alternatives(BatchJob job, WaitingJob waiting) {
        List<Explanation.Alternative> found = new ArrayList<>();
        String time = job.getSpec().workload == null ? "--time=" : "the annotation " + WorkloadAnnotations.TIME + "=";
        trials.startsNow(waiting, changed(job, spec -> spec.timeMin = new IntOrString(1)), moment)
                .filter(start -> waiting.routes().getFirst().timeLimit().exceeds(start.timeLimit()))
                .ifPresent(start -> found.add(
                        alternative(time + TimeLimit.ofMinutes(start.timeLimit().seconds() / 60), start)));
        // No one option of sbatch gives the size of a job of pod sets.
        if (!waiting.routes().getFirst().podSets().isEmpty()) {
            return found;
        }
        Demand demand = waiting.routes().getFirst().demand();
        largest(
                        job,
                        waiting,
                        demand.minNodes(),
                        nodes -> "--nodes=" + nodes,
                        (spec, nodes) -> spec.nodes = new IntOrString(nodes))
                .ifPresent(found::add);
        if (demand.cards().counts().size() == 1 && demand.cards().per() != Cards.Per.TASK) {
            Gres cards = demand.cards().counts().getFirst();
            String type = cards.type() == null ? "" : cards.type() + ":";
            boolean inAll = demand.cards().per() == Cards.Per.JOB;
            String prefix = inAll ? "--gpus=" + type : "--gres=" + cards.name() + ":" + type;
            largest(job, waiting, (int) cards.count(), count -> prefix + count, (spec, count) -> {
                        spec.gpus = inAll ? new IntOrString(type + count) : null;
                        spec.gpusPerNode = null;
                        spec.gres = Stream.concat(
                                        spec.gres.stream()
                                                .filter(gres ->
                                                        !Gres.parse(gres).name().equals(cards.name())),
                                        inAll ? Stream.empty() : Stream.of(cards.name() + ":" + type + count))
                                .toList();
                    })
                    .ifPresent(found::add);
        }
        largest(
                        job,
                        waiting,
                        demand.cpusPerTask(),
                        cpus -> "--cpus-per-task=" + cpus,
                        (spec, cpus) -> spec.cpusPerTask = cpus)
                .ifPresent(found::add);
        if (demand.memory().per() == Memory.Per.NODE) {
            largest(
                            job,
                            waiting,
                            (int) (demand.memory().mib() >> 10),
                            gib -> "--mem=" + gib + "G",
                            (spec, gib) -> spec.memory = new IntOrString(gib + "Gi"))
                    .ifPresent(found::add);
        }
        return found;
    }

    /** The most below what it asks for with which the job would start now, by bisection. */
    private Optional<Explanation.Alternative> largest(
            BatchJob job,
            WaitingJob waiting,
            int asked,
            IntFunction<String> option,
            ObjIntConsumer<BatchJobSpec> change) {
        Optional<Explanation.Alternative> best = Optional.empty();
        for (int fits = 0, fails = asked; fails - fits > 1; ) {
            int tried = fits == 0 ? 1 : (fits + fails) >>> 1;
            Optional<Decision.Start> start =
                    trials.startsNow(waiting, changed(job, spec -> change.accept(spec, tried)), moment);
            if (start.isPresent()) {
                best = Optional.of(alternative(option.apply(tried), start.get()));
                fits = tried;
            } else {
                fails = tried;
            }
        }
        return best;
    }

    private static BatchJob changed(BatchJob job, Consumer<BatchJobSpec> change) {
        BatchJob copy = Serialization.clone(job);
        change.accept(copy.getSpec());
        return copy;
    }

    private static Explanation.Alternative alternative(String option, Decision.Start start) {
        return new Explanation.Alternative(
                option, HostList.compress(start.allocation().nodeNames()));
    }

    private Factors factors(BatchJob job, JobReading.Accepted read) {
        return rows.factors(job, read, read.routes().getFirst());
    }

    private static double sum(Tres points) {
        return points.asMap().values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
