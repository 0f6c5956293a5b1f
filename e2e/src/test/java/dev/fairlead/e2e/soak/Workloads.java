package dev.fairlead.e2e.soak;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Manifest;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.soak.WorkloadLog.Adoption;
import dev.fairlead.e2e.soak.WorkloadLog.Binding;
import dev.fairlead.e2e.soak.WorkloadLog.Remains;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Creates a soak's pods, Jobs and Deployments through any fault, and follows them and their pods with a watch each. */
final class Workloads {
    private final String namespace;
    private final Jobs jobs;
    private final Timeline timeline;
    private final Path records;
    private final Map<String, JsonNode> owners = new ConcurrentHashMap<>();

    Workloads(String namespace, Jobs jobs, Timeline timeline, Path records) {
        this.namespace = namespace;
        this.jobs = jobs;
        this.timeline = timeline;
        this.records = records;
    }

    List<Thread> watch() {
        return List.of(
                Api.watch("/api/v1/namespaces/" + namespace + "/pods", (_, pod) -> see(new Pod(pod))),
                Api.watch(
                        ownersPath(),
                        (_, job) -> owners.put(job.at("/metadata/name").asText(), job)));
    }

    /** Returns its name. */
    String submit(Work work) {
        timeline.submitted().put(work.name(), Uptime.now());
        timeline.workloads().submitted().put(work.name(), work);
        for (Manifest manifest : WorkloadManifests.of(work, records)) {
            Jobs.create(manifest.collection(namespace), manifest.json());
        }
        return work.name();
    }

    /** Deletes it, as its owner would in the end, and waits for its pods to go. */
    void remove(String name) {
        timeline.workloads().removed().put(name, Uptime.now());
        Jobs.retried(() -> WorkloadManifests.of(workOf(name), records).forEach(each -> each.delete(namespace)));
        Jobs.retried(() -> assertThat(unfinishedPods(name)).isEmpty());
        awaitEnd(name);
    }

    /** Its stand-ins so far, oldest first. */
    List<String> standIns(String name) {
        return jobs.submitted.stream()
                .filter(work -> work.workload().equals(name))
                .map(Work::name)
                .toList();
    }

    /** Waits for the stand-in with this index, from 0. */
    String awaitStandIn(String name, int index) {
        Jobs.await(name + " gets a job", () -> standIns(name).size() > index);
        return standIns(name).get(index);
    }

    /** A Job whose stand-in has ended goes on to get another, unless it is complete or suspended. */
    boolean hasEnded(String name) {
        List<String> standIns = standIns(name);
        JsonNode owner = owners.getOrDefault(name, MissingNode.getInstance());
        return !standIns.isEmpty()
                && standIns.stream().allMatch(jobs::hasEnded)
                && (!workOf(name).kind().isJob() || isComplete(owner) || isSuspended(owner));
    }

    void awaitEnd(String name) {
        Jobs.await(name + " ends", () -> hasEnded(name));
    }

    /** Notes what is left of each, once pods that are stopping have had time for that. */
    void noteRemains() {
        Set<String> names = timeline.workloads().submitted().keySet();
        Jobs.awaitAtMost(
                Exemptions.NODE_LOSS_SECONDS,
                () -> unfinishedPods("").isEmpty() && names.stream().allMatch(this::hasEnded));
        List<String> pods = unfinishedPods("");
        Map<String, JsonNode> last = Api.list(ownersPath()).stream()
                .collect(toMap(job -> job.at("/metadata/name").asText(), job -> job));
        for (String name : names) {
            JsonNode owner = last.getOrDefault(name, MissingNode.getInstance());
            List<String> own =
                    pods.stream().filter(pod -> Work.stemOf(pod).equals(name)).toList();
            timeline.workloads().remains().put(name, new Remains(own, isSuspended(owner), isComplete(owner)));
        }
    }

    /** Those of this workload, or of all for an empty name. */
    private List<String> unfinishedPods(String name) {
        return Pod.list(namespace, "").stream()
                .filter(pod -> !pod.hasEnded())
                .map(Pod::name)
                .filter(pod -> timeline.workloadOf(pod)
                        .filter(work -> name.isEmpty() || work.name().equals(name))
                        .isPresent())
                .toList();
    }

    private void see(Pod pod) {
        JsonNode allocation = pod.allocation();
        if (!pod.node().isEmpty() || allocation.has("job")) {
            timeline.workloadOf(pod.name()).ifPresent(_ -> noteAdoption(pod, allocation));
        }
    }

    private void noteAdoption(Pod pod, JsonNode allocation) {
        Map<String, Adoption> adoptions = timeline.workloads().adoptions();
        String key = pod.json().at("/metadata/uid").asText() + "/" + allocation.path("jobId") + "/"
                + allocation.path("attempt");
        Adoption known = adoptions.computeIfAbsent(key, _ -> new Adoption(pod.name(), allocation, Uptime.now(), null));
        if (known.binding() == null && !pod.node().isEmpty()) {
            Binding binding = new Binding(pod.node(), boundAt(pod), Uptime.now(), attemptsStored(known));
            adoptions.put(key, new Adoption(pod.name(), allocation, known.seen(), binding));
        }
    }

    /** The watch of jobs may lag behind that of pods, and a read does not. */
    private int attemptsStored(Adoption adoption) {
        AtomicInteger stored = new AtomicInteger(
                jobs.status(adoption.job()).path("lastAttempt").asInt());
        if (stored.get() < adoption.attempt()) {
            Jobs.retried(() -> stored.set(new Job(namespace, adoption.job())
                    .status()
                    .path("lastAttempt")
                    .asInt()));
        }
        return stored.get();
    }

    /** A kubelet that rejects a pod erases its conditions. */
    private double boundAt(Pod pod) {
        return pod.json()
                .at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals("PodScheduled"))
                .map(condition ->
                        Instant.parse(condition.path("lastTransitionTime").asText()))
                .map(time -> time.getEpochSecond() - timeline.epoch())
                .findFirst()
                .orElseGet(Uptime::now);
    }

    private Work workOf(String name) {
        return timeline.workloadOf(name).orElseThrow();
    }

    private String ownersPath() {
        return "/apis/batch/v1/namespaces/" + namespace + "/jobs";
    }

    private static boolean isSuspended(JsonNode job) {
        return job.at("/spec/suspend").asBoolean();
    }

    private static boolean isComplete(JsonNode job) {
        return job.at("/status/conditions").findValuesAsText("type").contains("Complete");
    }
}
