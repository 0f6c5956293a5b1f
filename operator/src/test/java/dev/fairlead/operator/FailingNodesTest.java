package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.api.SchedulingPolicySpec;
import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.NodeRow;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailingNodesTest {
    private static final String SWEEP = "gpus: 1, array: 0-39";

    private final TestCluster cluster = new TestCluster();
    private final NodeFaults faults = cluster.faults;

    @Test
    void aNodeThatFailsTheTasksOfOneArrayIsDrainedBeforeAnyHasEndedElsewhere() {
        faults.exitAtOnce(pod -> pod.node().equals("n2"));
        long id = cluster.submit("sweep", SWEEP);

        assertThat(cluster.after(30).status("sweep").state.word()).isEqualTo("Running");
        assertThat(faults.victims).hasSizeBetween(3, 8);
        assertThat(row("n2").state()).isEqualTo(NodeRow.State.DRAINED);
        assertThat(row("n2").reason())
                .matches("jobs fail at once: \\d in a row, while similar jobs ran on n1; the last was job " + id
                        + "_\\d+, with exit code 1 after 0 s; it is tried again at 2030-01-01T00:05:\\d\\dZ"
                        + " \\[fairlead@2030-01-01T00:00:\\d\\dZ]");
        assertThat(cluster.gauge("fairlead.nodes.auto.drained", "cause", "JobFailures"))
                .isEqualTo(1);
    }

    @Test
    void soIsOneThatGoesBadHalfwayThrough() {
        cluster.submit("sweep", "gpus: 1, array: 0-99", 8);
        cluster.after(40);
        faults.exitAtOnce(pod -> pod.node().equals("n2"));

        awaitDrain("n2", 30);
        assertThat(faults.victims).hasSizeBetween(6, 8);
    }

    @Test
    void theDrainAndItsBackOffOutlastTheOperatorAndAMendedNodeIsForgiven() {
        set("retryAfter: 20s");
        faults.exitAtOnce(pod -> pod.node().equals("n2"));
        cluster.submit("sweep", "gpus: 1, array: 0-99");
        awaitDrain("n2");
        assertThat(backoff("n2")).hasSeconds(20);

        cluster.restartOperator();
        cluster.after(19);
        assertThat(row("n2").state()).isEqualTo(NodeRow.State.DRAINED);
        cluster.after(2);
        assertThat(drained()).isEmpty();
        awaitDrain("n2");
        assertThat(backoff("n2")).hasSeconds(40);

        faults.mend();
        cluster.after(50);
        assertThat(row("n2").state()).isEqualTo(NodeRow.State.MIXED);
        cluster.request("sweep", "cancel");
        cluster.after(3600);
        assertThat(node("n2").getMetadata().getAnnotations()).isEmpty();
    }

    @Test
    void aResumedNodeStartsAfreshAndAPersonsDrainOutlastsTheRetry() {
        set("retryAfter: 30s");
        faults.exitAtOnce(pod -> pod.node().equals("n2"));
        cluster.submit("sweep", SWEEP);
        awaitDrain("n2");
        cluster.after(3).request("sweep", "hold");

        cluster.change(
                Node.class, "n2", node -> node.getMetadata().getAnnotations().clear());
        cluster.after(10);
        assertThat(drained()).isEmpty();

        cluster.request("sweep", "release");
        awaitDrain("n2");
        assertThat(backoff("n2")).hasSeconds(30);
        cluster.change(
                Node.class, "n2", node -> node.getMetadata().getAnnotations().put(NodeSupply.DRAIN_ANNOTATION, "fans"));
        assertThat(row("n2").reason()).startsWith("fans; jobs fail at once");
        cluster.after(35);
        assertThat(row("n2").reason()).isEqualTo("fans");
    }

    @Test
    void aScriptThatFailsEverywhereDrainsNothing() {
        cluster.submit("good", "gpus: 1, nodeList: n1, script: good");
        cluster.after(10);
        faults.exitAtOnce(pod -> pod.job().equals("bad"));
        cluster.submit("bad", SWEEP + ", script: bad");

        assertThat(cluster.after(60).status("bad").state.word()).isEqualTo("Failed");
        assertNeverDrained();
    }

    @Test
    void norDoesOneThatFailsOnTheOnlyNodeWithRoom() {
        cluster.submit("good", "gpus: 2, nodeList: n1, script: good");
        faults.exitAtOnce(pod -> pod.job().equals("bad"));
        cluster.submit("bad", SWEEP + ", script: bad");

        assertThat(cluster.after(60).status("bad").state.word()).isEqualTo("Failed");
        assertNeverDrained();
    }

    @Test
    void norDoesAProgramThatWasBrokenAfterItHadWorked() {
        cluster.submit("worked", "gpus: 2, nodeList: n1");
        cluster.after(90);
        faults.exitAtOnce(_ -> true);
        IntStream.range(0, 6).forEach(each -> cluster.submit("broken" + each, "gpus: 1"));

        cluster.after(20);
        assertThat(faults.victims).hasSize(6);
        assertNeverDrained();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void anArrayOfWhichAThirdHaveBadInputKeepsNoNodeOutForLong(int seed) {
        var random = new Random(seed);
        List<Boolean> bad =
                IntStream.range(0, 100).mapToObj(_ -> random.nextInt(3) == 0).toList();
        faults.exitAtOnce(pod -> bad.get(pod.task()));
        cluster.submit("sweep", "gpus: 1, array: 0-99", 6);

        int secondsOut = 0;
        for (int second = 0; second < 280; second++) {
            cluster.after(1);
            secondsOut += drained().size();
        }
        assertThat(cluster.status("sweep").state.word()).isEqualTo("Failed");
        assertThat(secondsOut).isLessThan(30);
    }

    @Test
    void aDrainIsWithdrawnWhenTheTasksFailElsewhereToo() {
        faults.exitAtOnce(pod -> pod.node().equals("n2") || pod.task() >= 4);
        cluster.submit("sweep", SWEEP, 20);
        awaitDrain("n2");

        cluster.after(25);
        assertThat(node("n2").getMetadata().getAnnotations()).isEmpty();
    }

    @Test
    void jobsThatWorkOnTheNodeMeanwhileSpeakForIt() {
        set("failures: 5");
        faults.exitAtOnce(pod -> pod.node().equals("n2") && pod.job().equals("picky"));
        cluster.submit("others", "gpus: 1, nodeList: n2, array: 0-99%1, script: other", 0);
        cluster.submit("picky", "cpusPerTask: 5, array: 0-39");

        cluster.after(40);
        assertThat(faults.victims).hasSizeGreaterThan(6);
        assertNeverDrained();
    }

    @Test
    void butThoseWithoutCardsDoNotSpeakForItsCards() {
        set("failures: 5");
        faults.exitAtOnce(pod -> pod.node().equals("n2") && pod.job().equals("sweep"));
        cluster.submit("others", "nodeList: n2, array: 0-99%1, script: other", 0);
        cluster.submit("sweep", SWEEP);

        awaitDrain("n2");
    }

    @Test
    void jobsThatAreSubmittedTogetherWithOneScriptAreAlike() {
        faults.exitAtOnce(pod -> pod.node().equals("n2"));
        IntStream.range(0, 8).forEach(each -> cluster.submit("run" + each, "gpus: 1, script: train"));

        awaitDrain("n2");
    }

    @Test
    void jobsThatHaveNothingInCommonTakeSixOwners() {
        cluster.submit("good", "gpus: 2, nodeList: n1");
        faults.exitAtOnce(pod -> pod.node().equals("n2"));
        IntStream.range(0, 5)
                .forEach(each -> cluster.submit("j" + each, "gpus: 1, user: u%d, script: s%<d".formatted(each)));
        cluster.after(20);
        assertNeverDrained();

        cluster.submit("sixth", "gpus: 1, user: u5, script: s5");
        awaitDrain("n2");
    }

    @Test
    void theCapHoldsOneOwnerGetsHalfOfItAndLoweringItReturnsNodes() {
        List.of("n3", "n4", "n5").forEach(name -> cluster.objects.addNode(name, 8, 2));
        set("maxDrained: 2");
        faults.exitAtOnce(pod -> !pod.node().equals("n1"));
        cluster.submit("bobs", "user: bob, gpus: 1, nodeList: n1, script: other");
        cluster.submit("alices", "user: alice, gpus: 1, array: 0-59");
        cluster.after(30);
        assertThat(drained()).hasSize(1);
        assertThat(cluster.gauge("fairlead.nodes.failing.undrained")).isEqualTo(3);

        cluster.restartOperator();
        cluster.submit("more", "user: alice, gpus: 1, array: 0-29");
        cluster.after(20);
        assertThat(drained()).hasSize(1);

        cluster.submit("more-of-bobs", "user: bob, gpus: 1, array: 0-59");
        cluster.after(30);
        assertThat(drained()).hasSize(2);

        set("maxDrained: 0");
        cluster.after(1);
        assertThat(drained()).isEmpty();
    }

    @Test
    void theLastNodeInServiceStays() {
        faults.exitAtOnce(pod -> pod.node().equals("n2"));
        cluster.submit("sweep", SWEEP);
        cluster.change(
                Node.class, "n1", node -> node.getMetadata().getAnnotations().put(NodeSupply.DRAIN_ANNOTATION, ""));

        cluster.after(30);
        assertThat(faults.victims).hasSizeGreaterThan(10);
        assertNeverDrained();
    }

    @Test
    void aNodesOwnPermissionDeniedCountsAgainstItAndHoldsNoJob() {
        faults.failPulls(pod -> pod.node().equals("n2"), "mkdir /var/lib/containerd/ingest/3f: permission denied");
        cluster.submit("sweep", SWEEP);

        awaitDrain("n2", 150);
        assertThat(row("n2").reason()).startsWith("jobs are refused").contains("ingest/3f: permission denied");
        assertThat(cluster.status("sweep").hold).isNull();
        assertThat(cluster.status("sweep").restarts).isNull();
    }

    @Test
    void aNodeOnWhichPodsNeverStartIsDrained() {
        faults.hang(pod -> pod.node().equals("n2"));
        cluster.submit("sweep", SWEEP);

        awaitDrain("n2", 1300);
        assertThat(row("n2").reason()).contains("did not start within 600 s");
    }

    @Test
    void aKubeletThatRefusesPodsForHalfAMinuteIsNotHeldAgainstItsNode() {
        faults.reject(pod -> pod.node().equals("n2"));
        cluster.submit("sweep", SWEEP);
        cluster.after(40);
        assertThat(faults.victims).hasSizeGreaterThan(3);

        faults.mend();
        cluster.after(90);
        assertThat(row("n2").state()).isEqualTo(NodeRow.State.MIXED);
        assertNeverDrained();
    }

    @Test
    void anOutageAccountsForTheRefusalsBeforeIt() {
        faults.reject(pod -> pod.node().equals("n2"));
        cluster.submit("sweep", SWEEP);
        cluster.after(40);
        int before = faults.victims.size();
        for (String ready : List.of("Unknown", "True")) {
            cluster.change(
                    Node.class,
                    "n2",
                    node -> node.getStatus().getConditions().getFirst().setStatus(ready));
            cluster.after(20);
        }

        cluster.after(30);
        assertThat(faults.victims).hasSizeGreaterThan(before);
        assertNeverDrained();
        awaitDrain("n2", 300);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNodeThatKeepsPrologsFromRunningRefusesTheirJobs(boolean rejects) {
        cluster.create(NodeProfile.class, "programs", "spec: {prolog: {container: {image: tools}, timeout: 20s}}");
        cluster.nodes.programs.conduct.put(
                "prolog n2",
                rejects
                        ? new MemoryPrograms.Refused("UnexpectedAdmissionError", _ -> true)
                        : new MemoryPrograms.Stuck(true));
        cluster.submit("sweep", SWEEP);

        awaitDrain("n2", 300);
        assertThat(AutoDrain.of(node("n2")).getFirst().cause()).isEqualTo(AutoDrain.Cause.JOB_FAILURES);
        assertThat(row("n2").reason()).contains("The prolog could not run on n2");
    }

    private void set(String settings) {
        cluster.change(SchedulingPolicy.class, "default", policy -> {
            policy.getMetadata().setGeneration(policy.getMetadata().getGeneration() + 1);
            policy.getSpec().failingNodes =
                    MemoryCluster.JSON.unmarshal(settings, SchedulingPolicySpec.FailingNodes.class);
        });
    }

    private void awaitDrain(String node) {
        awaitDrain(node, 15);
    }

    private void awaitDrain(String node, int seconds) {
        for (int second = 0; second < seconds && drained().isEmpty(); second++) {
            cluster.after(1);
        }
        assertThat(drained()).containsExactly(node);
    }

    private void assertNeverDrained() {
        assertThat(cluster.objects.changes)
                .map(change -> change.object().getMetadata().getAnnotations().get(AutoDrain.ANNOTATION))
                .filteredOn(Objects::nonNull)
                .isEmpty();
    }

    private List<String> drained() {
        return cluster.objects.all(Node.class).stream()
                .filter(node -> AutoDrain.reasonOf(node).isPresent())
                .map(node -> node.getMetadata().getName())
                .toList();
    }

    private Duration backoff(String node) {
        AutoDrain drain = AutoDrain.of(node(node)).getFirst();
        return Duration.between(
                Instant.parse(drain.since()), Instant.parse(drain.retry().at()));
    }

    private Node node(String name) {
        return cluster.objects.all(Node.class).stream()
                .filter(node -> node.getMetadata().getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private NodeRow row(String name) {
        return cluster.ask(LiveApi.CLUSTER, ClusterView.class).nodes().stream()
                .filter(row -> row.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
