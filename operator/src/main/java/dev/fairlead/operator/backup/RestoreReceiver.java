package dev.fairlead.operator.backup;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.RestoreProtocol;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.operator.history.Archive;
import dev.fairlead.operator.history.ArchiveException;
import dev.fairlead.operator.store.ConfigMapApi;
import dev.fairlead.operator.store.ConfigMapStore;
import dev.fairlead.operator.store.Document;
import dev.fairlead.operator.store.DocumentCodec;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.operator.store.JobNumbers;
import dev.fairlead.operator.store.StateKind;
import dev.fairlead.operator.usage.Checkpoint;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** The operator's side of the {@link RestoreProtocol}. It runs once the lease is won, before anything else is started. */
public final class RestoreReceiver {
    private static final Logger LOG = Logger.getLogger(RestoreReceiver.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Answer(String reply, String problem) {}

    private final ConfigMapApi api;
    private final Archive archive;
    private final Clock clock;
    private final String identity = UUID.randomUUID().toString();
    private final ByteArrayOutputStream message = new ByteArrayOutputStream();
    private String lastRequest = "";
    private Answer lastAnswer = new Answer("", "");

    public RestoreReceiver(ConfigMapApi api, Archive archive, Clock clock) {
        this.api = api;
        this.archive = archive;
        this.clock = clock;
    }

    /** Returns at once unless a restore is under way. */
    public void serveUntilDone() throws InterruptedException {
        if (api.get(RestoreProtocol.CONFIG_MAP).isEmpty()) {
            return;
        }
        LOG.warnf(
                "A backup is being restored, so nothing is scheduled while the ConfigMap %s exists. If fairlead restore has stopped, run it again.",
                RestoreProtocol.CONFIG_MAP);
        while (true) {
            try {
                if (!serve()) {
                    LOG.info("The restore is over");
                    return;
                }
            } catch (KubernetesClientException failure) {
                LOG.warnf("A request of the restore will be looked at again: %s", failure.getMessage());
            }
            Thread.sleep(POLL);
        }
    }

    /** Answers the request that waits, if one does, and tells whether the restore is still under way. */
    public boolean serve() {
        ConfigMap found = api.get(RestoreProtocol.CONFIG_MAP).orElse(null);
        if (found == null) {
            return false;
        }
        String request = found.getData().get(RestoreProtocol.REQUEST);
        if (request == null || request.equals(found.getData().get(RestoreProtocol.ANSWERED))) {
            return true;
        }
        // If only the answer failed, the piece must not be added twice.
        if (!request.equals(lastRequest)) {
            lastAnswer = carryOut(found);
            lastRequest = request;
        }
        api.put(new ConfigMapBuilder(found)
                .removeFromBinaryData(RestoreProtocol.PAYLOAD)
                .addToData(RestoreProtocol.ANSWERED, request)
                .addToData(RestoreProtocol.REPLY, lastAnswer.reply)
                .addToData(RestoreProtocol.PROBLEM, lastAnswer.problem)
                .addToData(RestoreProtocol.OPERATOR, identity)
                .build());
        return true;
    }

    private Answer carryOut(ConfigMap request) {
        Map<String, String> data = request.getData();
        String piece = data.getOrDefault(RestoreProtocol.PIECE, "");
        try {
            if (piece.equals("1")) {
                message.reset();
            }
            message.write(
                    Base64.getDecoder().decode(request.getBinaryData().getOrDefault(RestoreProtocol.PAYLOAD, "")));
            if (!piece.equals(data.get(RestoreProtocol.PIECES))) {
                return new Answer("", "");
            }
            var kind = RestoreProtocol.Message.valueOf(data.getOrDefault(RestoreProtocol.MESSAGE, ""));
            return new Answer(apply(kind, message.toByteArray()), "");
        } catch (ArchiveException failure) {
            return new Answer("", "job history cannot be written: " + failure.getMessage());
        } catch (IOException | RuntimeException failure) {
            LOG.error("A request of the restore failed", failure);
            return new Answer("", Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
        }
    }

    /** Returns the reply. */
    private String apply(RestoreProtocol.Message kind, byte[] bytes) throws IOException {
        switch (kind) {
            case READY -> archive.restore(List.of(), clock.instant());
            case NUMBERS -> raiseNumbers(DocumentCodec.decode(bytes, Long.class));
            case HISTORY -> {
                archive.restore(List.of(DocumentCodec.decode(bytes, JobRow[].class)), clock.instant());
                raiseNumbers(1);
            }
            case LAST_ATTEMPTS -> {
                return JSON.writeValueAsString(
                        archive.lastAttempts(List.of(DocumentCodec.decode(bytes, String[].class))));
            }
            case STATE -> store(DocumentCodec.decode(bytes, BackupState.class));
        }
        return "";
    }

    private void store(BackupState state) {
        raiseNumbers(state.numbers().next());
        replace(StateKind.USAGE, Checkpoint.class, _ -> state.usage());
        replace(StateKind.ENDED_JOBS, EndedJobs.Entries.class, _ -> state.endedJobs());
    }

    /** To this one at least, and above those of history, which can know jobs that came after the backup's numbers. */
    private void raiseNumbers(long least) {
        long next = Math.max(least, archive.firstFreeNumber());
        replace(
                StateKind.JOB_NUMBERS,
                JobNumbers.Reserved.class,
                own -> new JobNumbers.Reserved(
                        Math.max(next, own.map(JobNumbers.Reserved::next).orElse(next))));
    }

    private <T> void replace(StateKind kind, Class<T> type, Function<Optional<T>, T> value) {
        // The leader that follows has the meters of its own documents to register.
        Document<T> document = new ConfigMapStore(api, new SimpleMeterRegistry()).named(kind.configMap(), type);
        document.save(value.apply(document.load()));
    }
}
