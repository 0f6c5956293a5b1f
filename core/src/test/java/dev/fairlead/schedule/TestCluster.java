package dev.fairlead.schedule;

import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.cluster.Resources;
import dev.fairlead.fairshare.FairTree;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Submission;
import dev.fairlead.policy.Weights;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.schedule.TestJob.State;
import dev.fairlead.usage.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Stands in for the operator, under a clock of its own: after every change it asks the scheduler, and does as it is
 * told. All jobs have one priority unless a test says otherwise, so they queue in the order of their submission.
 */
final class TestCluster {
    /** One way of asking the scheduler for a quick pass. */
    interface QuickPass {
        List<Decision> run(Scheduler scheduler, Snapshot snapshot, Plan plan);
    }

    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Map<String, Reservation> reservations = new LinkedHashMap<>();
    private final Map<String, Instant> healthChecks = new HashMap<>();
    private final Map<String, NodePool> pools = new LinkedHashMap<>();
    private final List<TestJob> jobs = new ArrayList<>();
    private final Map<JobId, TestJob> byId = new HashMap<>();
    private final Policy.Builder rules;
    private Policy policy;
    private Scheduler scheduler = new Scheduler();
    private QuickPass quickPass = Scheduler::decide;
    private Plan plan = Plan.NONE;
    private Instant now = START;
    private boolean plansDeeply = true;
    private Runnable beforeNextPass = () -> {};
    private Consumer<Snapshot> inspector = _ -> {};
    private final List<Decision> history = new ArrayList<>();

    private NodeFilter nodeFilter = NodeFilter.ANY;
    private Resources overhead = Resources.ONE_POD;
    private Set<String> avoid = Set.of();
    private Duration grace = Duration.ZERO;
    private Duration startAllowance = Duration.ZERO;
    private Duration startDelay = Duration.ZERO;

    TestCluster(Policy.Builder rules) {
        this.rules = rules;
        policy = rules.build();
    }

    /** One partition, {@code main}, of all nodes; and one account that is open to all. */
    static TestCluster cluster() {
        return new TestCluster(Policy.builder()
                .partition(Partition.named("main").isDefault(true).build())
                .accounts(List.of(Account.open("lab")))
                .weights(Weights.NONE));
    }

    /** Nodes of 64 CPUs and 512,000 MiB, with cards of 80 GiB, 8 shards and 100 MPS shares: {@code gpu:h100:8}. */
    TestCluster nodes(String names, String gres) {
        return nodes(names, gres, node -> node);
    }

    TestCluster nodes(String names, String gres, UnaryOperator<Node.Builder> rest) {
        for (String name : HostList.expand(names)) {
            List<Card> cards = new ArrayList<>();
            for (Gres each : Gres.parseList(gres)) {
                for (int i = 0; i < each.count(); i++) {
                    String type = Objects.requireNonNullElse(each.type(), "a100");
                    cards.add(Card.of(name, cards.size(), type, 81_920).withShares(8, 100));
                }
            }
            nodes.put(
                    name,
                    rest.apply(Node.named(name).allocatable(64, 512_000).cards(cards))
                            .build());
        }
        return settle();
    }

    TestCluster node(Node node) {
        nodes.put(node.name(), node);
        return settle();
    }

    /** Adds or replaces a pool. Members that are new come as its template has them, and those that it has lost go. */
    TestCluster pool(NodePool pool) {
        NodePool was = pools.put(pool.name(), pool);
        nodes.keySet()
                .removeIf(name -> was != null
                        && was.members().contains(name)
                        && !pool.members().contains(name));
        pool.members().forEach(name -> nodes.computeIfAbsent(name, pool::nodeNamed));
        return settle();
    }

    NodePool poolNamed(String name) {
        return pools.get(name);
    }

    /** For a change that is to happen at the very moment to which the clock is moved next. */
    void beforeNextPass(Runnable change) {
        beforeNextPass = change;
    }

    TestCluster change(String name, UnaryOperator<Node.Builder> change) {
        return node(change.apply(nodes.get(name).toBuilder()).build());
    }

