package dev.fairlead.translation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Reservation;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Outage;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.NodeSet;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.ReservationReader.Reading;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReservationReaderTest {
    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");

    private final Policy policy = Policy.builder()
            .partition(
                    Partition.named("debug").nodes(NodeSet.named(List.of("n3"))).build())
            .build();
    private final List<RunningJob> running = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>(List.of(
            Node.named("n1").labels(Map.of("rack", "a")).build(),
            Node.named("n2").labels(Map.of("rack", "a")).build(),
            Node.named("n3").build()));

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            nodes: ALL                            ; n[1-3] ;
            nodes: 'n[2-3]'                       ; n[2-3] ;
            nodeSelector: {rack: a}               ; n[1-2] ;
            partition: debug                      ; n3     ;
            nodeSelector: {rack: a}, nodeCount: 1 ; n1     ;
            nodes: 'n[3-5]'                       ; n3     ; spec.nodes: there is no managed node n[4-5]
            nodeCount: 4                          ; n[1-3] ; spec.nodeCount: only 3 of 4 nodes are in service and not reserved then
            nodeSelector: {rack: b}               ;        ; it selects no node
            """)
    void nodesAreNamedSelectedOrCounted(String spec, String nodeList, String problem) {
        Reading reading = read(resource("r", "duration: 2h, " + spec)).getFirst();

        assertThat(reading.status().nodeList).isEqualTo(nodeList);
        assertThat(reading.problem()).isEqualTo(problem);
        assertThat(reading.reservation()).isNotNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            duration: 2h                                         ; Active   ; 2030-01-01T13:00:00Z
            duration: 1h                                         ; Ended    ; 2030-01-01T12:00:00Z
            duration: UNLIMITED                                  ; Active   ;
            startTime: '2030-01-01T15:00+02:00', duration: '1-0' ; Upcoming ; 2030-01-02T13:00:00Z
            """)
    void theWindowBeginsAtCreationUnlessItSaysOtherwise(String spec, String state, String end) {
        Reading reading = read(resource("r", "nodes: ALL, " + spec)).getFirst();

        assertThat(reading.status().state).isEqualTo(state);
        assertThat(reading.status().endTime).isEqualTo(end);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            nodes: ALL                                                  ; spec.duration: set one of
            duration: 2h                                                ; spec.nodes: say which nodes
            nodes: 'n[1-', duration: 2h                                 ; spec.nodes:
            partition: nope, duration: 2h                               ; spec.partition: there is no partition nope
            nodes: ALL, endTime: '2029-01-01T00:00:00Z'                 ; spec.endTime: it must end after its start
            nodes: ALL, startTime: '2030-13-01T00:00:00Z', duration: 2h ; spec.startTime: 2030-13-01T00:00:00Z is not a date
            """)
    void aBadOneIsNamedByItsFieldAndHarmsNoOther(String spec, String problem) {
        List<Reading> readings = read(resource("bad", spec), resource("good", "nodes: ALL, duration: 2h"));

        assertThat(readings.get(0).reservation()).isNull();
        assertThat(readings.get(0).problem()).startsWith(problem);
        assertThat(readings.get(1).status().nodeList).isEqualTo("n[1-3]");
    }

    @Test
    void onlyMaintenanceMayOverlapAnOlderReservation() {
        List<Reading> readings = read(
                resource("a", "nodes: n1, duration: 2h"),
                resource("b", "nodes: ALL, duration: 2h"),
                resource("c", "nodeCount: 1, duration: 2h"),
                resource("d", "nodes: ALL, duration: 2h, maintenance: true"),
                resource("e", "nodes: ALL, startTime: '2030-01-01T13:00:00Z', duration: 2h"));

        assertThat(readings)
                .extracting(each -> each.status().nodeList)
                .containsExactly("n1", null, "n2", "n[1-3]", "n[1-3]");
        assertThat(readings.get(1).problem()).isEqualTo("reservation a has n1 for some of that time");
    }

    @Test
    void countedNodesAreThoseFreeSoonestAndStayUntilOneLeavesService() {
        running.add(runningOn("n1", 600));
        running.add(runningOn("n2", 30));
        Reservation resource = resource("r", "nodeCount: 2, duration: 2h");
        resource.setStatus(read(resource).getFirst().status());
        assertThat(resource.getStatus().nodeList).isEqualTo("n[2-3]");

        running.removeFirst();
        assertThat(read(resource).getFirst().status().nodeList).isEqualTo("n[2-3]");

        nodes.set(2, nodes.get(2).toBuilder().outage(Outage.down("no driver")).build());
        assertThat(read(resource).getFirst().status().nodeList).isEqualTo("n[1-2]");
    }

    private List<Reading> read(Reservation... resources) {
        Snapshot cluster = Snapshots.withoutUsage(NOW, policy, nodes, running, List.of());
        return ReservationReader.read(List.of(resources), cluster);
    }

    private static Reservation resource(String name, String spec) {
        String yaml =
                "metadata: {name: %s, creationTimestamp: '2030-01-01T11:00:00Z'}\nspec: {%s}".formatted(name, spec);
        return new KubernetesSerialization().unmarshal(yaml, Reservation.class);
    }

    private static RunningJob runningOn(String node, int minutes) {
        Allocation allocation = new Allocation(List.of(new NodeShare(node, 1, 1, 1, List.of(), List.of(), false)));
        return new RunningJob(
                JobId.of(minutes),
                Payer.of("lab", "alice", "normal"),
                "main",
                allocation,
                Resources.ONE_POD,
                NOW,
                TimeLimit.ofMinutes(minutes),
                Duration.ZERO,
                null);
    }
}
