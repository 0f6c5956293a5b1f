package dev.fairlead.cluster;

import dev.fairlead.request.TopologyRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The levels of the network, each told by a label of the nodes. A <em>domain</em> is the nodes that agree in a level's
 * label and in all coarser ones, so two blocks may each have a {@code rack-1}. A node that lacks a level's label, or
 * has it empty, is in no domain of that level.
 *
 * @param levels coarsest first; the last is what {@code --switches} and {@code --segment} count
 * @param defaultPatience that of a preference which states none
 */
public record Topology(List<Level> levels, Duration defaultPatience) {
    /** Slurm's default for {@code max_switch_wait}. */
    public static final Duration DEFAULT_PATIENCE = Duration.ofMinutes(5);

    public static final Topology FLAT = new Topology(List.of());

    /** Its name is a noun, such as {@code rack}, by which jobs and sentences call it. */
    public record Level(String name, String label) {}

    public Topology {
        levels = List.copyOf(levels);
    }

    public Topology(List<Level> levels) {
        this(levels, DEFAULT_PATIENCE);
    }

    public boolean isFlat() {
        return levels.isEmpty();
    }

    /** The place of the level with this name or label, or of the last for {@link TopologyRequest#FINEST}. */
    public OptionalInt indexOf(String level) {
        if (level.equals(TopologyRequest.FINEST)) {
            return isFlat() ? OptionalInt.empty() : OptionalInt.of(levels.size() - 1);
        }
        return IntStream.range(0, levels.size())
                .filter(index -> levels.get(index).name.equals(level)
                        || levels.get(index).label.equals(level))
                .findFirst();
    }

    /** A sentence, if the request names a level that there is not. A flat cluster is all one leaf or block. */
    public Optional<String> objectionTo(TopologyRequest asked) {
        if (asked.isEmpty()) {
            return Optional.empty();
        }
        Stream<String> optional = Stream.concat(
                        Stream.ofNullable(asked.preferred()).map(TopologyRequest.Preference::level),
                        Stream.ofNullable(asked.segments()).map(TopologyRequest.Segments::level))
                .filter(level -> !level.equals(TopologyRequest.FINEST));
        return Stream.concat(Stream.ofNullable(asked.required()), optional)
                .filter(level -> indexOf(level).isEmpty())
                .findFirst()
                .map(this::absenceOf);
    }

    private String absenceOf(String level) {
        if (isFlat()) {
            return "The SchedulingPolicy has no topology, so no level " + level + ".";
        }
        return "The topology has no level " + level + ", only "
                + String.join(", ", levels.stream().map(Level::name).toList()) + ".";
    }

    /** A node's value for each level, coarsest first; empty text where it has none. */
    public List<String> pathOf(Map<String, String> labels) {
        return levels.stream()
                .map(level -> labels.getOrDefault(level.label, ""))
                .toList();
    }
}
