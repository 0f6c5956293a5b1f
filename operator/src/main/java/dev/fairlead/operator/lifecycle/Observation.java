package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.Trial;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Attempt;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Everything outside one job that its next status depends on. */
public interface Observation {
    /** In whole seconds, as Kubernetes keeps time. */
    Instant now();

    /** Brings a time from another machine's clock to between the floor and now. */
    default Instant clamp(Instant time, Instant floor) {
        Instant past = time.isAfter(now()) ? now() : time;
        return past.isBefore(floor) ? floor : past;
    }

    Optional<WaitStatus> waitStatus();

    /** Starts that the scheduler has decided on for this revision of the job, and that no status holds yet. */
    List<Attempt> proposedAttempts();

    /** A preemption, or the API server's refusal of a pod. */
    Optional<EndCause> interruption(int attempt);

    /** The attempt's pods, by rank. */
    Map<Integer, Pod> pods(int attempt);

    /** The pods of the workload that the job stands in for. */
    WorkloadPods workloadPods();

    /** Where the attempt's prologs or epilogs stand on one of its nodes. A Node that is gone has none. */
    ProgramReport program(ProgramKind kind, Attempt attempt, String node);

    /** The last warning among the pod's Events. It may cost a request. */
    Optional<String> lastWarning(Pod pod);

    /** Why the node can no longer be heard from, if it has been silent for too long or is gone. */
    Optional<String> nodeLoss(String node);

    /** Whether the node is there and ready. It is not lost until it has been unready for a while. */
    boolean isReady(String node);

    /** The operator's drains that are in force for this cause, as each node's reason. It looks at every node. */
    Map<String, String> drains(AutoDrain.Cause cause);

    /** Which of the granted cards has failed, and how. */
    Optional<String> cardFault(NodeShare share);

    /** What is to change for the attempt because of how it uses its cards. */
    Optional<CardVerdict> cardVerdict(int attempt);

    /** Whether this ended attempt is in history, and all its usage in a stored checkpoint. */
    boolean isAccountedFor(Attempt attempt);

    /** Whether the pod of that name is of a job that has this job's owner. */
    boolean runsForOwner(String pod);

    /** How long an attempt's containers may take to start. */
    Duration startDeadline();

    /** The policy of the latest pass. */
    Rulebook rules();

    /** What would become of these tasks, were they submitted now as this job. It is costly. */
    Trial tryOut(BatchJob job, TaskSet tasks);
}
