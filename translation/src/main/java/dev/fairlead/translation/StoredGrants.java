package dev.fairlead.translation;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.NodeGrant;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.NodeShare;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Keeps an attempt's grants in its status. Those of a wide gang are gzipped, since Kubernetes stores only 1.5 MB. */
public final class StoredGrants {
    /** A pod and a card each take some 130 bytes in the clear, and a status must have room for two attempts. */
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
        try (var json = new GZIPInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(attempt.gzippedNodes)))) {
            return List.of(JSON.readValue(json, NodeGrant[].class));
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
            text = gzip(Grants.of(allocation));
            GZIPPED.put(allocation.nodes(), text);
        }
        attempt.gzippedNodes = text;
    }

    private static String gzip(List<NodeGrant> grants) {
        var bytes = new ByteArrayOutputStream();
        try (var json = new GZIPOutputStream(bytes)) {
            json.write(JSON.writeValueAsBytes(grants));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }
}
