package dev.fairlead.select;

import dev.fairlead.cluster.PodSet;
import dev.fairlead.request.NodeRange;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says why a job's pod sets could not start even if no other job were running or waiting, and which is at fault. */
final class PodSetsObstacle {
    private final PodSetsShape job;
    private final Fleet fleet;

    PodSetsObstacle(PodSetsShape job) {
        this.job = job;
        fleet = job.fleet();
    }

    Optional<Obstacle> lasting() {
        if (fits(job, this::empty) || fits(job, Obstacle::inService)) {
            return Optional.empty();
        }
        if (fits(job, FreeResources::ofHardware)) {
            List<Host> hosts = diminished(FreeResources::ofHardware, Obstacle::inService);
            String who =
                    shortOfRoom(Obstacle::inService).map(Phrases::capitalized).orElse("It");
            return Optional.of(new Obstacle(
                    Obstacle.Kind.OUTAGE,
                    who + " needs a node or card that is out of service: "
                            + Obstacle.each(hosts, Obstacle::troubleOf)));
        }
        return ofOnePodSet()
                .or(this::refusals)
                .or(this::hiddenCards)
                .or(() -> DomainObstacle.of(job))
                .or(() -> Optional.of(tooSmall()));
    }

    Optional<Obstacle> ofForeignPods() {
        return fits(job, this::empty)
                ? Optional.empty()
                : Optional.of(Obstacle.heldByForeignPods(
                        shortOfRoom(this::empty).orElse("it"),
                        diminished(Obstacle::inService, this::empty),
                        job.largest()));
    }

    private FreeResources empty(Host host) {
        return fleet.empty(host.index());
    }

    private static boolean fits(PodSetsShape job, Function<Host, FreeResources> roomOf) {
        return !room(job, roomOf).layOut(null).isEmpty();
    }

    private static PodSetsRoom room(PodSetsShape job, Function<Host, FreeResources> roomOf) {
        return PodSetsRoom.of(
                job,
                host -> roomOf.apply(job.fleet().host(host)).atMost(job.ask().mostOnNode()));
    }

    /** A pod set that would not fit even by itself. */
    private Optional<String> shortOfRoom(Function<Host, FreeResources> roomOf) {
        PodSetsRoom room = room(job, roomOf);
        return places().filter(set -> !room.mightSuffice(set))
                .map(set -> job.podSet(set).describe())
                .findFirst();
    }

    private Stream<Integer> places() {
        return IntStream.range(0, job.podSets().size()).boxed();
    }

    /** One pod, or one component, that no nodes can hold. */
    private Optional<Obstacle> ofOnePodSet() {
        return places().filter(set -> !Layout.exists(job.podSets().get(set), FreeResources::ofHardware))
                .findFirst()
                .map(set -> {
                    Obstacle own = new NearestMiss(job.podSets().get(set)).obstacle();
                    String who = (job.isWorkload() ? "a pod of " : "")
                            + job.podSet(set).describe();
                    return new Obstacle(own.kind(), "There is no place for " + who + ". " + own.sentence());
                });
    }

    private Optional<Obstacle> refusals() {
        Set<String> avoided = job.largest().ask().avoid();
        return !avoided.isEmpty()
                        && fits(
                                fleet.shape(job.ask().withEach(PlacementRequest::avoidingNone)),
                                FreeResources::ofHardware)
                ? Optional.of(Obstacle.refusedBy(avoided))
                : Optional.empty();
    }

    private Optional<Obstacle> hiddenCards() {
        return job.podSets().stream()
                .flatMap(podSet -> new NearestMiss(podSet).hiddenCards().stream())
                .findFirst();
    }

    private Obstacle tooSmall() {
        PodSetsRoom room = room(job, FreeResources::ofHardware);
        String scope = new NearestMiss(job.largest()).scope();
        for (int set = 0; set < job.podSets().size(); set++) {
            if (job.podSet(set) instanceof PodSet.Pods pods && !room.mightSuffice(set)) {
                return new Obstacle(
                        Obstacle.Kind.HARDWARE,
                        "Pod set " + pods.name() + " has " + Phrases.count(pods.count(), "pod")
                                + (pods.onePerNode() ? ", one to a node" : "") + ", but the nodes of " + scope
                                + " that suit it hold " + room.total(set) + " in all.");
            }
        }
        NodeRange bounds = job.ask().nodes();
        if (!bounds.equals(NodeRange.ANY)) {
            var unbounded = new PodSetsRequest(
                    job.ask().podSets(), NodeRange.ANY, job.ask().mostOnNode());
            if (fits(fleet.shape(unbounded), FreeResources::ofHardware)) {
                String allowed = bounds.max() == Integer.MAX_VALUE ? bounds.min() + " or more" : bounds.toString();
                return new Obstacle(
                        Obstacle.Kind.PARTITION,
                        "Its pods do not fit on " + allowed + " of the nodes, which is what " + scope + " allows.");
            }
        }
        String names = Phrases.some(places().map(set -> job.podSet(set).name()).toList());
        return new Obstacle(
                Obstacle.Kind.HARDWARE,
                job.isWorkload()
                        ? "The nodes of " + scope + " cannot hold the pod sets " + names + " together."
                        : "The nodes of " + scope + " cannot hold the components " + names
                                + ", each on nodes of its own.");
    }

    /** The nodes that can take less of some pod set than they could; or else those that have less of anything. */
    private List<Host> diminished(Function<Host, FreeResources> before, Function<Host, FreeResources> after) {
        List<Host> smaller = fleet.hosts().stream()
                .filter(host ->
                        job.nodes().contains(host.index()) && after.apply(host).isLessThan(before.apply(host)))
                .sorted(Comparator.comparingInt(Host::rank))
                .toList();
        List<Host> holdingFewer = smaller.stream()
                .filter(host -> places().anyMatch(
                                set -> job.capacity(set, after.apply(host)) < job.capacity(set, before.apply(host))))
                .toList();
        return holdingFewer.isEmpty() ? smaller : holdingFewer;
    }
}
