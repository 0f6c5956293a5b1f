package dev.fairlead.operator.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdoptedPodTest {
    private static final Instant ADOPTED = Instant.parse("2030-01-01T01:00:00Z");
    private static final Duration START_DEADLINE = Duration.ofMinutes(10);

    @Test
    void aContainersExitIsNoEndWhileItsKubeletMayRestartIt() {
        assertThat(pod("phase: Running, containerStatuses: [%s]".formatted(ended("main", 1, "Error")))
                        .isLive())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "0,   Completed,              3, Error,     FAILED,        3",
        "1,   Error,                137, OOMKilled, OUT_OF_MEMORY, 137",
        "137, ContainerStatusUnknown, 0, Completed, NODE_FAILED,"
    })
    void anyContainerCanFailThePod(int first, String why, int second, String reason, Event event, Integer code) {
        EndCause outcome = pod("phase: Failed, containerStatuses: [%s, %s]"
                        .formatted(ended("main", first, why), ended("other", second, reason)))
                .outcome();

        assertThat(outcome.event()).isEqualTo(event);
        assertThat(outcome.exitCode()).isEqualTo(Optional.ofNullable(code));
    }

    @Test
    void aSidecarThatIsKilledAfterAFailedInitContainerIsNotTheCause() {
        EndCause outcome = pod("phase: Failed, initContainerStatuses: [%s, %s]"
                        .formatted(ended("proxy", 143, "Error"), ended("fetch", 2, "Error")))
                .outcome();

        assertThat(outcome.message()).isEqualTo("Container fetch of pod p on n1 exited with code 2.");
    }

    @ParameterizedTest
    @CsvSource({"2030-01-01T01:04:59Z, CANCEL", "2030-01-01T01:05:01Z, SUCCEEDED"})
    void aPodThatExitsWithZeroBecauseItIsDeletedHasNotSucceeded(String deleted, Event event) {
        AdoptedPod pod = pod("phase: Succeeded, containerStatuses: [%s]".formatted(ended("main", 0, "Completed")));
        pod.pod().getMetadata().setDeletionTimestamp(deleted);

        assertThat(pod.outcome().event()).isEqualTo(event);
    }

    @Test
    void aKubeletsEvictionIsNoRefusalThoughItsRejectionIs() {
        assertThat(pod("phase: Failed, reason: Evicted").refusal()).isEmpty();
        assertThat(pod("phase: Failed, reason: OutOfcpu").refusal()).isPresent();
    }

    @ParameterizedTest
    @CsvSource({
        "Unschedulable,   2030-01-01T00:00:00Z, 20",
        "Unschedulable,   2030-01-01T01:00:07Z, 27",
        "SchedulingGated, 2030-01-01T00:00:00Z, 600"
    })
    void aComplaintFromAnEarlierTryCountsFromTheAdoption(String reason, String since, int seconds) {
        AdoptedPod pod = pod("conditions: [{type: PodScheduled, status: 'False', reason: %s, lastTransitionTime: '%s'}]"
                .formatted(reason, since));

        assertThat(pod.bindDeadline(START_DEADLINE)).isEqualTo(ADOPTED.plusSeconds(seconds));
    }

    @Test
    void aLargeGangHasLongerToBeBound() {
        Pod pod = pod("conditions: [{type: PodScheduled, status: 'False', lastTransitionTime: '" + ADOPTED + "'}]")
                .pod();
        var oneOfAThousand = new AdoptedPod(pod, new PodAllocation("j", "uid", 7, 2, 0, 1000, "n1", List.of()));

        assertThat(oneOfAThousand.bindDeadline(START_DEADLINE)).isEqualTo(ADOPTED.plusSeconds(120));
    }

    private static String ended(String container, int code, String reason) {
        return "{name: %s, state: {terminated: {exitCode: %d, reason: %s, finishedAt: '2030-01-01T01:05:00Z'}}}"
                .formatted(container, code, reason);
    }

    private static AdoptedPod pod(String status) {
        Pod pod = Serialization.unmarshal("""
                metadata: {name: p, annotations: {fairlead.dev/adopted: '%s'}}
                spec:
                  nodeName: n1
                  initContainers: [{name: proxy, restartPolicy: Always}, {name: fetch}]
                  containers: [{name: main}, {name: other}]
                status: {%s}""".formatted(ADOPTED, status), Pod.class);
        return new AdoptedPod(pod, new PodAllocation("j", "uid", 7, 1, 0, 1, "n1", List.of()));
    }
}
