package dev.fairlead.operator.pool;

import dev.fairlead.cluster.NodePool;
import dev.fairlead.operator.lifecycle.ProgramPod;
import dev.fairlead.schedule.Scaling;
import dev.fairlead.translation.DeclaredPool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/** Keeps one pool's requests to what the plan wants, and gives up on those that are not met. */
final class PoolScaler {
    private static final Duration POLL = Duration.ofSeconds(2);

    private final NodeRequestApi api;
    private final BiConsumer<DeclaredPool, NodePool.Backoff> gaveUp;

    /** Oldest first. */
    private final List<NodeRequest> requests;

    /** The nodes that answered a request and are no members yet, each with when it should be one. */
    private final Map<String, Instant> expected = new HashMap<>();

    private PoolNodes nodes;
    private PoolFailures failures;
    private Instant polled = Instant.EPOCH;

    /** A plan that knew nothing of the requests that were taken over might want fewer nodes. */
    private boolean isKnownToPlans;

    /** Takes over the requests that an earlier operator made. */
    PoolScaler(
            NodeRequestApi api,
            PoolNodes nodes,
            List<NodeRequest> found,
            Instant now,
            BiConsumer<DeclaredPool, NodePool.Backoff> gaveUp) {
        this.api = api;
        this.nodes = nodes;
        this.gaveUp = gaveUp;
        this.requests = new ArrayList<>(found);
        this.failures = PoolFailures.storedIn(nodes.declared().profile());
        nodes.starting().stream().filter(nodes.arrived()::contains).forEach(node -> expected.put(node, now));
    }

    PoolNodes nodes() {
        return nodes;
    }

    List<NodeRequest> requests() {
        return Collections.unmodifiableList(requests);
    }

    PoolProgress progress() {
        Duration boot = nodes.declared().empty().bootTime();
        List<Instant> asked = requests.stream()
                .flatMap(each -> Collections.nCopies(each.lacking(), each.made().plus(boot)).stream())
                .toList();
        return new PoolProgress(asked, nodes.arrived(), Map.copyOf(expected), failures);
    }

    /** Takes in the nodes that have arrived, and what has become of the requests. */
    void review(PoolNodes latest, Instant now) {
        if (!Objects.equals(generation(latest), generation(nodes))) {
            withdraw(List.copyOf(requests));
            failures = PoolFailures.NONE;
        }
        Set<String> counted = nodes.arrived();
        nodes = latest;
        latest.arrived().stream().filter(node -> !counted.contains(node)).forEach(node -> countArrival(node, now));
        withdraw(requests.stream().filter(each -> each.lacking() == 0).toList());
        reviewNewMembers(now);
        if (!requests.isEmpty() && !now.isBefore(polled.plus(POLL))) {
            polled = now;
            poll(now);
        }
        Duration timeout = latest.declared().timeout();
        if (!requests.isEmpty() && !now.isBefore(requests.getFirst().made().plus(timeout))) {
            int lacking = lacking();
            giveUp((lacking == 1 ? "1 node" : lacking + " nodes") + " did not come within " + words(timeout), now);
        }
    }

    /**
     * Withdraws what the plan no longer wants, and returns the sizes of the requests that are still to be made.
     *
     * @param planned the pool as the plan saw it
     */
    List<Integer> trimTo(Scaling scaling, NodePool planned, Instant now) {
        isKnownToPlans |= requests.isEmpty() || !planned.coming().isEmpty() || planned.absentCount() == 0;
        if (!isKnownToPlans) {
            return List.of();
        }
        int room = Math.min(
                scaling.wanted(planned.name()) - nodes.arrivedBesides(planned.members()),
                nodes.declared().empty().maxNodes() - nodes.arrived().size());
        List<NodeRequest> surplus = new ArrayList<>();
        List<Integer> gangs = new ArrayList<>();
        scaling.requests().forEach(job -> gangs.add(job.nodes().getOrDefault(planned.name(), 0)));
        for (NodeRequest request : requests) {
            if (request.lacking() > room) {
                surplus.add(request);
            } else {
                room -= request.lacking();
                gangs.remove(Integer.valueOf(request.lacking()));
            }
        }
        withdraw(surplus);
        List<Integer> sizes = new ArrayList<>();
        for (int gang : failures.backoffAt(now) == null ? gangs.reversed() : List.<Integer>of()) {
            if (gang > 0 && room > 0) {
                sizes.addFirst(Math.min(gang, room));
                room -= gang;
            }
        }
        return List.copyOf(sizes);
    }

    void ask(List<Integer> sizes, Instant now) {
        sizes.forEach(size -> api.create(nodes.declared(), size, now, requests::add));
    }

    /** All the requests go, since a part of a gang is of no use. The back-off holds even if deleting them fails. */
    void giveUp(String cause, Instant now) {
        if (failures.backoffAt(now) == null) {
            String clause = ProgramPod.lastLine(cause.replace('\n', ' ')).replaceFirst("\\.$", "");
            failures = failures.plus(clause, nodes.declared().backoff(), now);
            gaveUp.accept(nodes.declared(), Objects.requireNonNull(failures.last()));
        }
        withdraw(List.copyOf(requests));
    }

    /** A node answers the oldest request. Whose it was cannot be told, and any job may get it. */
    private void countArrival(String node, Instant now) {
        Instant due = now;
        for (int index = 0; index < requests.size(); index++) {
            NodeRequest request = requests.get(index);
            if (request.lacking() > 0) {
                requests.set(index, request.less(1));
                due = request.made().plus(nodes.declared().empty().bootTime());
                break;
            }
        }
        expected.put(node, due);
    }

    private void reviewNewMembers(Instant now) {
        List<String> joined = expected.keySet().stream()
                .filter(nodes.members()::contains)
                .sorted()
                .toList();
        expected.keySet().retainAll(nodes.starting());
        for (String node : joined) {
            String fault = nodes.faults().get(node);
            if (fault != null) {
                giveUp("the new node " + node + " " + fault, now);
                return;
            }
        }
        if (!joined.isEmpty() && requests.isEmpty() && expected.isEmpty() && failures.backoffAt(now) == null) {
            failures = PoolFailures.NONE;
        }
    }

    private void poll(Instant now) {
        for (NodeRequest request : List.copyOf(requests)) {
            switch (api.stateOf(request, now)) {
                case NodeRequestApi.Open _ -> {}
                case NodeRequestApi.Gone _ -> withdraw(List.of(request));
                case NodeRequestApi.Failed(String cause) -> {
                    giveUp(cause, now);
                    return;
                }
            }
        }
    }

    private void withdraw(List<NodeRequest> unwanted) {
        if (!unwanted.isEmpty()) {
            api.delete(unwanted);
            requests.removeAll(Set.copyOf(unwanted));
        }
    }

    private int lacking() {
        return requests.stream().mapToInt(NodeRequest::lacking).sum();
    }

    private static List<Object> generation(PoolNodes nodes) {
        var metadata = nodes.declared().profile().getMetadata();
        return List.of(metadata.getUid(), metadata.getGeneration());
    }

    private static String words(Duration time) {
        return time.toSecondsPart() == 0 && time.toMinutes() > 1
                ? time.toMinutes() + " minutes"
                : time.toSeconds() + " s";
    }
}
