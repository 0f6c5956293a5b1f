package dev.fairlead.cli.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.RestoreProtocol;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The command's side of the {@link RestoreProtocol}. */
final class PausedOperator {
    private static final int PIECE_BYTES = 900 * 1024;
    private static final Duration POLL = Duration.ofMillis(100);

    /** Long enough for a pod to stop, for the next to pull its image, and for a lease to run out. */
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private final Kube kube;
    private final String namespace;
    private final ApiPath configMap;
    private @Nullable String operator;

    PausedOperator(Kube kube, String namespace) {
        this.kube = kube;
        this.namespace = namespace;
        this.configMap = ApiPath.CONFIG_MAPS.in(namespace).slash(RestoreProtocol.CONFIG_MAP);
    }

    /** The id of the backup whose restore has begun and not ended, if there is one. */
    Optional<String> unfinishedBackup() {
        return kube.find(configMap)
                .map(found -> found.path("data").path(RestoreProtocol.BACKUP).asText());
    }

    /** From now on, an operator that takes the lead waits for the restore. */
    void begin(String backup) {
        ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        object.putObject("metadata").put("name", RestoreProtocol.CONFIG_MAP);
        object.putObject("data").put(RestoreProtocol.BACKUP, backup);
        kube.create(ApiPath.CONFIG_MAPS.in(namespace), object);
    }

    /** Replaces the operator's pods, and returns once the one that leads waits for the restore. */
    void pause() {
        ApiPath pods = ApiPath.PODS
                .in(namespace)
                .with("labelSelector", "app.kubernetes.io/name=fairlead,app.kubernetes.io/component=operator");
        Set<String> old = kube.list(pods).stream().map(Metadata::name).collect(Collectors.toSet());
        old.forEach(name -> kube.delete(ApiPath.PODS.in(namespace).slash(name)));
        await(
                "stop",
                () -> Optional.of(kube.list(pods))
                        .filter(now -> now.stream().map(Metadata::name).noneMatch(old::contains)));
        send(RestoreProtocol.Message.READY, Json.object());
    }

    /** The highest attempt of each of these jobs that history has. */
    Map<String, Integer> lastAttempts(List<String> jobUids) {
        String reply = send(RestoreProtocol.Message.LAST_ATTEMPTS, Json.mapper().valueToTree(jobUids));
        try {
            return Json.mapper().readerForMapOf(Integer.class).readValue(reply);
        } catch (IOException unreadable) {
            throw new KubeException("the operator's reply about history cannot be read");
        }
    }

    /** Returns the operator's reply. */
    String send(RestoreProtocol.Message message, JsonNode value) {
        String reply = "";
        byte[] bytes = zipped(value);
        int pieces = Math.ceilDiv(bytes.length, PIECE_BYTES);
        for (int piece = 1; piece <= pieces; piece++) {
            String request = UUID.randomUUID().toString();
            ObjectNode patch = Json.object();
            patch.putObject("data")
                    .put(RestoreProtocol.REQUEST, request)
                    .put(RestoreProtocol.MESSAGE, message.name())
                    .put(RestoreProtocol.PIECE, Integer.toString(piece))
                    .put(RestoreProtocol.PIECES, Integer.toString(pieces));
            patch.putObject("binaryData")
                    .put(
                            RestoreProtocol.PAYLOAD,
                            Arrays.copyOfRange(
                                    bytes, (piece - 1) * PIECE_BYTES, Math.min(bytes.length, piece * PIECE_BYTES)));
            kube.patch(configMap, patch);
            reply = replyIn(await(
                    "answer",
                    () -> Optional.of(kube.get(configMap).path("data"))
                            .filter(data ->
                                    data.path(RestoreProtocol.ANSWERED).asText().equals(request))));
        }
        return reply;
    }

    /** Lets the operator schedule. */
    void end() {
        kube.delete(configMap);
    }

    private String replyIn(JsonNode answer) {
        String answering = answer.path(RestoreProtocol.OPERATOR).asText();
        if (operator != null && !operator.equals(answering)) {
            // It has lost the pieces so far, and without a volume all history too.
            throw new KubeException("the operator has restarted");
        }
        operator = answering;
        String problem = answer.path(RestoreProtocol.PROBLEM).asText();
        if (!problem.isEmpty()) {
            throw new KubeException("the operator says: " + problem);
        }
        return answer.path(RestoreProtocol.REPLY).asText();
    }

    private <T> T await(String verb, Supplier<Optional<T>> condition) {
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (Instant.now().isBefore(deadline)) {
            Optional<T> met = condition.get();
            if (met.isPresent()) {
                return met.get();
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        throw new KubeException("the operator did not " + verb + " within " + TIMEOUT.toMinutes()
                + " minutes; see kubectl -n " + namespace + " describe pods -l app.kubernetes.io/component=operator");
    }

    private static byte[] zipped(JsonNode value) {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new GZIPOutputStream(bytes)) {
            Json.mapper().writeValue(zip, value);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }
}
