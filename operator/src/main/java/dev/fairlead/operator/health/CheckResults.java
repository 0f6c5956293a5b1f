package dev.fairlead.operator.health;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.lifecycle.ProgramPod;
import dev.fairlead.operator.node.NodeDrains;
import dev.fairlead.operator.server.ApiServer;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;

/**
 * Acts on the results of one node's checks. The drain names the check that failed, and a failed check's pod is kept until
 * that check has another result, so a new leader knows what must pass before the node returns.
 */
final class CheckResults {
    private static final Logger LOG = Logger.getLogger(CheckResults.class);
    private static final AutoDrain.Cause CAUSE = AutoDrain.Cause.HEALTH_CHECK;
    private static final Pattern REASON = Pattern.compile("health check of (\\S+) failed: ");

    /** What the results of all nodes share. */
    record Shared(ApiServer server, NodeDrains drains, CheckReports reports) {}

    private final Shared shared;
    private final String node;

    /** By owner, the latest run that passed or failed. */
    private final Map<String, CheckResult> verdicts = new HashMap<>();

    /** By owner, the pod whose timeout beside jobs was let pass, until the check next passes. */
    private final Map<String, String> excused = new HashMap<>();

    /** The pods whose results have been acted on. The watch goes on showing them for a while. */
    private final Set<String> handled = new HashSet<>();

    private final Set<String> deleted = new HashSet<>();

    CheckResults(Shared shared, String node) {
        this.shared = shared;
        this.node = node;
    }

    /** Takes the node's pods, oldest first. Every step can be repeated, so a write that fails loses nothing. */
    void review(Set<String> owners, List<CheckPod> pods, boolean nodeIsReady, boolean hasJobs, Instant now) {
        List<String> names = pods.stream().map(CheckPod::name).toList();
        handled.retainAll(names);
        deleted.retainAll(names);
        verdicts.keySet().retainAll(owners);
        excused.keySet().retainAll(owners);
        Map<String, CheckPod> failed = new HashMap<>();
        List<CheckPod> spent = new ArrayList<>();
        for (CheckPod pod : pods) {
            Optional<CheckResult> result = pod.result(nodeIsReady, now);
            if (!owners.contains(pod.owner())
                    || (result.orElse(null) instanceof CheckResult.Failed && excuse(pod, hasJobs, now))) {
                spent.add(pod);
            } else if (result.isPresent() && !deleted.contains(pod.name())) {
                actOn(pod, result.get(), now);
                if (!(result.get() instanceof CheckResult.NotStarted)) {
                    Optional.ofNullable(failed.remove(pod.owner())).ifPresent(spent::add);
                }
                if (result.get() instanceof CheckResult.Failed) {
                    failed.put(pod.owner(), pod);
                } else {
                    spent.add(pod);
                }
            }
        }
        reviewDrain(owners);
        spent.forEach(this::delete);
    }

    void notStarted(String owner, String reason, Instant now) {
        shared.reports.note(owner, node, new CheckResult.NotStarted(ProgramPod.lastLine(reason)), now);
    }

    /** A check requests no CPU, so busy jobs can starve it. Tells whether this is its first timeout beside them. */
    private boolean excuse(CheckPod pod, boolean hasJobs, Instant now) {
        boolean isNew = !handled.contains(pod.name()) && !pod.isKept();
        boolean starved = hasJobs
                && !pod.isIdleOnly()
                && pod.program().hasStopped()
                && pod.program().ranOutOfTime(now);
        if (isNew && starved && excused.putIfAbsent(pod.owner(), pod.name()) == null) {
            LOG.warnf(
                    "Node %s: the health check of %s timed out beside jobs, and gets another turn", node, pod.owner());
        }
        return pod.name().equals(excused.get(pod.owner()));
    }

    private void actOn(CheckPod pod, CheckResult result, Instant now) {
        if (handled.contains(pod.name())) {
            return;
        }
        if (result instanceof CheckResult.NotStarted(String reason)) {
            String cause =
                    pod.program().startedTooLate(now) ? pod.program().causeOfDelay(shared.server::warningsAbout) : "";
            notStarted(pod.owner(), reason + cause, now);
        } else {
            verdicts.put(pod.owner(), result);
            if (result instanceof CheckResult.Passed) {
                excused.remove(pod.owner());
            }
            // An administrator may have resumed the node since an earlier leader drained it for this pod.
            if (!pod.isKept()) {
                if (result instanceof CheckResult.Failed failure) {
                    shared.drains.drain(node, CAUSE, reason(pod.owner(), failure));
                    keep(pod);
                }
                shared.reports.note(pod.owner(), node, result, now);
            }
        }
        handled.add(pod.name());
    }

    /** One that could not be stopped goes on holding its node, and so goes on saying that it does. */
    private void keep(CheckPod pod) {
        if (pod.program().hasStopped()) {
            shared.server.patch(
                    pod.pod(),
                    PatchType.JSON_MERGE,
                    Map.of("metadata", Map.of("annotations", Map.of(Pods.CHECK_STATE, CheckPod.FAILED))));
        }
    }

    /** The node returns once the check that drained it has passed or is gone, and no other is failing. */
    private void reviewDrain(Set<String> owners) {
        Optional<AutoDrain> drain = shared.drains.find(node, CAUSE);
        if (drain.isEmpty()) {
            return;
        }
        Matcher named = REASON.matcher(drain.get().reason());
        if (named.lookingAt()
                && owners.contains(named.group(1))
                && !(verdicts.get(named.group(1)) instanceof CheckResult.Passed)) {
            return;
        }
        for (Map.Entry<String, CheckResult> verdict : verdicts.entrySet()) {
            if (verdict.getValue() instanceof CheckResult.Failed failure) {
                shared.drains.changeReason(node, CAUSE, reason(verdict.getKey(), failure));
                return;
            }
        }
        shared.drains.resume(node, CAUSE);
    }

    private static String reason(String owner, CheckResult.Failed failure) {
        return "health check of " + owner + " failed: " + failure.reason();
    }

    private void delete(CheckPod pod) {
        if (!pod.pod().isMarkedForDeletion() && !deleted.contains(pod.name())) {
            shared.server.delete(pod.pod(), null);
            deleted.add(pod.name());
        }
    }
}
