package dev.fairlead.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobPods;
import dev.fairlead.cli.session.JobRequests;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pod of a job that runs, and the way into it. */
public final class RunningPod {
    private final ClusterSession session;
    private final ApiPath job;
    private final ApiPath path;
    private final JsonNode pod;
    private final PodAccess access;

    public RunningPod(ClusterSession session, ApiPath jobPath, ApiPath podPath) {
        this.session = session;
        this.job = jobPath;
        this.path = podPath;
        this.pod = session.kube().get(podPath);
        this.access = new PodAccess(session, jobPath, Metadata.namespace(pod), Metadata.name(pod));
    }

    /** Without a node, the job's first pod. */
    static RunningPod of(ClusterSession session, JobRow job, @Nullable String node) {
        JobPods pods = new JobPods(session.kube(), job.namespace(), job.id());
        try {
            Optional<ApiPath> pod =
                    node == null ? pods.startedPod(job.tasks(), 0) : pods.startedPodOn(job.tasks(), node);
            return new RunningPod(
                    session,
                    JobRequests.pathOf(job),
                    pod.orElseThrow(() -> new BadInputException("job " + job.label() + " has no running pod"
                            + (node == null ? "" : " on " + node + "; it runs on " + job.nodeList()))));
        } catch (KubeException failure) {
            throw failure.isForbidden() ? new KubeException(PodAccess.DENIED + ": " + failure.getMessage()) : failure;
        }
    }

    /** The job's own container, from the pod's spec. */
    public JsonNode container() {
        return pod.at("/spec/containers")
                .valueStream()
                .filter(container -> container.path("name").asText().equals(JobPods.containerOf(pod)))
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
        return access.connect(exec, protocol);
    }

    PodStream attachTerminal() {
        return access.connect(inContainer("attach").with("stdout", "true").with("tty", "true"), PodStream.PROTOCOL);
    }

    PodStream attachInput() {
        return access.connect(inContainer("attach"), PodStream.PROTOCOL_WITH_END_OF_INPUT);
    }

    /** Gets the right without connecting, since a debugger in the job may take only one connection. */
    void prepareToForward() {
        access.obtain("portforward");
    }

    /** Gets the right ahead, or else each of many steps that begin at once would ask for it. */
    public void prepareForSteps() {
        access.obtain("exec");
    }

    PodStream forward(int port) {
        return access.connect(path.slash("portforward").with("ports", Integer.toString(port)), PodStream.PROTOCOL);
    }

    private ApiPath inContainer(String subresource) {
        return path.slash(subresource)
                .with("container", JobPods.containerOf(pod))
                .with("stdin", "true");
    }

    String name() {
        return Metadata.name(pod);
    }

    String namespace() {
        return Metadata.namespace(pod);
    }
}
