package dev.fairlead.cli.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Puts a backup's jobs into a cluster whose operator is paused, with their statuses and Secrets. It can be done again. */
final class JobRestorer {
    private static final int BATCH = 200;

    private sealed interface Outcome {}

    private record Restored(String oldUid, String uid, long number, int lastAttempt) implements Outcome {}

    private record Refused(String reason) implements Outcome {}

    private final Kube kube;
    private final Instant backupTime;
    private final Map<String, Integer> lastAttemptsInHistory;
    private final List<BackupEntry.Job> batch = new ArrayList<>();
    private final Map<String, Restored> byOldUid = new HashMap<>();
    private final List<String> refusals = new ArrayList<>();

    JobRestorer(Kube kube, Instant backupTime, Map<String, Integer> lastAttemptsInHistory) {
        this.kube = kube;
        this.backupTime = backupTime;
        this.lastAttemptsInHistory = lastAttemptsInHistory;
    }

    void add(BackupEntry.Job job) {
        batch.add(job);
        if (batch.size() == BATCH) {
            flush();
        }
    }

    /** Returns why each job that could not be restored could not. */
    List<String> finish() {
        flush();
        return List.copyOf(refusals);
    }

    /**
     * The state as it is with these jobs. A checkpoint names attempts by their job's uid, which is new; and what the
     * state says of the moments after the jobs were listed is to happen again.
     */
    ObjectNode adapted(ObjectNode saved) {
        ObjectNode state = saved.deepCopy();
        ArrayNode running = state.withObjectProperty("usage").putArray("running");
        saved.at("/usage/running").forEach(key -> renamed(key.asText()).ifPresent(running::add));
        ObjectNode settled = state.withObjectProperty("usage").putObject("settled");
        saved.at("/usage/settled").forEachEntry((key, end) -> renamed(key).ifPresent(name -> settled.set(name, end)));
        Set<Long> present = byOldUid.values().stream().map(Restored::number).collect(Collectors.toSet());
        state.withArray("/endedJobs/jobs")
                .removeIf(job -> present.contains(job.path("id").asLong()));
        return state;
    }

    private Optional<String> renamed(String attempt) {
        int slash = attempt.lastIndexOf('/');
        return Optional.ofNullable(byOldUid.get(attempt.substring(0, slash)))
                .filter(job -> Integer.parseInt(attempt.substring(slash + 1)) <= job.lastAttempt)
                .map(job -> job.uid + attempt.substring(slash));
    }

    private void flush() {
        batch.stream()
                .gather(Gatherers.mapConcurrent(Backup.AT_ONCE, this::restore))
                .forEach(outcome -> {
                    switch (outcome) {
                        case Restored job -> byOldUid.put(job.oldUid, job);
                        case Refused(String reason) -> refusals.add(reason);
                    }
                });
        batch.clear();
    }

    private Outcome restore(BackupEntry.Job entry) {
        ObjectNode saved = entry.object();
        ObjectNode object = SavedObjects.toCreate(saved);
        // Only that pod may name it. The operator has checked whose it is by the time that the job has a number.
        if (object.withObjectProperty("spec").remove("parentPod") != null
                && !saved.path("status").has("id")) {
            return new Refused(SavedObjects.describe(saved)
                    + ": another job had only just submitted it, and its owner was yet to be checked");
        }
        ApiPath jobs = ApiPath.JOBS.in(Metadata.namespace(saved));
        ApiPath path = jobs.slash(Metadata.name(saved));
        Optional<JsonNode> created;
        try {
            created = SavedObjects.createIfAbsent(kube, jobs, object);
        } catch (KubeException failure) {
            if (!SavedObjects.isRefusal(failure)) {
                throw failure;
            }
            // Admission comes before the test of the name, so a full quota refuses even a job that is there already.
            if (kube.find(path).isEmpty()) {
                return new Refused(failure.getMessage());
            }
            created = Optional.empty();
        }
        JsonNode job = created.orElseGet(() -> kube.get(path));
        if (created.isEmpty() && !job.path("spec").equals(object.path("spec"))) {
            return new Refused(SavedObjects.describe(saved) + ": the cluster has another job of that name");
        }
        ObjectNode status = status(entry, job);
        try {
            kube.patch(path.slash("status"), Json.object().set("status", status));
            if (entry.secret() != null) {
                restoreSecret(entry.secret(), saved, job);
            }
            if (saved.path("metadata").has("deletionTimestamp")) {
                kube.delete(path);
            }
        } catch (KubeException failure) {
            if (!SavedObjects.isRefusal(failure)) {
                throw failure;
            }
            discard(path);
            return new Refused(SavedObjects.describe(saved) + ": " + failure.getMessage());
        }
        return new Restored(
                Metadata.uid(saved),
                Metadata.uid(job),
                status.path("id").asLong(),
                status.path("lastAttempt").asInt());
    }

    /** Without its status a job would run as a new one, and without its Secret it could not start. */
    private void discard(ApiPath job) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putNull("finalizers");
        try {
            kube.patch(job, patch);
            kube.delete(job);
        } catch (KubeException failure) {
            if (!failure.isNotFound()) {
                throw failure;
            }
        }
    }

    private ObjectNode status(BackupEntry.Job entry, JsonNode job) {
        ObjectNode saved = entry.object();
        ObjectNode status = saved.withObjectProperty("status").deepCopy();
        boolean observed = status.path("observedGeneration").asLong()
                == saved.at("/metadata/generation").asLong();
        status.put(
                "observedGeneration", observed ? job.at("/metadata/generation").asLong() : -1);
        ObjectNode origin = status.withObjectProperty("origin");
        // A job that has been restored before keeps its submit time.
        origin.putIfAbsent("submitTime", saved.at("/metadata/creationTimestamp"));
        // History can know of attempts that came after the backup.
        int lastAttempt = Math.max(
                status.path("lastAttempt").asInt(), lastAttemptsInHistory.getOrDefault(entry.originalUid(), 0));
        origin.put("uid", entry.originalUid())
                .put("backupTime", backupTime.toString())
                .put("lastAttempt", lastAttempt);
        return status;
    }

    private void restoreSecret(ObjectNode savedSecret, JsonNode savedJob, JsonNode job) {
        ApiPath secrets = ApiPath.SECRETS.in(Metadata.namespace(job));
        if (kube.find(secrets.slash(Metadata.name(savedSecret))).isPresent()) {
            return;
        }
        ObjectNode secret = SavedObjects.toCreate(savedSecret);
        for (JsonNode owner : savedSecret.at("/metadata/ownerReferences")) {
            if (owner.path("uid").asText().equals(Metadata.uid(savedJob))) {
                secret.withArray("/metadata/ownerReferences")
                        .add(owner.<ObjectNode>deepCopy().put("uid", Metadata.uid(job)));
            }
        }
        var _ = SavedObjects.createIfAbsent(kube, secrets, secret);
    }
}
