package dev.fairlead.cli.simulate;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.request.Tres;

/** A report for programs: each policy's summary as it is, unrounded. */
final class JsonReport {
    private JsonReport() {}

    static String of(SimulationReport report) {
        ObjectMapper mapper = new ObjectMapper();
        ObjectNode json = mapper.createObjectNode().put("jobs", report.jobs());
        ArrayNode policies = json.putArray("policies");
        for (Replay replay : report.replays()) {
            ObjectNode summary = mapper.valueToTree(replay.summary());
            Tres size = replay.history().peakCapacity();
            policies.addObject()
                    .put("name", replay.name())
                    .put("nodes", Math.round(size.get(Tres.NODE)))
                    .put("cpus", Math.round(size.get(Tres.CPU)))
                    .put("gpus", Math.round(size.get(Tres.GPU)))
                    .setAll(summary);
        }
        report.notes().forEach(json.putArray("notes")::add);
        return json.toPrettyString() + "\n";
    }
}
