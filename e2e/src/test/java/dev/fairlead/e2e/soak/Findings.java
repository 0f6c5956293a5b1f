package dev.fairlead.e2e.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that a soak leaves for the {@link Checker}.
 *
 * @param scripts the pods in which a script of several nodes began
 * @param statuses the last of each job that was not deleted
 * @param silent jobs that were seen waiting without a reason and a sentence
 * @param promised the first start that was planned for each job
 * @param history sacct's rows, for every attempt
 * @param charged the billing-seconds that fair share has counted
 */
record Findings(
        List<Work> submitted,
        List<ContainerRecord> containers,
        List<String> scripts,
        Map<String, JsonNode> statuses,
        Set<String> silent,
        Map<String, Double> promised,
        List<JsonNode> history,
        double charged,
        Timeline timeline) {

    /** Of a run without faults, requests or reservations. */
    static Findings undisturbed(
            List<Work> submitted,
            List<ContainerRecord> containers,
            Map<String, JsonNode> statuses,
            List<JsonNode> history,
            double charged) {
        return new Findings(
                submitted, containers, List.of(), statuses, Set.of(), Map.of(), history, charged, Timeline.open(0));
    }

    /** Empty for a job that was deleted. */
    String stateOf(String job) {
        return statuses.containsKey(job) ? statuses.get(job).path("state").asText() : "";
    }
}
