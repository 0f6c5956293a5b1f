package dev.fairlead.select;

import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.Demand;
import dev.fairlead.request.Memory;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link PlacementRequest} worked out for one fleet: the nodes that it may have, and what each must give. */
public final class Shape implements JobShape {
    private final PlacementRequest ask;
    private final Fleet fleet;
    private final Division division;
    private final NodeRule rule;
    private final HostSet nodes;
    private final List<HostSet> alternatives;
    private final List<Quota> quotas;
    private final SuitableCards suitable;
    private final Need least;
    private final DomainRule domainRule;
    private final Compactness compactness;
    private final Map<Integer, Need> needs = new HashMap<>();
    private boolean diagnosed;
    private Optional<Obstacle> obstacle = Optional.empty();

    /** At least {@code count} of the job's nodes must be among these. No node counts for two quotas. */
    record Quota(HostSet nodes, int count) {}

    Shape(PlacementRequest ask, Fleet fleet) {
        this.ask = ask;
        this.fleet = fleet;
        Demand demand = ask.demand();
        division = new Division(demand);
        rule = NodeRule.of(ask, demand.constraint());
        nodes = fleet.nodes(rule);
        alternatives = demand.constraint().alternatives().isEmpty()
                ? List.of(nodes)
                : demand.constraint().alternatives().stream()
                        .map(one -> fleet.nodes(NodeRule.of(ask, one)).within(nodes))
                        .toList();
        quotas = demand.constraint().counts().stream()
                .map(count -> new Quota(fleet.nodes(NodeRule.of(ask, count.constraint())), count.nodes()))
                .toList();
        suitable = fleet.cards(rule.cards());
        least = workOutNeed(division.fewestOnANode());
        domainRule = DomainRule.ofNodes(fleet.domains(), demand.topology(), minNodes(), maxNodes(), units());
        compactness = new Compactness(
                List.of(new Compactness.Part(Compactness.Part.ALL, null, demand.topology(), domainRule)),
                change -> fleet.shape(ask.withTopology(change)));
    }

    @Override
    public Compactness compactness() {
        return compactness;
    }

    /** Null unless the job must have its nodes in certain domains. */
    public @Nullable DomainTally newTally() {
        return domainRule.binds() ? new DomainTally(domainRule) : null;
    }

    /** Whether domains matter to it even where it asks nothing of them. A partition that spreads leaves them aside. */
    boolean keepsClose() {
        return fleet.hasDomains() && !ask.spread();
    }

    DomainRule domainRule() {
        return domainRule;
    }

    @Override
    public Optional<Obstacle> obstacle() {
        if (!diagnosed) {
            obstacle = DomainObstacle.unknownLevel(this).or(() -> Obstacle.lasting(this));
            diagnosed = true;
        }
        return obstacle;
    }

    public PlacementRequest ask() {
        return ask;
    }

    @Override
    public Optional<Obstacle> foreignPods() {
        return Obstacle.ofForeignPods(this);
    }

    @Override
    public List<Shape> podSets() {
        return List.of(this);
    }

    @Override
    public Shape largest() {
        return this;
    }

    @Override
    public Shape barring(Set<String> types) {
        return fleet.shape(ask.barring(types));
    }

    @Override
    public HostSet nodes() {
        return nodes;
    }

    /** All the job's nodes come from one of these. */
    public List<HostSet> alternatives() {
        return alternatives;
    }

    /** Whether any one node on which {@link #least} fits will do, and no other layout would. */
    public boolean isSingleNode() {
        return division.maxNodes() == 1 && ask.demand().minNodes() == 1 && quotas.isEmpty();
    }

    public int minNodes() {
        return ask.demand().minNodes();
    }

    public int maxNodes() {
        return division.maxNodes();
    }

    public int units() {
        return division.units();
    }

    /** What each of its nodes must give at the least. */
    public Need least() {
        return least;
    }

    /** What a node must give to take more than so many units, or null if no node may take more. */
    public @Nullable Need beyond(int units) {
        return units >= division.mostOnANode() ? null : need(Math.max(units + 1, division.fewestOnANode()));
    }

