package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuTypes;
import dev.fairlead.api.NodePoolSpec;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.cluster.Taint;
import dev.fairlead.request.InvalidRequestException;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.NodeStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a NodeProfile's pool. Its template is the node that all the profiles together would make of a new one. */
final class PoolReader {
    private static final int MOST_NODES = 5000;
    private static final Duration BOOT_TIME = Duration.ofMinutes(5);

    /** As long as Cluster Autoscaler itself waits for a node by default. */
    private static final Duration PROVISION_TIME = Duration.ofMinutes(15);

    private static final Duration BACKOFF = Duration.ofMinutes(1);
    private static final Pattern TAINT = Pattern.compile(NodePoolSpec.TAINT_PATTERN);
    private static final Pattern AMOUNT = Pattern.compile("\\d{1,12}(\\.\\d{1,6})?([KMGTP]i|[mkMGTP])?");

    private PoolReader() {}

    static DeclaredPool read(NodeProfile profile, NodePoolSpec pool, Collection<NodeProfile> profiles) {
        if (profile.getSpec().nodeSelector.isEmpty()
                || !profile.getSpec().nodeNames.isEmpty()) {
            throw invalid("pool", "it needs a nodeSelector with its autoscaler's label, and no nodeNames");
        }
        int most = Fields.integer("pool.maxNodes", pool.maxNodes)
                .filter(count -> count <= MOST_NODES)
                .orElseThrow(
                        () -> invalid("pool.maxNodes", "must be a count from 0 to " + MOST_NODES + ", such as 16"));
        Duration boot = Fields.span("pool.bootTime", pool.bootTime).orElse(BOOT_TIME);
        Duration timeout = Fields.span("pool.timeout", pool.timeout).orElse(boot.plus(PROVISION_TIME));
        if (timeout.compareTo(boot) <= 0) {
            throw invalid("pool.timeout", "must be longer than bootTime, which is " + boot.toSeconds() + "s");
        }
        Map<String, String> labels = labels(profile, pool);
        NodeSettings settings = NodeSettings.of(
                new NodeBuilder()
                        .withNewMetadata()
                        .withName("")
                        .withLabels(labels)
                        .endMetadata()
                        .build(),
                profiles);
        Map<String, Quantity> amounts = amounts(pool);
        Node template = template(profile.getMetadata().getName(), pool, settings, amounts)
                .labels(settings.withTopology(labels))
                .build();
        amounts.remove("pods");
        if (settings.advertisesNvidiaGpu() && !template.cards().isEmpty()) {
            amounts.put(
                    NvidiaPlugin.RESOURCE,
                    new Quantity(Integer.toString(template.cards().size())));
        }
        return new DeclaredPool(
                profile,
                NodePool.of(template.name(), template, most, boot),
                amounts,
                timeout,
                Fields.span("pool.backoff", pool.backoff).orElse(BACKOFF));
    }

    private static Map<String, String> labels(NodeProfile profile, NodePoolSpec pool) {
        Map<String, String> labels = new HashMap<>(Map.of(Fairlead.NODE_LABEL, "true", "kubernetes.io/os", "linux"));
        labels.putAll(pool.labels);
        profile.getSpec().nodeSelector.forEach((key, value) -> {
            if (!value.equals(pool.labels.getOrDefault(key, value))) {
                throw invalid("pool.labels", key + " must be " + value + ", as in nodeSelector");
            }
            labels.put(key, value);
        });
        return labels;
    }

    private static Map<String, Quantity> amounts(NodePoolSpec pool) {
        if (!pool.allocatable.keySet().containsAll(List.of("cpu", "memory"))) {
            throw invalid("pool.allocatable", "must give cpu and memory, such as {cpu: 94, memory: 900Gi}");
        }
        var _ = Fields.mib("pool.allocatable.memory", pool.allocatable.get("memory"));
        Map<String, Quantity> amounts = new TreeMap<>();
        pool.allocatable.forEach((name, value) -> amounts.put(name, amount(name, value)));
        return amounts;
    }

    private static Quantity amount(String name, IntOrString value) {
        String field = "pool.allocatable." + name;
        if (PodResources.isCard(name) && !name.equals(NvidiaPlugin.RESOURCE)) {
            throw invalid(field, "cards are declared by the profile's gpus, shardsPerGpu and mpsPerGpu");
        }
        String text = Fields.text(value).orElse("");
        if (!AMOUNT.matcher(text).matches()
                || new Quantity(text).getNumericalAmount().signum() == 0) {
            throw invalid(field, "\"" + text + "\" is not a quantity above 0, such as 94 or 7500m");
        }
        return new Quantity(text);
    }

    private static Node.Builder template(
            String name, NodePoolSpec pool, NodeSettings settings, Map<String, Quantity> amounts) {
        Quantity ofNvidia = amounts.get(NvidiaPlugin.RESOURCE);
        int count = ofNvidia == null
                ? settings.declaredGpus()
                : Math.clamp(ofNvidia.getNumericalAmount().longValue(), 1, Node.MAX_CARDS);
        if (settings.declaredGpus() > 0 && settings.declaredGpus() != count) {
            throw invalid(
                    "pool.allocatable." + NvidiaPlugin.RESOURCE, "must be " + settings.declaredGpus() + ", as gpus is");
        }
        long memory = Fields.mib("pool.gpuMemory", pool.gpuMemory).orElse(0L);
        List<GpuCard> found = IntStream.range(0, Math.min(count, Node.MAX_CARDS))
                .mapToObj(index -> GpuCard.of(index, "absent-" + index, GpuTypes.of(""), memory))
                .toList();
        List<GpuCard> cards = settings.configure(found).stream()
                .map(card -> ofNvidia == null ? card : card.withShares(0, 0))
                .toList();
        return NodeReader.described(name, settings, cards)
                .allocatable(NodeReader.allocatable(new NodeStatusBuilder()
                        .addToAllocatable("pods", new Quantity(Integer.toString(NodeReader.KUBELET_DEFAULT_PODS)))
                        .addToAllocatable(amounts)
                        .build()))
                .taints(pool.taints.stream()
                        .map(PoolReader::taint)
                        .filter(taint -> !taint.key().equals(QueueTaint.KEY))
                        .toList())
                .countedCards(ofNvidia != null)
                .nvidiaName(ofNvidia == null && count > 0 && settings.advertisesNvidiaGpu());
    }

    private static Taint taint(String text) {
        Matcher parts = TAINT.matcher(String.valueOf(text));
        if (!parts.matches()) {
            throw invalid("pool.taints", "\"" + text + "\" is not key[=value]:NoSchedule or key[=value]:NoExecute");
        }
        return new Taint(parts.group(1), requireNonNullElse(parts.group(2), ""), parts.group(3));
    }

    private static InvalidRequestException invalid(String field, String cause) {
        return new InvalidRequestException(cause).at("spec." + field);
    }
}
