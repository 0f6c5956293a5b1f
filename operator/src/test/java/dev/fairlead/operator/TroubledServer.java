package dev.fairlead.operator;

import static dev.fairlead.operator.MemoryCluster.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.operator.history.Archive;
import dev.fairlead.operator.history.ArchiveException;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.operator.store.Document;
import dev.fairlead.operator.store.DocumentStore;
import dev.fairlead.operator.usage.Checkpoint;
import dev.fairlead.translation.live.Capacity;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The operator's way to a {@link MemoryCluster}, on which its writes go wrong. */
final class TroubledServer implements ApiServer, DocumentStore, Archive {
    enum Trouble {
        /** The first time that any write is tried, the operator dies just before or just after it takes effect. */
        CRASH_AT_EVERY_WRITE,
        /** Writes are throttled, time out with or without effect, and now and then kill the operator. */
        UNRELIABLE_WRITES
    }

    /** No handler of the operator's catches an Error, so it unwinds as a kill would stop it. */
    static final class Crash extends Error {
        Crash() {
            super(null, null, false, false);
        }
    }

    /** The warnings that every object has. */
    List<Event> warnings = List.of();

    /** The documents that cannot be saved. */
    final Set<String> unwritable = new HashSet<>();

    /** Whether creations take effect and then time out. */
    boolean losesAnswersToCreates;

    /** What happens in the cluster while a read is on its way. */
    Runnable duringReads = () -> {};

    /** The Events that have been recorded, which meet with no trouble. */
    final List<Event> events = new ArrayList<>();

    /** Reads, creations and changes to a job's spec, each such as "get Job". */
    final List<String> requests = new ArrayList<>();

    /** The kinds that the operator may neither read nor create. */
    final Set<String> forbiddenKinds = new HashSet<>();

    /** What happens in the cluster while a patch of this object is on its way. It may throw. */
    Consumer<HasMetadata> duringPatches = _ -> {};

    /** The same for a deletion that is not conditional. */
    Consumer<HasMetadata> duringDeletes = _ -> {};

    final MemoryAdmission admission;

    private final MemoryCluster cluster;
    private final Trouble trouble;
    private final Random random;
    private final Set<String> tried = new HashSet<>();

    /** Without a trouble, every write succeeds. */
    TroubledServer(MemoryCluster cluster, Trouble trouble, Random random) {
        this.cluster = cluster;
        this.admission = new MemoryAdmission(cluster);
        this.trouble = trouble;
        this.random = random;
    }

    double chargedCpuSeconds(String user) {
        return named("fairlead-usage", Checkpoint.class).load().stream()
                .flatMap(checkpoint -> checkpoint.associations().stream())
                .filter(entry -> entry.member().equals(user))
                .mapToDouble(entry -> entry.used().getOrDefault("cpu", 0.0))
                .sum();
    }

    @Override
    public <T extends HasMetadata> Optional<T> read(T object) {
        requests.add("get " + object.getKind());
        requireAllowed(object);
        duringReads.run();
        return cluster.find(object).or(() -> admission.find(object)).map(JSON::clone);
    }

    @Override
    public <T extends HasMetadata> T create(T object) {
        if (object instanceof Event event) {
            events.add(event);
            return object;
        }
        requests.add("create " + object.getKind());
        requireAllowed(object);
        admission.admit(object);
        T created = write("create", object, () -> cluster.create(object));
        if (losesAnswersToCreates) {
            throw new KubernetesClientException("the request timed out");
        }
        return created;
    }

    @Override
    public <T extends HasMetadata> T dryRunCreate(T object) {
        admission.dryRun(object);
        return object;
    }

    @Override
    public List<ResourceQuota> quotasOf(String namespace) {
        return admission.quotas();
    }

    @Override
    public List<PodTemplate> podTemplates(String namespace, String label) {
        return cluster.all(PodTemplate.class);
    }

    @Override
    public <T extends HasMetadata> T updateStatus(T object) {
        return write("status", object, () -> {
            cluster.requireUnchanged(object);
            if (object instanceof Pod pod) {
                return cluster.update(object, next -> ((Pod) next).setStatus(pod.getStatus()));
            }
            return cluster.update(object, next -> ((BatchJob) next).setStatus(((BatchJob) object).getStatus()));
        });
    }

    @Override
    public <T extends HasMetadata> T patch(T object, PatchType type, Map<String, ?> patch) {
        duringPatches.accept(object);
        JsonNode change = JSON.convertValue(patch, JsonNode.class);
        return write("patch", object, () -> {
            if (change.at("/metadata/resourceVersion").isTextual()) {
                cluster.requireUnchanged(object);
            }
            if (object instanceof BatchJob && change.has("spec")) {
                requests.add("patch BatchJob.spec");
            }
            return cluster.update(object, next -> apply(change, next));
        });
    }

    private void requireAllowed(HasMetadata object) {
        if (forbiddenKinds.contains(object.getKind())) {
            throw MemoryCluster.failure(403, "Forbidden");
        }
    }

