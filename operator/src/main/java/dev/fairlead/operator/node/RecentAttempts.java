package dev.fairlead.operator.node;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.JobState;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.operator.cache.JobPod;
import dev.fairlead.operator.cache.JobProgramPod;
import dev.fairlead.operator.cache.Jobs;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.operator.lifecycle.ProgramKind;
import dev.fairlead.operator.lifecycle.ProgramPod;
import dev.fairlead.operator.node.NodeAttempt.Result;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Ending;
import dev.fairlead.translation.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each node's running attempts and its latest ended ones. Any thread reports changes, and one thread does the rest. */
final class RecentAttempts implements Jobs.JobListener {
    private static final int ENDED_PER_NODE = 64;

    private static final Comparator<Key> OLDEST_FIRST =
            Comparator.comparing(Key::scheduled).thenComparing(Key::jobUid).thenComparingInt(Key::attempt);

    private record Key(Instant scheduled, String jobUid, int attempt) {}

    private record Refusal(int attempt, String node) {}

    private record Change(Job job, boolean removed, Set<Refusal> refusals) {}

    private final Pods pods;
    private final Duration startDeadline;
    private final Queue<Change> changes = new ConcurrentLinkedQueue<>();
    private final Map<String, NavigableMap<Key, NodeAttempt>> byNode = new HashMap<>();

    /** By job, since the cache has a job's script only while an attempt is starting. */
    private final Map<String, Integer> programs = new HashMap<>();

    RecentAttempts(Pods pods, Duration startDeadline) {
        this.pods = pods;
        this.startDeadline = startDeadline;
    }

    @Override
    public void changed(Job job, boolean removed) {
        if (removed || !job.attempts().isEmpty()) {
            changes.add(new Change(job, removed, refusals(job)));
        }
    }

    /** Takes in what has changed, and drops what it has of other nodes than these. */
    void update(Set<String> nodes, Instant now) {
        for (Change change = changes.poll(); change != null; change = changes.poll()) {
            for (Attempt attempt : change.job.attempts()) {
                note(change, attempt, now);
            }
            if (change.removed || change.job.end().isPresent()) {
                programs.remove(change.job.uid());
            }
        }
        byNode.keySet().retainAll(nodes);
        byNode.values().forEach(RecentAttempts::dropOldest);
    }

    /** In the order in which they were scheduled. */
    Collection<NodeAttempt> on(String node) {
        return byNode.containsKey(node) ? byNode.get(node).values() : List.of();
    }

    List<NodeAttempt> all() {
        return byNode.values().stream().flatMap(each -> each.values().stream()).toList();
    }

    /** A refusal is stored before its pods are deleted, so this is the moment to ask them whose doing it was. */
    private Set<Refusal> refusals(Job job) {
        Map<Integer, Attempt> refused = job.attempts().stream()
                .filter(attempt -> attempt.endsFor(EndReason.LAUNCH_FAILURE))
                .collect(Collectors.toMap(Attempt::number, attempt -> attempt, (first, _) -> first));
        if (refused.isEmpty()) {
            return Set.of();
        }
        Stream<PodAllocation> ofJob = pods.ofJob(job.uid()).stream()
                .filter(pod -> Optional.ofNullable(refused.get(pod.allocation().attempt()))
                        .filter(attempt -> isNodesDoing(attempt, pod))
                        .isPresent())
                .map(JobPod::allocation);
        Stream<PodAllocation> ofPrologs = pods.programsOf(job.uid()).stream()
                .filter(pod -> Optional.ofNullable(refused.get(pod.allocation().attempt()))
                        .filter(attempt -> isNodesDoing(attempt, pod))
                        .isPresent())
                .map(JobProgramPod::allocation);
        return Stream.concat(ofJob, ofPrologs)
                .map(allocation -> new Refusal(allocation.attempt(), allocation.node()))
                .collect(Collectors.toSet());
    }

    /** A node that keeps a prolog from running never sees the job's own pod. */
    private static boolean isNodesDoing(Attempt attempt, JobProgramPod pod) {
        Instant refusedAt = attempt.ending().orElseThrow().time();
        ProgramPod program = pod.program();
        return pod.kind() == ProgramKind.PROLOG
                && (program.startedTooLate(refusedAt)
                        || (program.outcome(refusedAt) instanceof ProgramPod.Interrupted
                                && !pod.pod().isMarkedForDeletion()));
    }

