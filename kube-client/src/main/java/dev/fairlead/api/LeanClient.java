package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** The Kubernetes client of the processes that see every job's pod, most of whose work is the reading of JSON. */
@NullMarked
public final class LeanClient {
    private LeanClient() {}

    /** It has {@link Heartbeats} and a {@link ResponseDeadline}. Its objects have no managedFields, which a write leaves as they are. */
    public static KubernetesClient of(Config config) {
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(new Json())
                .withHttpClientFactory(Heartbeats.httpClients())
                .withHttpClientBuilderConsumer(ResponseDeadline::addTo)
                .build();
    }

    /** Whether anyone manages the object by server-side apply. That is all that this client keeps of its managedFields. */
    public static boolean isApplied(HasMetadata object) {
        return !object.getMetadata().getManagedFields().isEmpty();
    }

    /** The managedFields are some 40% of a job's pod. */
    @JsonIgnoreProperties(value = "managedFields", allowSetters = true, ignoreUnknown = true)
    private interface WithoutManagedFields {
        @SuppressWarnings("UnusedMethod") // Jackson reads the annotations off it.
        @JsonDeserialize(using = OnlyWhetherApplied.class)
        void setManagedFields(List<ManagedFieldsEntry> entries);
    }

    private static final class OnlyWhetherApplied extends JsonDeserializer<List<ManagedFieldsEntry>> {
        private static final List<ManagedFieldsEntry> APPLIED = List.of(new ManagedFieldsEntry());

        @Override
        public List<ManagedFieldsEntry> deserialize(JsonParser parser, DeserializationContext context)
                throws IOException {
            boolean applied = false;
            while (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                    parser.nextToken();
                    applied |= field.equals("operation") && "Apply".equals(parser.getText());
                    parser.skipChildren();
                }
            }
            return applied ? APPLIED : List.of();
        }
    }

    /** Jobs say much the same, and a long queue would hold millions of copies. A string read lately is used again. */
    private static final class SharedStrings extends JsonDeserializer<String> {
        private static final int LONGEST = 512;

        /** Threads may overwrite each other's entries, at the cost of a copy. */
        private final String[] recent = new String[8192];

        @Override
        public @Nullable String deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            String read = StringDeserializer.instance.deserialize(parser, context);
            if (read == null || read.length() > LONGEST) {
                return read;
            }
            int slot = Math.floorMod(read.hashCode(), recent.length);
            String known = recent[slot];
            if (read.equals(known)) {
                return known;
            }
            recent[slot] = read;
            return read;
        }
    }

    /** Fabric8 builds a tree of each event to learn its kind. The busy kinds are read here in one go. */
    static final class Json extends KubernetesSerialization {
        private final ObjectReader changes;
        private final ObjectReader kinds;
        private final Map<String, ObjectReader> objects;

        Json() {
            this(new ObjectMapper(ApiJson.newFactory()));
        }

        private Json(ObjectMapper mapper) {
            super(
                    mapper.addMixIn(ObjectMeta.class, WithoutManagedFields.class)
                            .registerModule(new SimpleModule().addDeserializer(String.class, new SharedStrings())),
                    false);
            // Any other kind is converted to its watch's type afterwards, so Fabric8's whole model need not be loaded.
            registerKubernetesResource(Status.class);
            changes = mapper.readerFor(String.class).at("/type");
            kinds = mapper.readerFor(String.class).at("/object/kind");
            objects = Map.of(
                    "Pod", mapper.readerFor(Pod.class).at("/object"),
                    "BatchJob", mapper.readerFor(BatchJob.class).at("/object"));
        }

        @Override
        public <T> T unmarshal(String json, Class<T> type) {
            try {
                ObjectReader reader = type == WatchEvent.class ? objects.get(kinds.<String>readValue(json)) : null;
                return reader == null
                        ? super.unmarshal(json, type)
                        : type.cast(new WatchEvent(reader.readValue(json), changes.readValue(json)));
            } catch (IOException e) {
                throw KubernetesClientException.launderThrowable(e);
            }
        }
    }
}
