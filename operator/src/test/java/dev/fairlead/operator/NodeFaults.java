package dev.fairlead.operator;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.step.Briefing;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Makes chosen pods of a {@link MemoryCluster} go wrong once they are bound. */
final class NodeFaults {
    /** A pod, as a fault picks it. */
    record Target(String node, String job, int task) {}

    private record Fault(Predicate<Target> hits, String status) {}

    /** The pods that have gone wrong. */
    final List<Target> victims = new ArrayList<>();

    private final MemoryCluster cluster;
    private final List<Fault> faults = new ArrayList<>();

    NodeFaults(MemoryCluster cluster) {
        this.cluster = cluster;
    }

    void exitAtOnce(Predicate<Target> hits) {
        faults.add(new Fault(hits, """
            {phase: Failed, containerStatuses: [{name: job, state: {terminated:
              {exitCode: 1, message: private words, startedAt: NOW, finishedAt: NOW}}}]}"""));
    }

    /** The agent reports that a process was killed, and the script has gone on to succeed. */
    void runOutOfMemory(Predicate<Target> hits) {
        faults.add(new Fault(hits, """
            {phase: Succeeded, containerStatuses: [{name: job, state: {terminated:
              {exitCode: 0, message: '%s', startedAt: NOW, finishedAt: NOW}}}]}""".formatted(Briefing.OUT_OF_MEMORY)));
    }

    void reject(Predicate<Target> hits) {
        faults.add(new Fault(hits, "{phase: Failed, reason: UnexpectedAdmissionError, message: no healthy devices}"));
    }

    void failPulls(Predicate<Target> hits, String message) {
        faults.add(new Fault(hits, """
            {phase: Pending, containerStatuses: [{name: job, state: {waiting: {reason: ErrImagePull, message: '%s'}}}]}
            """.formatted(message)));
    }

    /** Their containers never start, and nothing says why. */
    void hang(Predicate<Target> hits) {
        faults.add(new Fault(
                hits,
                "{phase: Pending, containerStatuses: [{name: job, state: {waiting: {reason: ContainerCreating}}}]}"));
    }

    void mend() {
        faults.clear();
    }

    /** Whether the pod is this class's to report on, and not its kubelet's. */
    boolean strike(Pod pod) {
        if (pod.isMarkedForDeletion()
                || pod.getSpec().getActiveDeadlineSeconds() != null
                || !pod.getStatus().getPhase().equals("Pending")) {
            return false;
        }
        PodAllocation allocation = PodAllocation.of(pod).orElseThrow();
        int task = Integer.parseInt(pod.getMetadata().getLabels().getOrDefault(Fairlead.TASK_LABEL, "0"));
        var target = new Target(allocation.node(), allocation.job(), task);
        Fault fault = faults.stream()
                .filter(each -> each.hits.test(target))
                .findFirst()
                .orElse(null);
        if (fault != null && pod.getStatus().getContainerStatuses().isEmpty()) {
            victims.add(target);
            String status = "# YAML\n" + fault.status.replace("NOW", "'" + cluster.instant() + "'");
            cluster.update(pod, next -> next.setStatus(MemoryCluster.JSON.unmarshal(status, PodStatus.class)));
        }
        return fault != null;
    }
}
