package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.lifecycle.PodState;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The scheduler and the kubelets of a {@link MemoryCluster}, for the pods of its {@link MemoryControllers}. */
final class MemoryWorkloads {
    static final String LABEL = "workload";

    final MemoryControllers controllers;

    /** By the start of their names, how long pods run until they succeed. Others run until they are stopped. */
    final Map<String, Integer> runTimes = new HashMap<>();

    /** The pods that kube-scheduler will not bind. */
    Predicate<Pod> unschedulable = _ -> false;

    /** The pods that their kubelet will not admit. */
    Predicate<Pod> rejected = _ -> false;

    private final MemoryCluster cluster;
    private final Set<String> cutOff;

    MemoryWorkloads(MemoryCluster cluster, Set<String> cutOff) {
        this.cluster = cluster;
        this.cutOff = cutOff;
        this.controllers = new MemoryControllers(cluster);
    }

    static boolean owns(Pod pod) {
        return pod.getMetadata().getLabels().containsKey(LABEL);
    }

    /** A second's work. */
    void work() {
        controllers.work();
        List<Pod> pods = pods();
        for (Pod pod : pods) {
            if (MemoryCluster.isLive(pod) && !cutOff.contains(pod.getSpec().getNodeName())) {
                advance(pod);
            } else if (pod.getSpec().getNodeName() == null && !pod.isMarkedForDeletion()) {
                PodAllocation.of(pod).ifPresent(allocation -> schedule(pod, allocation, pods));
            }
        }
        if (!pods.isEmpty()) {
            checkAllocations();
        }
    }

    List<Pod> pods() {
        return cluster.all(Pod.class).stream().filter(MemoryWorkloads::owns).toList();
    }

    void bind(Pod pod) {
        cluster.update(pod, next -> {
            next.getSpec().setNodeName(PodAllocation.of(next).orElseThrow().node());
            next.getStatus().setConditions(List.of(scheduled("True", null)));
        });
    }

    /** Ends a pod that runs. */
    void exit(Pod pod, int code, String reason) {
        String started = new PodState(pod).startTime().orElseThrow().toString();
        report(
                pod,
                code == 0 ? "Succeeded" : "Failed",
                new ContainerStateBuilder()
                        .withNewTerminated()
                        .withStartedAt(started)
                        .withFinishedAt(cluster.instant().toString())
                        .withExitCode(code)
                        .withReason(reason)
                        .endTerminated()
                        .build());
    }

    private void schedule(Pod pod, PodAllocation allocation, List<Pod> pods) {
        List<Pod> gang = pods.stream()
                .filter(other -> PodAllocation.of(other)
                        .filter(its ->
                                its.jobUid().equals(allocation.jobUid()) && its.attempt() == allocation.attempt())
                        .isPresent())
                .toList();
        if (unschedulable.test(pod)) {
            if (pod.getStatus().getConditions().isEmpty()) {
                cluster.update(
                        pod, next -> next.getStatus().setConditions(List.of(scheduled("False", "Unschedulable"))));
            }
        } else if (gang.stream().anyMatch(other -> other.getSpec().getNodeName() != null)
                || gang.stream().filter(unschedulable.negate()).count() >= allocation.pods()) {
            bind(pod);
        }
    }

    private void advance(Pod pod) {
        boolean stopped = pod.isMarkedForDeletion() || new PodState(pod).isExpired();
        Instant start = new PodState(pod).startTime().orElse(null);
        if (start == null && (stopped || rejected.test(pod))) {
            cluster.update(pod, next -> {
                next.getStatus().setPhase("Failed");
                next.getStatus().setReason(stopped ? null : "UnexpectedAdmissionError");
            });
        } else if (start == null) {
            report(
                    pod,
                    "Running",
                    new ContainerStateBuilder()
                            .withNewRunning(cluster.instant().toString())
                            .build());
        } else if (stopped) {
            exit(pod, 143, "Error");
        } else if (runTimes.entrySet().stream()
                .anyMatch(time -> pod.getMetadata().getName().startsWith(time.getKey())
                        && !cluster.instant().isBefore(start.plusSeconds(time.getValue())))) {
            exit(pod, 0, "Completed");
        }
    }

    /** No rank and no whole card is with two pods that run, or that could be bound at any moment. */
    private void checkAllocations() {
        List<PodAllocation> live = cluster.all(Pod.class).stream()
                .filter(pod -> !MemoryPrograms.runs(pod) && !new PodState(pod).hasStopped())
                .flatMap(pod -> PodAllocation.of(pod).stream())
                .toList();
        assertThat(live)
                .map(each -> List.of(each.jobUid(), each.attempt(), each.rank()))
                .doesNotHaveDuplicates();
        assertThat(live.stream().flatMap(each -> each.cards().stream()).filter(card -> card.of() == 1))
                .as("the cards of %s", live)
                .doesNotHaveDuplicates();
    }

    private void report(Pod pod, String phase, ContainerState state) {
        cluster.update(pod, next -> {
            next.getStatus().setPhase(phase);
            next.getStatus()
                    .setContainerStatuses(List.of(new ContainerStatusBuilder()
                            .withName("main")
                            .withState(state)
                            .build()));
        });
    }

    private PodCondition scheduled(String status, String reason) {
        return new PodConditionBuilder()
                .withType("PodScheduled")
                .withStatus(status)
                .withReason(reason)
                .withMessage(reason == null ? null : "no free ports")
                .withLastTransitionTime(cluster.instant().toString())
                .build();
    }
}
