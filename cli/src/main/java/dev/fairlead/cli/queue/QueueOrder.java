package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.SortOrder;
import dev.fairlead.request.HostList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The order of squeue's jobs. */
final class QueueOrder {
    /** The keys that need no job's detail. */
    private static final String PLAIN_KEYS = "[-+,iAFKjuUaPqTtrRNYBDCQpMlLV]*";

    private QueueOrder() {}

    static Comparator<QueueLine> of(String keys, List<Field<QueueLine>> fields) {
        return SortOrder.of(keys, key -> rising(key, fields));
    }

    static boolean needsDetail(String keys) {
        return !keys.matches(PLAIN_KEYS);
    }

    private static Comparator<QueueLine> rising(String key, List<Field<QueueLine>> fields) {
        return switch (key) {
            case "cluster" -> (_, _) -> 0;
            case "i", "F", "K" ->
                unknownLast(it -> it.row().id()).thenComparingInt(it -> it.job().firstTask());
            case "P" -> Comparator.comparing(QueueLine::partition);
            case "t" -> Comparator.comparing(it -> it.row().state().code());
            case "A" -> unknownLast(it -> it.row().rawId());
            case "p", "Q" -> Comparator.comparingInt(QueueLine::tier).thenComparingLong(QueueLine::priority);
            case "S" -> unknownLast(it -> it.job().start());
            case "V" -> unknownLast(it -> it.row().submit());
            case "e" ->
                unknownLast(it ->
                        it.job().start() == null ? Long.valueOf(0) : it.job().end());
            case "l" -> unknownLast(it -> it.row().timeLimit());
            case "L" -> unknownLast(QueueLine::timeLeft);
            case "M" -> unknownLast(it -> it.job().elapsed());
            case "m" -> Comparator.comparingDouble(it -> it.job().leastMemory());
            case "d" -> Comparator.comparingDouble(it -> RequestFields.scratchMiB(it.job()));
            case "B" -> Comparator.comparing(it -> requireNonNullElse(it.job().firstNode(), ""));
            case "N" ->
                (one, other) -> compareHosts(one.job().firstNode(), other.job().firstNode());
            default -> SortOrder.byField(key, fields);
        };
    }

    private static Comparator<QueueLine> unknownLast(Function<QueueLine, @Nullable Long> number) {
        return Comparator.comparingLong(it -> requireNonNullElse(number.apply(it), Long.MAX_VALUE));
    }

    private static int compareHosts(@Nullable String one, @Nullable String other) {
        if (one == null || other == null) {
            return Boolean.compare(one == null, other == null);
        }
        return one.equals(other)
                ? 0
                : HostList.sorted(List.of(one, other)).getFirst().equals(one) ? -1 : 1;
    }
}
