package dev.fairlead.select;

import dev.fairlead.request.NodeRange;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a node for each pod of a workload. Pod set after pod set fills node after node, but never so far that the
 * totals show another pod set to be short of room; at a dead end, the last choice is taken back.
 *
 * <p>Bin packing has no quick exact answer. So a search gives up once it has taken back so many choices,
 * and the next one tries the pod sets and the nodes in another order.
 */
final class PodPacker {
    /** A search may take back this many choices, and a few more for each pod. */
    private static final int BACKTRACKS = 2000;

    private static final int BACKTRACKS_PER_POD = 4;

    /** Sorting the nodes for a pod set again costs one backtrack for this many nodes. */
    private static final int NODES_PER_BACKTRACK = 4;

    /** A pod set's turn to be placed, with the nodes in the order in which it tries them. */
    private static final class Turn {
        final int number;
        final int set;
        final List<NodeOrder.Offer> offers;

        /** For each place in the offers, how many pods those from there on hold. */
        final long[] beyond;

        Turn(int number, int set, List<NodeOrder.Offer> offers) {
            this.number = number;
            this.set = set;
            this.offers = offers;
            beyond = new long[offers.size() + 1];
            for (int place = offers.size() - 1; place >= 0; place--) {
                beyond[place] = beyond[place + 1] + offers.get(place).pods();
            }
        }
    }

    private final PodSetsShape job;
    private final PodSetsRoom room;
    private final List<Integer> order;
    private final NodeOrder.Rule rule;
    private final Tres mostOnNode;
    private final int[] podsOn;

    /** What the job has so far on each node, if a limit on its cards there asks for that. */
    private final Map<Integer, Tres> held = new HashMap<>();

    private final boolean limitsCards;
    private int nodesUsed;
    private long podsLeft;
    private long backtracksLeft;
    private int turnsReached;

    private PodPacker(PodSetsRoom offered, List<HostSet> allowed, List<Integer> order, NodeOrder.Rule rule) {
        this.order = order;
        this.rule = rule;
        job = offered.job();
        mostOnNode = job.ask().mostOnNode();
        limitsCards = job.ask().limitsCards();
        room = new PodSetsRoom(job);
        for (int host : offered.ableHosts()) {
            if (allowed.stream().anyMatch(nodes -> nodes.contains(host))) {
                room.put(host, offered.room(host).atMost(mostOnNode));
            }
        }
        podsOn = new int[job.fleet().hosts().size()];
        podsLeft = order.stream().mapToLong(job::units).sum();
        backtracksLeft = BACKTRACKS + BACKTRACKS_PER_POD * podsLeft;
    }

    static List<PodSetPortion> layOut(PodSetsRoom room, @Nullable Selector selector) {
        PodSetsShape job = room.job();
        List<Integer> largestFirst = job.largestFirst();
        // The job's constraint is that of every pod set, so they all have the same alternatives.
        for (int choice = 0; choice < job.largest().alternatives().size(); choice++) {
            List<HostSet> allowed = new ArrayList<>();
            for (Shape pod : job.podSets()) {
                allowed.add(pod.alternatives().get(choice));
            }
            List<PodSetPortion> portions = selector == null
                    ? List.of()
                    : new PodPacker(room, allowed, largestFirst, NodeOrder.preferred(selector)).pack();
            if (portions.isEmpty()) {
                portions = new PodPacker(room, allowed, room.tightestFirst(), NodeOrder.LEAST_WANTED).pack();
            }
            if (portions.isEmpty() && !largestFirst.equals(room.tightestFirst())) {
                portions = new PodPacker(room, allowed, largestFirst, NodeOrder.LEAST_WANTED).pack();
            }
            if (portions.isEmpty()) {
                portions = new PodPacker(room, allowed, largestFirst, NodeOrder.FEWEST_NODES).pack();
            }
            if (!portions.isEmpty()) {
                return portions;
            }
        }
        return List.of();
    }

