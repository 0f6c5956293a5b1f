package dev.fairlead.cli.session;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the operator to cancel, hold, release, requeue or signal jobs, through their annotation. */
public record JobRequests(ClusterSession session) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(100);

    /** What an owner may ask for in place of each verb that can take an administrator. */
    private static final Map<String, String> OWNERS_VERBS =
            Map.of("adminhold", "hold", "uhold", "hold", "release", "urelease");

    /** How an operator that has only one kind of hold begins its refusal of the others. */
    private static final String ONLY_PLAIN_HOLDS = "Not carried out: a request is cancel, hold, release, requeue or";

    public static ApiPath pathOf(JobRow row) {
        return ApiPath.JOBS.in(row.namespace()).slash(row.object());
    }

    /** Takes rows of one array. */
    public static TaskSet tasksOf(List<JobRow> rows) {
        return TaskSet.parse(rows.stream().map(JobRow::tasks).collect(joining(",")));
    }

    /** The rows of each job that the query matches, by its number. */
    public Map<Long, List<JobRow>> rowsByJob(JobQuery query) {
        return session.jobs(LiveApi.JOBS, query).jobs().stream()
                .collect(groupingBy(JobRow::id, TreeMap::new, Collectors.toList()));
    }

    /** Sends the verb to the job of these rows, or to their tasks alone. Returns what went wrong. */
    public Optional<String> send(String verb, List<JobRow> rows, boolean whole) {
        String tasks = whole || rows.getFirst().tasks() == null ? "" : " " + tasksOf(rows);
        try {
            return sendAsUnderstood(rows.getFirst(), verb, tasks);
        } catch (KubeException refused) {
            return refused.isNotFound()
                    ? Optional.empty()
                    : Optional.of(refused.isForbidden() ? "Access/permission denied" : refused.sentence());
        }
    }

    private Optional<String> sendAsUnderstood(JobRow job, String verb, String tasks) {
        Optional<String> refusal = sendAsPermitted(pathOf(job), verb, tasks);
        if (!verb.endsWith("hold") || !refusal.orElse("").startsWith(ONLY_PLAIN_HOLDS)) {
            return refusal;
        }
        refusal = send(pathOf(job), "hold" + tasks);
        if (refusal.isEmpty() && verb.equals("adminhold")) {
            session.shell()
                    .warn("the owner of job " + job.id()
                            + " can release this hold, since the operator is too old for one that binds");
        }
        return refusal;
    }

    /** Only the admission policy knows who is an administrator of the job's namespace. */
    private Optional<String> sendAsPermitted(ApiPath job, String verb, String tasks) {
        try {
            return send(job, verb + tasks);
        } catch (KubeException refused) {
            String owners = OWNERS_VERBS.get(verb);
            if (owners == null || !refused.getMessage().contains("'fairlead-holds'")) {
                throw refused;
            }
            return send(job, owners + tasks);
        }
    }

    /** Returns the operator's refusal. A cancel cannot be refused, so it is not waited for. */
    public Optional<String> send(ApiPath job, String request) {
        String sender = session.parentPod()
                .map(pod -> "pod=" + pod)
                .orElseGet(() -> "by=" + session.me().replaceAll("[\\s#]", "_"));
        String value = request + " #" + sender + " at=" + Instant.now();
        ObjectNode patch = Json.object();
        patch.withObjectProperty("metadata").withObjectProperty("annotations").put(Fairlead.REQUEST_ANNOTATION, value);
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (!annotate(job, patch, deadline)) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        if (request.startsWith("cancel") && session.parentPod().isEmpty()) {
            return Optional.empty();
        }
        while (Instant.now().isBefore(deadline)) {
            JsonNode stored = session.kube().get(job);
            JsonNode receipt = stored.at("/status/request");
            if (receipt.path("value").asText().equals(value)) {
                return receipt.path("accepted").asBoolean()
                        ? Optional.empty()
                        : Optional.of(receipt.path("message").asText());
            }
            String latest = Metadata.annotation(stored, Fairlead.REQUEST_ANNOTATION);
            if (!latest.equals(value)) {
                return warningIfReplaced(request, latest, receipt.path("value").asText());
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        return Optional.of("the request is stored, and the operator has yet to answer it");
    }

    /**
     * For a request whose answer was missed. The admission policy lets only a cancel take the place of one that has not
     * been carried out, but yet another may have followed that, and an administrator's hold is not left to chance.
     */
    private static Optional<String> warningIfReplaced(String request, String latest, String answered) {
        boolean mayBeLost = request.startsWith("adminhold")
                || (!request.startsWith("cancel")
                        && Stream.of(latest, answered).anyMatch(other -> other.matches("cancel( #by=.*)?")));
        return mayBeLost
                ? Optional.of("another request took this one's place, so it may not have been carried out")
                : Optional.empty();
    }

    /** False while an earlier request is in the way. */
    private boolean annotate(ApiPath job, JsonNode patch, Instant deadline) {
        try {
            session.kube().patch(job, patch);
            return true;
        } catch (KubeException refused) {
            if (refused.getMessage().contains("has not been carried out yet")
                    && Instant.now().isBefore(deadline)) {
                return false;
            }
            throw refused;
        }
    }
}