    TestCluster changeCards(String name, UnaryOperator<Card> change) {
        return change(
                name,
                node -> node.cards(nodes.get(name).cards().stream().map(change).toList()));
    }

    TestCluster policy(Consumer<Policy.Builder> change) {
        change.accept(rules);
        policy = rules.build();
        return settle();
    }

    TestCluster reserve(Reservation reservation) {
        reservations.put(reservation.name(), reservation);
        return settle();
    }

    TestCluster unreserve(String name) {
        reservations.remove(name);
        return settle();
    }

    TestCluster startHealthCheck(String node, Duration timeout) {
        healthChecks.put(node, now.plus(timeout));
        return settle();
    }

    TestCluster endHealthCheck(String node) {
        healthChecks.remove(node);
        return settle();
    }

    /** From here on, only quick passes run, on whatever plan there is. */
    TestCluster withoutDeepPlans() {
        plansDeeply = false;
        return this;
    }

    TestCluster decidingBy(QuickPass quickPass) {
        this.quickPass = quickPass;
        return this;
    }

    /** Shows the inspector the cluster each time that it has settled. */
    TestCluster inspectedBy(Consumer<Snapshot> inspector) {
        this.inspector = inspector;
        return this;
    }

    /** For the jobs submitted from here on. */
    TestCluster pods(NodeFilter nodeFilter, Resources overhead, Set<String> avoid) {
        this.nodeFilter = nodeFilter;
        this.overhead = overhead;
        this.avoid = avoid;
        return this;
    }

    /** For the jobs submitted from here on. */
    TestCluster grace(Duration grace) {
        this.grace = grace;
        return this;
    }

    /** For the jobs submitted from here on: how long they are expected to take to start, and how long they do. */
    TestCluster starts(Duration allowance, Duration delay) {
        startAllowance = allowance;
        startDelay = delay;
        return this;
    }

    TestCluster restartScheduler() {
        scheduler = new Scheduler();
        plan = Plan.NONE;
        return settle();
    }

    TestCluster running(String options) {
        JobAssert.assertThat(submit(options)).runs();
        return this;
    }

    TestJob submit(String options) {
        TestJob job = enqueue("alice", JobText.parse(options));
        settle();
        return job;
    }

    /** All at once, before the scheduler has seen any. */
    List<TestJob> submit(int count, String options) {
        List<TestJob> burst = IntStream.range(0, count)
                .mapToObj(_ -> enqueue("alice", JobText.parse(options)))
                .toList();
        settle();
        return burst;
    }

    /** The earlier jobs have run or waited for a few minutes, and the scheduler has yet to see the later ones. */
    TestCluster busyWith(List<String> earlier, List<String> later) {
        earlier.forEach(job -> enqueue("alice", JobText.parse(job)));
        settle().advance(Duration.ofMinutes(7));
        later.forEach(job -> enqueue("alice", JobText.parse(job)));
        return this;
    }

    /** The tasks of one array, all at once. */
    TestCluster submitArray(int tasks, String options) {
        long number = jobs.size() + 1L;
        IntStream.range(0, tasks).forEach(task -> enqueue(JobId.of(number, task), "alice", JobText.parse(options)));
        return settle();
    }

    TestJob enqueue(String user, SbatchOptions options) {
        return enqueue(user, new JobText(options, List.of(), List.of()));
    }

    TestJob enqueue(String user, JobText text) {
        return enqueue(JobId.of(jobs.size() + 1), user, text);
    }

    private TestJob enqueue(JobId id, String user, JobText text) {
        SbatchOptions options = text.options();
        TestJob job =
                new TestJob(this, id, Submission.of(user, "default", options).withPodSets(text.podSets()));
        jobs.add(job);
        byId.put(id, job);
        job.startDelay = startDelay;
        job.requeueable = options.get("no-requeue").isEmpty();
        switch (policy.admit(job.submission)) {
            case Admitted admitted ->
                job.waiting = new WaitingJob(
                                job.id,
                                admitted.payer(),
                                admitted.routes().stream().map(text::filtered).toList(),
                                options.nice(),
                                now,
                                now,
                                nodeFilter,
                                overhead,
                                avoid,
                                grace,
                                options.get("reservation").orElse(null))
                        .withStartAllowance(startAllowance);
            case Refusal refusal -> {
                job.state = State.REFUSED;
                job.refusal = refusal;
            }
        }
        return job;
    }

