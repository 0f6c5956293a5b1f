package dev.fairlead.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobRequests;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Connects to a job's pod, and asks the operator for the right if the user lacks it. */
record PodAccess(ClusterSession session, ApiPath job, String namespace, String pod) {
    static final String DENIED = "Access/permission denied";

    /** How long an API server may take to see a grant that is stored. */
    private static final Duration GRANT_DELAY = Duration.ofSeconds(10);

    /** Gets the right to use a subresource such as {@code exec}, without connecting. */
    void obtain(String subresource) {
        if (!mayUse(subresource)) {
            askForAccess();
        }
    }

    /** It tries the user's own rights first, so that only the first entry into a pod writes anything. */
    PodStream connect(ApiPath subresource, String protocol) {
        Instant deadline = null;
        while (true) {
            try {
                return new PodStream(session.kube(), subresource, protocol);
            } catch (KubeException failure) {
                if (!failure.isForbidden()) {
                    throw new KubeException("cannot connect to pod " + pod + ": " + failure.getMessage());
                } else if (deadline == null) {
                    try {
                        askForAccess();
                    } catch (KubeException refusal) {
                        return connectUnderAnothersRequest(subresource, protocol, refusal);
                    }
                    deadline = Instant.now().plus(GRANT_DELAY);
                } else if (Instant.now().isAfter(deadline)) {
                    throw new KubeException(DENIED + ": pod " + pod + " has been opened to you, and the cluster"
                            + " still refuses; kubectl exec shows which of its policies does");
                } else {
                    LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
                }
            }
        }
    }

    /** A job takes one request at a time, so of many commands that ask at once, some never get their turn. */
    private PodStream connectUnderAnothersRequest(ApiPath subresource, String protocol, KubeException refusal) {
        try {
            return new PodStream(session.kube(), subresource, protocol);
        } catch (KubeException stillClosed) {
            throw refusal;
        }
    }

    /** The operator lets in nobody but the owner whoever asks, so the check here only makes for a clear message. */
    private void askForAccess() {
        JsonNode stored = session.kube().get(job);
        String owner = stored.at("/spec/user").asText();
        String caller = session.caller();
        if (!owner.equals(caller)
                && stored.at("/status/ownerNames")
                        .valueStream()
                        .noneMatch(name -> name.asText().equals(caller))) {
            throw new KubeException(DENIED + ": job " + stored.at("/status/id").asText() + " belongs to "
                    + (owner.isEmpty() ? "its namespace" : owner) + ", and " + caller + " may not enter its pods");
        }
        new JobRequests(session).send(job, "access " + pod).ifPresent(refusal -> {
            throw new KubeException("cannot enter pod " + pod + ": "
                    + (refusal.contains("a request is cancel") ? "the operator is too old to let you in" : refusal));
        });
    }

    private boolean mayUse(String subresource) {
        return session.kube()
                .allows(Json.object()
                        .put("verb", "get")
                        .put("resource", "pods")
                        .put("subresource", subresource)
                        .put("namespace", namespace)
                        .put("name", pod));
    }
}
