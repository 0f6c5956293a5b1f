package dev.fairlead.schedule;

import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Route;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Cards;
import dev.fairlead.request.Demand;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds a job's earliest start by trying every moment on every node. It shares no code with the real planner. */
final class SlowPlanner {
    private record Use(NodeShare share, long from, long until) {}

    private final List<Node> nodes;
    private final List<Use> uses;

    SlowPlanner(List<Node> nodes) {
        this(nodes, new ArrayList<>());
    }

    private SlowPlanner(List<Node> nodes, List<Use> uses) {
        this.nodes = nodes;
        this.uses = uses;
    }

    /** Has the same bookings, but searches only these nodes. */
    SlowPlanner on(List<Node> some) {
        return new SlowPlanner(some, uses);
    }

    void book(Allocation allocation, long from, long until) {
        allocation.nodes().forEach(share -> uses.add(new Use(share, from, until)));
    }

    SlowPlanner bookRunning(Snapshot snapshot) {
        snapshot.running().forEach(job -> book(job.allocation(), snapshot.now().getEpochSecond(), job.due()));
        return this;
    }

    /** The pool's absent nodes, which must be among its nodes, are taken until each could have come. */
    void awaitBoot(NodePool pool, Instant now) {
        List<Node> absent = pool.absentNodes();
        for (int i = 0; i < absent.size(); i++) {
            Instant ready = i < pool.coming().size() ? pool.coming().get(i) : now.plus(pool.bootTime());
            var whole = new NodeShare(absent.get(i).name(), 0, 0, 0, List.of(), List.of(), true);
            uses.add(new Use(whole, now.getEpochSecond(), ready.getEpochSecond()));
        }
    }

    OptionalLong earliest(Demand demand, long now, long seconds) {
        return earliest(now, start -> fits(nodes, demand, start, start + seconds));
    }

    OptionalLong earliest(Route route, long now) {
        long seconds = route.timeLimit().seconds();
        List<PodSetDemand> sets = route.podSets();
        if (sets.isEmpty()) {
            return earliest(route.demand(), now, seconds);
        }
        if (sets.getFirst().podSet() instanceof PodSet.Component) {
            return earliest(now, start -> componentsFit(sets, nodes, start, start + seconds));
        }
        return earliest(
                now,
                start -> sets.stream().allMatch(set -> podsFit(List.of(set), 0, 0, start, start + seconds))
                        && podsFit(sets, 0, 0, start, start + seconds));
    }

    /** Tries the first component on every subset of the nodes. */
    private boolean componentsFit(List<PodSetDemand> sets, List<Node> free, long from, long until) {
        return sets.isEmpty()
                || IntStream.range(1, 1 << free.size()).anyMatch(chosen -> {
                    var isChosen = free.stream()
                            .collect(Collectors.partitioningBy(node -> (chosen >> free.indexOf(node) & 1) != 0));
                    return fits(isChosen.get(true), sets.getFirst().demand(), from, until)
                            && componentsFit(sets.subList(1, sets.size()), isChosen.get(false), from, until);
                });
    }