    TestCluster end(TestJob job) {
        job.state = State.ENDED;
        return settle();
    }

    TestCluster renice(TestJob job, int nice) {
        job.renice(nice);
        return settle();
    }

    TestCluster letPreempt(TestJob job, boolean may) {
        job.waiting = job.waiting.withMayPreempt(may);
        return settle();
    }

    /** Tells a running job to stop, which takes it this long. */
    TestCluster stop(TestJob job, Duration takes) {
        job.running = job.running.endingBy(now.plus(takes));
        return settle();
    }

    /** Lets time pass, with a pass whenever a job ends or a reservation opens or closes. */
    TestCluster advance(Duration span) {
        Instant until = now.plus(span);
        while (now.isBefore(until)) {
            now = nextEvent().filter(until::isAfter).orElse(until);
            in(State.RUNNING).stream()
                    .filter(job -> job.isStarting() && now.equals(job.endOfStarting()))
                    .forEach(job -> job.startOrGiveWay(now));
            in(State.RUNNING).stream().filter(job -> now.equals(job.end())).forEach(TestJob::finish);
            settle();
        }
        return this;
    }

    /** Moves the clock without ending any job, as when pods are slow to stop. */
    TestCluster stall(Duration span) {
        now = now.plus(span);
        return settle();
    }

    private Optional<Instant> nextEvent() {
        List<Instant> times = new ArrayList<>();
        in(State.RUNNING).forEach(job -> times.add(job.isStarting() ? job.endOfStarting() : job.end()));
        reservations.values().forEach(each -> times.addAll(Arrays.asList(each.start(), each.end())));
        return times.stream().filter(time -> time != null && time.isAfter(now)).min(Comparator.naturalOrder());
    }

    TestCluster settle() {
        Runnable change = beforeNextPass;
        beforeNextPass = () -> {};
        change.run();
        carryOut(quickPass.run(scheduler, snapshot(), plan));
        if (plansDeeply) {
            plan = scheduler.plan(snapshot(), plan, Duration.ofDays(1));
            carryOut(quickPass.run(scheduler, snapshot(), plan));
        }
        inspector.accept(snapshot());
        return this;
    }

    private void carryOut(List<Decision> decisions) {
        history.addAll(decisions);
        for (Decision decision : decisions) {
            TestJob job = job(decision.job());
            switch (decision) {
                case Decision.Start start -> job.begin(start, now);
                case Decision.Wait wait -> job.wait = wait;
                case Decision.Preempt preempt ->
                    preempt.victims().forEach(victim -> job(victim.job()).preempt(victim, now));
            }
        }
    }

    Snapshot snapshot() {
        return new Snapshot(
                now,
                policy,
                Usage.NONE,
                FairTree.rank(policy.accounts(), Usage.NONE),
                List.copyOf(nodes.values()),
                List.copyOf(reservations.values()),
                in(State.RUNNING).stream().map(job -> job.running).toList(),
                in(State.WAITING).stream().map(job -> job.waiting).toList(),
                healthChecks,
                List.copyOf(pools.values()));
    }

    TestJob job(JobId id) {
        return byId.get(id);
    }

    List<TestJob> jobs() {
        return jobs;
    }

    List<TestJob> in(State state) {
        return jobs.stream().filter(job -> job.state == state).toList();
    }

    /** The jobs that have ever been preempted. */
    List<TestJob> victims() {
        return jobs.stream().filter(job -> job.preemptions > 0).toList();
    }

    /** Every decision so far. */
    List<Decision> history() {
        return history;
    }

    Instant now() {
        return now;
    }

    Plan plan() {
        return plan;
    }
}