    private static void apply(JsonNode patch, HasMetadata object) {
        if (object instanceof Node node && patch.has("spec")) {
            node.setSpec(JSON.convertValue(patch.get("spec"), NodeSpec.class));
            return;
        }
        JsonNode metadata = patch.path("metadata");
        if (metadata.has("finalizers")) {
            object.getMetadata().getFinalizers().clear();
            metadata.path("finalizers")
                    .forEach(name -> object.getMetadata().getFinalizers().add(name.asText()));
        }
        metadata.path("$deleteFromPrimitiveList/finalizers").forEach(name -> object.removeFinalizer(name.asText()));
        metadata.path("annotations")
                .forEachEntry((key, value) -> object.getMetadata()
                        .getAnnotations()
                        .compute(key, (_, _) -> value.isNull() ? null : value.asText()));
        metadata.path("labels")
                .forEachEntry((key, value) -> object.getMetadata()
                        .getLabels()
                        .compute(key, (_, _) -> value.isNull() ? null : value.asText()));
        JsonNode spec = patch.path("spec");
        switch (object) {
            case HasMetadata _ when spec.isMissingNode() -> {}
            case Pod pod -> pod.setSpec(merged(pod.getSpec(), spec, PodSpec.class));
            case BatchJob job -> {
                job.setSpec(merged(job.getSpec(), spec, BatchJobSpec.class));
                job.getMetadata().setGeneration(job.getMetadata().getGeneration() + 1);
            }
            case GenericKubernetesResource owner ->
                owner.setAdditionalProperty("spec", merged(owner.get("spec"), spec, Map.class));
            default -> throw new IllegalArgumentException("a patch of the spec of " + object.getKind());
        }
    }

    private static <T> T merged(Object before, JsonNode patch, Class<T> type) {
        return JSON.convertValue(merge(JSON.convertValue(before, JsonNode.class), patch), type);
    }

    /** As in RFC 7386. */
    private static JsonNode merge(JsonNode before, JsonNode patch) {
        if (!patch.isObject()) {
            return patch;
        }
        ObjectNode after = before instanceof ObjectNode fields ? fields : JsonNodeFactory.instance.objectNode();
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                after.remove(name);
            } else {
                after.set(name, merge(after.path(name), value));
            }
        });
        return after;
    }

    @Override
    public boolean delete(HasMetadata object, Long graceSeconds) {
        duringDeletes.accept(object);
        return write("delete", object, () -> cluster.delete(object, graceSeconds));
    }

    @Override
    public boolean deleteUnchanged(HasMetadata object) {
        return write("delete", object, () -> {
            cluster.requireUnchanged(object);
            return cluster.delete(object, null);
        });
    }

    @Override
    public List<Event> warningsAbout(HasMetadata object) {
        return warnings;
    }

    @Override
    public <T> Document<T> named(String name, Class<T> type) {
        return new Document<>() {
            @Override
            public Optional<T> load() {
                return Optional.ofNullable(cluster.documents.get(name)).map(json -> JSON.unmarshal(json, type));
            }

            @Override
            public void save(T value) {
                if (unwritable.contains(name)) {
                    throw MemoryCluster.failure(503, "ServiceUnavailable");
                }
                write(name + " " + cluster.changes.size(), () -> cluster.documents.put(name, JSON.asJson(value)));
            }
        };
    }

    @Override
    public void store(List<Archive.Update> updates, Instant now) {
        try {
            write("history " + cluster.changes.size(), () -> {
                updates.forEach(update -> update.attempts()
                        .forEach(row -> cluster.history.putIfAbsent(
                                row.object() + "/" + row.detail().attempt(), row)));
                return true;
            });
        } catch (KubernetesClientException down) {
            throw new ArchiveException("the database is down", down);
        }
    }

    @Override
    public void search(JobQuery query, Consumer<JobRow> found) {
        cluster.history.values().forEach(found);
    }

    @Override
    public List<JobRow> page(Archive.Key after, int size) {
        throw new UnsupportedOperationException("a test of backups takes an SqlArchive");
    }

    @Override
    public void restore(List<JobRow> rows, Instant now) {
        throw new UnsupportedOperationException("a test of backups takes an SqlArchive");
    }

    @Override
    public Map<String, Integer> lastAttempts(List<String> jobUids) {
        throw new UnsupportedOperationException("a test of backups takes an SqlArchive");
    }

    @Override
    public long firstFreeNumber() {
        return cluster.history.values().stream().mapToLong(JobRow::rawId).max().orElse(0) + 1;
    }

    @Override
    public void storeCapacity(Instant since, Capacity capacity) {
        cluster.capacities.put(since, capacity);
    }

    @Override
    public void capacities(JobQuery query, BiConsumer<Instant, Capacity> found) {
        cluster.capacities.forEach(found);
    }

    @Override
    public void forgetBefore(Instant time) {
        cluster.history.values().removeIf(row -> row.end() < time.getEpochSecond());
    }

    /** The operator trims what it is given, so it gets a copy. */
    private <T> T write(String verb, HasMetadata object, Supplier<T> change) {
        Supplier<T> effect = () -> {
            T answer = change.get();
            return answer instanceof HasMetadata ? JSON.clone(answer) : answer;
        };
        return write(
                verb + " " + MemoryCluster.key(object) + " "
                        + object.getMetadata().getResourceVersion(),
                effect);
    }

    private <T> T write(String identity, Supplier<T> effect) {
        boolean troubled = trouble == Trouble.CRASH_AT_EVERY_WRITE ? tried.add(identity) : random.nextInt(4) == 0;
        if (trouble == null || !troubled) {
            return effect.get();
        }
        boolean tookEffect = random.nextBoolean();
        if (tookEffect) {
            T _ = effect.get();
        }
        if (trouble == Trouble.CRASH_AT_EVERY_WRITE || random.nextInt(8) == 0) {
            throw new Crash();
        }
        throw tookEffect || random.nextBoolean()
                ? new KubernetesClientException("the request timed out")
                : MemoryCluster.failure(429, "TooManyRequests");
    }
}
