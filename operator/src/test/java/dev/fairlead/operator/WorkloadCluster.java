package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;

/** A {@link TestCluster} in which other controllers make pods. A workload is known by its name. */
final class WorkloadCluster {
    final TestCluster cluster = new TestCluster();
    final MemoryWorkloads nodes = cluster.nodes.workloads;
    final MemoryControllers controllers = nodes.controllers;

    WorkloadCluster after(int seconds) {
        cluster.after(seconds);
        return this;
    }

    /** Creates a Job, and waits until its pods run. */
    void runJob(String name, String spec, String pod) {
        controllers.createJob(name, spec, pod);
        assertThat(after(3).summary(name)).isEqualTo("Running None");
    }

    List<BatchJob> standIns(String workload) {
        return cluster.objects.all(BatchJob.class).stream()
                .filter(job -> job.getSpec().workload != null
                        && job.getSpec().workload.name().equals(workload))
                .toList();
    }

    /** The name of its latest stand-in. */
    String standIn(String workload) {
        return standIns(workload).getLast().getMetadata().getName();
    }

    BatchJobStatus status(String workload) {
        return cluster.status(standIn(workload));
    }

    String summary(String workload) {
        return cluster.summary(standIn(workload));
    }

    /** Returns the receipt's message. */
    String request(String workload, String request) {
        String standIn = standIn(workload);
        cluster.request(standIn, request);
        return cluster.status(standIn).request.message;
    }

    List<Pod> pods(String prefix) {
        return nodes.pods().stream()
                .filter(pod -> pod.getMetadata().getName().startsWith(prefix))
                .toList();
    }

    Pod pod(String name) {
        return pods(name).getFirst();
    }

    PodAllocation allocation(String pod) {
        return PodAllocation.of(pod(pod)).orElseThrow();
    }

    /** The messages of the object's warnings. */
    List<String> warnings(String name) {
        return cluster.server.events.stream()
                .filter(event -> event.getInvolvedObject().getName().equals(name)
                        && event.getType().equals("Warning"))
                .map(Event::getMessage)
                .toList();
    }
}