    private List<PodSetPortion> pack() {
        List<Choice> choices = new ArrayList<>();
        if (room.mightSuffice()) {
            choices.add(new Choice(turn(0), 0));
        }
        while (!choices.isEmpty() && backtracksLeft > 0) {
            Choice last = choices.getLast();
            if (!last.advance()) {
                choices.removeLast();
            } else if (room.unplaced(last.turn.set) > 0) {
                choices.add(new Choice(last.turn, last.place + 1));
            } else if (podsLeft > 0) {
                choices.add(new Choice(turn(last.turn.number + 1), 0));
            } else {
                return choices.stream()
                        .map(each -> new PodSetPortion(each.turn.set, each.host(), each.pods))
                        .toList();
            }
        }
        return List.of();
    }

    private Turn turn(int number) {
        int set = order.get(number);
        List<NodeOrder.Offer> offers =
                rule.offers(room, set, order.subList(number + 1, order.size()), host -> podsOn[host] > 0);
        backtracksLeft -= number < turnsReached ? offers.size() / NODES_PER_BACKTRACK : 0;
        turnsReached = Math.max(turnsReached, number + 1);
        return new Turn(number, set, offers);
    }

    /** The next node that a pod set uses, and how many pods it puts there. */
    private final class Choice {
        final Turn turn;
        int place;
        int pods;

        /** The node's room, and what the job holds there, with none of these pods on it, with one, and so on. */
        private final List<FreeResources> rooms = new ArrayList<>();

        private final List<Tres> holdings = new ArrayList<>();

        Choice(Turn turn, int place) {
            this.turn = turn;
            this.place = place;
        }

        int host() {
            return turn.offers.get(place).host().index();
        }

        /** Goes on to one pod fewer, or else to a later node. False, with all given back, if nothing is left to try. */
        boolean advance() {
            while (backtracksLeft > 0) {
                if (pods > 0) {
                    hold(pods - 1);
                } else if (turn.beyond[place] < room.unplaced(turn.set)) {
                    return false;
                } else {
                    fill();
                }
                if (pods > 0 && room.unplaced(turn.set) > turn.beyond[place + 1]) {
                    hold(0);
                }
                if (pods == 0) {
                    place++;
                } else if (room.mightHoldTheUnplaced()) {
                    return true;
                }
            }
            return false;
        }

        private void fill() {
            int host = host();
            int nodes = nodesUsed + (podsOn[host] == 0 ? 1 : 0);
            NodeRange bounds = job.ask().nodes();
            long spare = nodes > bounds.max() ? 0 : podsLeft - Math.max(0, bounds.min() - nodes);
            long most = Math.min(spare, Math.min(turn.offers.get(place).pods(), room.unplaced(turn.set)));
            rooms.clear();
            rooms.add(room.room(host));
            holdings.clear();
            holdings.add(held.getOrDefault(host, Tres.NONE));
            while (rooms.size() <= most) {
                Claim claim = PodFit.claim(job, turn.set, rooms.getLast());
                Tres holding = holdings.getLast();
                if (limitsCards) {
                    holding = holding.plus(
                            job.podSets().get(turn.set).share(claim).tres());
                    if (!isWithinLimit(holding)) {
                        break;
                    }
                }
                holdings.add(holding);
                rooms.add(rooms.getLast().minus(claim));
            }
            hold(rooms.size() - 1);
        }

        private void hold(int count) {
            int host = host();
            int more = count - pods;
            if (more == 0) {
                return;
            }
            backtracksLeft -= more < 0 ? 1 : 0;
            nodesUsed += Integer.signum(podsOn[host] + more) - Integer.signum(podsOn[host]);
            podsOn[host] += more;
            podsLeft -= more;
            pods = count;
            room.notePlaced(turn.set, more);
            room.put(host, rooms.get(count));
            if (limitsCards) {
                held.put(host, holdings.get(count));
            }
        }
    }

    /** The limit is known to a thousandth. */
    private boolean isWithinLimit(Tres holding) {
        return IntStream.range(0, mostOnNode.size())
                .allMatch(i -> Math.floor(holding.get(mostOnNode.name(i)) * 1000 + 1e-6)
                        <= Math.rint(mostOnNode.amount(i) * 1000));
    }
}
