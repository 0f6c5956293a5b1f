package dev.fairlead.api.measured;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The device plugin's answer to a GET of {@link #pathFor}.
 *
 * @param time when it answered; compare the other times with this one, never with another machine's clock
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodeUsage(String node, long time, List<PodUsage> pods) {
    public static final int PORT = 8080;
    public static final String PATH = "/usage";
    public static final String JOB_PARAMETER = "job";

    /** How long the plugin remembers a pod that has ended, unless it restarts or thousands end after it. */
    public static final Duration KEPT = Duration.ofHours(1);

    /**
     * On a node with simulated cards, the annotation that says what a pod does on each of its cards, such as {@code
     * utilization=80,memory=10Gi}. What it leaves out is not measured. Real cards take no notice of it.
     */
    public static final String SIMULATED_ANNOTATION = "simulated.fairlead.dev/usage";

    private static final ObjectMapper JSON = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    public NodeUsage {
        pods = List.copyOf(pods);
    }

    /** Asks for the pods of some attempts, ended or not, with their cgroups and step logs read afresh. */
    public static String pathFor(Collection<AttemptKey> attempts) {
        return attempts.stream()
                .map(attempt -> JOB_PARAMETER + "=" + attempt.jobUid() + "." + attempt.attempt())
                .collect(Collectors.joining("&", PATH + "?", ""));
    }

    public static NodeUsage parse(byte[] json) throws IOException {
        NodeUsage usage = JSON.readValue(json, NodeUsage.class);
        if (usage == null) {
            throw new IOException("the answer is null");
        }
        return usage;
    }

    public String toJson() {
        return JSON.valueToTree(this).toString();
    }

    /** Writes the JSON without holding it all in memory, and closes the stream. */
    public void writeTo(OutputStream out) throws IOException {
        JSON.writeValue(out, this);
    }

    /** One start of a job, as its pods' allocations name it. */
    public record AttemptKey(String jobUid, int attempt) {}
}
