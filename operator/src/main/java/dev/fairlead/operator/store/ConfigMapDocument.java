package dev.fairlead.operator.store;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A value as gzipped JSON: in format 1 inside a ConfigMap, and in format 2, which only a value too large for that
 * gets, in the {@link DocumentParts} that the ConfigMap names.
 *
 * <p>Loading writes a fencing token into the ConfigMap, and a save needs that token to be there still. So once a new
 * leader has loaded the value, a former one that wakes from a pause cannot overwrite it.
 */
final class ConfigMapDocument<T> implements Document<T> {
    private static final Logger LOG = Logger.getLogger(ConfigMapDocument.class);
    private static final String FORMAT = "format";
    private static final String WHOLE = "1";
    private static final String IN_PARTS = "2";
    private static final String WRITER = "writer";
    private static final String REVISION = "revision";
    private static final String PAYLOAD = "value.json.gz";

    /** Tells a value that has gone missing from a ConfigMap that has only had a fencing token so far. */
    private static final String SAVED = "saved";

    private final ConfigMapApi api;
    private final String name;
    private final Class<T> type;
    private final DocumentParts parts;
    private final DamagedDocuments damaged;
    private final DocumentMeters meters;
    private final String fencingToken = UUID.randomUUID().toString();
    private boolean lastSaveFailed;

    /** The value that was last loaded or saved. */
    private byte @Nullable [] latest;

    ConfigMapDocument(ConfigMapApi api, String name, Class<T> type, DamagedDocuments damaged, DocumentMeters meters) {
        this.api = api;
        this.name = name;
        this.type = type;
        this.parts = new DocumentParts(api, name);
        this.damaged = damaged;
        this.meters = meters;
    }

    /** For a write that always makes a new resourceVersion, after which no earlier write that timed out can land. */
    static ConfigMapBuilder revised(ConfigMap stored) {
        return new ConfigMapBuilder(stored)
                .addToData(REVISION, UUID.randomUUID().toString());
    }

    /** What cannot be read is copied aside, and then counts as never saved. */
    @Override
    public synchronized Optional<T> load() {
        ConfigMap found =
                api.get(name).orElseGet(() -> emptied(ConfigMapApi.blank(name)).build());
        refuseLaterFormat(found);
        // First, so that the parts stay as they are while they are read.
        ConfigMap fenced = api.put(
                new ConfigMapBuilder(found).addToData(WRITER, fencingToken).build());
        try {
            Optional<byte[]> bytes = payload(fenced);
            Optional<T> value =
                    bytes.isEmpty() ? Optional.empty() : Optional.of(DocumentCodec.decode(bytes.get(), type));
            meters.record(bytes.map(all -> all.length).orElse(0), () -> {});
            latest = bytes.orElse(null);
            return value;
        } catch (IOException unreadable) {
            damaged.keep(found, parts.all(), String.valueOf(unreadable.getMessage()));
            meters.record(0, () -> api.put(emptied(fenced).build()));
            return Optional.empty();
        }
    }

    @Override
    public void save(T value) {
        write(DocumentCodec.encode(value));
    }

    /** Saves the value again if the ConfigMap or one of its parts has been deleted. Any thread may call this. */
    synchronized void saveIfMissing() {
        if (latest != null && isMissing()) {
            LOG.warnf("The %s, or a part of it, has been deleted, and is made again", this);
            write(latest);
        }
    }

    private boolean isMissing() {
        ConfigMap stored = api.get(name).orElse(null);
        try {
            // One with another fencing token has been taken over, which the next save finds out.
            return stored == null
                    || (fencingToken.equals(stored.getData().get(WRITER))
                            && payload(stored).isEmpty());
        } catch (IOException lacksAPart) {
            return true;
        }
    }

    private synchronized void write(byte[] bytes) {
        meters.record(bytes.length, () -> {
            boolean inDoubt = lastSaveFailed;
            lastSaveFailed = true;
            api.put((bytes.length <= DocumentParts.PART_BYTES ? whole(bytes) : inParts(bytes, inDoubt))
                    .addToData(SAVED, "true")
                    .build());
            lastSaveFailed = false;
            latest = bytes;
        });
    }

    /** That is no damage, and the value is good for the release that wrote it. */
    private void refuseLaterFormat(ConfigMap stored) {
        String format = stored.getData().getOrDefault(FORMAT, "");
        if (format.matches("[3-9]|[1-9]\\d")) {
            throw new IllegalStateException(this + " has format " + format
                    + ", and this release of Fairlead reads formats 1 and 2; install the release that wrote it");
        }
    }

    private Optional<byte[]> payload(ConfigMap stored) throws IOException {
        String format = stored.getData().get(FORMAT);
        if (IN_PARTS.equals(format)) {
            return Optional.of(parts.read(stored.getData()));
        }
        if (!WHOLE.equals(format)) {
            throw new IOException("it names no format");
        }
        String payload = stored.getBinaryData().get(PAYLOAD);
        if (payload == null && stored.getData().containsKey(SAVED)) {
            throw new IOException("it lacks the key " + PAYLOAD);
        }
        return Optional.ofNullable(payload).map(Base64.getDecoder()::decode);
    }

    private ConfigMapBuilder whole(byte[] bytes) {
        return emptied(ours()).addToBinaryData(PAYLOAD, Base64.getEncoder().encodeToString(bytes));
    }

    private ConfigMapBuilder inParts(byte[] bytes, boolean inDoubt) {
        // The last write of a save that failed may yet arrive, and would name the set that is about to be filled.
        ConfigMap stored = inDoubt ? api.put(revised(ours()).build()) : ours();
        Map<String, String> names = parts.write(bytes, stored.getData(), this::ours);
        return emptied(stored).addToData(FORMAT, IN_PARTS).addToData(names);
    }

    /** One that has been deleted is made again. */
    private ConfigMap ours() {
        ConfigMap stored =
                api.get(name).orElseGet(() -> emptied(ConfigMapApi.blank(name)).build());
        if (!fencingToken.equals(stored.getData().get(WRITER))) {
            throw new SupersededException(this + " has been taken over or replaced since this operator read it");
        }
        return stored;
    }

    private ConfigMapBuilder emptied(ConfigMap stored) {
        return new ConfigMapBuilder(stored)
                .withData(new HashMap<>(Map.of(FORMAT, WHOLE, WRITER, fencingToken)))
                .withBinaryData(new HashMap<>());
    }

    @Override
    public String toString() {
        return "ConfigMap " + name;
    }
}
