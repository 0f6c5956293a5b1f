package dev.fairlead.simulation;

import dev.fairlead.cluster.Node;
import dev.fairlead.policy.Admission;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Submission;
import dev.fairlead.preempt.PeckingOrder;
import dev.fairlead.preempt.PeckingOrder.Standing;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.simulation.History.Ending;
import dev.fairlead.simulation.History.PoolNode;
import dev.fairlead.simulation.History.Run;
import dev.fairlead.simulation.History.Unstarted;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands in for the operator and the kubelets: it holds the jobs, and carries out decisions without delay or fail. */
final class SimulatedCluster {
    private static final class Queued {
        final TraceJob trace;
        final WaitingJob job;

        @Nullable
        Instant forecast;

        Decision.@Nullable Wait lastWait;

        Queued(TraceJob trace, WaitingJob job) {
            this.trace = trace;
            this.job = job;
        }
    }

    private record Busy(Queued from, RunningJob job, Run run, boolean requeue) {}

    private final Policy policy;
    private final UsageMeter meter;
    private final Map<Submission, Admission> admissions = new HashMap<>();
    private final Map<JobId, Queued> queue = new LinkedHashMap<>();
    private final Map<JobId, Busy> busy = new LinkedHashMap<>();
    private final TreeSet<Busy> byEnd = new TreeSet<>(
            Comparator.<Busy, Instant>comparing(each -> each.run.end()).thenComparing(each -> each.job.id()));
    private final List<Run> runs = new ArrayList<>();
    private final List<Unstarted> refused = new ArrayList<>();
    private final PeckingOrder order;
    private final TreeSet<Instant> exemptionEnds = new TreeSet<>();
    private long lastId;

    SimulatedCluster(Policy policy, UsageMeter meter) {
        this.policy = policy;
        this.meter = meter;
        order = new PeckingOrder(policy);
    }

    void submit(TraceJob trace) {
        switch (admissions.computeIfAbsent(trace.submission(), policy::admit)) {
            case Refusal refusal -> refused.add(new Unstarted(trace, refusal.reason(), refusal.sentence()));
            case Admitted admitted ->
                enqueue(
                        trace,
                        WaitingJob.of(JobId.of(++lastId), admitted.payer(), admitted.routes(), trace.submitted()));
        }
    }

    private void enqueue(TraceJob trace, WaitingJob job) {
        queue.put(job.id(), new Queued(trace, job));
    }

    void carryOut(Decision decision, List<Node> nodes, Instant now) {
        Queued queued = Objects.requireNonNull(queue.get(decision.job()));
        switch (decision) {
            case Decision.Start start -> start(queued, start, nodes, now);
            case Decision.Preempt preempt -> preempt.victims().forEach(victim -> stop(victim, now));
            case Decision.Wait wait -> {
                queued.lastWait = wait;
                if (queued.forecast == null && wait.forecast() != null) {
                    queued.forecast = wait.forecast().start();
                }
            }
        }
    }

    private void start(Queued queued, Decision.Start start, List<Node> nodes, Instant now) {
        queue.remove(start.job());
        long needed = queued.trace.runTime().toSeconds();
        long allowed = start.timeLimit().seconds();
        Tres held = policy.billingOf(start.partition())
                .addedTo(start.allocation().footprint().total());
        Instant end = now.plusSeconds(Math.min(needed, allowed));
        Ending ending = needed > allowed ? Ending.TIMED_OUT : Ending.COMPLETED;
        Run run = new Run(
                queued.trace,
                queued.job.payer(),
                queued.job.eligible(),
                queued.forecast,
                now,
                end,
                held,
                start.backfilled(),
                ending,
                DomainsSpanned.countsOf(start.allocation(), policy.topology(), nodes));
        hold(new Busy(queued, queued.job.started(start, now), run, false));
        meter.change(run.payer(), start.partition(), held, 1, now);
        Standing standing = new Standing(start.partition(), run.payer().qos());
        Instant exemptUntil = now.plus(order.termsOf(standing).exemptTime());
        if (!order.isOff() && exemptUntil.isAfter(now) && exemptUntil.isBefore(end)) {
            exemptionEnds.add(exemptUntil);
        }
    }

    private void stop(Decision.Victim victim, Instant now) {
        Busy old = Objects.requireNonNull(busy.get(victim.job()));
        Instant end = now.plus(victim.grace());
        Run run = old.run;
        boolean cutShort = end.isBefore(run.end());
        if (cutShort) {
            run = new Run(
                    run.job(),
                    run.payer(),
                    run.queued(),
                    run.forecast(),
                    run.start(),
                    end,
                    run.held(),
                    run.backfilled(),
                    Ending.PREEMPTED,
                    run.domains());
        }
        byEnd.remove(old);
        hold(new Busy(old.from, old.job.endingBy(end), run, cutShort && victim.requeue()));
    }

    private void hold(Busy job) {
        busy.put(job.job.id(), job);
        byEnd.add(job);
    }

    /** A job that is requeued starts again from the beginning. */
    void endUntil(Instant now) {
        exemptionEnds.headSet(now, true).clear();
        while (!byEnd.isEmpty() && !byEnd.first().run.end().isAfter(now)) {
            Busy ended = byEnd.removeFirst();
            Run run = ended.run;
            busy.remove(ended.job.id());
            runs.add(run);
            meter.change(run.payer(), ended.job.partition(), run.held(), -1, run.end());
            if (ended.requeue) {
                enqueue(run.job(), WaitingJob.of(ended.job.id(), run.payer(), ended.from.job.routes(), run.end()));
            }
        }
    }

    Optional<Instant> nextEnd() {
        return byEnd.isEmpty()
                ? Optional.empty()
                : Optional.of(byEnd.first().run.end());
    }

    /** When a running job next becomes one that may be preempted. */
    Optional<Instant> nextExemptionEnd() {
        return exemptionEnds.stream().findFirst();
    }

    /** What the waiting jobs were last told. */
    Stream<Decision.Forecast> forecasts() {
        return queue.values().stream()
                .flatMap(each -> Stream.ofNullable(each.lastWait))
                .flatMap(wait -> Stream.ofNullable(wait.forecast()));
    }

    boolean hasQueue() {
        return !queue.isEmpty();
    }

    int settled() {
        return runs.size() + refused.size();
    }

    List<WaitingJob> waiting() {
        return queue.values().stream().map(each -> each.job).toList();
    }

    List<RunningJob> running() {
        return busy.values().stream().map(Busy::job).toList();
    }

    History history(Tres capacity, List<PoolNode> poolNodes) {
        List<Unstarted> unstarted = new ArrayList<>(refused);
        for (Queued left : queue.values()) {
            Decision.Wait wait = Objects.requireNonNull(left.lastWait);
            unstarted.add(new Unstarted(left.trace, wait.reason().word(), wait.sentence()));
        }
        return new History(policy, capacity, runs, unstarted, poolNodes);
    }
}
