package dev.fairlead.e2e.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * All that a soak leaves for the {@link Checker}.
 *
 * @param statuses the last of each job that was not deleted
 * @param silent jobs that were seen waiting without a reason and a sentence
 * @param promised the first start that was planned for each job
 * @param history sacct's rows, for every attempt
 * @param charged the billing-seconds that fair share has counted
 */
record Findings(
        List<Work> submitted,
        List<Testimony> containers,
        List<Harm> harms,
        Map<String, JsonNode> statuses,
        Set<String> silent,
        Map<String, Double> promised,
        List<JsonNode> history,
        double charged) {

    /** A fault that may rightly stop what runs on this node, or on that card of it, or of this job. */
    record Harm(String nodeOrJob, OptionalInt card, double from, double to) {}
}
