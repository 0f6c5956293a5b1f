package dev.fairlead.operator;

import static dev.fairlead.operator.MemoryCluster.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.lifecycle.PodState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A few workloads on two small nodes, under an operator in trouble. {@link MemoryWorkloads} checks each second that no rank
 * or card is given twice, and the other promises are checked at the end. A seed decides all.
 */
final class WorkloadCrashStory {
    private enum Meddling {
        NONE,
        CANCEL,
        REQUEUE,
        DELETE_POD
    }

    /** Without a spec, it is a bare pod. */
    private record Kind(String spec, int completions, int cards, String annotations) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("parallelism: 1", 1, 1, ""),
            new Kind("parallelism: 3", 3, 1, ""),
            new Kind("parallelism: 2, completions: 3", 3, 1, ""),
            new Kind("parallelism: 2", 2, 2, "partition: spare"),
            new Kind(null, 1, 2, ""));

    private record Workload(String name, Kind kind, int createAt, Meddling meddling, int meddleAt) {}

    private final MemoryCluster cluster = new MemoryCluster();
    private final List<Workload> workloads = new ArrayList<>();
    private final Random random;
    private final TroubledServer server;
    private final MemoryNodes nodes;
    private final MemoryControllers controllers;
    private final CrashingOperator operator;

    WorkloadCrashStory(long seed, TroubledServer.Trouble trouble) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        server = new TroubledServer(cluster, trouble, random);
        operator = new CrashingOperator(cluster, server, random);
        nodes = new MemoryNodes(cluster, random, _ -> 0);
        controllers = nodes.workloads.controllers;
        cluster.addTwoNodes();
        for (int n = 0; n < 4; n++) {
            int at = random.nextInt(15);
            Meddling meddling = Meddling.values()[random.nextInt(4)];
            workloads.add(new Workload(
                    "w" + n, KINDS.get(random.nextInt(KINDS.size())), at, meddling, at + 1 + random.nextInt(20)));
            nodes.workloads.runTimes.put("w" + n, 1 + random.nextInt(16));
        }
    }

    /** Returns how often the operator crashed. */
    int run() {
        try (operator) {
            for (int second = 0; second < 40 || !unsettled().isEmpty(); second++) {
                assertThat(second)
                        .withFailMessage(() -> "never settled: " + JSON.asJson(unsettled()))
                        .isLessThan(900);
                cluster.tick();
                for (Workload workload : workloads) {
                    act(workload, second);
                }
                nodes.work();
                operator.work(second);
            }
        }
        controllers.work();
        workloads.forEach(this::check);
        return operator.crashes();
    }

    private void act(Workload workload, int second) {
        String pod = MemoryControllers.pod(workload.kind.cards, workload.kind.annotations);
        if (second == workload.createAt && workload.kind.spec == null) {
            controllers.createPod(workload.name, pod, null);
        } else if (second == workload.createAt) {
            controllers.createJob(workload.name, workload.kind.spec, pod);
        } else if (second == workload.meddleAt) {
            switch (workload.meddling) {
                case NONE -> {}
                case CANCEL -> request(workload, "cancel");
                case REQUEUE -> request(workload, "requeue");
                case DELETE_POD ->
                    nodes.workloads.pods().stream()
                            .filter(each -> each.getMetadata().getName().startsWith(workload.name))
                            .findFirst()
                            .ifPresent(each -> cluster.delete(each, null));
            }
        }
    }

    private void request(Workload workload, String verb) {
        for (BatchJob job : standIns(workload).toList()) {
            cluster.update(job, next -> next.getMetadata().getAnnotations().put(Fairlead.REQUEST_ANNOTATION, verb));
        }
    }

    private List<HasMetadata> unsettled() {
        return cluster.all(HasMetadata.class).stream()
                .filter(object -> !object.getFinalizers().isEmpty()
                        || (object instanceof BatchJob job && job.getStatus().endTime == null)
                        || (object instanceof Pod pod && !new PodState(pod).hasStopped()))
                .toList();
    }

    private void check(Workload workload) {
        String what = workload + " with "
                + JSON.asJson(standIns(workload).map(BatchJob::getStatus).toList());
        List<String> ran = cluster.changes.stream()
                .map(MemoryCluster.Change::object)
                .filter(object -> object instanceof Pod pod
                        && pod.getMetadata().getName().startsWith(workload.name)
                        && pod.getSpec().getNodeName() != null)
                .map(pod -> PodAllocation.of((Pod) pod).orElseThrow())
                .map(allocation -> allocation.job() + "/" + allocation.attempt())
                .toList();
        assertThat(cluster.history.keySet()).as(what).containsAll(ran);
        if (workload.kind.spec == null) {
            return;
        }
        if (workload.meddling != Meddling.CANCEL) {
            assertThat(controllers.isSuspended(workload.name)).as(what).isFalse();
        }
        if (!controllers.isSuspended(workload.name)) {
            assertThat(controllers.succeeded(workload.name)).as(what).isEqualTo(workload.kind.completions);
        }
        assertThat(controllers.failed(workload.name))
                .as(what)
                .isLessThanOrEqualTo(workload.meddling == Meddling.DELETE_POD ? 1 : 0);
        assertThat(standIns(workload)).as(what).hasSizeLessThanOrEqualTo(1);
    }

    private Stream<BatchJob> standIns(Workload workload) {
        return cluster.all(BatchJob.class).stream()
                .filter(job -> job.getSpec().workload.name().equals(workload.name));
    }
}
