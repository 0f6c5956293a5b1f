package dev.fairlead.operator;

import static dev.fairlead.operator.MemoryCluster.JSON;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.JobState;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.operator.MemoryNodes.Run;
import dev.fairlead.operator.TroubledServer.Trouble;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A few jobs on two small nodes, under an operator in trouble; then the promises are checked. A seed decides all. */
final class CrashStory {

    private static final List<String> REQUESTS = List.of(
            "gres: [gpu:1]",
            "gres: [gpu:2], ttlSecondsAfterFinished: 1",
            "gres: [shard:3]",
            "gres: [shard:2], ttlSecondsAfterFinished: 5",
            "gres: [mps:60]",
            "nodes: 2, gpusPerNode: 1",
            "gres: [gpu:1], array: 1-3%2",
            "gres: [gpu:2], partition: spare",
            "gres: [gpu:1], timeLimit: 2s");

    private enum Meddling {
        NONE,
        CANCEL,
        REQUEUE,
        DELETE_JOB,
        DELETE_POD
    }

    private record Job(String name, String request, int submitAt, int seconds, Meddling meddling, int meddleAt) {
        boolean mayRestart() {
            return meddling != Meddling.NONE || request.contains("spare");
        }

        boolean mustComplete() {
            return meddling != Meddling.CANCEL && meddling != Meddling.DELETE_JOB && !request.contains("timeLimit");
        }

        int tasks() {
            return request.contains("array") ? 3 : 1;
        }
    }

    private final MemoryCluster cluster = new MemoryCluster();
    private final Map<String, Job> jobs = new HashMap<>();
    private final Random random;
    private final TroubledServer server;
    private final MemoryNodes nodes;
    private final CrashingOperator operator;
    private final boolean withPrograms;

