package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.NodeProfile;
import dev.fairlead.operator.MemoryPrograms.CannotStart;
import dev.fairlead.operator.MemoryPrograms.Exits;
import dev.fairlead.operator.MemoryPrograms.Hangs;
import dev.fairlead.operator.MemoryPrograms.Refused;
import dev.fairlead.operator.MemoryPrograms.Run;
import dev.fairlead.operator.MemoryPrograms.Stuck;
import dev.fairlead.operator.MemoryPrograms.Unkillable;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Prologs and epilogs that fail, run out of time, or cannot run. */
class PrologFailureTest extends WithPrograms {
    @Test
    void aPrologThatFailsOnOneNodeOfAGangDrainsItAndNoRankRuns() {
        programs.conduct.put("prolog n2", new Exits(5, 1, "checking\n\u001b[31mno scratch disk\u001b[0m\n\n"));
        long id = cluster.submit("gang", "nodes: 2, noRequeue: true", 1);
        cluster.after(40);

        assertThat(drains("n2")).containsExactly("prolog of job " + id + " failed: no scratch disk");
        assertThat(drains("n1")).isEmpty();
        assertThat(cluster.status("gang").message).contains("The prolog failed on n2: no scratch disk");
        assertThat(cluster.nodes.runs).isEmpty();
        assertThat(programs.of("gang", "epilog")).hasSize(2);
        assertThat(programPods())
                .as("kept for its log")
                .singleElement()
                .matches(pod -> pod.getFinalizers().isEmpty());

        programs.conduct.clear();
        cluster.change(
                Node.class, "n2", node -> node.getMetadata().getAnnotations().clear());
        assertThat(cluster.after(40).summary("gang")).isEqualTo("Completed None");
        assertThat(cluster.status("gang").restarts).isNull();
        assertThat(cluster.objects.history).containsOnlyKeys("gang/2");
        assertThat(drains("n2")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"prolog", "epilog"})
    void oneThatRunsOutOfTimeDrains(String kind) {
        programs.conduct.put(kind + " n1", new Hangs(0));
        long id = cluster.submit("job", "nodeList: n1", 1);

        cluster.after(45);
        assertThat(drains("n1")).containsExactly(kind + " of job " + id + " failed: it did not end within 20 s");
    }

    @Test
    void soDoesAnEpilogThatCannotBeKilled() {
        programs.conduct.put("epilog n1", new Unkillable());
        cluster.submit("job", "nodeList: n1", 1);

        assertThat(cluster.after(60).summary("job")).isEqualTo("Completing None");
        assertThat(cluster.after(50).summary("job")).isEqualTo("Completed None");
        assertThat(drains("n1")).singleElement().asString().endsWith("it did not end within 20 s");
    }

    @Test
    void aFailedEpilogDrainsBeforeTheNextJobGetsTheCards() {
        programs.conduct.put("epilog n1", new Exits(10, 3, ""));
        long id = cluster.submit("first", "nodeList: n1, gpus: 2", 1);
        cluster.submit("next", "nodeList: n1, gpus: 2", 1);

        assertThat(cluster.after(15).status("first").message)
                .isEqualTo("The job completed. Its epilog is running on n1.");
        assertThat(cluster.after(20).summary("first")).isEqualTo("Completed None");
        assertThat(drains("n1")).containsExactly("epilog of job " + id + " failed: it exited with code 3");
        assertThat(cluster.status("next").lastAttempt).isNull();
    }

    @Test
    void aPrologThatKubernetesKeepsFromRunningDrainsNothingAndOwesNoEpilog() {
        programs.conduct.put("prolog n1", new Refused("OutOfpods", _ -> true));
        programs.conduct.put("prolog n2", new Hangs(99));
        cluster.submit("full", "nodeList: n1");
        cluster.submit("pulling", "nodeList: n2");
        cluster.after(30);

        assertThat(cluster.status("full").refusal.message).startsWith("The prolog could not run on n1: OutOfpods");
        assertThat(cluster.status("pulling").refusal.message)
                .isEqualTo("The prolog could not run on n2: its container did not start in time");
        assertThat(programs.all()).isEmpty();
        assertThat(drains("n1")).isEmpty();
        assertThat(drains("n2")).isEmpty();
    }

