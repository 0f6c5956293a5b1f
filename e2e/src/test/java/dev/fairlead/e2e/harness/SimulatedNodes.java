package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Nodes that exist only in the API server. One watch plays their kubelets: pods run and end as a test says. */
public final class SimulatedNodes {
    /** For their taint, which keeps the device plugin off them once devicePlugin.tolerations is empty. */
    public static final String TOLERATIONS = "tolerations: [{key: simulated, operator: Exists}]";

    private static final String LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";

    private static final List<String> INIT_CONTAINERS = List.of("fairlead-setup", "fairlead-peers");

    private final AtomicInteger addresses = new AtomicInteger();
    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private final ExecutorService kubelets =
            Executors.newFixedThreadPool(8, Thread.ofPlatform().daemon().factory());
    private final Duration runTime;
    private final Function<Pod, OptionalInt> exitCodes;

    /** A pod with an exit code ends at once, and one without runs until it is stopped. */
    public SimulatedNodes(Cluster cluster, Function<Pod, OptionalInt> exitCodes) {
        this(cluster, Duration.ZERO, exitCodes);
    }

    /** A pod with an exit code is Running for so long first. */
    public SimulatedNodes(Cluster cluster, Duration runTime, Function<Pod, OptionalInt> exitCodes) {
        this.runTime = runTime;
        this.exitCodes = exitCodes;
        Thread watch = Api.watch(
                "/api/v1/pods?fieldSelector=status.phase!=Succeeded,status.phase!=Failed,spec.nodeName!=",
                (type, pod) -> {
                    if (!type.equals("DELETED") && names.contains(new Pod(pod).node())) {
                        kubelets.execute(() -> advance(new Pod(pod)));
                    }
                });
        cluster.afterwards(() -> {
            // Without its node, a pod would wait a minute for Kubernetes to collect it.
            eventually(() -> assertThat(cluster.pods()).allMatch(pod -> pod.hasEnded() || !names.contains(pod.node())));
            Api.delete("/api/v1/nodes?labelSelector=simulated");
            Api.delete(Api.FAIRLEAD + "/gpuinventories?labelSelector=simulated");
            names.clear();
            watch.interrupt();
        });
    }

    /** Adds a node with a card of each of these types. */
    public void add(String name, int cpus, long memoryMiB, List<String> types, long cardMiB, int shardsPerCard) {
        names.add(name);
        String resources =
                "{cpu: %d, memory: %dMi, pods: 110, example.com/gpu: 8, fairlead.dev/gpu: %d, fairlead.dev/shard: %d}"
                        .formatted(cpus, memoryMiB, types.size(), types.size() * shardsPerCard);
        JsonNode node = Api.create("/api/v1/nodes", Yaml.mapping("""
            metadata: {name: %s, labels: {fairlead.dev/managed: 'true', simulated: 'true'}}
            spec: {taints: [{key: simulated, effect: NoSchedule}]}
            status: {capacity: %s, allocatable: %s, conditions: [{type: Ready, status: 'True', reason: KubeletReady}]}
            """.formatted(name, resources, resources)));
        // Admission may add a taint for not being ready, which only the node controller would take off.
        if (node.at("/spec/taints").size() > 1) {
            setTaints(name);
        }
        Api.create(
                Api.FAIRLEAD + "/gpuinventories",
                Yaml.mapping(
                        "apiVersion: fairlead.dev/v1alpha1, kind: GpuInventory, metadata: {name: %s, labels: {simulated: 'true'}}"
                                .formatted(name)));
        String cards = IntStream.range(0, types.size())
                .mapToObj(index -> "{index: %d, minor: %d, uuid: GPU-%s-%d, type: %s, memoryMiB: %d, shards: %d}"
                        .formatted(index, index, name, index, types.get(index), cardMiB, shardsPerCard))
                .collect(Collectors.joining(", "));
        Api.patch(
                Api.FAIRLEAD + "/gpuinventories/" + name + "/status",
                Yaml.mapping("status: {cards: [%s]}".formatted(cards)));
    }

    /** Leaves a node with its usual taint and these, of the effect NoSchedule. */
    public static void setTaints(String name, String... keys) {
        String taints = Stream.concat(Stream.of("simulated"), Stream.of(keys))
                .map(key -> "{key: " + key + ", effect: NoSchedule}")
                .collect(Collectors.joining(", "));
        Api.patch("/api/v1/nodes/" + name, Yaml.mapping("spec: {taints: [%s]}".formatted(taints)));
    }

