package dev.fairlead.benchmark;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Topology;
import dev.fairlead.fairshare.FairTree;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Submission;
import dev.fairlead.policy.Weights;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.usage.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Racks of 18 nodes with 4 GPUs, 16 racks to a block, whose queue is first come, first served and never runs dry. */
final class RackedCluster {
    /** What the scheduler is told. */
    enum View {
        FLAT,
        LEVELS,
        LEVELS_AND_SEGMENTS
    }

    static final int RACK = 18;

    private static final int BLOCK = 16 * RACK;
    private static final Topology TOPOLOGY =
            new Topology(List.of(new Topology.Level("block", "block"), new Topology.Level("rack", "rack")));

    private record Busy(RunningJob job, int gpus, Instant end) {}

    private record Queued(TrainingStream.Job job, WaitingJob waiting) {}

    private final View view;
    private final Policy policy;
    private final List<Node> nodes;
    private final TrainingStream stream;
    private final Scheduler scheduler = new Scheduler();
    private final List<Busy> running = new ArrayList<>();
    private final Map<JobId, Queued> queue = new LinkedHashMap<>();
    private Plan plan = Plan.NONE;
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private long lastId;

    RackedCluster(int nodeCount, View view, TrainingStream stream) {
        this.view = view;
        this.stream = stream;
        policy = policyOf(view);
        nodes = IntStream.range(0, nodeCount)
                .mapToObj(i -> Node.named("n" + i)
                        .allocatable(144, 900_000)
                        .cards(4, "gb200", 190_000)
                        .labels(Map.of("block", "b" + i / BLOCK, "rack", "r" + i / RACK))
                        .build())
                .toList();
    }

    private static Policy policyOf(View view) {
        return Policy.builder()
                .partition(Partition.named("main").isDefault(true).build())
                .accounts(List.of(Account.open("lab")))
                .weights(Weights.NONE)
                .topology(view == View.FLAT ? Topology.FLAT : TOPOLOGY)
                .build();
    }

    static int rackOf(String node) {
        return Integer.parseInt(node.substring(1)) / RACK;
    }

    /** Lets a step of time pass, and starts what can start. Each start is reported with its nodes in rank order. */
    void step(int backlog, BiConsumer<TrainingStream.Job, List<String>> started) {
        now = now.plus(Duration.ofMinutes(TrainingStream.STEP_MINUTES));
        running.removeIf(busy -> !busy.end.isAfter(now));
        topUp(backlog);
        Snapshot snapshot =
                snapshotOf(policy, queue.values().stream().map(Queued::waiting).toList());
        plan = scheduler.plan(snapshot, plan, FullCluster.NO_BUDGET);
        for (Decision decision : scheduler.decide(snapshot, plan)) {
            if (decision instanceof Decision.Start start) {
                Queued queued = queue.remove(start.job());
                running.add(new Busy(
                        queued.waiting.started(start, now),
                        queued.job.nodes() * queued.job.gpusPerNode(),
                        now.plus(Duration.ofMinutes(queued.job.runMinutes()))));
                started.accept(queued.job, start.allocation().nodeNames());
            }
        }
    }

    void topUp(int backlog) {
        while (queue.size() < backlog) {
            JobId id = JobId.of(++lastId);
            TrainingStream.Job job = stream.next();
            queue.put(id, new Queued(job, admitted(id, job, policy, view)));
        }
    }

    private WaitingJob admitted(JobId id, TrainingStream.Job job, Policy rules, View told) {
        SbatchOptions options = SbatchOptions.parse(job.options(told == View.LEVELS_AND_SEGMENTS));
        Admitted admitted = (Admitted) rules.admit(Submission.of("alice", "default", options));
        return WaitingJob.of(id, admitted.payer(), admitted.routes(), now);
    }

    /** The share of the GPUs that jobs hold. */
    double occupancy() {
        return running.stream().mapToInt(Busy::gpus).sum() / (4.0 * nodes.size());
    }

    /** The same running and waiting jobs, as a scheduler with that view would have them. */
    Snapshot seenAs(View other) {
        Policy rules = policyOf(other);
        return snapshotOf(
                rules,
                queue.values().stream()
                        .map(each -> admitted(each.waiting.id(), each.job, rules, other))
                        .toList());
    }

    private Snapshot snapshotOf(Policy rules, List<WaitingJob> waiting) {
        return new Snapshot(
                now,
                rules,
                Usage.NONE,
                FairTree.rank(rules.accounts(), Usage.NONE),
                nodes,
                List.of(),
                running.stream().map(Busy::job).toList(),
                waiting);
    }
}
