package dev.fairlead.cli.doctor;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fairlead.cli.input.Json;
import java.util.List;

/** Holds what the plugin's {@code check-cuda} saw inside a job against what the job was given. */
final class CudaReport {
    private static final String SEE_INJECTION =
            "kubectl get gpuinventories -o wide shows the node's injection; docs/platform-teams/gpu-driver.md says what each needs";

    private CudaReport() {}

    /**
     * @param granted the cards' UUIDs; none where NVIDIA's plugin chose the one card
     * @param ending how the job ended, for when its log holds no report
     */
    static Finding judge(String request, boolean mps, List<String> granted, String log, String ending) {
        JsonNode report = parse(log);
        if (report.path("simulated").asBoolean()) {
            return Finding.warn(
                    "cuda",
                    request + " ran, but the cards are simulated, so CUDA was not tried",
                    "for real cards, take the node out of devicePlugin.simulate");
        }
        if (report.has("error") || !report.has("cards")) {
            return Finding.fail(
                    "cuda", request + " failed: " + report.path("error").asText(ending), SEE_INJECTION);
        }
        List<String> seen = report.findValuesAsText("uuid");
        List<String> expected = granted.stream()
                .map(uuid -> uuid.replaceFirst("^(GPU|MIG)-", ""))
                .toList();
        if (seen.size() != 1 || !(expected.isEmpty() || expected.equals(seen))) {
            return Finding.fail(
                    "cuda",
                    request + " was given " + (expected.isEmpty() ? "one card" : expected) + ", but CUDA sees " + seen,
                    SEE_INJECTION);
        }
        if (mps && !report.at("/cards/0/mps").asBoolean(true)) {
            return Finding.fail(
                    "cuda",
                    request + " runs without its MPS daemon, and so without its limits",
                    "see the log of the node's fairlead-mps pod");
        }
        return Finding.ok(
                "cuda",
                request + " started CUDA, and saw "
                        + (expected.isEmpty() ? "one card" : "exactly the card that it was given"));
    }

    /** The JVM and the driver may print lines of their own. */
    private static JsonNode parse(String log) {
        try {
            return Json.mapper()
                    .readTree(log.lines()
                            .filter(line -> line.startsWith("{"))
                            .findFirst()
                            .orElse("{}"));
        } catch (JsonProcessingException cutShort) {
            return MissingNode.getInstance();
        }
    }
}