    /** How many units the room can take. */
    public int capacity(FreeResources room) {
        if (!least.fits(room)) {
            return 0;
        }
        int fitting = division.fewestOnANode();
        int most = division.mostOnANode();
        while (fitting < most) {
            int tried = (fitting + most + 1) >>> 1;
            if (need(tried).fits(room)) {
                fitting = tried;
            } else {
                most = tried - 1;
            }
        }
        return fitting;
    }

    public Need need(int units) {
        return units == division.fewestOnANode() ? least : needs.computeIfAbsent(units, this::workOutNeed);
    }

    private Need workOutNeed(int units) {
        Demand demand = ask.demand();
        Resources overhead = ask.overhead();
        CardNeed cards = suitable.need(division.cards(units));
        int cpus = demand.cpusOnNode(division.tasks(units), cards.total());
        return new Need(
                cpus * 1000L + overhead.cpuMillis(),
                demand.memoryOnNode(cpus, cards.total(), Integer.MAX_VALUE) + overhead.memoryMiB(),
                demand.memory().per() == Memory.Per.ALL,
                Math.max(1, overhead.pods()),
                demand.exclusive(),
                cards,
                Claim.extrasOf(demand.gres(), overhead));
    }

    /** The tasks of each portion, which add up to the job's. */
    int[] tasksOf(List<Portion> portions) {
        int[] tasks =
                portions.stream().mapToInt(each -> division.tasks(each.units())).toArray();
        int surplus = ask.demand().tasks() == 0
                ? 0
                : IntStream.of(tasks).sum() - ask.demand().tasks();
        for (int turn = 0; surplus > 0; turn++) {
            int place = tasks.length - 1 - turn % tasks.length;
            if (tasks[place] > 1) {
                tasks[place]--;
                surplus--;
            }
        }
        return tasks;
    }

    /** What so many tasks take of a node beside these cards. An exclusive job takes all the CPUs there are. */
    Claim claim(FreeResources room, int tasks, long cards) {
        Demand demand = ask.demand();
        Resources overhead = ask.overhead();
        int gpus = Long.bitCount(cards);
        int cpus = demand.exclusive()
                ? (int) ((room.cpuMillis() - overhead.cpuMillis()) / 1000)
                : demand.cpusOnNode(tasks, gpus);
        long free = room.memoryMiB() - overhead.memoryMiB();
        long memory = Math.min(demand.memoryOnNode(cpus, gpus, free), Math.min(free, demand.maxMemoryMiB()));
        return new Claim(
                room.host().index(),
                tasks,
                cpus * 1000L + overhead.cpuMillis(),
                memory + overhead.memoryMiB(),
                least.pods(),
                demand.exclusive(),
                cards,
                least.cards().mode(),
                least.cards().parts(),
                least.extras());
    }

    @Override
    public Allocation allocation(List<Claim> claims) {
        return ask.allocationOf(claims.stream().map(this::share).toList());
    }

    NodeShare share(Claim claim) {
        Host host = fleet.host(claim.host());
        PodSet podSet = ask.podSet();
        // A workload's pod is charged for the CPUs and memory that it requests.
        Resources overhead = podSet instanceof PodSet.Pods
                ? new Resources(0, 0, claim.pods(), ask.overhead().extended())
                : ask.overhead();
        long cpuMillis = claim.cpuMillis() - overhead.cpuMillis();
        return new NodeShare(
                host.name(),
                claim.tasks(),
                (int) Math.ceilDiv(cpuMillis, 1000),
                claim.memoryMiB() - overhead.memoryMiB(),
                host.cardsIn(claim.cards()).stream()
                        .map(card -> Grant.of(card, claim.mode(), claim.parts()))
                        .toList(),
                ask.demand().gres(),
                ask.demand().exclusive(),
                cpuMillis,
                podSet == null ? null : podSet.name(),
                podSet == null ? null : overhead);
    }

    /** The nodes that it names and must have. One that the cluster lacks stands as an index beyond the last. */
    public BitSet required() {
        BitSet required = new BitSet();
        for (String name : ask.demand().nodeList()) {
            Host host = fleet.named(name);
            required.set(host == null ? fleet.hosts().size() : host.index());
        }
        return required;
    }

    List<Quota> quotas() {
        return quotas;
    }

    Division division() {
        return division;
    }

    NodeRule rule() {
        return rule;
    }

    Fleet fleet() {
        return fleet;
    }
}
