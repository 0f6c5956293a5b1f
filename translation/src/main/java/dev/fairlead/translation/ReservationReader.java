package dev.fairlead.translation;

import dev.fairlead.api.ReservationSpec;
import dev.fairlead.api.ReservationStatus;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.policy.Partition;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.NodesToReserve;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.select.Phrases;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Settles which nodes each Reservation has. Of two that want one node at one time, the older has it. */
public final class ReservationReader {
    /**
     * What became of one resource.
     *
     * @param reservation null if it is not in force
     * @param state as its status gives it
     * @param problem why it is not in force, or has fewer nodes than it asks for
     */
    public record Reading(
            String name,
            @Nullable Reservation reservation,
            String state,
            @Nullable String problem) {
        /** A new status, without conditions. */
        public ReservationStatus status() {
            ReservationStatus status = new ReservationStatus();
            status.state = state;
            if (reservation != null) {
                status.startTime = reservation.start().toString();
                status.endTime = Objects.toString(reservation.end(), null);
                status.nodeList =
                        reservation.nodes().isEmpty() ? null : HostList.compress(HostList.sorted(reservation.nodes()));
            }
            return status;
        }
    }

    private final Snapshot cluster;
    private final List<Reservation> settled = new ArrayList<>();

    private ReservationReader(Snapshot cluster) {
        this.cluster = cluster;
    }

    /**
     * Reads them all, oldest first.
     *
     * @param cluster its reservations are those of the last reading, whose counted nodes are kept; its waiting jobs are
     *     not looked at
     */
    public static List<Reading> read(Collection<dev.fairlead.api.Reservation> resources, Snapshot cluster) {
        ReservationReader reader = new ReservationReader(cluster);
        return resources.stream()
                .sorted(Comparator.comparing(reader::createdAt)
                        .thenComparing(each -> each.getMetadata().getName()))
                .map(reader::read)
                .toList();
    }

    private Reading read(dev.fairlead.api.Reservation resource) {
        String name = resource.getMetadata().getName();
        ReservationSpec spec = Objects.requireNonNullElseGet(resource.getSpec(), ReservationSpec::new);
        try {
            Instant start = Fields.read("startTime", spec.startTime, ReservationReader::instant)
                    .orElse(createdAt(resource));
            Reservation window = new Reservation(
                    name,
                    start,
                    endOf(spec, start),
                    Set.of(),
                    Set.copyOf(spec.users),
                    Set.copyOf(spec.accounts),
                    Boolean.TRUE.equals(spec.maintenance));
            if (window.endedBy(cluster.now())) {
                return new Reading(name, window.on(formerNodes(resource)), stateOf(window), null);
            }
            Reservation reservation = window.on(nodesOf(spec, window, formerNodes(resource)));
            settled.add(reservation);
            return new Reading(name, reservation, stateOf(reservation), shortfallOf(spec, reservation));
        } catch (InvalidRequestException invalid) {
            return new Reading(name, null, "Invalid", invalid.getMessage());
        }
    }

    private Instant createdAt(dev.fairlead.api.Reservation resource) {
        String created = resource.getMetadata().getCreationTimestamp();
        return created == null ? cluster.now() : Instant.parse(created);
    }

    private static Instant instant(String text) {
        try {
            return OffsetDateTime.parse(text).toInstant().truncatedTo(ChronoUnit.SECONDS);
        } catch (DateTimeParseException unreadable) {
            throw new InvalidRequestException(
                    text + " is not a date and time with its zone, such as 2030-01-31T08:00:00Z");
        }
    }

    private static @Nullable Instant endOf(ReservationSpec spec, Instant start) {
        Optional<Instant> end = Fields.read("endTime", spec.endTime, ReservationReader::instant);
        if (end.isPresent() == (spec.duration != null)) {
            throw new InvalidRequestException("set one of endTime and duration, such as duration: 4h")
                    .at("spec.duration");
        }
        if ("UNLIMITED".equals(spec.duration)) {
            return null;
        }
        Instant given = end.or(() -> Fields.read("duration", spec.duration, TimeLimit::parseDuration)
                        .map(start::plus))
                .orElseThrow();
        if (!given.isAfter(start)) {
            throw new InvalidRequestException("it must end after its start, " + start)
                    .at(end.isPresent() ? "spec.endTime" : "spec.duration");
        }
        return given;
    }

