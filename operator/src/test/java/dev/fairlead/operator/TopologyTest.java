package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.api.TopologySpec;
import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Trial;
import dev.fairlead.step.GzippedText;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Four nodes of two cards in one block. Rack a has n1 and n3, and rack b has n2 and n4. */
class TopologyTest {
    private static final String RACK = "example.org/rack";
    private static final String WHOLE = "gres: [gpu:2], timeLimit: 10, ";

    private final TestCluster cluster = new TestCluster();
    private final Manifests make = new Manifests(cluster.objects);

    @BeforeEach
    void describeTheNetwork() {
        cluster.objects.addNode("n3", 8, 2);
        cluster.objects.addNode("n4", 8, 2);
        Map.of("n1", "a", "n2", "b", "n3", "a", "n4", "b").forEach(this::putInRack);
        cluster.create(NodeProfile.class, "block", "spec: {topology: {block: one.1}}");
        setTopology(MemoryCluster.JSON.unmarshal(
                "levels: [{name: block}, {name: rack, label: " + RACK + "}]", TopologySpec.class));
    }

    @Test
    void ranksFollowTheRacksAndLearnTheirAddresses() {
        cluster.submit("wide", WHOLE + "nodes: 4, segment: 2");

        assertThat(cluster.after(3).status("wide").nodeList).isEqualTo("n[1,3,2,4]");
        assertThat(variablesOn("n3"))
                .containsEntry("SLURM_NODEID", "1")
                .containsEntry("SLURM_JOB_NODELIST", "n[1,3,2,4]")
                .containsEntry("SLURM_TOPOLOGY_ADDR", "one_1.a.n3")
                .containsEntry("SLURM_TOPOLOGY_ADDR_PATTERN", "switch.switch.node")
                .containsEntry("SLURM_JOB_SEGMENT_SIZE", "2");
    }

    @Test
    void aJobWaitsForARackUntilALabelChangesAndThenRunsOnWhateverBecomesOfIt() {
        fillOneNodeOfEachRack();
        cluster.submit("pair", WHOLE + "nodes: 2, topologyRequired: rack");
        assertThat(cluster.after(3).summary("pair")).isEqualTo("Pending Resources");

        putInRack("n4", "a");
        assertThat(cluster.after(3).status("pair").nodeList).isEqualTo("n[3-4]");

        cluster.change(Node.class, "n4", node -> node.getMetadata().getLabels().remove(RACK));
        assertThat(cluster.after(3).summary("pair")).isEqualTo("Running None");
    }

    @Test
    void aChangeOfALabelRewritesAtMostTheJobWhoseMessageNamesItsPlannedNode() {
        cluster.objects.addNode("n5", 8, 2);
        cluster.submit("all", WHOLE + "nodes: 5");
        List<String> asked =
                List.of("nodes: 1", "nodes: 2", "nodes: 2, switches: 1", "nodes: 2, topologyRequired: rack");
        for (int job = 0; job < 20; job++) {
            cluster.submit("job" + job, WHOLE + asked.get(job % asked.size()));
        }
        int before = cluster.after(60).objects.changes.size();

        putInRack("n5", "a");
        cluster.after(20);
        cluster.change(Node.class, "n1", node -> node.getMetadata().getLabels().remove(RACK));
        cluster.after(20);

        assertThat(cluster.objects.changes.subList(before, cluster.objects.changes.size()))
                .extracting(change -> MemoryCluster.key(change.object()))
                .isSubsetOf("Node/n5", "Node/n1", "BatchJob/job0");
    }

    @Test
    void anUpdateOfItsSwitchesLetsAJobSpanRacks() {
        fillOneNodeOfEachRack();
        cluster.submit("pair", WHOLE + "nodes: 2, topologyPreferred: rack@1h");
        assertThat(cluster.after(3).summary("pair")).startsWith("Pending");

        cluster.request("pair", "update switches=2");

        assertThat(cluster.after(3).status("pair").nodeList).isEqualTo("n[3-4]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fairlead.dev/topology-required: rack",
                "fairlead.dev/topology-preferred: rack@1h",
                "fairlead.dev/segment: '2'",
                "kueue.x-k8s.io/podset-required-topology: example.org/rack",
                "kueue.x-k8s.io/podset-required-topology: example.org/rack, kueue.x-k8s.io/podset-group-name: g",
                "kueue.x-k8s.io/podset-slice-required-topology: example.org/rack, kueue.x-k8s.io/podset-slice-size: '2'"
            })
    void aWorkloadWaitsForARackByItsAnnotations(String annotations) {
        fillOneNodeOfEachRack();
        makePair(annotations);
        cluster.after(5);
        assertThat(make.standIn().getStatus().nodeList).isNull();

        cluster.request("in-b", "cancel");
        cluster.after(40);

        assertThat(make.standIn().getStatus().nodeList).isEqualTo("n[2,4]");
    }

    @Test
    void sbatchIsToldOnlyWithoutATopologyThatSwitchesAreIgnored() {
        String route = LiveApi.trial(LiveApi.TRIAL, """
            {"metadata": {"namespace": "team"}, "spec": {"script": "x", "nodes": 2, "switches": 1, "segment": 2}}""");
        assertThat(cluster.ask(route, Trial.class).warnings()).isNull();

        setTopology(null);

        Trial trial = cluster.ask(route, Trial.class);
        assertThat(trial.refused()).isFalse();
        assertThat(trial.warnings()).singleElement().asString().startsWith("--switches and --segment are ignored");
    }

