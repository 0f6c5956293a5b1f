package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.fairlead.api.GpuMode;
import dev.fairlead.api.live.CardRow;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.NodeRow.State;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.request.Gres;
import dev.fairlead.request.Tres;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A node in the words of sinfo and scontrol. */
record NodeFacts(NodeRow row, Spelling spelling) {
    /** scontrol signs a reason as Slurm does, in local time. The operator signs in UTC. */
    private static final Pattern SIGNED = Pattern.compile("(?s)(.*) \\[(.*)@([\\d:T-]+)(Z?)]");

    long cpus() {
        return row.configured().getOrDefault(Tres.CPU, 0.0).longValue();
    }

    long memory() {
        return row.configured().getOrDefault(Tres.MEMORY, 0.0).longValue();
    }

    long inUse(String resource) {
        return (long) Math.ceil(
                row.allocated().getOrDefault(resource, 0.0) + row.foreign().getOrDefault(resource, 0.0));
    }

    boolean isBusy() {
        return row.state() == State.MIXED || row.state() == State.ALLOCATED || row.state() == State.DRAINING;
    }

    boolean isOutOfService() {
        return row.state() == State.DOWN || row.state() == State.DRAINED || row.state() == State.DRAINING;
    }

    String state(boolean brief) {
        return NodeState.of(row).word(brief);
    }

    /** Without its signature. */
    String reason() {
        return signedReason().map(signed -> signed.group(1)).orElse(requireNonNullElse(row.reason(), "none"));
    }

    String reasonAuthor() {
        return signedReason().map(signed -> signed.group(2)).orElse("Unknown");
    }

    String reasonTime() {
        return signedReason()
                .map(signed -> signed.group(4).isEmpty() ? signed.group(3) : localTime(signed.group(3) + "Z"))
                .orElse("Unknown");
    }

    private Optional<Matcher> signedReason() {
        return Optional.of(SIGNED.matcher(requireNonNullElse(row.reason(), ""))).filter(Matcher::matches);
    }

    private String localTime(String utc) {
        try {
            return spelling.time(Instant.parse(utc).getEpochSecond(), "");
        } catch (DateTimeParseException _) {
            return utc;
        }
    }

    String features() {
        return Spelling.orNull(String.join(",", row.features()));
    }

    boolean hasGres() {
        return !row.cards().isEmpty() || !row.gres().isEmpty();
    }

    /** Such as {@code gpu:l4:2,shard:l4:8,vram:24G}. */
    String gres() {
        List<String> entries = new ArrayList<>();
        byType().forEach((type, cards) -> entries.add("gpu" + type + ":" + cards.size()));
        byType().forEach((type, cards) -> entries.add(
                "shard" + type + ":" + cards.stream().mapToInt(CardRow::shards).sum()));
        byType().forEach((type, cards) -> entries.add(
                "mps" + type + ":" + cards.stream().mapToInt(CardRow::mps).sum()));
        row.gres().forEach(gres -> entries.add(new Gres(gres.name(), gres.type(), gres.count()).toString()));
        entries.removeIf(entry -> entry.endsWith(":0"));
        return Spelling.orNull(String.join(",", entries))
                + (row.cards().stream().anyMatch(CardRow::simulated) ? "(simulated)" : "");
    }

    String gresInUse() {
        List<String> entries = new ArrayList<>();
        for (GpuMode mode : GpuMode.values()) {
            byType().forEach((type, cards) -> {
                List<CardRow> busy = cards.stream()
                        .filter(card -> mode.gres().equals(card.mode()))
                        .toList();
                int count = busy.stream()
                        .flatMap(card -> card.holders().stream())
                        .mapToInt(CardRow.Holder::count)
                        .sum();
                String indexes = busy.isEmpty()
                        ? "N/A"
                        : TaskSet.of(busy.stream().mapToInt(CardRow::index).toArray())
                                .toString();
                if (count > 0 || mode == GpuMode.WHOLE) {
                    entries.add(mode.gres() + type + ":" + count + "(IDX:" + indexes + ")");
                }
            });
        }
        row.gres().forEach(gres -> entries.add(new Gres(gres.name(), gres.type(), gres.used()).toString()));
        return entries.isEmpty() ? "gpu:0" : String.join(",", entries);
    }

    /** By {@code :TYPE}, or by nothing where the type is not known. */
    private Map<String, List<CardRow>> byType() {
        return row.cards().stream()
                .collect(groupingBy(
                        card -> card.type().equals("unknown") ? "" : ":" + card.type(),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }
}