    /** After a restart, the status is all that remembers which nodes were chosen. */
    private Set<String> formerNodes(dev.fairlead.api.Reservation resource) {
        String listed = resource.getStatus() == null ? null : resource.getStatus().nodeList;
        return cluster.reservations().stream()
                .filter(each -> each.name().equals(resource.getMetadata().getName())
                        && !each.nodes().isEmpty())
                .map(Reservation::nodes)
                .findFirst()
                .orElseGet(() -> listed == null ? Set.of() : Set.copyOf(HostList.expand(listed)));
    }

    private Set<String> nodesOf(ReservationSpec spec, Reservation window, Set<String> former) {
        List<Node> candidates = candidatesOf(spec);
        List<Reservation> rivals = settled.stream()
                .filter(other -> other.overlapsInTime(window) && !other.maintenance() && !window.maintenance())
                .toList();
        Optional<Integer> count = Fields.integer("nodeCount", spec.nodeCount);
        if (count.isPresent()) {
            List<Node> free = candidates.stream()
                    .filter(node ->
                            rivals.stream().noneMatch(other -> other.nodes().contains(node.name())))
                    .toList();
            return NodesToReserve.choose(count.get(), free, former, window.start(), cluster.running());
        }
        Set<String> nodes = candidates.stream().map(Node::name).collect(Collectors.toSet());
        for (Reservation other : rivals) {
            List<String> both = nodes.stream().filter(other.nodes()::contains).toList();
            if (!both.isEmpty()) {
                throw new InvalidRequestException(
                        "reservation " + other.name() + " has " + Phrases.nodes(both) + " for some of that time");
            }
        }
        return nodes;
    }

    private List<Node> candidatesOf(ReservationSpec spec) {
        if (spec.nodes == null && spec.nodeSelector.isEmpty() && spec.partition == null && spec.nodeCount == null) {
            throw new InvalidRequestException("say which nodes, such as nodes: ALL").at("spec.nodes");
        }
        Partition partition =
                spec.partition == null ? null : cluster.policy().partitions().get(spec.partition);
        if (spec.partition != null && partition == null) {
            throw new InvalidRequestException("there is no partition " + spec.partition).at("spec.partition");
        }
        Optional<Set<String>> named = namedIn(spec);
        // A pool's new node would fall into the reservation as it came, so none must be bought for a job outside.
        List<Node> nodes = spec.nodeCount == null && named.isEmpty() ? cluster.nodesAtFullSize() : cluster.nodes();
        return nodes.stream()
                .filter(node -> named.isEmpty() || named.get().contains(node.name()))
                .filter(node -> node.labels().entrySet().containsAll(spec.nodeSelector.entrySet()))
                .filter(node -> partition == null || partition.nodes().contains(node.name(), node.labels()))
                .toList();
    }

    private static Optional<Set<String>> namedIn(ReservationSpec spec) {
        return "ALL".equals(spec.nodes)
                ? Optional.empty()
                : Fields.read("nodes", spec.nodes, text -> Set.copyOf(HostList.expand(text)));
    }

    private @Nullable String shortfallOf(ReservationSpec spec, Reservation reservation) {
        Set<String> unknown = new HashSet<>(namedIn(spec).orElse(Set.of()));
        cluster.nodes().forEach(node -> unknown.remove(node.name()));
        if (!unknown.isEmpty()) {
            return "spec.nodes: there is no managed node " + Phrases.nodes(unknown);
        }
        if (spec.nodeCount != null && reservation.nodes().size() < spec.nodeCount) {
            return "spec.nodeCount: only " + reservation.nodes().size() + " of " + spec.nodeCount
                    + " nodes are in service and not reserved then";
        }
        return reservation.nodes().isEmpty() ? "it selects no node" : null;
    }

    private String stateOf(Reservation reservation) {
        Instant now = cluster.now();
        return reservation.endedBy(now) ? "Ended" : reservation.start().isAfter(now) ? "Upcoming" : "Active";
    }
}