    @Test
    void withoutATopologyAJobIsNotToldOfTheSegmentsThatItAskedFor() {
        setTopology(null);
        cluster.submit("odd", WHOLE + "nodes: 3, segment: 2");

        assertThat(cluster.after(3).status("odd").nodeList).isEqualTo("n[1-3]");
        assertThat(variablesOn("n1")).containsKey("SLURM_JOB_ID").doesNotContainKey("SLURM_JOB_SEGMENT_SIZE");
    }

    /** The commands parse the options of everyone's jobs, and the API server does not check this one. */
    @ParameterizedTest
    @ValueSource(strings = {"nodes: 2", "components: [{nodes: 1}, {nodes: 1}]"})
    void switchesThatCannotBeReadAreKeptFromTheCommands(String size) {
        cluster.submit("bad", size + ", switches: many");

        assertThat(cluster.after(3).status("bad").message).contains("switches");
        assertThat(detailsOn(LiveApi.JOBS))
                .singleElement()
                .satisfies(detail -> assertThat(detail.options()).doesNotContainKey("switches"));
    }

    @Test
    void theCommandsAndHistoryKnowTheNodesOfAGzippedAttempt() {
        cluster.submit("wide", WHOLE + "nodes: 1");
        assertThat(cluster.after(10).summary("wide")).isEqualTo("Running None");
        cluster.request("wide", "cancel");
        List<String> grants = IntStream.rangeClosed(1, 4097)
                .mapToObj(node -> "{\"name\": \"w" + node + "\", \"tasks\": 1, \"cpus\": 1}")
                .toList();

        cluster.after(60).change(BatchJob.class, "wide", job -> {
            JobAttempt attempt = job.getStatus().attempts.getLast();
            attempt.number = 2;
            attempt.nodes = List.of();
            attempt.gzippedNodes = GzippedText.encode(grants.toString());
        });

        assertThat(cluster.after(3).status("wide").nodeList).isEqualTo("w[1-4097]");
        assertThat(cluster.status("wide").attempts.getLast().nodes).isEmpty();
        assertThat(detailsOn(LiveApi.JOBS).getLast().shares()).hasSize(4097);
        assertThat(detailsOn(LiveApi.HISTORY).getLast().shares()).hasSize(4097);
    }

    @Test
    void kueuesPreferenceNeverWaits() {
        fillOneNodeOfEachRack();
        makePair("kueue.x-k8s.io/podset-preferred-topology: example.org/rack");
        cluster.after(5);

        assertThat(make.standIn().getStatus().nodeList).isEqualTo("n[3-4]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        fairlead.dev/segment: few                                          | is not the size of a segment
        fairlead.dev/topology-required: ''                                 | it asks for nothing
        fairlead.dev/topology-preferred: rack@soon                         | is not a time
        kueue.x-k8s.io/podset-slice-size: '2'                              | it needs kueue.x-k8s.io/podset-slice-required
        kueue.x-k8s.io/podset-slice-required-topology: rack                | it needs kueue.x-k8s.io/podset-slice-size
        kueue.x-k8s.io/podset-slice-required-topology-constraints: '[]'    | segments cannot be nested
        """)
    void anAnnotationThatCannotBeKeptIsNamed(String annotations, String fault) {
        makePair(annotations);
        cluster.after(5);

        assertThat(make.standIns()).isEmpty();
        assertThat(cluster.server.events)
                .anyMatch(event -> event.getMessage().contains(annotations.replaceFirst(":.*", ""))
                        && event.getMessage().contains(fault));
    }

    private void setTopology(TopologySpec topology) {
        cluster.change(SchedulingPolicy.class, "default", policy -> {
            policy.getSpec().topology = topology;
            policy.getMetadata().setGeneration(policy.getMetadata().getGeneration() + 1);
        });
    }

    private List<JobDetail> detailsOn(String route) {
        JobQuery query = JobQuery.ALL.with(JobQuery.Flag.DETAIL).inAnyState();
        return cluster.ask(query.on(route), JobList.class).jobs().stream()
                .map(JobRow::detail)
                .toList();
    }

    private void makePair(String annotations) {
        for (String name : List.of("p0", "p1")) {
            make.pod(
                    name,
                    "annotations: {fairlead.dev/pod-group: pair, fairlead.dev/pod-group-size: '2', " + annotations
                            + "}",
                    2);
        }
    }

    private void fillOneNodeOfEachRack() {
        cluster.submit("in-a", WHOLE + "nodeList: n1");
        cluster.submit("in-b", WHOLE + "nodeList: n2");
        cluster.after(3);
    }

    private void putInRack(String name, String rack) {
        cluster.change(Node.class, name, node -> node.getMetadata().getLabels().put(RACK, rack));
    }

    private Map<String, String> variablesOn(String node) {
        Map<String, String> variables = new HashMap<>();
        cluster.objects.all(Pod.class).stream()
                .filter(pod -> node.equals(pod.getSpec().getNodeName()))
                .flatMap(pod -> pod.getSpec().getContainers().getFirst().getEnv().stream())
                .forEach(variable -> variables.put(variable.getName(), variable.getValue()));
        return variables;
    }
}
