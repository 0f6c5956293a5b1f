package dev.fairlead.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.CardGrant;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobPods;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.HostList;
import dev.fairlead.translation.NodeAccess;
import dev.fairlead.translation.NodeReader;
import dev.fairlead.translation.Rulebook;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * Proves the way from the queue to CUDA with ordinary jobs, one for each node and mode. They run in the device plugin's
 * image, and are deleted afterwards.
 */
final class GpuJobs {
    private static final String RUN_LABEL = Fairlead.GROUP + "/doctor";
    private static final Duration POLL = Duration.ofMillis(500);

    private record Submitted(CudaJob job, String name) {}

    private final ClusterSession session;
    private final GpuOptions options;
    private final ApiPath jobs;
    private final String run = Long.toHexString(new SecureRandom().nextLong());
    private final Map<String, List<Finding>> findings = new LinkedHashMap<>();
    private final List<Submitted> submitted = new ArrayList<>();

    GpuJobs(ClusterSession session, GpuOptions options) {
        this.session = session;
        this.options = options;
        this.jobs = ApiPath.JOBS.in(session.kube().namespace());
    }

    List<Finding> run(List<JsonNode> managed, Map<String, JsonNode> inventories, PlatformChecks platform) {
        Map<String, Node> nodes = new LinkedHashMap<>();
        managed.forEach(node -> nodes.put(Metadata.name(node), Json.mapper().convertValue(node, Node.class)));
        List<String> named = Objects.requireNonNull(options.nodes).stream()
                .flatMap(list -> HostList.expand(list).stream())
                .distinct()
                .toList();
        for (String name : named) {
            if (!nodes.containsKey(name)) {
                throw new BadInputException(
                        "--gpu: no node named " + name + " has the label " + Fairlead.NODE_LABEL + "=true");
            }
        }
        Rulebook rules = session.rules();
        try {
            nodes.forEach((name, node) -> {
                var inventory = Json.mapper().convertValue(inventories.get(name), GpuInventory.class);
                List<GpuCard> cards = NodeSupply.of(node, List.of(), inventory).cards();
                if (named.isEmpty() ? !cards.isEmpty() : named.contains(name)) {
                    var access = new NodeAccess(NodeReader.read(node, List.of(), inventory, Resources.NONE), rules);
                    findings.put(name, new ArrayList<>(submit(access, cards, platform)));
                }
            });
            Map<String, JsonNode> statuses = awaitEnds();
            for (Submitted each : submitted) {
                findings.computeIfAbsent(each.job.node(), _ -> new ArrayList<>())
                        .add(judge(each.job, statuses.getOrDefault(each.name, MissingNode.getInstance())));
            }
        } finally {
            ofThisRun().keySet().forEach(name -> session.kube().delete(jobs.slash(name)));
        }
        return findings.isEmpty()
                ? List.of(Finding.fail("cuda", "no node has cards", "kubectl get gpuinventories"))
                : Finding.ofNodes(findings);
    }

    /** Returns why nothing could be submitted, if so. */
    private List<Finding> submit(NodeAccess access, List<GpuCard> cards, PlatformChecks platform) {
        String node = access.node().name();
        Optional<String> image = platform.pluginImage(node);
        if (image.isEmpty()) {
            return List.of(Finding.fail(
                    "cuda", "the device plugin, whose image the jobs run in, has no pod", "see the findings on pods"));
        }
        if (cards.stream().noneMatch(GpuCard::healthy)) {
            return List.of(Finding.fail("cuda", "it has no card in service to try", "kubectl get gpuinventories"));
        }
        Optional<String> partition = Optional.ofNullable(options.partition)
                .or(() -> access.partitions().stream()
                        .filter(name -> access.untolerated(name).isEmpty())
                        .findFirst());
        if (partition.isEmpty()) {
            return List.of(Finding.fail(
                    "cuda", "no partition's jobs can run there", "see the findings on partitions and taints"));
        }
        for (CudaJob job : CudaJob.forEachMode(node, cards, image.get(), platform.jobPullSecrets())) {
            JsonNode created = session.kube().create(jobs, manifest(job, partition.get()));
            submitted.add(new Submitted(job, Metadata.name(created)));
        }
        return List.of();
    }

    private ObjectNode manifest(CudaJob cuda, String partition) {
        ObjectNode job = Json.object()
                .put("apiVersion", Fairlead.GROUP + "/" + Fairlead.VERSION)
                .put("kind", "BatchJob");
        job.putObject("metadata")
                .put("generateName", "doctor-" + cuda.mode().gres() + "-")
                .putObject("labels")
                .put(RUN_LABEL, run);
        // The time to live is for when this command is interrupted.
        ObjectNode spec =
                cuda.spec().put("partition", partition).put("ttlSecondsAfterFinished", options.timeoutSeconds + 600);
        session.user().ifPresent(user -> spec.put("user", user));
        Optional.ofNullable(options.account).ifPresent(account -> spec.put("account", account));
        return job.set("spec", spec);
    }

    /** Each job's status, once all have ended or been held, or the time is up. */
    private Map<String, JsonNode> awaitEnds() {
        long deadline =
                System.nanoTime() + Duration.ofSeconds(options.timeoutSeconds).toNanos();
        while (true) {
            Map<String, JsonNode> statuses = ofThisRun();
            if (System.nanoTime() - deadline >= 0
                    || statuses.values().stream().allMatch(status -> status.has("endTime") || status.has("hold"))) {
                return statuses;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private Map<String, JsonNode> ofThisRun() {
        return session.kube().list(jobs.with("labelSelector", RUN_LABEL + "=" + run)).stream()
                .collect(Collectors.toMap(Metadata::name, job -> job.path("status")));
    }

    private Finding judge(CudaJob job, JsonNode status) {
        var pods = new JobPods(
                session.kube(), session.kube().namespace(), status.path("id").asLong());
        Optional<ApiPath> pod = status.has("endTime") ? pods.startedPod(null, 0) : Optional.empty();
        if (pod.isEmpty()) {
            return job.withoutResult(status, options.timeoutSeconds);
        }
        var output = new ByteArrayOutputStream();
        pods.printLog(pod.get(), false, new PrintStream(output, true, UTF_8));
        List<String> granted =
                PodAllocation.of(Json.mapper().convertValue(session.kube().get(pod.get()), Pod.class)).stream()
                        .flatMap(allocation -> allocation.cards().stream())
                        .map(CardGrant::uuid)
                        .toList();
        return CudaReport.judge(
                job.request(), job.mode() == GpuMode.MPS, granted, output.toString(UTF_8), CudaJob.message(status));
    }
}
