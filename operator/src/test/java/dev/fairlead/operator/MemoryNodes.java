package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.CardGrant;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.cache.Pods;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * The scheduler, kubelets and garbage collector of a {@link MemoryCluster}. Unlike the extender and the device plugin
 * they refuse nothing, so that a mistake of the operator's shows.
 */
final class MemoryNodes {
    /** One container's life. */
    static final class Run {
        final String pod;
        final PodAllocation allocation;
        final String task;
        final Instant start;
        Instant end;
        boolean killed;

        Run(Pod pod, Instant start) {
            this.pod = pod.getMetadata().getUid();
            this.allocation = PodAllocation.of(pod).orElseThrow();
            this.task = pod.getMetadata().getLabels().getOrDefault(Fairlead.TASK_LABEL, "");
            this.start = start;
        }

        @Override
        public String toString() {
            return allocation + " from " + start + " to " + end + (killed ? ", killed" : "");
        }
    }

    final List<Run> runs = new ArrayList<>();
    /** By job, the seconds from a pod's creation until its container can start. */
    final Map<String, Integer> startDelays = new HashMap<>();

    /** The nodes whose kubelets are not heard from. */
    final Set<String> cutOff = new HashSet<>();

    final MemoryPrograms programs;
    final NodeFaults faults;
    final MemoryWorkloads workloads;

    private final MemoryCluster cluster;
    private final Random random;
    private final ToIntFunction<String> secondsOfJob;

    MemoryNodes(MemoryCluster cluster, Random random, ToIntFunction<String> secondsOfJob) {
        this.cluster = cluster;
        this.programs = new MemoryPrograms(cluster);
        this.faults = new NodeFaults(cluster);
        this.workloads = new MemoryWorkloads(cluster, cutOff);
        this.random = random;
        this.secondsOfJob = secondsOfJob;
    }

    /** A second's work. */
    void work() {
        workloads.work();
        for (Pod pod : cluster.all(Pod.class)) {
            if (cutOff.contains(pod.getSpec().getNodeName()) || MemoryWorkloads.owns(pod)) {
                continue;
            }
            if (MemoryPrograms.runs(pod)) {
                if (MemoryCluster.isLive(pod)) {
                    programs.advance(pod);
                }
                continue;
            }
            PodAllocation allocation = PodAllocation.of(pod).orElse(null);
            if (allocation == null) {
                continue;
            }
            if (!isAdopted(pod)
                    && cluster.all(BatchJob.class).stream()
                            .noneMatch(job -> job.getMetadata().getUid().equals(allocation.jobUid()))
                    && !pod.isMarkedForDeletion()) {
                cluster.delete(pod, null);
            } else if (pod.getSpec().getNodeName() == null) {
                bind(pod, allocation);
            } else if (MemoryCluster.isLive(pod) && !faults.strike(pod) && random.nextInt(4) > 0) {
                advance(pod, allocation);
            }
        }
    }

    private void bind(Pod pod, PodAllocation allocation) {
        long gang = cluster.all(Pod.class).stream()
                .filter(other -> !MemoryPrograms.runs(other))
                .flatMap(other -> PodAllocation.of(other).stream())
                .filter(other -> other.jobUid().equals(allocation.jobUid()) && other.attempt() == allocation.attempt())
                .count();
        if ((isAdopted(pod) ? gang >= allocation.pods() : gang == allocation.pods()) && !pod.isMarkedForDeletion()) {
            cluster.update(pod, next -> {
                next.getSpec().setNodeName(allocation.node());
                next.setStatus(new PodStatusBuilder()
                        .withPhase("Pending")
                        .withPodIP("10.0.0." + allocation.rank())
                        .withInitContainerStatuses(pod.getSpec().getInitContainers().stream()
                                .map(init -> running(init.getName()))
                                .toList())
                        .build());
            });
        }
    }

    private void advance(Pod pod, PodAllocation allocation) {
        Run run = runs.stream()
                .filter(each -> each.pod.equals(pod.getMetadata().getUid()))
                .findAny()
                .orElse(null);
        boolean stopped = pod.isMarkedForDeletion() || pod.getSpec().getActiveDeadlineSeconds() != null;
        if (run == null && stopped) {
            report(pod, "Failed", List.of());
        } else if (run == null) {
            Instant created = Instant.parse(pod.getMetadata().getCreationTimestamp());
            if (cluster.instant().isBefore(created.plusSeconds(startDelays.getOrDefault(allocation.job(), 0)))) {
                return;
            }
            if (allocation.pods() == 1
                    || isAdopted(pod)
                    || pod.getMetadata().getAnnotations().containsKey(Pods.PEERS)) {
                runs.add(new Run(pod, cluster.instant()));
                checkCards();
                report(pod, "Running", List.of(running(mainContainer(pod))));
            }
        } else if (stopped
                || cluster.instant().isAfter(run.start.plusSeconds(secondsOfJob.applyAsInt(allocation.job())))) {
            run.end = cluster.instant();
            run.killed = stopped;
            report(pod, stopped ? "Failed" : "Succeeded", List.of(terminated(mainContainer(pod), run)));
        }
    }

    private static boolean isAdopted(Pod pod) {
        return pod.getMetadata().getAnnotations().containsKey(PodAllocation.ADOPTED_ANNOTATION);
    }

    private void checkCards() {
        Map<String, List<CardGrant>> byCard = runs.stream()
                .filter(run -> run.end == null)
                .flatMap(run -> run.allocation.cards().stream())
                .collect(Collectors.groupingBy(CardGrant::uuid));
        byCard.values().forEach(grants -> {
            assertThat(grants)
                    .extracting(CardGrant::mode)
                    .containsOnly(grants.getFirst().mode());
            assertThat(grants.stream().mapToInt(CardGrant::count).sum())
                    .as("%s", grants)
                    .isLessThanOrEqualTo(grants.getFirst().of());
        });
    }

    private void report(Pod pod, String phase, List<ContainerStatus> containers) {
        cluster.update(pod, next -> {
            next.getStatus().setPhase(phase);
            next.getStatus().setContainerStatuses(containers);
            next.getStatus()
                    .getInitContainerStatuses()
                    .forEach(init -> init.setState(init.getState()
                            .edit()
                            .withRunning(null)
                            .withNewTerminated()
                            .withExitCode(0)
                            .endTerminated()
                            .build()));
        });
    }

    private static String mainContainer(Pod pod) {
        return pod.getSpec().getContainers().getFirst().getName();
    }

    private ContainerStatus running(String name) {
        return new ContainerStatusBuilder()
                .withName(name)
                .withNewState()
                .withNewRunning(cluster.instant().toString())
                .endState()
                .build();
    }

    private static ContainerStatus terminated(String name, Run run) {
        return new ContainerStatusBuilder()
                .withName(name)
                .withNewState()
                .withNewTerminated()
                .withStartedAt(run.start.toString())
                .withFinishedAt(run.end.toString())
                .withExitCode(run.killed ? 143 : 0)
                .endTerminated()
                .endState()
                .build();
    }
}
