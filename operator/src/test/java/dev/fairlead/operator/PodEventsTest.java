package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What pods that do not run are told. Every card is taken for an hour. */
class PodEventsTest {
    private final TestCluster cluster = new TestCluster();
    private final Manifests make = new Manifests(cluster.objects);

    PodEventsTest() {
        cluster.submit("busy", "nodes: 2, gpusPerNode: 2, timeLimit: 1h");
        cluster.after(10);
    }

    @Test
    void aPodHearsItsNumberReasonAndStartOnceAndAgainWhenTheStartMoves() {
        make.pod("notebook", "annotations: {fairlead.dev/time: 1h}", 1);
        cluster.after(60);
        assertThat(eventsOf("notebook"))
                .singleElement()
                .asString()
                .startsWith("Normal Queued Job " + make.standIn().getStatus().id + " waits (Resources). ")
                .contains(make.standIn().getStatus().message, "planned start is 2030-01-01T01:0");

        cluster.change(BatchJob.class, "busy", job -> {
            job.getSpec().timeLimit = new IntOrString("3h");
            job.getMetadata().setGeneration(2L);
        });
        cluster.after(60);

        assertThat(eventsOf("notebook")).hasSize(2).last().asString().contains("planned start is 2030-01-01T03:0");
    }

    @Test
    void aLongQueueCostsThirtyEventsAMinuteAtMostAndANewPodIsToldAtOnce() {
        IntStream.range(0, 300).forEach(each -> make.pod("old-" + each, "", 1));
        cluster.after(8);
        assertThat(eventsInAMinute()).isBetween(15, 30);

        cluster.restartOperator();
        assertThat(eventsInAMinute()).isBetween(15, 30);

        make.pod("new", "", 1);
        cluster.after(3);
        assertThat(eventsOf("new")).singleElement().asString().contains("waits (Priority)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        fairlead.dev/time: soon                  | fairlead.dev/time of pod bad: "soon" is not a time
        fairlead.dev/account: a b                | fairlead.dev/account of pod bad: "a b" is not a name
        fairlead.dev/nice: '-1'                  | fairlead.dev/nice of pod bad: "-1" is not a number
        fairlead.dev/constraint: a&(b            | fairlead.dev/constraint of pod bad
        fairlead.dev/gpu-type: h100/2            | fairlead.dev/gpu-type of pod bad
        fairlead.dev/acount: lab                 | fairlead.dev/acount of pod bad: Fairlead reads none of that name
        fairlead.dev/pod-group: g                | fairlead.dev/pod-group-size of pod bad: it must say how many
        fairlead.dev/pod-group-size: '2'         | it needs fairlead.dev/pod-group beside it
        """)
    void aBadAnnotationMakesAWarningAndNoJobUntilItIsMended(String annotation, String words) {
        Pod pod = make.pod("bad", "annotations: {" + annotation + "}", 1);
        cluster.after(20);
        assertThat(eventsOf("bad")).singleElement().asString().contains("Warning InvalidAnnotation", words);
        assertThat(make.standIns()).isEmpty();

        cluster.objects.update(pod, next -> next.getMetadata().getAnnotations().clear());
        cluster.after(2);

        assertThat(eventsOf("bad")).last().asString().startsWith("Normal Queued");
    }

    @Test
    void podsOfOneGroupMayNotDisagree() {
        String group =
                "annotations: {fairlead.dev/pod-group: g, fairlead.dev/pod-group-size: '2', fairlead.dev/qos: %s}";
        make.pod("one", group.formatted("high"), 1);
        make.pod("two", group.formatted("low"), 1);
        cluster.after(3);

        assertThat(eventsOf("one"))
                .singleElement()
                .asString()
                .contains("qos of pod two: it differs from that of pod one");
        assertThat(make.standIns()).isEmpty();
    }

    @Test
    void anOwnerThatCannotBeReadOrIsAnotherIsNamed() {
        var gone = make.job("namesake", "spec: {}");
        make.podOf(gone, 0, "", 1);
        cluster.objects.delete(gone, null);
        make.job("namesake", "spec: {}");
        make.pod("no-group", "labels: {scheduling.x-k8s.io/pod-group: absent}", 1);
        var ray = make.owner("ray.io/v1", "RayCluster", "ray", "", "spec: {}");
        make.podGroup("ray", Manifests.ownedBy(ray), 1);
        make.member(ray, "head", "", 1);
        cluster.server.forbiddenKinds.add("RayCluster");
        cluster.after(3);

        assertThat(eventsOf("namesake-0")).singleElement().asString().contains("Warning", "Job namesake is gone");
        assertThat(eventsOf("no-group")).singleElement().asString().contains("PodGroup absent does not exist");
        assertThat(eventsOf("head")).singleElement().asString().contains("forbidden to read RayCluster ray");
        assertThat(make.standIns()).isEmpty();
    }

    @Test
    void aStandInThatKubernetesRefusesIsToldOfAndTriedAgain() {
        cluster.server.forbiddenKinds.add("BatchJob");
        make.pod("notebook", "", 1);
        cluster.after(3);
        assertThat(eventsOf("notebook")).singleElement().asString().startsWith("Warning JobRefused");

        cluster.server.forbiddenKinds.clear();
        cluster.after(10);

        assertThat(make.standIns()).hasSize(1);
    }

    @Test
    void anotherSchedulersPodThatFindsNoGpuIsToldOnceHowToJoin() {
        unschedulable("no-gpu", "0/2 nodes are available: 2 Insufficient nvidia.com/gpu.");
        unschedulable("no-cpu", "0/2 nodes are available: 2 Insufficient cpu.");
        cluster.after(70);
        cluster.server.warnings = List.copyOf(cluster.server.events);
        cluster.restartOperator();
        cluster.after(10);

        assertThat(eventsOf("no-gpu")).singleElement().asString().contains("set schedulerName: fairlead");
        assertThat(eventsOf("no-cpu")).isEmpty();
        assertThat(make.standIns()).isEmpty();
    }

    private void unschedulable(String name, String message) {
        String spec =
                "schedulerName: default-scheduler, " + Manifests.containers(1).replace("fairlead.dev", "nvidia.com");
        cluster.objects.update(
                make.pod(name, "", spec),
                pod -> pod.getStatus()
                        .setConditions(List.of(new PodConditionBuilder()
                                .withType("PodScheduled")
                                .withStatus("False")
                                .withReason("Unschedulable")
                                .withMessage(message)
                                .build())));
    }

    private int eventsInAMinute() {
        cluster.server.events.clear();
        cluster.after(60);
        return cluster.server.events.size();
    }

    private List<String> eventsOf(String pod) {
        return cluster.server.events.stream()
                .filter(event -> event.getInvolvedObject().getKind().equals("Pod")
                        && event.getInvolvedObject().getName().equals(pod))
                .map(event -> event.getType() + " " + event.getReason() + " " + event.getMessage())
                .toList();
    }
}
