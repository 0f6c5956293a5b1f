package dev.fairlead.operator.pool;

import dev.fairlead.api.NodePoolSpec;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.pool.NodeRequest.Kind;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.DeclaredPool;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.PodTemplateBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes, reads and deletes {@link NodeRequest}s. It waits for the API server. */
final class NodeRequestApi {
    /** How long the watch may take to show a new pod before the API server is asked. */
    private static final Duration WATCH_LAG = Duration.ofSeconds(5);

    private static final String UNSCHEDULABLE = "Unschedulable";

    sealed interface State {}

    record Open() implements State {}

    /** Someone has deleted it, or it was never made. */
    record Gone() implements State {}

    record Failed(String cause) implements State {}

    private final ApiServer server;
    private final PoolObjects objects;
    private final PoolPods pods;

    /** Placeholders that have been deleted, until the watch shows it. */
    private final Set<String> deleted = Collections.synchronizedSet(new HashSet<>());

    NodeRequestApi(ApiServer server, PoolObjects objects, PoolPods pods) {
        this.server = server;
        this.objects = objects;
        this.pods = pods;
    }

    /** Those that an earlier operator left, oldest first. */
    List<NodeRequest> findAll() {
        Stream<NodeRequest> placeholders = pods.placeholders().stream()
                .filter(pod -> !pod.isMarkedForDeletion() && isUnschedulable(pod))
                .map(pod -> found(Kind.PLACEHOLDER, pod, 1));
        Stream<NodeRequest> others = server.podTemplates(objects.namespace(), PoolObjects.LABEL).stream()
                .map(template -> {
                    String count = template.getMetadata().getAnnotations().getOrDefault(PoolObjects.COUNT, "");
                    return found(
                            Kind.PROVISIONING_REQUEST,
                            template,
                            count.matches("\\d{1,4}") ? Integer.parseInt(count) : 0);
                });
        return Stream.concat(placeholders, others)
                .sorted(Comparator.comparing(NodeRequest::made))
                .toList();
    }

    /** Asks for the nodes of one job, and tells {@code made} of each request that may have come to be. */
    void create(DeclaredPool pool, int nodes, Instant now, Consumer<NodeRequest> made) {
        NodePoolSpec.ProvisioningRequest settings = pool.provisioningRequest().orElse(null);
        if (settings == null) {
            createPlaceholders(pool, nodes, now, made);
            return;
        }
        String name = newName("request", pool);
        made.accept(new NodeRequest(Kind.PROVISIONING_REQUEST, pool.name(), name, now, nodes));
        PodTemplate template = server.create(objects.template(pool, name, nodes));
        server.create(objects.provisioningRequest(settings, template, nodes));
    }

    State stateOf(NodeRequest request, Instant now) {
        return switch (request.kind()) {
            case PLACEHOLDER ->
                pods.hasPlaceholder(request.name())
                                || now.isBefore(request.made().plus(WATCH_LAG))
                                || server.read(pod(request.name())).isPresent()
                        ? new Open()
                        : new Gone();
            case PROVISIONING_REQUEST ->
                server.read(objects.provisioningRequestNamed(request.name()))
                        .map(stored -> stateOf(stored.<Object>get("status", "conditions")))
                        .orElseGet(Gone::new);
        };
    }

    void delete(List<NodeRequest> requests) {
        server.runAll(requests.stream()
                .<Runnable>map(request -> () -> delete(request))
                .toList());
    }

    /** Deletes the placeholders that are none of these, such as those whose creation got no answer. */
    void deletePlaceholdersBesides(Set<String> names) {
        deleted.removeIf(name -> !pods.hasPlaceholder(name));
        for (Pod pod : pods.placeholders()) {
            String name = pod.getMetadata().getName();
            if (!names.contains(name) && !deleted.contains(name) && !pod.isMarkedForDeletion()) {
                deletePlaceholder(name);
            }
        }
    }

    /** An autoscaler looks at none of them until it is marked, which happens only once all have been admitted. */
    private void createPlaceholders(DeclaredPool pool, int nodes, Instant now, Consumer<NodeRequest> made) {
        List<Pod> admitted = Collections.synchronizedList(new ArrayList<>());
        server.runAll(Collections.<Runnable>nCopies(
                nodes, () -> admitted.add(server.create(objects.placeholder(pool, newName("placeholder", pool))))));
        server.runAll(admitted.stream()
                .<Runnable>map(pod -> () -> server.updateStatus(unschedulable(pod, now)))
                .toList());
        admitted.forEach(pod -> made.accept(
                new NodeRequest(Kind.PLACEHOLDER, pool.name(), pod.getMetadata().getName(), now, 1)));
    }

    private void delete(NodeRequest request) {
        switch (request.kind()) {
            case PLACEHOLDER -> deletePlaceholder(request.name());
            case PROVISIONING_REQUEST -> {
                server.delete(objects.provisioningRequestNamed(request.name()), null);
                server.delete(
                        new PodTemplateBuilder()
                                .withMetadata(objects.named(request.name()))
                                .build(),
                        null);
            }
        }
    }

    private void deletePlaceholder(String name) {
        server.delete(pod(name), null);
        deleted.add(name);
    }

    private Pod pod(String name) {
        return new PodBuilder().withMetadata(objects.named(name)).build();
    }

    private static State stateOf(@Nullable Object conditions) {
        for (Object each : conditions instanceof List<?> all ? all : List.of()) {
            if (each instanceof Map<?, ?> condition
                    && "True".equals(condition.get("status"))
                    && ("Failed".equals(condition.get("type")) || "CapacityRevoked".equals(condition.get("type")))) {
                return new Failed(
                        "its ProvisioningRequest failed: " + condition.get("reason") + ": " + condition.get("message"));
            }
        }
        return new Open();
    }

    private static Pod unschedulable(Pod pod, Instant now) {
        return pod.edit()
                .withStatus((pod.getStatus() == null
                                ? new PodStatusBuilder()
                                : pod.getStatus().edit())
                        .addNewCondition()
                        .withType("PodScheduled")
                        .withStatus("False")
                        .withReason(UNSCHEDULABLE)
                        .withMessage("Jobs in Fairlead's queue wait for a new node.")
                        .withLastTransitionTime(
                                Instant.ofEpochSecond(now.getEpochSecond()).toString())
                        .endCondition()
                        .build())
                .build();
    }

    private static boolean isUnschedulable(Pod pod) {
        return pod.getStatus() != null
                && pod.getStatus().getConditions().stream()
                        .anyMatch(condition -> UNSCHEDULABLE.equals(condition.getReason()));
    }

    private static NodeRequest found(Kind kind, HasMetadata object, int nodes) {
        return new NodeRequest(
                kind,
                object.getMetadata().getAnnotations().getOrDefault(Pods.SCALED_POOL, ""),
                object.getMetadata().getName(),
                Instant.parse(object.getMetadata().getCreationTimestamp()),
                nodes);
    }

    private static String newName(String prefix, DeclaredPool pool) {
        return PoolObjects.name(prefix, pool.name(), ThreadLocalRandom.current().nextInt());
    }
}
