package dev.fairlead.select;

import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.request.TopologyRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A {@link PodSetsRequest} worked out for one fleet: a workload of several pods, or a job of several components. */
public final class PodSetsShape implements JobShape {
    private final PodSetsRequest ask;
    private final Fleet fleet;
    private final List<Shape> podSets;
    private final HostSet nodes;
    private final List<Integer> largestFirst;
    private final boolean isWorkload;
    private final List<SharedResource> sharedResources;
    private final List<DomainRule> domainRules;
    private final DomainRule ruleOfAll;
    private final Compactness compactness;
    private boolean diagnosed;
    private Optional<Obstacle> obstacle = Optional.empty();

    PodSetsShape(PodSetsRequest ask, Fleet fleet) {
        this.ask = ask;
        this.fleet = fleet;
        podSets = ask.podSets().stream().map(fleet::shape).toList();
        isWorkload = podSet(0) instanceof PodSet.Pods;
        sharedResources = isWorkload ? SharedResource.of(podSets) : List.of();
        BitSet any = new BitSet();
        podSets.forEach(each -> each.nodes().addTo(any));
        nodes = new HostSet(any);
        Comparator<Need> bySize = Comparator.comparingLong(SharedResource::wholeCards)
                .thenComparingInt(need -> need.cards().total() * need.cards().parts())
                .thenComparingLong(Need::cpuMillis)
                .thenComparingLong(Need::memoryMiB);
        largestFirst = IntStream.range(0, podSets.size())
                .boxed()
                .sorted(Comparator.comparing(set -> podSets.get(set).least(), bySize.reversed()))
                .toList();
        TopologyRequest ofAll = podSets.getFirst().ask().jobWide().topology();
        ruleOfAll = DomainRule.ofAll(fleet.domains(), ofAll);
        List<Compactness.Part> parts = new ArrayList<>(
                IntStream.range(0, podSets.size()).mapToObj(this::partOf).toList());
        domainRules = parts.stream().map(Compactness.Part::rule).toList();
        parts.addFirst(new Compactness.Part(Compactness.Part.ALL, null, ofAll, ruleOfAll));
        compactness = new Compactness(parts, change -> fleet.shape(ask.withEach(each -> each.withTopology(change))));
    }

    private Compactness.Part partOf(int set) {
        TopologyRequest asked = podSets.get(set).ask().demand().topology();
        DomainRule rule = podSet(set) instanceof PodSet.Pods pods
                ? DomainRule.ofPods(fleet.domains(), asked, pods.count())
                : podSets.get(set).domainRule();
        return new Compactness.Part(
                set, podSets.size() == 1 ? null : podSet(set).describe(), asked, rule);
    }

    @Override
    public Compactness compactness() {
        return compactness;
    }

    DomainRule domainRule(int set) {
        return domainRules.get(set);
    }

    /** What the job requires of all its pod sets together. */
    DomainRule ruleOfAll() {
        return ruleOfAll;
    }

    public PodSetsRequest ask() {
        return ask;
    }

    @Override
    public HostSet nodes() {
        return nodes;
    }

    @Override
    public Optional<Obstacle> obstacle() {
        if (!diagnosed) {
            obstacle = DomainObstacle.unknownLevel(this).or(new PodSetsObstacle(this)::lasting);
            diagnosed = true;
        }
        return obstacle;
    }

    @Override
    public Optional<Obstacle> foreignPods() {
        return new PodSetsObstacle(this).ofForeignPods();
    }

    @Override
    public List<Shape> podSets() {
        return podSets;
    }

    @Override
    public Shape largest() {
        return podSets.get(largestFirst.getFirst());
    }

    /** The places of the pod sets, by what one pod needs. */
    public List<Integer> largestFirst() {
        return largestFirst;
    }

    public PodSet podSet(int place) {
        return Objects.requireNonNull(podSets.get(place).ask().podSet());
    }

    public boolean isWorkload() {
        return isWorkload;
    }

    @Override
    public Allocation allocation(List<Claim> claims) {
        List<NodeShare> shares = claims.stream()
                .map(claim -> podSets.get(claim.podSet()).share(claim))
                .toList();
        return largest().ask().allocationOf(shares);
    }

    @Override
    public PodSetsShape barring(Set<String> types) {
        return fleet.shape(ask.withEach(each -> each.barring(types)));
    }

    /** The fewest that it could have, however large they were. */
    public int minNodes() {
        long nodes = 0;
        for (int set = 0; set < podSets.size(); set++) {
            nodes = switch (podSet(set)) {
                case PodSet.Pods pods -> Math.max(nodes, pods.onePerNode() ? pods.count() : 1);
                case PodSet.Component _ -> nodes + podSets.get(set).minNodes();
            };
        }
        return Math.clamp(nodes, ask.nodes().min(), Integer.MAX_VALUE);
    }

    /** Whether the room can take all these portions of one node, in the order in which they were laid out. */
    public boolean fits(List<PodSetPortion> portions, FreeResources room) {
        return isWorkload
                ? !PodFit.claims(this, portions, room, (set, left) -> PodFit.claim(this, set, left))
                        .isEmpty()
                : portions.stream()
                        .allMatch(each ->
                                podSets.get(each.podSet()).need(each.units()).fits(room));
    }

    /** The pods or units of a pod set that must find a place. */
    int units(int set) {
        return podSet(set) instanceof PodSet.Pods pods
                ? pods.count()
                : podSets.get(set).units();
    }

    /** How many of them the room could take if it took nothing else. */
    int capacity(int set, FreeResources room) {
        Shape shape = podSets.get(set);
        if (!shape.nodes().contains(room.host().index())) {
            return 0;
        }
        return podSet(set) instanceof PodSet.Pods pods
                ? PodFit.capacity(shape.least(), room, pods.onePerNode() ? 1 : pods.count())
                : shape.capacity(room);
    }

    /** None for components, which share no node. */
    List<SharedResource> sharedResources() {
        return sharedResources;
    }

    Fleet fleet() {
        return fleet;
    }
}
