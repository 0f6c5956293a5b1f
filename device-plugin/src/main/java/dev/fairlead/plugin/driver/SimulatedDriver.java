package dev.fairlead.plugin.driver;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.plugin.driver.Driver.ComputeMode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Made-up cards that never fail, half of them on each of two NUMA nodes. Their UUIDs say what they are. */
public final class SimulatedDriver implements Driver {
    record Entry(
            @Nullable List<String> nodes,
            int gpus,
            @Nullable String type,
            @Nullable String memory) {}

    private final Scan scan;

    private SimulatedDriver(String node, int gpus, String type, long memoryMiB) {
        List<FoundCard> cards = IntStream.range(0, gpus)
                .mapToObj(minor -> new FoundCard(
                        "GPU-simulated-%08x-%d".formatted(node.hashCode(), minor),
                        List.of(type),
                        memoryMiB,
                        minor,
                        null,
                        2 * minor / gpus,
                        Set.of(),
                        true,
                        null))
                .toList();
        scan = new Scan(cards, List.of(), Map.of(), "simulated", null);
    }

    /** The driver for this node, if one of the entries (the chart's {@code devicePlugin.simulate}) covers it. */
    public static Optional<Driver> forNode(String node, String entries) {
        try {
            return Stream.of(new ObjectMapper().readValue(entries, Entry[].class))
                    .filter(entry -> entry.nodes == null || entry.nodes.isEmpty() || entry.nodes.contains(node))
                    .findFirst()
                    .map(entry -> of(node, entry));
        } catch (JsonProcessingException unreadable) {
            throw new IllegalArgumentException(unreadable.getOriginalMessage(), unreadable);
        }
    }

    private static Driver of(String node, Entry entry) {
        if (entry.type == null || entry.memory == null) {
            throw new IllegalArgumentException("an entry needs a type and memory");
        }
        long bytes = new Quantity(entry.memory).getNumericalAmount().longValue();
        return new SimulatedDriver(node, entry.gpus, entry.type, bytes >> 20);
    }

    @Override
    public Scan scan(int expected) {
        return scan;
    }

    @Override
    public void release() {}

    @Override
    public ComputeMode computeMode(String uuid) {
        return ComputeMode.DEFAULT;
    }

    @Override
    public void setComputeMode(String uuid, ComputeMode mode) throws RefusedException {
        throw new RefusedException("a simulated card has no compute mode");
    }

    /** Only its size, since no process can use it. */
    @Override
    public CardReading read(String uuid) {
        return scan.cards().stream()
                .filter(card -> card.uuid().equals(uuid))
                .map(card -> new CardReading(null, card.memoryMiB() << 20, null, null, null, Map.of()))
                .findFirst()
                .orElse(CardReading.NOTHING);
    }

    @Override
    public void limitMemory(String uuid, Path cgroup, int parts, int of) throws RefusedException {
        throw new RefusedException("a simulated card has no memory");
    }
}
