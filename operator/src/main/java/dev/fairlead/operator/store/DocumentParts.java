package dev.fairlead.operator.store;

import dev.fairlead.step.Variables;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The ConfigMaps that hold a value which is too large for its document's own. There are two sets of them, a and b. A
 * save fills the one that the document does not name, and then names it, so a reader finds the old value or the new.
 * The names are fixed so that the chart's Role can list them.
 */
final class DocumentParts {
    static final int PART_BYTES = 960 * 1024;
    private static final int MOST_PARTS = 16;

    private static final List<String> SETS = List.of("a", "b");
    private static final String SET = "set";
    private static final String COUNT = "parts";
    private static final String CHECKSUM = "sha256";
    private static final String PAYLOAD = "part";

    private final ConfigMapApi api;
    private final String document;

    DocumentParts(ConfigMapApi api, String document) {
        this.api = api;
        this.document = document;
    }

    /** Joins the parts that the document's data names. */
    byte[] read(Map<String, String> data) throws IOException {
        String set = data.getOrDefault(SET, "");
        String count = data.getOrDefault(COUNT, "");
        if (!SETS.contains(set) || !count.matches("\\d\\d?")) {
            throw new IOException("it does not say which its parts are");
        }
        var joined = new ByteArrayOutputStream();
        for (int index = 0; index < Integer.parseInt(count); index++) {
            String name = name(set, index);
            String payload = api.get(name)
                    .map(part -> part.getBinaryData().get(PAYLOAD))
                    .orElseThrow(() -> new IOException("its part " + name + " is missing"));
            joined.write(Base64.getDecoder().decode(payload));
        }
        byte[] bytes = joined.toByteArray();
        if (!Variables.sha256(bytes).equals(data.get(CHECKSUM))) {
            throw new IOException("its parts do not match its checksum");
        }
        return bytes;
    }

    /**
     * Fills the set that the document's data does not name, and returns the data that would name it.
     *
     * @param fence throws if another has taken the document over. It runs between the read of a part and the write,
     *     which is conditional, so a former leader cannot write over a part of its successor's.
     */
    Map<String, String> write(byte[] bytes, Map<String, String> data, Runnable fence) {
        int count = Math.ceilDiv(bytes.length, PART_BYTES);
        if (count > MOST_PARTS) {
            throw new IllegalStateException(
                    document + " takes " + bytes.length + " bytes, and holds " + MOST_PARTS * PART_BYTES);
        }
        String set = SETS.getFirst().equals(data.get(SET)) ? SETS.getLast() : SETS.getFirst();
        for (int index = 0; index < count; index++) {
            String name = name(set, index);
            ConfigMap part = api.get(name).orElseGet(() -> ConfigMapApi.blank(name));
            fence.run();
            byte[] piece =
                    Arrays.copyOfRange(bytes, index * PART_BYTES, Math.min(bytes.length, (index + 1) * PART_BYTES));
            api.put(ConfigMapDocument.revised(part)
                    .withBinaryData(Map.of(PAYLOAD, Base64.getEncoder().encodeToString(piece)))
                    .build());
        }
        return Map.of(SET, set, COUNT, Integer.toString(count), CHECKSUM, Variables.sha256(bytes));
    }

    /** Those of both sets that exist. */
    List<ConfigMap> all() {
        return SETS.stream()
                .flatMap(set -> IntStream.range(0, MOST_PARTS).mapToObj(index -> name(set, index)))
                .flatMap(name -> api.get(name).stream())
                .toList();
    }

    private String name(String set, int index) {
        return document + "-" + set + index;
    }
}