    /** Without a trouble, every write succeeds. */
    CrashStory(long seed, Trouble trouble) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        server = new TroubledServer(cluster, trouble, random);
        operator = new CrashingOperator(cluster, server, random);
        nodes = new MemoryNodes(cluster, random, job -> jobs.get(job).seconds);
        cluster.addTwoNodes();
        withPrograms = seed % 4 == 3;
        if (withPrograms) {
            cluster.create(
                    NodeProfile.class,
                    "programs",
                    "spec: {prolog: {container: {image: tools}}, epilog: {container: {image: tools}}}");
        }
        for (int n = 0; n < 6; n++) {
            String request = REQUESTS.get(random.nextInt(REQUESTS.size()));
            Meddling meddling = random.nextInt(3) == 0 ? Meddling.values()[1 + random.nextInt(4)] : Meddling.NONE;
            int at = random.nextInt(15);
            jobs.put(
                    "j" + n,
                    new Job("j" + n, request, at, 1 + random.nextInt(16), meddling, at + 1 + random.nextInt(20)));
        }
    }

    /** Returns how often the operator crashed. */
    int run() {
        try (operator) {
            runUntilSettled();
        }
        jobs.values().forEach(this::check);
        checkNumbers();
        if (withPrograms) {
            nodes.programs.assertTheySurround(nodes.runs);
        }
        return operator.crashes();
    }

    /** Every version of every object, in order. */
    List<String> changes() {
        return cluster.changes.stream()
                .map(change -> change.time() + " " + JSON.asJson(change.object()))
                .toList();
    }

    private void runUntilSettled() {
        for (int second = 0; second < 40 || !isSettled(); second++) {
            assertThat(second)
                    .as("seconds until all is settled")
                    .withFailMessage(this::describe)
                    .isLessThan(600);
            cluster.tick();
            for (Job job : jobs.values()) {
                act(job, second);
            }
            nodes.work();
            operator.work(second);
        }
    }

    private void act(Job job, int second) {
        if (second == job.submitAt) {
            cluster.create(
                    BatchJob.class, job.name, "spec: {user: %s, command: [work], %s}".formatted(job.name, job.request));
        }
        if (second != job.meddleAt) {
            return;
        }
        for (BatchJob object : cluster.all(BatchJob.class)) {
            if (object.getMetadata().getName().equals(job.name)) {
                switch (job.meddling) {
                    case NONE -> {}
                    case CANCEL -> request(object, "cancel");
                    case REQUEUE -> request(object, "requeue");
                    case DELETE_JOB -> cluster.delete(object, null);
                    case DELETE_POD ->
                        cluster.all(Pod.class).stream()
                                .filter(pod -> pod.hasOwnerReferenceFor(object))
                                .findFirst()
                                .ifPresent(pod -> cluster.delete(pod, null));
                }
            }
        }
    }

    private void request(BatchJob job, String verb) {
        cluster.update(job, next -> next.getMetadata().getAnnotations().put(Fairlead.REQUEST_ANNOTATION, verb));
    }

    private boolean isSettled() {
        return unsettled().isEmpty();
    }

    private List<HasMetadata> unsettled() {
        return cluster.all(HasMetadata.class).stream()
                .filter(object -> !object.getFinalizers().isEmpty()
                        || (object instanceof BatchJob job
                                && (job.getStatus().endTime == null || job.getSpec().ttlSecondsAfterFinished != null)))
                .toList();
    }

    private void check(Job job) {
        List<Run> runs = nodes.runs.stream()
                .filter(run -> run.allocation.job().equals(job.name))
                .toList();
        Collection<List<Run>> attempts = runs.stream()
                .collect(groupingBy(run -> run.allocation.attempt()))
                .values();
        Map<String, List<List<Run>>> byTask = attempts.stream().collect(groupingBy(gang -> gang.getFirst().task));
        String what = job + " " + runs;

        assertThat(runs).as(what).allMatch(run -> run.end != null);
        assertThat(runs).as(what).extracting(run -> run.allocation).doesNotHaveDuplicates();
        for (List<List<Run>> task : byTask.values()) {
            for (int i = 1; i < task.size(); i++) {
                assertThat(start(task.get(i))).as(what).isAfterOrEqualTo(end(task.get(i - 1)));
            }
        }
        assertThat(cluster.history.keySet())
                .as("history of %s", what)
                .containsAll(runs.stream()
                        .map(run -> job.name + "/" + run.allocation.attempt())
                        .toList());
        if (!job.mayRestart()) {
            assertThat(attempts).as(what).hasSize(job.tasks());
        }
        if (job.mustComplete()) {
            assertThat(versions(job.name).getLast().getStatus().state).as(what).isEqualTo(JobState.COMPLETED);
            assertThat(byTask.values())
                    .as(what)
                    .hasSize(job.tasks())
                    .allMatch(task -> task.getLast().stream().noneMatch(run -> run.killed));
        }
        // Of a gang that is stopped while its ranks start, the containers alone do not say how long it held its nodes.
        if (attempts.stream()
                .allMatch(gang -> gang.size() == gang.getFirst().allocation.pods())) {
            long held = attempts.stream()
                    .mapToLong(gang -> gang.size()
                            * Duration.between(start(gang), end(gang)).toSeconds())
                    .sum();
            assertThat(server.chargedCpuSeconds(job.name)).as(what).isEqualTo((double) held);
        }
    }

    private void checkNumbers() {
        List<Long> numbers = new ArrayList<>();
        for (Job job : jobs.values()) {
            List<Long> shown = versions(job.name).stream()
                    .map(version -> version.getStatus().id)
                    .filter(id -> id != null)
                    .distinct()
                    .toList();
            assertThat(shown).as("the numbers of %s", job).hasSizeLessThanOrEqualTo(1);
            int taken = job.tasks() > 1 ? job.tasks() + 1 : 1;
            for (int task = 0; task < taken * shown.size(); task++) {
                numbers.add(shown.getFirst() + task);
            }
        }
        assertThat(numbers).doesNotHaveDuplicates();
    }

    private List<BatchJob> versions(String name) {
        return cluster.changes.stream()
                .map(MemoryCluster.Change::object)
                .filter(object -> object instanceof BatchJob
                        && object.getMetadata().getName().equals(name))
                .map(BatchJob.class::cast)
                .toList();
    }

    private static Instant start(List<Run> gang) {
        return gang.stream().map(run -> run.start).min(Instant::compareTo).orElseThrow();
    }

    private static Instant end(List<Run> gang) {
        return gang.stream().map(run -> run.end).max(Instant::compareTo).orElseThrow();
    }

    private String describe() {
        return "never settled: " + JSON.asJson(unsettled()) + cluster.documents;
    }
}