    /** Tries the next pod of the first pod set on every node from this one on, and on every choice of cards there. */
    boolean podsFit(List<PodSetDemand> sets, int placed, int firstNode, long from, long until) {
        if (sets.isEmpty()) {
            return true;
        }
        var pods = (PodSet.Pods) sets.getFirst().podSet();
        if (placed == pods.count()) {
            return podsFit(sets.subList(1, sets.size()), 0, 0, from, until);
        }
        for (int place = firstNode; place < nodes.size(); place++) {
            for (NodeShare share : sharesOn(nodes.get(place), sets.getFirst(), from, until)) {
                uses.add(new Use(share, from, until));
                boolean fits = podsFit(sets, placed + 1, pods.onePerNode() ? place + 1 : place, from, until);
                uses.removeLast();
                if (fits) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The ways in which a pod fits there, but only one of those that differ just in cards that are alike. */
    private List<NodeShare> sharesOn(Node node, PodSetDemand set, long from, long until) {
        var pods = (PodSet.Pods) set.podSet();
        CardMode mode = set.demand().cards().mode();
        int count = set.demand().cards().count();
        List<List<NodeShare>> moments = momentsOn(node, from, until);
        List<NodeShare> shares = new ArrayList<>();
        Set<List<String>> seen = new HashSet<>();
        for (int chosen = 0; chosen < 1 << node.cards().size(); chosen++) {
            int mask = chosen;
            List<Card> cards = node.cards().stream()
                    .filter(card -> (mask >> card.index() & 1) != 0)
                    .toList();
            if (cards.size() != (mode == CardMode.WHOLE ? count : 1)
                    || cards.stream()
                            .anyMatch(card -> pods.cards().type() != null
                                    && !card.type().equals(pods.cards().type()))) {
                continue;
            }
            List<String> states = cards.stream()
                    .map(card -> card.type()
                            + moments.stream()
                                    .map(others -> partsFree(card, mode, others))
                                    .toList())
                    .sorted()
                    .toList();
            List<Grant> grants = cards.stream()
                    .map(card -> Grant.of(card, mode, mode == CardMode.WHOLE ? 1 : count))
                    .toList();
            Resources asked = pods.requests();
            var share = new NodeShare(
                    node.name(), 1, 0, asked.memoryMiB(), grants, List.of(), false, asked.cpuMillis(), null, null);
            if (seen.add(states)
                    && set.filter().objectionTo(node).isEmpty()
                    && moments.stream().allMatch(others -> fitsBeside(node, share, others))) {
                shares.add(share);
            }
        }
        return shares;
    }

    /** Room only ever appears when something ends. */
    OptionalLong earliest(long now, LongPredicate fitsAt) {
        return Stream.concat(Stream.of(now), uses.stream().map(Use::until))
                .mapToLong(Long::longValue)
                .sorted()
                .distinct()
                .filter(start -> start >= now && fitsAt.test(start))
                .findFirst();
    }

    private boolean fits(List<Node> among, Demand demand, long from, long until) {
        boolean countsGpus = demand.cards().per() == Cards.Per.JOB;
        int wanted = countsGpus ? demand.cards().count() : demand.tasks() > 0 ? demand.tasks() : demand.minNodes();
        int mostEach = countsGpus || demand.tasks() > 0 ? wanted : 1;
        List<Long> capacities = among.stream()
                .filter(node -> node.outage() == null)
                .map(node -> IntStream.rangeClosed(1, mostEach)
                        .filter(count -> holds(
                                node,
                                demand,
                                demand.tasks() > 0 ? count : demand.tasksPerNode(),
                                countsGpus ? count : demand.cards().count(),
                                from,
                                until))
                        .count())
                .filter(capacity -> capacity > 0)
                .sorted(Comparator.reverseOrder())
                .limit(demand.maxNodes())
                .toList();
        return capacities.size() >= demand.minNodes()
                && capacities.stream().mapToLong(Long::longValue).sum() >= wanted;
    }

    private boolean holds(Node node, Demand demand, int tasks, int count, long from, long until) {
        CardMode mode = demand.cards().mode();
        int cards = mode == CardMode.WHOLE ? count : 1;
        int cpus = demand.cpusOnNode(tasks, cards);
        long memory = demand.memoryOnNode(cpus, cards, 0);
        List<List<NodeShare>> moments = momentsOn(node, from, until);
        String type = demand.cards().isEmpty()
                ? null
                : demand.cards().counts().getFirst().type();
        long usableCards = node.cards().stream()
                .filter(card -> type == null || card.type().equals(type))
                .filter(card -> moments.stream()
                        .allMatch(others -> partsFree(card, mode, others) >= (mode == CardMode.WHOLE ? 1 : count)))
                .count();
        return usableCards >= cards
                && moments.stream()
                        .allMatch(others -> (!demand.exclusive() || others.isEmpty())
                                && hasRoom(node, others, 1000L * cpus, memory));
    }

    /** Whether these very shares fit beside all that is booked. */
    boolean admits(Allocation allocation, long from, long until) {
        return allocation.nodes().stream().allMatch(share -> {
            Node node = nodes.stream()
                    .filter(each -> each.name().equals(share.node()))
                    .findFirst()
                    .orElseThrow();
            return momentsOn(node, from, until).stream().allMatch(others -> fitsBeside(node, share, others));
        });
    }

    static boolean fitsBeside(Node node, NodeShare share, List<NodeShare> others) {
        return (!share.exclusive() || others.isEmpty())
                && hasRoom(node, others, share.cpuMillis(), share.memoryMiB())
                && share.cards().stream().distinct().count() == share.cards().size()
                && share.cards().stream()
                        .allMatch(grant ->
                                partsFree(node.cards().get(grant.index()), grant.mode(), others) >= grant.count());
    }

    /** What is on the node at the start of the span, and whenever something else starts within it. */
    private List<List<NodeShare>> momentsOn(Node node, long from, long until) {
        List<Use> here = uses.stream()
                .filter(use -> use.share().node().equals(node.name()))
                .toList();
        return Stream.concat(Stream.of(from), here.stream().map(Use::from).filter(time -> time > from && time < until))
                .map(time -> here.stream()
                        .filter(use -> use.from() <= time && time < use.until())
                        .map(Use::share)
                        .toList())
                .toList();
    }

    private static boolean hasRoom(Node node, List<NodeShare> others, long cpuMillis, long memory) {
        long millis =
                cpuMillis + others.stream().mapToLong(NodeShare::cpuMillis).sum();
        long mib = memory + others.stream().mapToLong(NodeShare::memoryMiB).sum();
        return others.stream().noneMatch(NodeShare::exclusive)
                && others.size() + node.foreign().pods() < node.allocatable().pods()
                && millis + node.foreign().cpuMillis() <= node.allocatable().cpuMillis()
                && mib + node.foreign().memoryMiB() <= node.allocatable().memoryMiB();
    }

    private static int partsFree(Card card, CardMode mode, List<NodeShare> others) {
        var grants = others.stream()
                .flatMap(share -> share.cards().stream())
                .filter(grant -> grant.uuid().equals(card.uuid()))
                .toList();
        return grants.stream().anyMatch(grant -> grant.mode() != mode)
                ? 0
                : card.capacity(mode)
                        - grants.stream().mapToInt(grant -> grant.count()).sum();
    }
}