    /** For a cluster whose node controller runs, and would otherwise take them for dead. */
    public void keepAlive() {
        for (String name : names) {
            Api.delete(LEASES + "/" + name);
            Api.create(LEASES, Yaml.mapping("metadata: {name: %s}".formatted(name)));
        }
        Thread.ofPlatform().daemon().start(() -> {
            DateTimeFormatter micro =
                    DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);
            while (!names.isEmpty()) {
                names.forEach(name -> Api.patch(
                        LEASES + "/" + name,
                        Yaml.mapping("spec: {renewTime: '%s'}".formatted(micro.format(Instant.now())))));
                LockSupport.parkNanos(Duration.ofSeconds(3).toNanos());
            }
        });
    }

    /** Ends a running pod with the exit code 0, in one write. */
    public void succeed(Pod pod) {
        assertThat(writeStatus(pod, OptionalInt.of(0)))
                .as("%s is as it was read", pod)
                .isTrue();
    }

    private void advance(Pod pod) {
        OptionalInt code = exitCodes.apply(pod);
        // The operator stops a pod with a deadline of 1 s. A longer one is the pod's own, and is not enforced here.
        if (pod.isBeingDeleted() || pod.json().at("/spec/activeDeadlineSeconds").asLong() == 1) {
            report(pod, OptionalInt.of(143));
        } else if (awaitsPeers(pod)) {
            reportAddress(pod);
        } else if (pod.phase().equals("Pending")) {
            report(pod, runTime.isZero() ? code : OptionalInt.empty());
        } else if (code.isPresent()) {
            CompletableFuture.delayedExecutor(runTime.toMillis(), TimeUnit.MILLISECONDS, kubelets)
                    .execute(() -> report(pod, code));
        }
    }

    /** Whether it is a pod of a script on several nodes, and is yet to be told the others' addresses. */
    private static boolean awaitsPeers(Pod pod) {
        return pod.json().at("/spec/initContainers").findValuesAsText("name").containsAll(INIT_CONTAINERS)
                && !pod.json().at("/metadata/annotations").has("fairlead.dev/peers");
    }

    /** Writes that the first init container has made its key, and that the second waits. */
    private void reportAddress(Pod pod) {
        if (pod.json().path("status").has("podIP")) {
            return;
        }
        byte[] fingerprint = new byte[32];
        ThreadLocalRandom.current().nextBytes(fingerprint);
        int address = addresses.incrementAndGet();
        Api.patch(pod.path() + "/status", Yaml.mapping("""
            status:
              podIP: 10.200.%d.%d
              initContainerStatuses:
              - {name: %s, image: any, imageID: '', state: {terminated: {exitCode: 0, message: '%s'}}}
              - {name: %s, image: any, imageID: '', state: {running: {}}}
            """.formatted(
                        address / 256,
                        address % 256,
                        INIT_CONTAINERS.getFirst(),
                        HexFormat.of().formatHex(fingerprint),
                        INIT_CONTAINERS.getLast())));
    }

    private void report(Pod pod, OptionalInt code) {
        // A pod that has changed meanwhile comes by again.
        if (writeStatus(pod, code) && pod.isBeingDeleted()) {
            Api.delete(pod.path() + "?gracePeriodSeconds=0");
        }
    }

    /** Writes that the pod has ended with this code, or without one, that it runs. False if it has changed since. */
    private static boolean writeStatus(Pod pod, OptionalInt code) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        String started = pod.json().at("/status/startTime").asText(now);
        String state = code.isEmpty()
                ? "\"running\": {\"startedAt\": \"%s\"}".formatted(now)
                : "\"terminated\": {\"exitCode\": %d, \"startedAt\": \"%s\", \"finishedAt\": \"%s\"}"
                        .formatted(code.getAsInt(), started, now);
        String conditions = Stream.of("Initialized", "PodReadyToStartContainers", "ContainersReady", "Ready")
                .map(type -> "{\"type\": \"%s\", \"status\": \"%s\", \"lastTransitionTime\": \"%s\"}"
                        .formatted(type, code.isEmpty() || type.equals("Initialized") ? "True" : "False", now))
                .collect(Collectors.joining(", "));
        String status = """
            {"metadata": {"resourceVersion": "%s"}, "status": {"phase": "%s", "startTime": "%s", "conditions": [%s],
             "initContainerStatuses": null,
             "containerStatuses": [{"name": "%s", "image": "any", "imageID": "", "ready": %s, "restartCount": 0, "state": {%s}}]}}""".formatted(
                        pod.json().at("/metadata/resourceVersion").asText(),
                        code.isEmpty() ? "Running" : code.getAsInt() == 0 ? "Succeeded" : "Failed",
                        started,
                        conditions,
                        pod.mainContainer(),
                        code.isEmpty(),
                        state);
        return Api.patchIfCurrent(pod.path() + "/status", status);
    }
}