    /** The pods of a gang wait for each other, so it says nothing of a node that one of them is overdue. */
    private boolean isNodesDoing(Attempt attempt, JobPod pod) {
        PodState state = new PodState(pod.pod());
        Instant due = attempt.podsDue().plus(startDeadline);
        boolean overdue = attempt.assignment().allocation().byNode().size() == 1
                && attempt.start().isEmpty()
                && !attempt.ending().orElseThrow().time().isBefore(due);
        return state.isRefusedByItsNode() || (overdue && state.node() != null);
    }

    private void note(Change change, Attempt attempt, Instant now) {
        Job job = change.job;
        int program = programs.computeIfAbsent(job.uid(), _ -> program(job));
        var key = new Key(attempt.assignment().time(), job.uid(), attempt.number());
        for (NodeShare share : attempt.assignment().allocation().byNode()) {
            var known = byNode.computeIfAbsent(share.node(), _ -> new TreeMap<>(OLDEST_FIRST));
            NodeAttempt old = known.get(key);
            boolean refused = attempt.endsFor(EndReason.LAUNCH_FAILURE)
                    && (change.refusals.contains(new Refusal(attempt.number(), share.node()))
                            || (old != null && old.result() instanceof NodeAttempt.Refused));
            Result result = result(attempt, refused).orElse(null);
            if (result == null || (change.removed && result instanceof NodeAttempt.Running)) {
                known.remove(key);
            } else if (old == null || !old.result().equals(result)) {
                var origin = old == null ? origin(job, attempt, share, program) : old.origin();
                known.put(key, new NodeAttempt(share.node(), origin, key.scheduled, result, now));
            }
        }
    }

    /** Empty if it has not run, and the node has not refused it. */
    private static Optional<Result> result(Attempt attempt, boolean refused) {
        Ending ending = attempt.ending().orElse(null);
        if (ending == null) {
            return attempt.start().map(NodeAttempt.Running::new);
        }
        if (refused) {
            return Optional.of(new NodeAttempt.Refused(ending.message()));
        }
        if (ending.outcome() == JobState.COMPLETED) {
            return Optional.of(new NodeAttempt.Completed());
        }
        Instant end = attempt.end().filter(ending.time()::isAfter).orElse(ending.time());
        Optional<Duration> ran = attempt.start().map(start -> Duration.between(start, end));
        if (ending.reason() != EndReason.NON_ZERO_EXIT_CODE) {
            return ran.map(NodeAttempt.Stopped::new);
        }
        // The other ranks fail when one does, so the failure of a gang does not tell which node is at fault.
        return attempt.assignment().allocation().byNode().size() > 1
                ? Optional.empty()
                : Optional.of(new NodeAttempt.Failed(
                        ran.orElse(Duration.ZERO), Objects.requireNonNullElse(ending.exitCode(), 1)));
    }

    private static NodeAttempt.Origin origin(Job job, Attempt attempt, NodeShare share, int program) {
        var setting = new NodeAttempt.Setting(
                attempt.assignment().partition(), !share.cards().isEmpty());
        String id = job.number().orElse(0) + (attempt.task().isPresent() ? "_" + attempt.taskIndex() : "");
        return new NodeAttempt.Origin(
                job.uid(), id, job.owner(), job.submitted(), new NodeAttempt.Work(setting, program));
    }

    /** A workload is like no other job, and neither is a job whose script is not at hand, as after a restart. */
    private static int program(Job job) {
        BatchJobSpec spec = job.resource().getSpec();
        boolean unknown = "".equals(spec.script) || job.workload().isPresent();
        return Objects.hash(spec.image, spec.template, spec.command, unknown ? job.uid() : spec.script);
    }

    private static void dropOldest(NavigableMap<Key, NodeAttempt> attempts) {
        if (attempts.size() > ENDED_PER_NODE) {
            List<Key> ended = attempts.entrySet().stream()
                    .filter(entry -> !(entry.getValue().result() instanceof NodeAttempt.Running))
                    .map(Map.Entry::getKey)
                    .toList();
            ended.subList(0, Math.max(0, ended.size() - ENDED_PER_NODE)).forEach(attempts::remove);
        }
    }
}
