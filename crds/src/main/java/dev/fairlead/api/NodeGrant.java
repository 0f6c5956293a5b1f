package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("What one pod of an attempt has on its node.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class NodeGrant {
    @JsonPropertyDescription("The node.")
    public String name = "";

    @JsonPropertyDescription("Tasks placed here.")
    public int tasks;

    @JsonPropertyDescription("CPUs, rounded up.")
    public int cpus;

    @JsonPropertyDescription("Thousandths of a CPU, if they are not a whole number of CPUs.")
    public @Nullable Long cpuMillis;

    @JsonPropertyDescription("Memory, in MiB.")
    public long memoryMiB;

    @JsonPropertyDescription("Cards, or shares of one.")
    public List<CardGrant> cards = List.of();

    @JsonPropertyDescription("The aliases of the cards' types. Limits on an alias count the cards too.")
    public Map<String, List<String>> aliases = Map.of();

    @JsonPropertyDescription("Other generic resources that it uses up.")
    public List<String> gres = List.of();

    @JsonPropertyDescription("Whether it shares the node with no other job.")
    public @Nullable Boolean exclusive;

    @JsonPropertyDescription("The pod set or component of the pod, if the job has any.")
    public @Nullable String podSet;

    @JsonPropertyDescription(
            "For a pod of a pod set or component, what it requests beyond the allocation. It replaces the"
                    + " attempt's overhead.")
    public Map<String, Long> overhead = Map.of();
}
