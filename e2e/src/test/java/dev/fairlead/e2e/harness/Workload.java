package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Pods that someone other than the operator makes, and the jobs that stand for them. It knows both by their names, which
 * are its own or begin with it and a hyphen. Every question reads the cluster afresh.
 */
public record Workload(String namespace, String name) {
    /** Creates the object, and deletes it when the test ends. */
    public static Workload create(Cluster cluster, Manifest manifest) {
        return create(cluster, manifest.name(), List.of(manifest));
    }

    public static Workload create(Cluster cluster, String name, List<Manifest> manifests) {
        for (Manifest manifest : manifests) {
            Api.create(manifest.collection(cluster.namespace()), manifest.json());
            cluster.afterwards(() -> manifest.delete(cluster.namespace()));
        }
        return new Workload(cluster.namespace(), name);
    }

    /** Those that are not being deleted, by name. */
    public List<Pod> pods() {
        return Pod.list(namespace, "").stream()
                .filter(pod -> owns(pod.name()) && !pod.isBeingDeleted())
                .toList();
    }

    /** Waits until it has so many pods, all of which have started. */
    public List<Pod> startedPods(int count) {
        AtomicReference<List<Pod>> pods = new AtomicReference<>(List.of());
        eventually(() -> {
            pods.set(pods());
            assertThat(pods.get())
                    .as(() -> "pods of " + name + ", whose jobs say "
                            + jobs().stream().map(job -> job.status("message")).toList())
                    .hasSize(count)
                    .noneMatch(pod -> pod.phase().equals("Pending"));
        });
        return pods.get();
    }

    /** What the containers of its pods see, once there are so many. */
    public List<ContainerView> views(int count) {
        return startedPods(count).stream().map(ContainerView::of).toList();
    }

    /** Its stand-ins that have a number, oldest first. */
    public List<Job> jobs() {
        return Api.list(Api.FAIRLEAD + "/namespaces/" + namespace + "/batchjobs").stream()
                .filter(job -> owns(job.at("/spec/workload/name").asText())
                        && job.path("status").has("id"))
                .sorted(Comparator.comparingLong(job -> job.at("/status/id").asLong()))
                .map(job -> new Job(namespace, job.at("/metadata/name").asText()))
                .toList();
    }

    /** Waits for a stand-in, and returns the newest. */
    public Job job() {
        eventually(() -> assertThat(jobs()).as("stand-ins of %s", name).isNotEmpty());
        return jobs().getLast();
    }

    /** Lets its running pods, which run {@link Job#HOLD}, succeed. */
    public void finish() {
        for (Pod pod : pods()) {
            if (pod.phase().equals("Running")) {
                ContainerView.of(pod);
                pod.exec("sh", "-c", "echo 0 >/tmp/exit");
            }
        }
    }

    /** The Events of its pods, each as kubectl describes it: type, reason and message. */
    public List<String> podEvents() {
        return events("Pod");
    }

    public List<String> events(String kind) {
        return Api.list("/api/v1/namespaces/" + namespace + "/events?fieldSelector=involvedObject.kind=" + kind)
                .stream()
                .filter(event -> owns(event.at("/involvedObject/name").asText()))
                .map(event -> Stream.of("type", "reason", "message")
                        .map(field -> event.path(field).asText())
                        .collect(joining(" ")))
                .toList();
    }

    /** The batch/v1 Job of its name. */
    public JsonNode owningJob() {
        return Api.get("/apis/batch/v1/namespaces/" + namespace + "/jobs/" + name);
    }

    public boolean isSuspended() {
        return owningJob().at("/spec/suspend").asBoolean();
    }

    /** Waits until Kubernetes says that its batch/v1 Job is complete. */
    public Workload awaitComplete() {
        eventually(() -> assertThat(owningJob().at("/status/conditions").findValuesAsText("type"))
                .as(() -> "conditions of the Job " + name + " with the pods " + pods())
                .contains("Complete"));
        return this;
    }

    private boolean owns(String other) {
        return other.equals(name) || other.startsWith(name + "-");
    }
}