    @Test
    void anEpilogThatCannotRunKeepsTheCardsUntilItHas() {
        cluster.submit("job", "nodeList: n1, gpus: 2", 5);
        cluster.after(8).server.admission.forbidden = "violates PodSecurity";
        assertThat(cluster.after(30).status("job").message)
                .endsWith("Its epilog cannot run on n1 yet: The API server refused the pod: violates PodSecurity");

        cluster.server.admission.forbidden = null;
        programs.conduct.put("epilog n1", new Refused("OutOfpods", _ -> true));
        assertThat(cluster.after(60).status("job").message).contains("cannot run on n1 yet: OutOfpods");
        assertThat(programPods()).hasSize(1);

        programs.conduct.put("epilog n1", new Hangs(15));
        cluster.after(60);
        assertThat(cluster.summary("job")).isEqualTo("Completing None");
        programs.conduct.clear();
        assertThat(cluster.after(30).summary("job")).isEqualTo("Completed None");
        assertThat(programs.of("job", "epilog"))
                .allMatch(run -> container(run).getResources().getLimits().containsKey("fairlead.dev/gpu"));
        assertThat(drains("n1")).isEmpty();
    }

    @Test
    void anEpilogRunsWithoutCardsThatThePluginWillNotHandOver() {
        programs.conduct.put(
                "epilog n1",
                new Refused(
                        "UnexpectedAdmissionError",
                        pod -> pod.getSpec().getContainers().getFirst().getResources() != null));
        cluster.submit("job", "nodeList: n1, gpus: 1", 1);

        assertThat(cluster.after(50).summary("job")).isEqualTo("Completed None");
        assertThat(programs.of("job", "epilog"))
                .extracting(run -> run.pod.getMetadata().getName())
                .singleElement()
                .asString()
                .endsWith("-node-3");
    }

    @Test
    void aLostNodeGetsItsEpilogWhenItReturnsAndNoJobBeforeThat() {
        cluster.submit("job", "gpus: 1, nodeList: n1, noRequeue: true, ttlSecondsAfterFinished: 0");
        cluster.after(10);
        setReady("n1", false);
        assertThat(cluster.after(200).summary("job")).isEqualTo("NodeFail NodeDown");
        cluster.restartOperator();
        cluster.submit("next", "gpus: 1, nodeList: n1", 1);

        programs.conduct.put("epilog n1", new Exits(15, 0, ""));
        setReady("n1", true);
        cluster.after(90);
        programs.assertTheySurround(cluster.nodes.runs);
        assertThat(programs.of("next", "prolog").getFirst().start)
                .isAfter(programs.of("job", "epilog").getFirst().end);
        assertThat(cluster.cached("job")).isNull();
    }

    @Test
    void aNodeThatIsRemovedIsOwedNothing() {
        cluster.submit("job", "nodeList: n1");
        cluster.after(10);
        setReady("n1", false);
        cluster.after(130).delete("job");
        assertThat(cluster.after(20).cached("job")).isNotNull();

        cluster.delete(Node.class, "n1");
        assertThat(cluster.after(20).cached("job")).isNull();
    }

    @Test
    void aPrologThatHasNoContainerAtItsTimeoutIsGivenUpThen() {
        programs.conduct.put("prolog n1", new Stuck(false));
        cluster.submit("job", "nodeList: n1");

        assertThat(cluster.after(19).status("job").refusal).isNull();
        assertThat(cluster.after(2).status("job").refusal.message).endsWith("its container did not start in time");
        assertThat(programPods()).singleElement().matches(Pod::isMarkedForDeletion);
        assertThat(drains("n1")).isEmpty();
    }

