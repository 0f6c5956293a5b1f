package dev.fairlead.operator.pod;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.JobPod;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PodReconcilerTest {
    private static final Instant REFUSED = Instant.parse("2030-01-01T00:00:00Z");

    private final Job job = Job.of(Serialization.unmarshal("""
            metadata: {name: j, uid: u, creationTimestamp: '%1$s'}
            spec: {command: [work]}
            status:
              attempts: [{number: 1, scheduledTime: '%1$s', outcome: Pending, reason: JobLaunchFailure, stopTime: '%1$s'}]
            """.formatted(REFUSED), BatchJob.class));
    private final ClusterCache cache = new ClusterCache(Duration.ofMinutes(2), () -> {}, (_, _) -> {});
    private final List<String> verbs = new ArrayList<>();
    private final List<Pod> sent = new ArrayList<>();
    private int version;
    private final ApiServer server = (ApiServer) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ApiServer.class},
            (_, verb, arguments) -> sent.add((Pod) arguments[0]) && verbs.add(verb.getName()));
    private final PodReconciler reconciler =
            new PodReconciler(new PodApi(server, cache.pods()), cache.pods(), cache.health(), null, null);

    @Test
    void aPodThatWasNeverBoundIsDeletedAtOnceButOnlyIfItIsStillUnbound() {
        podIs("null", "{}");

        reconciler.align(job, cache.pods().ofJob("u"), REFUSED);

        assertThat(verbs).containsExactly("deleteUnchanged");
    }

    @Test
    void aPodThatIsBoundWhileItsRefusalIsStoredIsDeletedOnlyIfItIsAsTheRefusalSawIt() {
        podIs("null", "{}");
        List<JobPod> observed = List.copyOf(cache.pods().ofJob("u"));
        podIs("n1", "{}");

        reconciler.align(job, observed, REFUSED);

        assertThat(verbs).containsExactly("deleteUnchanged");
        assertThat(sent.getFirst().getSpec().getNodeName()).isNull();
    }

    @Test
    void aPodIsNotDeletedWhileItsKubeletTriesAgain() {
        podIs("n1", "{containerStatuses: [{name: job, state: {waiting: {reason: CreateContainerConfigError}}}]}");

        reconciler.align(job, cache.pods().ofJob("u"), REFUSED.plusSeconds(1));
        assertThat(verbs).isEmpty();

        reconciler.align(job, cache.pods().ofJob("u"), REFUSED.plusSeconds(7));
        assertThat(verbs).containsExactly("deleteUnchanged");
    }

    @Test
    void aPodThatStillRunsAfterItsAttemptIsDeletedThoughItHasNoFinalizer() {
        podIs("n1", "{containerStatuses: [{name: job, state: {running: {startedAt: '" + REFUSED + "'}}}]}");
        cache.nodes()
                .put("n1", Serialization.unmarshal("metadata: {name: n1, uid: n, resourceVersion: '1'}", Node.class));
        job.resource().getStatus().attempts = List.of();

        reconciler.align(Job.of(job.resource()), cache.pods().ofJob("u"), REFUSED);

        assertThat(verbs).containsExactly("delete");
    }

    private void podIs(String node, String status) {
        Pod pod = Serialization.unmarshal("""
                metadata: {name: p, uid: p, resourceVersion: '%d'}
                spec: {schedulerName: fairlead, nodeName: %s, containers: [{name: job}]}
                status: %s
                """.formatted(++version, node, status), Pod.class);
        pod.getMetadata()
                .getAnnotations()
                .put(PodAllocation.ANNOTATION, new PodAllocation("j", "u", 1, 1, 0, 1, "n1", List.of()).toAnnotation());
        cache.pods().put("p", pod);
    }
}
