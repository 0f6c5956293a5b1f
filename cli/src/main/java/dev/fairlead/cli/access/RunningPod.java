package dev.fairlead.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobLog;
import dev.fairlead.cli.session.JobRequests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One pod of a job that runs, and the way into it. */
public final class RunningPod {
    private static final String DENIED = "Access/permission denied";

    /** How long an API server may take to see a grant that is stored. */
    private static final Duration GRANT_DELAY = Duration.ofSeconds(10);

    private final ClusterSession session;
    private final ApiPath job;
    private final ApiPath path;
    private final JsonNode pod;

    public RunningPod(ClusterSession session, ApiPath jobPath, ApiPath podPath) {
        this.session = session;
        this.job = jobPath;
        this.path = podPath;
        this.pod = session.kube().get(podPath);
    }

    /** Without a node, the job's first pod. */
    static RunningPod of(ClusterSession session, JobRow job, @Nullable String node) {
        JobLog pods = new JobLog(session.kube(), job.namespace(), job.id());
        try {
            Optional<ApiPath> pod =
                    node == null ? pods.startedPod(job.tasks(), 0) : pods.startedPodOn(job.tasks(), node);
            return new RunningPod(
                    session,
                    JobRequests.pathOf(job),
                    pod.orElseThrow(() -> new BadInputException("job " + job.label() + " has no running pod"
                            + (node == null ? "" : " on " + node + "; it runs on " + job.nodeList()))));
        } catch (KubeException failure) {
            throw failure.isForbidden() ? new KubeException(DENIED + ": " + failure.getMessage()) : failure;
        }
    }

    /** The job's own container, from the pod's spec. */
    public JsonNode container() {
        return pod.at("/spec/containers")
                .valueStream()
                .filter(container -> container.path("name").asText().equals(JobLog.containerOf(pod)))
                .findFirst()
                .orElseThrow();
    }

    /** Whether Fairlead's agent runs in it. */
    boolean isOfAScript() {
        return !session.kube().get(job).at("/spec/script").asText().isEmpty();
    }

    String node() {
        return pod.at("/spec/nodeName").asText();
    }

    /** Returns once the pod has ended or gone. */
    void awaitEnd() {
        session.kube()
                .await(
                        ApiPath.PODS.in(namespace()),
                        name(),
                        now -> !now.at("/status/phase").asText().equals("Running")
                                || !now.at("/metadata/uid").equals(pod.at("/metadata/uid")));
    }

    PodStream exec(List<String> command, boolean terminal, String protocol) {
        ApiPath exec = inContainer("exec").with("stdout", "true").with(terminal ? "tty" : "stderr", "true");
        for (String word : command) {
            exec = exec.with("command", word);
        }
        return connect(exec, protocol);
    }

    PodStream attachTerminal() {
        return connect(inContainer("attach").with("stdout", "true").with("tty", "true"), PodStream.PROTOCOL);
    }

    PodStream attachInput() {
        return connect(inContainer("attach"), PodStream.PROTOCOL_WITH_END_OF_INPUT);
    }

    /** Gets the right without connecting, since a debugger in the job may take only one connection. */
    void prepareToForward() {
        if (!mayUse("portforward")) {
            askForAccess();
        }
    }

    /** Gets the right ahead, or else each of many steps that begin at once would ask for it. */
    public void prepareForSteps() {
        if (!mayUse("exec")) {
            askForAccess();
        }
    }

    private boolean mayUse(String subresource) {
        return session.kube()
                .allows(Json.object()
                        .put("verb", "get")
                        .put("resource", "pods")
                        .put("subresource", subresource)
                        .put("namespace", namespace())
                        .put("name", name()));
    }

    PodStream forward(int port) {
        return connect(path.slash("portforward").with("ports", Integer.toString(port)), PodStream.PROTOCOL);
    }

    private ApiPath inContainer(String subresource) {
        return path.slash(subresource)
                .with("container", JobLog.containerOf(pod))
                .with("stdin", "true");
    }

    /** It tries the user's own rights first, so that only the first entry into a pod writes anything. */
    private PodStream connect(ApiPath subresource, String protocol) {
        Instant deadline = null;
        while (true) {
            try {
                return new PodStream(session.kube(), subresource, protocol);
            } catch (KubeException failure) {
                if (!failure.isForbidden()) {
                    throw new KubeException("cannot connect to pod " + name() + ": " + failure.getMessage());
                } else if (deadline == null) {
                    try {
                        askForAccess();
                    } catch (KubeException refusal) {
                        return connectUnderAnothersRequest(subresource, protocol, refusal);
                    }
                    deadline = Instant.now().plus(GRANT_DELAY);
                } else if (Instant.now().isAfter(deadline)) {
                    throw new KubeException(DENIED + ": pod " + name() + " has been opened to you, and the cluster"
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
        new JobRequests(session).send(job, "access " + name()).ifPresent(refusal -> {
            throw new KubeException("cannot enter pod " + name() + ": "
                    + (refusal.contains("a request is cancel") ? "the operator is too old to let you in" : refusal));
        });
    }

    String name() {
        return Metadata.name(pod);
    }

    String namespace() {
        return Metadata.namespace(pod);
    }
}
