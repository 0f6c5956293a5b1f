package dev.fairlead.cli.backup;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Metadata;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One line of a backup, after its first. Objects are as the API server gave them. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "entry")
@JsonSubTypes({
    @JsonSubTypes.Type(value = BackupEntry.Policy.class, name = "policy"),
    @JsonSubTypes.Type(value = BackupEntry.Namespace.class, name = "namespace"),
    @JsonSubTypes.Type(value = BackupEntry.Job.class, name = "job"),
    @JsonSubTypes.Type(value = BackupEntry.State.class, name = "state"),
    @JsonSubTypes.Type(value = BackupEntry.HistoryRow.class, name = "history"),
    @JsonSubTypes.Type(value = BackupEntry.End.class, name = "end")
})
sealed interface BackupEntry {

    record Policy(ObjectNode object) implements BackupEntry {
        static final Map<String, ApiPath> KINDS = Collections.unmodifiableMap(new TreeMap<>(Map.of(
                "Account", ApiPath.ACCOUNTS,
                "Identity", ApiPath.IDENTITIES,
                "NodeProfile", ApiPath.NODE_PROFILES,
                "Partition", ApiPath.PARTITIONS,
                "Qos", ApiPath.QOSES,
                "Reservation", ApiPath.RESERVATIONS,
                "SchedulingPolicy", ApiPath.SCHEDULING_POLICIES)));

        public Policy {
            require(object, "/kind", "/metadata/name", "/metadata/creationTimestamp");
            if (!KINDS.containsKey(object.path("kind").asText())) {
                throw new IllegalArgumentException("its kind is none of Fairlead's");
            }
        }

        ApiPath collection() {
            return Objects.requireNonNull(KINDS.get(object.path("kind").asText()));
        }
    }

    record Namespace(ObjectNode object) implements BackupEntry {
        public Namespace {
            require(object, "/metadata/name");
        }
    }

    /** A job, with the Secret of its environment. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Job(ObjectNode object, @Nullable ObjectNode secret) implements BackupEntry {
        public Job {
            require(
                    object,
                    "/metadata/name",
                    "/metadata/namespace",
                    "/metadata/uid",
                    "/metadata/creationTimestamp",
                    "/spec");
        }

        /** That of its first object, which a job that has been restored before has in its status. */
        String originalUid() {
            return object.at("/status/origin/uid").asText(Metadata.uid(object));
        }
    }

    /** Numbers, usage and ended jobs. */
    record State(ObjectNode documents) implements BackupEntry {
        public State {
            require(
                    documents,
                    "/now",
                    "/numbers/next",
                    "/usage/running",
                    "/usage/settled",
                    "/usage/associations",
                    "/endedJobs/jobs");
        }
    }

    record HistoryRow(ObjectNode row) implements BackupEntry {
        public HistoryRow {
            require(row, "/id", "/state", "/detail/uid");
        }
    }

    /** The last entry, which counts those before it. */
    record End(long entries) implements BackupEntry {}

    private static void require(@Nullable JsonNode tree, String... fields) {
        for (String field : fields) {
            if (tree == null || tree.at(field).isMissingNode()) {
                throw new IllegalArgumentException(
                        "it lacks " + field.substring(1).replace('/', '.'));
            }
        }
    }
}