    @Test
    void anEpilogThatHasNoContainerAtItsTimeoutIsReplaced() {
        programs.conduct.put("epilog n1", new Stuck(true));
        cluster.submit("job", "nodeList: n1", 1);

        cluster.after(35);
        assertThat(programPods())
                .singleElement()
                .matches(pod -> pod.getMetadata().getName().endsWith("-node-2"));
        programs.conduct.clear();
        assertThat(cluster.after(30).summary("job")).isEqualTo("Completed None");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gpus: 1", "gpus: 1, array: 0-19", "nodes: 4"})
    void aJobWhosePrologsFailEverywhereDrainsTwoNodesAndIsHeld(String spec) {
        cluster.objects.addNode("n3", 8, 2);
        cluster.objects.addNode("n4", 8, 2);
        List<String> nodes = List.of("n1", "n2", "n3", "n4");
        nodes.forEach(node -> programs.conduct.put("prolog " + node, new Exits(1, 1, "file exists")));
        cluster.submit("job", spec, 1);
        cluster.after(6).restartOperator();

        assertThat(cluster.after(120).summary("job")).isEqualTo("Pending JobHeldAdmin");
        assertThat(cluster.status("job").message).contains("only an administrator", "file exists");
        assertThat(nodes).flatMap(this::drains).hasSize(2);
        cluster.request("job", "urelease");
        assertThat(cluster.status("job").request.accepted).isFalse();

        programs.conduct.clear();
        nodes.forEach(name -> cluster.change(
                Node.class, name, node -> node.getMetadata().getAnnotations().clear()));
        cluster.request("job", "release");
        assertThat(cluster.after(90).summary("job")).isEqualTo("Completed None");
    }

    @ParameterizedTest
    @CsvSource({"kubelet, OutOfpods", "server, violates PodSecurity", "pull, did not start in time"})
    void anEpilogThatCannotRunForTenMinutesHasFailed(String obstacle, String cause) {
        long id = cluster.submit("job", "nodeList: n1, gpus: 2", 5);
        cluster.after(8);
        switch (obstacle) {
            case "kubelet" -> programs.conduct.put("epilog n1", new Refused(cause, _ -> true));
            case "server" -> cluster.server.admission.forbidden = cause;
            default -> programs.conduct.put("epilog n1", new Stuck(false));
        }
        cluster.after(400).restartOperator();
        assertThat(cluster.after(190).summary("job")).isEqualTo("Completing None");
        assertThat(drains("n1")).isEmpty();

        assertThat(cluster.after(30).summary("job")).isEqualTo("Completed None");
        assertThat(drains("n1"))
                .singleElement()
                .asString()
                .startsWith("epilog of job " + id + " failed: it could not run for 10 minutes: ")
                .contains(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "Completed, 0, 3, 1,",
        "Error, 3, 3, 1, it exited with code 3",
        "Unknown, 255, 30, 2,",
        "Completed, 0, 20, 1, it did not end within 20 s"
    })
    void aKubeletThatReturnsAfterTheTimeoutLeavesTheVerdictToTheContainer(
            String reason, int code, int seconds, int runs, String drain) {
        programs.conduct.put("epilog n1", new Exits(10, 0, ""));
        long id = cluster.submit("job", "nodeList: n1", 1);
        Run epilog = cluster.after(12).nodes.programs.of("job", "epilog").getFirst();
        cluster.nodes.cutOff.add("n1");
        cluster.after(30);
        String status = """
                phase: Failed
                reason: DeadlineExceeded
                containerStatuses: [{name: epilog, state: {terminated:
                  {reason: %s, exitCode: %d, startedAt: '%s', finishedAt: '%s'}}}]""".formatted(reason, code, epilog.start, epilog.start.plusSeconds(seconds));
        cluster.change(
                Pod.class,
                epilog.pod.getMetadata().getName(),
                pod -> pod.setStatus(MemoryCluster.JSON.unmarshal(status, PodStatus.class)));
        cluster.nodes.cutOff.clear();

        assertThat(cluster.after(20).summary("job")).isEqualTo("Completed None");
        assertThat(programs.of("job", "epilog")).hasSize(runs);
        assertThat(drains("n1"))
                .isEqualTo(drain == null ? List.of() : List.of("epilog of job " + id + " failed: " + drain));
    }

    @Test
    void aPrologThatNeverStartedSaysWhy() {
        cluster.server.warnings = List.of(
                new EventBuilder()
                        .withReason("FailedMount")
                        .withMessage("no such folder")
                        .build(),
                new EventBuilder()
                        .withReason("DeadlineExceeded")
                        .withMessage("too late")
                        .build());
        programs.conduct.put("prolog n1", new Stuck(true));
        programs.conduct.put("prolog n2", new CannotStart("ErrImagePull", "tools: not found"));
        cluster.submit("mounting", "nodeList: n1");
        cluster.submit("pulling", "nodeList: n2");
        cluster.after(21);

        assertThat(cluster.status("mounting").message).endsWith("did not start in time: no such folder");
        assertThat(cluster.status("pulling").message).endsWith("did not start in time: ErrImagePull: tools: not found");
    }

    @Test
    void aPrologWhoseStartTheKubeletBrokeOffDrainsNothing() {
        cluster.create(NodeProfile.class, "all", "spec: {prolog: {container: {image: tools}}}");
        programs.conduct.put(
                "prolog n1", new CannotStart("StartError", "failed to create shim task: context canceled"));
        cluster.submit("job", "nodeList: n1");
        assertThat(cluster.after(5).status("job").refusal.message).contains("context canceled");

        programs.conduct.clear();
        assertThat(cluster.after(60).summary("job")).isEqualTo("Running None");
    }
}
