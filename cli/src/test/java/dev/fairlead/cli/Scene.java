package dev.fairlead.cli;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.JobState;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.Manifests;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.Grants;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.NodeReader;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.live.Moment;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The cluster in which Slurm's commands were recorded: the policy of examples/slurm-site, and the nodes and jobs of
 * scene.yaml. It stands still at {@link #NOW}.
 */
final class Scene {
    static final Instant NOW = Instant.parse("2030-01-02T12:00:00Z");

    private Scene() {}

    static List<HasMetadata> objects() {
        List<HasMetadata> objects = site(Path.of("../examples/slurm-site"));
        JsonNode file =
                Serialization.unmarshal(TextFile.read(Path.of("src/test/resources/scene.yaml")), JsonNode.class);
        Map.of("nodes", Node.class, "inventories", GpuInventory.class, "jobs", BatchJob.class)
                .forEach((key, kind) ->
                        file.path(key).forEach(json -> objects.add(Json.mapper().convertValue(json, kind))));
        return objects;
    }

    /** The objects of a recorded Slurm site, whose partitions get an image and bill only CPUs, as Slurm's did. */
    static List<HasMetadata> site(Path folder) {
        List<HasMetadata> objects = new ArrayList<>(new Manifests(List.of(folder)).objects());
        only(Partition.class, objects).forEach(partition -> {
            partition.getSpec().image = "any";
            partition.getSpec().billingWeights = "cpu=1,gres/gpu=0";
        });
        return objects;
    }

    /** What a pass of the operator makes of the objects, with the real scheduler's plan. */
    static Moment moment(List<HasMetadata> objects) {
        Rulebook rules = Rulebook.of(objects);
        Moment idle = Moment.idle(rules, nodes(objects), NOW);
        List<BatchJob> jobs = only(BatchJob.class, objects);
        List<RunningJob> running = new ArrayList<>();
        List<WaitingJob> waiting = new ArrayList<>();
        for (BatchJob job : jobs) {
            BatchJobStatus status = job.getStatus();
            JobReading.Accepted read = (JobReading.Accepted) JobReader.read(job, rules);
            status.attempts.stream()
                    .filter(attempt -> attempt.endTime == null)
                    .forEach(attempt -> running.add(running(status.id, read, attempt)));
            if (status.state == JobState.PENDING && status.eligibleTime != null) {
                waiting.add(WaitingJob.of(
                        JobId.of(status.id), read.payer(), read.routes(), Instant.parse(status.eligibleTime)));
            }
        }
        Snapshot empty = idle.snapshot();
        Snapshot snapshot = new Snapshot(
                NOW, empty.policy(), empty.usage(), empty.fairShare(), empty.nodes(), List.of(), running, waiting);
        Plan plan = new Scheduler().plan(snapshot, Plan.NONE, Duration.ofMinutes(10));
        return new Moment(rules, snapshot, plan, jobs, idle.reader());
    }

    private static List<dev.fairlead.cluster.Node> nodes(List<HasMetadata> objects) {
        Map<String, GpuInventory> inventories = only(GpuInventory.class, objects).stream()
                .collect(toMap(inventory -> inventory.getMetadata().getName(), inventory -> inventory));
        return only(Node.class, objects).stream()
                .map(node -> NodeReader.read(
                        node,
                        only(NodeProfile.class, objects),
                        inventories.get(node.getMetadata().getName()),
                        Resources.NONE))
                .toList();
    }

    private static RunningJob running(long id, JobReading.Accepted read, JobAttempt attempt) {
        return new RunningJob(
                attempt.task == null ? JobId.of(id) : JobId.of(id, attempt.task),
                read.payer(),
                attempt.partition,
                Grants.allocation(attempt),
                Resources.ONE_POD,
                Instant.parse(attempt.startTime),
                attempt.timeLimitSeconds == null ? TimeLimit.UNLIMITED : new TimeLimit(attempt.timeLimitSeconds),
                Duration.ZERO,
                null);
    }

    private static <T> List<T> only(Class<T> kind, List<HasMetadata> objects) {
        return objects.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
