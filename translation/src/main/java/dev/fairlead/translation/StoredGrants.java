package dev.fairlead.translation;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.NodeGrant;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.step.GzippedText;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Keeps an attempt's grants in its status. Those of a wide gang are gzipped, since Kubernetes stores only 1.5 MB. */
public final class StoredGrants {
    /** A pod and a card each take some 130 bytes uncompressed, and a status must have room for two attempts. */
    private static final int MOST_PLAIN_ENTRIES = 4096;

    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    /** A status is drafted whenever one of the job's pods changes, and to gzip a wide gang takes a tenth of a second. */
    private static final Map<List<NodeShare>, String> GZIPPED = Collections.synchronizedMap(new WeakHashMap<>());

    private StoredGrants() {}

    /** In the order of their ranks. */
    public static List<NodeGrant> read(JobAttempt attempt) {
        if (attempt.gzippedNodes == null) {
            return attempt.nodes;
        }
        try {
            return List.of(JSON.readValue(GzippedText.decode(attempt.gzippedNodes), NodeGrant[].class));
        } catch (IOException damaged) {
            throw new IllegalArgumentException(
                    "the gzippedNodes of attempt " + attempt.number + " cannot be read: " + damaged.getMessage(),
                    damaged);
        }
    }

    public static void write(Allocation allocation, JobAttempt attempt) {
        int entries = allocation.nodes().stream()
                .mapToInt(share -> 1 + share.cards().size())
                .sum();
        if (entries <= MOST_PLAIN_ENTRIES) {
            attempt.nodes = Grants.of(allocation);
            return;
        }
        String text = GZIPPED.get(allocation.nodes());
        if (text == null) {
            text = GzippedText.encode(JSON.valueToTree(Grants.of(allocation)).toString());
            GZIPPED.put(allocation.nodes(), text);
        }
        attempt.gzippedNodes = text;
    }
}
