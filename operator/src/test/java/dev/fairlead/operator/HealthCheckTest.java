package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.api.Partition;
import dev.fairlead.api.ReconciledStatus;
import dev.fairlead.api.StatusCondition;
import dev.fairlead.operator.MemoryPrograms.CannotStart;
import dev.fairlead.operator.MemoryPrograms.Conduct;
import dev.fairlead.operator.MemoryPrograms.Exits;
import dev.fairlead.operator.MemoryPrograms.Hangs;
import dev.fairlead.operator.MemoryPrograms.Refused;
import dev.fairlead.operator.MemoryPrograms.Run;
import dev.fairlead.operator.MemoryPrograms.Stuck;
import dev.fairlead.operator.MemoryPrograms.Unkillable;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HealthCheckTest {
    private static final String QUICK_TO_STOP = ", template: {spec: {terminationGracePeriodSeconds: 5}}";
    private static final Conduct FAILS = new Exits(1, 1, "looking\n\u001b[31mcard 1 is hot\n");

    private final TestCluster cluster = new TestCluster();
    private final MemoryPrograms programs = cluster.nodes.programs;

    @Test
    void itRunsOnItsIntervalBesideJobsAndSeesTheCardsWithoutHoldingThem() {
        cluster.submit("full", "nodeList: n1, exclusive: true, gpus: 2");
        check("interval: 30s");
        cluster.after(95);

        List<Run> runs = runsOn("n1");
        assertThat(runs).hasSizeBetween(3, 4);
        assertThat(Duration.between(runs.get(0).start, runs.get(2).start)).hasSeconds(60);
        assertThat(runs.getFirst().environment()).containsEntry("SLURMD_NODENAME", "n1");
        var container = runs.getFirst().pod.getSpec().getContainers().getFirst();
        assertThat(container.getResources().getLimits())
                .isEqualTo(Map.of(Fairlead.HEALTH_CHECK_RESOURCE, new Quantity("1")));
        assertThat(cluster.summary("full")).isEqualTo("Running None");
        assertThat(podsOn("n1")).hasSizeLessThan(2);
    }

    @Test
    void nodesAreStaggeredAndANewLeaderKeepsTheirTurns() {
        IntStream.rangeClosed(3, 40).forEach(n -> cluster.objects.addNode("n" + n, 8, 1));
        check("interval: 40s");
        cluster.after(50).restartOperator();
        cluster.after(40);

        assertThat(programs.all().stream()
                        .collect(Collectors.groupingBy(run -> run.start, Collectors.counting()))
                        .values())
                .as("checks that start in one second")
                .allMatch(count -> count <= 5);
        for (int n = 1; n <= 40; n++) {
            List<Run> runs = runsOn("n" + n);
            assertThat(Duration.between(runs.get(0).start, runs.get(1).start)).hasSeconds(40);
        }
    }

    @Test
    void aNodeIsDrainedWithTheLastLineWhileItFailsAndItsJobsGoOn() {
        cluster.submit("running", "nodeList: n1");
        programs.conduct.put("health-check n1", FAILS);
        check("interval: 10s");
        cluster.after(35).submit("waiting", "nodeList: n1");

        assertThat(drainOf("n1")).contains("health check of NodeProfile/check failed: card 1 is hot");
        assertThat(drainOf("n2")).isEmpty();
        assertThat(cluster.status("waiting").message).contains("card 1 is hot");
        assertThat(cluster.summary("running")).isEqualTo("Running None");
        assertThat(podsOn("n1"))
                .filteredOn(pod -> !MemoryCluster.isLive(pod))
                .as("the last failure is kept for its log")
                .hasSize(1);

        cluster.restartOperator();
        programs.conduct.clear();
        assertThat(drainOf("n1")).isPresent();
        assertThat(cluster.after(25).summary("waiting")).isEqualTo("Running None");
        assertThat(podsOn("n1")).allMatch(MemoryCluster::isLive);
    }

    @Test
    void aPersonsDrainOutlastsItAndAnIdleCheckStillRunsThere() {
        programs.conduct.put("health-check n1", FAILS);
        check("interval: 10s, idleOnly: true");
        cluster.after(15);
        cluster.change(Node.class, "n1", node -> annotations(node).put(NodeSupply.DRAIN_ANNOTATION, "new fans"));
        assertThat(drainOf("n1")).isPresent();

        programs.conduct.clear();
        cluster.after(25).submit("waiting", "nodeList: n1");

        assertThat(drainOf("n1")).isEmpty();
        assertThat(cluster.after(10).status("waiting").message).contains("is drained: new fans");
    }

    @Test
    void aNodeReturnsOnlyWhenAllItsChecksPassWhoeverIsLeader() {
        programs.conduct.put("health-check n1", FAILS);
        check("interval: 10s");
        cluster.after(15);
        programs.conduct.put("disk n1", new Exits(1, 1, "the disk is full"));
        cluster.create(
                Partition.class,
                "disks",
                "spec: {nodes: n1, healthCheck: {container: {name: disk, image: tools}, interval: 60s}}");
        await(() -> programs.all().stream().anyMatch(run -> nameOf(run).equals("disk") && run.end != null));
        cluster.restartOperator();
        int before = cluster.objects.changes.size();

        programs.conduct.clear();
        cluster.after(20);
        assertThat(drainOf("n1")).contains("health check of Partition/disks failed: the disk is full");
        assertThat(cluster.objects.changes.stream().skip(before).map(MemoryCluster.Change::object))
                .filteredOn(Node.class::isInstance)
                .allMatch(node -> AutoDrain.reasonOf((Node) node).isPresent());

        cluster.after(50);
        assertThat(drainOf("n1")).isEmpty();
        assertThat(runsOn("n2")).extracting(HealthCheckTest::nameOf).containsOnly("health-check");
    }

    @Test
    void aResumeByHandHoldsUntilTheNextFailureEvenUnderANewLeader() {
        programs.conduct.put("health-check n1", FAILS);
        check("interval: 60s");
        await(() -> drainOf("n1").isPresent());
        cluster.change(Node.class, "n1", node -> annotations(node).remove(AutoDrain.ANNOTATION));
        cluster.after(5).restartOperator();

        cluster.after(40);
        assertThat(drainOf("n1")).isEmpty();
        cluster.after(20);
        assertThat(drainOf("n1")).isPresent();
    }

    @Test
    void removingACheckReturnsItsNodesAndRemovesItsPods() {
        programs.conduct.put("health-check n1", FAILS);
        check("interval: 10s");
        cluster.after(15);
        assertThat(drainOf("n1")).isPresent();

        cluster.delete(NodeProfile.class, "check");
        cluster.after(2);

        assertThat(drainOf("n1")).isEmpty();
        assertThat(cluster.objects.all(Pod.class)).isEmpty();
    }

    @Test
    void oneThatHangsFailsEvenIfItCannotBeKilled() {
        programs.conduct.put("health-check n1", new Hangs(1));
        programs.conduct.put("health-check n2", new Unkillable());
        check("interval: 10s, timeout: 20s");
        cluster.after(100);

        assertThat(List.of(drainOf("n1"), drainOf("n2")))
                .containsOnly(Optional.of("health check of NodeProfile/check failed: it did not end within 20 s"));
        assertThat(runsOn("n2")).hasSize(1);
    }

    static Stream<Arguments> waysNotToStart() {
        return Stream.of(
                Arguments.of(new CannotStart("ErrImagePull", "tools: not found"), "ErrImagePull: tools: not found"),
                Arguments.of(new CannotStart("StartError", "exec: no such file"), "exec: no such file"),
                Arguments.of(new Refused("OutOfpods", _ -> true), "OutOfpods"),
                Arguments.of(new Hangs(100), "did not start within half of its timeout of 20 s"),
                Arguments.of(new Hangs(15), "did not start within half of its timeout of 20 s"));
    }

    @ParameterizedTest
    @MethodSource("waysNotToStart")
    void oneThatCannotStartDrainsNothingAndSaysWhy(Conduct conduct, String cause) {
        programs.conduct.put("health-check n1", conduct);
        programs.conduct.put("health-check n2", conduct);
        check("interval: 30s, timeout: 20s, idleOnly: true");
        cluster.after(60).submit("job", "nodes: 2");

        assertThat(cluster.after(40).summary("job")).isEqualTo("Running None");
        assertThat(blocked().orElseThrow().message()).contains("cannot start on n[1-2]: ", cause);
        assertThat(cluster.operator
                        .registry
                        .get("fairlead.health.checks.blocked")
                        .gauge()
                        .value())
                .isEqualTo(2);
        assertThat(cluster.objects.changes.stream().map(MemoryCluster.Change::object))
                .filteredOn(Node.class::isInstance)
                .allMatch(node -> AutoDrain.of((Node) node).isEmpty());
    }

    @Test
    void oneThatIsForbiddenReturnsNoNodeAndANewLeaderSaysSoUntilItHasRun() {
        programs.conduct.put("health-check n1", FAILS);
        check("interval: 10s");
        cluster.after(15);
        programs.conduct.clear();
        cluster.server.admission.forbidden = "violates PodSecurity";
        cluster.after(25);
        assertThat(drainOf("n1")).isPresent();
        StatusCondition condition = blocked().orElseThrow();
        assertThat(condition.message()).endsWith("n[1-2]: violates PodSecurity");

        cluster.change(NodeProfile.class, "check", profile -> {
            profile.setStatus(new ReconciledStatus());
            profile.getStatus().observedGeneration = 1;
            profile.getStatus().conditions = List.of(condition);
        });
        cluster.restartOperator();
        assertThat(blocked()).contains(condition);

        cluster.server.admission.forbidden = null;
        cluster.after(15);
        assertThat(blocked()).isEmpty();
        assertThat(drainOf("n1")).isEmpty();
    }

    @Test
    void anIdleCheckWaitsForItsNodeAndThenJobsWaitForItEvenUnderANewLeader() {
        programs.conduct.put("health-check n1", new Exits(30, 0, ""));
        cluster.submit("first", "nodeList: n1", 40);
        check("interval: 20s, timeout: 60s, idleOnly: true");
        cluster.after(38);
        assertThat(runsOn("n1")).isEmpty();

        await(() -> !runsOn("n1").isEmpty());
        Run check = runsOn("n1").getFirst();
        cluster.submit("second", "nodeList: n1");
        assertThat(cluster.status("second").message).endsWith("waits for the health check of n1 to end.");
        assertThat(Instant.parse(cluster.status("second").plannedStartTime))
                .isEqualTo(Instant.parse(check.pod.getMetadata().getCreationTimestamp())
                        .plusSeconds(65));
        cluster.restartOperator();

        assertThat(cluster.after(35).summary("second")).isEqualTo("Running None");
        assertThat(Instant.parse(cluster.status("second").attempts.getFirst().scheduledTime))
                .isEqualTo(check.end);
    }

    @Test
    void anIdleCheckRunsInTheGapBeforeAPlannedStartOnlyIfItFits() {
        programs.conduct.put("health-check n2", new Exits(28, 0, ""));
        cluster.submit("first", "nodeList: n1, gpus: 2, timeLimit: 100s" + QUICK_TO_STOP);
        cluster.after(5).submit("wide", "nodes: 2, gpusPerNode: 2, timeLimit: 1h");
        Instant planned = Instant.parse(cluster.status("wide").plannedStartTime);
        check("interval: 5s, timeout: 30s, idleOnly: true");

        cluster.after((int) Duration.between(cluster.objects.instant(), planned).toSeconds());

        assertThat(cluster.status("wide").lastAttempt).isEqualTo(1);
        assertThat(runsOn("n2")).hasSizeGreaterThan(1).allMatch(run -> run.end != null);
    }

    @Test
    void aCheckThatIsAlwaysDueLeavesAnIdleOneItsTurn() {
        programs.conduct.put("health-check n1", new Exits(10, 0, ""));
        check("interval: 2s");
        cluster.create(
                Partition.class,
                "disks",
                "spec: {nodes: n1, healthCheck: {container: {name: disk, image: tools}, interval: 20s, idleOnly: true}}");

        cluster.after(60);

        assertThat(runsOn("n1")).extracting(HealthCheckTest::nameOf).contains("health-check", "disk");
    }

    @Test
    void anIdleCheckThatHasNoContainerAtItsTimeoutFreesItsNodeThen() {
        programs.conduct.put("health-check n1", new Stuck(false));
        check("interval: 30s, timeout: 20s, idleOnly: true");
        await(() -> !podsOn("n1").isEmpty());
        cluster.submit("job", "nodeList: n1");

        assertThat(cluster.after(21).status("job").lastAttempt).isEqualTo(1);
        assertThat(blocked().orElseThrow().message()).contains("did not start within half of its timeout");
        assertThat(drainOf("n1")).isEmpty();
    }

    @Test
    void besideJobsItTakesASecondTimeoutWithNoPassBetween() {
        cluster.submit("busy", "nodeList: n1");
        programs.conduct.put("health-check n1", new Hangs(0));
        programs.conduct.put("health-check n2", new Hangs(0));
        check("interval: 30s, timeout: 10s");
        awaitRuns("n2", 1);
        assertThat(drainOf("n2")).as("it has no job").isPresent();
        awaitRuns("n1", 1);
        assertThat(drainOf("n1")).isEmpty();

        programs.conduct.clear();
        awaitRuns("n1", 2);
        programs.conduct.put("health-check n1", new Hangs(0));
        awaitRuns("n1", 3);
        assertThat(drainOf("n1")).isEmpty();
        awaitRuns("n1", 4);
        assertThat(drainOf("n1")).contains("health check of NodeProfile/check failed: it did not end within 10 s");
    }

    private void awaitRuns(String node, int count) {
        await(() -> runsOn(node).stream().filter(run -> run.end != null).count() >= count);
        cluster.after(2);
    }

    @Test
    void itCannotStartWhileAnOlderPluginWouldLeaveItWithoutTheCards() {
        cluster.change(
                Node.class, "n1", node -> node.getStatus().getAllocatable().remove(Fairlead.HEALTH_CHECK_RESOURCE));
        programs.conduct.put("health-check n1", FAILS);
        check("interval: 10s, idleOnly: true");
        cluster.after(25).submit("job", "nodeList: n1", 1);

        assertThat(cluster.after(10).summary("job")).isEqualTo("Completed None");
        assertThat(runsOn("n1")).isEmpty();
        assertThat(blocked().orElseThrow().message()).contains("on n1: the node's device plugin does not offer");

        cluster.change(
                Node.class,
                "n1",
                node -> node.getStatus().getAllocatable().put(Fairlead.HEALTH_CHECK_RESOURCE, new Quantity("4")));
        cluster.after(25);
        assertThat(blocked()).isEmpty();
    }

    private void check(String fields) {
        cluster.create(NodeProfile.class, "check", "spec: {healthCheck: {container: {image: tools}, " + fields + "}}");
    }

    private void await(BooleanSupplier condition) {
        for (int second = 0; !condition.getAsBoolean(); second++) {
            assertThat(second).isLessThan(100);
            cluster.after(1);
        }
    }

    private List<Run> runsOn(String node) {
        return programs.all().stream()
                .filter(run -> run.pod.getSpec().getNodeName().equals(node))
                .toList();
    }

    private List<Pod> podsOn(String node) {
        return cluster.objects.all(Pod.class).stream()
                .filter(pod ->
                        MemoryPrograms.runs(pod) && node.equals(pod.getSpec().getNodeName()))
                .toList();
    }

    private Optional<String> drainOf(String node) {
        return cluster.operator
                .wiring
                .drains
                .find(node, AutoDrain.Cause.HEALTH_CHECK)
                .map(AutoDrain::reason);
    }

    private Optional<StatusCondition> blocked() {
        return cluster.operator.wiring.checkReports.condition(
                cluster.objects.all(NodeProfile.class).getLast(), cluster.objects.instant());
    }

    private static Map<String, String> annotations(Node node) {
        return node.getMetadata().getAnnotations();
    }

    private static String nameOf(Run run) {
        return run.pod.getSpec().getContainers().getFirst().getName();
    }
}
