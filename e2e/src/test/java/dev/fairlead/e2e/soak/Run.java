package dev.fairlead.e2e.soak;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * One attempt of a job, as its containers tell it and as history does. Either may know nothing of it.
 *
 * @param epoch as in {@link Timeline}
 * @param bound when its first pod was bound; NaN if none was seen to be, as for every ordinary BatchJob
 */
record Run(Work work, int attempt, List<ContainerRecord> ranks, List<JsonNode> rows, double epoch, double bound) {
    /** In the order of the jobs, and then of their attempts. */
    static List<Run> all(Findings found) {
        Map<String, Map<Integer, List<ContainerRecord>>> containers = found.containers().stream()
                .collect(groupingBy(ContainerRecord::job, groupingBy(ContainerRecord::attempt)));
        Map<String, Map<Integer, List<JsonNode>>> history = found.history().stream()
                .filter(row -> row.has("nodeList"))
                .collect(groupingBy(
                        row -> row.path("object").asText(),
                        groupingBy(row -> row.at("/detail/attempt").asInt())));
        List<Run> runs = new ArrayList<>();
        for (Work work : found.submitted()) {
            Map<Integer, List<ContainerRecord>> ranks = containers.getOrDefault(work.name(), Map.of());
            Map<Integer, List<JsonNode>> rows = history.getOrDefault(work.name(), Map.of());
            Set<Integer> attempts = new TreeSet<>(ranks.keySet());
            attempts.addAll(rows.keySet());
            attempts.forEach(attempt -> runs.add(new Run(
                    work,
                    attempt,
                    ranks.getOrDefault(attempt, List.of()),
                    rows.getOrDefault(attempt, List.of()),
                    found.timeline().epoch(),
                    found.timeline().workloads().bindingsOf(work.name(), attempt).stream()
                            .mapToDouble(WorkloadLog.Binding::at)
                            .min()
                            .orElse(Double.NaN))));
        }
        return runs;
    }

    String job() {
        return work.name();
    }

    boolean hasRecord() {
        return !ranks.isEmpty();
    }

    /** Whether every rank left a record. */
    boolean isWhole() {
        return ranks.size() >= work.nodes();
    }

    JsonNode row() {
        return rows.isEmpty() ? MissingNode.getInstance() : rows.getFirst();
    }

    /** Of its first container; without a record, what history says. */
    double start() {
        return ranks.stream().mapToDouble(ContainerRecord::start).min().orElseGet(this::chargedFrom);
    }

    /** From when its limit and its charge count: for a workload, that is its binding. */
    double countsFrom() {
        return Double.isNaN(bound) ? start() : bound;
    }

    /** Of its last container; without a record, what history says. */
    double end() {
        return ranks.stream().mapToDouble(ContainerRecord::end).max().orElseGet(() -> chargedFrom() + charged());
    }

    /** The seconds that its containers recorded, and for a workload those that it was bound before. */
    double seconds() {
        return hasRecord() ? end() - countsFrom() : 0;
    }

    /** Infinite if it has no row. */
    double chargedFrom() {
        return row().path("start").asDouble(Double.POSITIVE_INFINITY) - epoch;
    }

    double charged() {
        return row().path("end").asDouble() - row().path("start").asDouble();
    }

    /** The limit that it ran under, which may be less than the job asked for. */
    double timeLimit() {
        return row().path("timeLimit").asDouble(work.timeLimit());
    }

    /** The cluster has two nodes for jobs, so a gang is on each. A workload's pods may share one. */
    boolean isOn(String node) {
        String nodeList = row().path("nodeList").asText();
        return (work.isWorkload() ? nodeList.startsWith("node[") : work.nodes() > 1)
                || nodeList.equals(node)
                || ranks.stream().anyMatch(rank -> rank.node().equals(node));
    }

    boolean endedFor(String reason) {
        return row().path("reason").asText().equals(reason);
    }

    boolean timedOut() {
        return row().path("state").asText().equals("TIMEOUT");
    }

    @Override
    public String toString() {
        return "attempt " + attempt + " of " + job();
    }
}
