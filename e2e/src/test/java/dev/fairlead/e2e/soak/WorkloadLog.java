package dev.fairlead.e2e.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Timeline} that is about other controllers' pods.
 *
 * @param submitted by name. The jobs that came to stand for them are among the {@link Findings#submitted}.
 * @param adoptions by the pod's uid and its attempt
 * @param removed when the soak deleted each Deployment
 * @param remains what was left of each at the end
 */
record WorkloadLog(
        Map<String, Work> submitted,
        Map<String, Adoption> adoptions,
        Map<String, Double> removed,
        Map<String, Remains> remains) {

    /**
     * A pod that was seen with an allocation, first at the time {@code seen}.
     *
     * @param binding null for one that was never seen on a node with it
     */
    record Adoption(
            String pod,
            JsonNode allocation,
            double seen,
            @Nullable Binding binding) {
        String job() {
            return allocation.path("job").asText();
        }

        boolean isOf(String job, int attempt) {
            return job().equals(job) && attempt() == attempt;
        }

        int attempt() {
            return allocation.path("attempt").asInt();
        }

        int rank() {
            return allocation.path("rank").asInt();
        }
    }

    /**
     * A pod got this node.
     *
     * @param at as the API server has it
     * @param seen when the watch told of it
     * @param attemptsStored how many attempts its job's status had then
     */
    record Binding(String node, double at, double seen, int attemptsStored) {}

    /** The pods that had not ended, and the state of its Job if it has one. */
    record Remains(List<String> pods, boolean suspended, boolean complete) {}

    static WorkloadLog open() {
        return new WorkloadLog(
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>());
    }

    List<Adoption> adoptionsOf(String job, int attempt) {
        return adoptions.values().stream()
                .filter(adoption -> adoption.isOf(job, attempt))
                .toList();
    }

    List<Binding> bindingsOf(String job, int attempt) {
        return adoptionsOf(job, attempt).stream()
                .flatMap(adoption -> Stream.ofNullable(adoption.binding()))
                .toList();
    }
}
