package dev.fairlead.operator.pod;

import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.JobProgramPod;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.operator.lifecycle.ProgramKind;
import dev.fairlead.operator.lifecycle.ProgramPod;
import dev.fairlead.operator.lifecycle.ProgramReport;
import dev.fairlead.translation.JobFiles;
import dev.fairlead.translation.NodePrograms;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Brings the pods of a job's prologs and epilogs into line with its stored status. A finalizer keeps each until the status
 * no longer waits for its node, so a new operator neither repeats nor skips one.
 */
public final class ProgramReconciler {
    private final PodApi api;
    private final ClusterCache cache;
    private final ProgramPodFactory factory;
    private final Supplier<Rulebook> rules;

    /** The API server's refusals, for as long as their programs are awaited. */
    private final Map<Key, Refusal> refusals = new ConcurrentHashMap<>();

    private record Key(String jobUid, int attempt, String node, ProgramKind kind) {
        static Key of(JobProgramPod pod) {
            PodAllocation allocation = pod.allocation();
            return new Key(allocation.jobUid(), allocation.attempt(), allocation.node(), pod.kind());
        }

        boolean isAt(PodAllocation allocation) {
            return allocation.attempt() == attempt && allocation.node().equals(node);
        }
    }

    private record Refusal(String reason, Instant time, int count) {}

    public ProgramReconciler(PodApi api, ClusterCache cache, String namespace, Supplier<Rulebook> rules) {
        this.api = api;
        this.cache = cache;
        this.factory = new ProgramPodFactory(namespace);
        this.rules = rules;
    }

    public ProgramReport report(Job job, ProgramKind kind, Attempt attempt, String node, Instant now) {
        Key key = new Key(job.uid(), attempt.number(), node, kind);
        ProgramSequence sequence = sequence(key, attempt, now);
        ProgramSequence.Position position = sequence.position(api::warningsAbout);
        Refusal refusal = refusals.get(key);
        ProgramSequence.Launch next = position.launch();
        return next != null && refusal != null
                ? sequence.refused(next, refusal.reason, refusal.count)
                : position.report();
    }

    /** Creates the pods that are due and lets go of those that are done with. Tells whether any was refused. */
    public boolean align(Job job, Instant now) {
        Set<Key> awaited = new HashSet<>();
        Set<Key> tried = new HashSet<>();
        List<Runnable> writes = new ArrayList<>();
        for (Attempt attempt : job.attempts()) {
            for (ProgramKind kind : ProgramKind.values()) {
                for (String node : kind.awaitedOn(attempt)) {
                    Key key = new Key(job.uid(), attempt.number(), node, kind);
                    awaited.add(key);
                    ProgramSequence sequence = sequence(key, attempt, now);
                    sequence.pods().stream()
                            .filter(pod -> sequence.missedItsStart(pod.program())
                                    && !pod.pod().isMarkedForDeletion())
                            .forEach(pod -> writes.add(() -> api.delete(pod.pod(), null)));
                    ProgramSequence.Position position = sequence.position(_ -> List.of());
                    ProgramSequence.Launch next = position.launch();
                    boolean calledOff = kind == ProgramKind.PROLOG
                            && attempt.ending().isPresent()
                            && position.report() instanceof ProgramReport.Due;
                    if (next != null && !calledOff && mayLaunch(key, now)) {
                        tried.add(key);
                        writes.add(() -> launch(key, next, job, attempt, now));
                    }
                }
            }
        }
        refusals.keySet().removeIf(key -> key.jobUid.equals(job.uid()) && !awaited.contains(key));
        List<JobProgramPod> pods = List.copyOf(cache.pods().programsOf(job.uid()));
        pods.stream()
                .filter(pod -> !awaited.contains(Key.of(pod)) || pods.stream().anyMatch(later -> replaces(later, pod)))
                .forEach(pod -> writes.add(() -> retire(pod, now)));
        api.runAll(writes);
        return tried.stream().anyMatch(refusals::containsKey);
    }

    /** The pods of all the prologs that the attempt would run. */
    List<Pod> prologPods(Job job, Attempt attempt) {
        List<Pod> pods = new ArrayList<>();
        for (String node : attempt.assignment().allocation().nodeNames()) {
            Key key = new Key(job.uid(), attempt.number(), node, ProgramKind.PROLOG);
            for (NodePrograms.SourcedProgram sourced : programs(key, attempt)) {
                pods.add(pod(key, new ProgramSequence.Launch(sourced, 1, true), job, attempt));
            }
        }
        return pods;
    }

    /** When the next of the job's programs that have yet to start runs out of time, which no event will tell. */
    public Optional<Instant> nextDeadline(Job job, Instant now) {
        return cache.pods().programsOf(job.uid()).stream()
                .map(JobProgramPod::program)
                .filter(pod -> pod.missedItsStart(pod.deadline()))
                .map(ProgramPod::deadline)
                .filter(now::isBefore)
                .min(Instant::compareTo);
    }

    /** Lets go of the pods whose jobs are gone. */
    public void retireOrphans(Instant now) {
        refusals.keySet().removeIf(key -> !cache.jobs().has(key.jobUid));
        for (String owner : cache.pods().programOwners()) {
            if (!cache.jobs().has(owner)) {
                List.copyOf(cache.pods().programsOf(owner)).forEach(pod -> retire(pod, now));
            }
        }
    }

    private List<NodePrograms.SourcedProgram> programs(Key key, Attempt attempt) {
        Node node = cache.nodes().find(null, key.node);
        if (node == null) {
            return List.of();
        }
        NodePrograms programs = rules.get().programs();
        String partition = attempt.assignment().partition();
        return key.kind == ProgramKind.PROLOG ? programs.prologs(partition, node) : programs.epilogs(partition, node);
    }

    private ProgramSequence sequence(Key key, Attempt attempt, Instant now) {
        List<JobProgramPod> pods = cache.nodes().find(null, key.node) == null
                ? List.of()
                : cache.pods().programsOn(key.node).stream()
                        .filter(pod -> Key.of(pod).equals(key))
                        .toList();
        Optional<Instant> dueSince = Optional.ofNullable(attempt.programs().epilogStart());
        return new ProgramSequence(
                key.kind, programs(key, attempt), pods, dueSince, cache.health().readySince(key.node), now);
    }

    /** On a node that was lost, the job or its prolog may still be running. */
    private boolean mayLaunch(Key key, Instant now) {
        Refusal refusal = refusals.get(key);
        return (refusal == null || !now.isBefore(refusal.time.plus(ProgramSequence.BETWEEN_TRIES)))
                && cache.health().loss(key.node, now).isEmpty()
                && cache.pods().ofJob(key.jobUid).stream()
                        .allMatch(pod -> !key.isAt(pod.allocation()) || new PodState(pod.pod()).hasStopped())
                && cache.pods().programsOn(key.node).stream()
                        .filter(pod -> pod.allocation().jobUid().equals(key.jobUid) && key.isAt(pod.allocation()))
                        .allMatch(pod -> pod.program().hasStopped());
    }

    private Pod pod(Key key, ProgramSequence.Launch next, Job job, Attempt attempt) {
        int rank = attempt.assignment().allocation().nodeNames().indexOf(key.node);
        var launch = new PodLaunch(
                job, attempt.byNode(), rank, job.ownerAmong(rules.get().people()), JobFiles.NONE);
        return factory.pod(key.kind, next, launch);
    }

    private void launch(Key key, ProgramSequence.Launch next, Job job, Attempt attempt, Instant now) {
        try {
            api.create(key.jobUid, pod(key, next, job, attempt));
            refusals.remove(key);
        } catch (KubernetesClientException failure) {
            String reason = PodRefusals.causeOf(failure).message();
            refusals.compute(key, (_, last) -> new Refusal(reason, now, last == null ? 1 : last.count + 1));
        }
    }

    private static boolean replaces(JobProgramPod later, JobProgramPod earlier) {
        return later.tries() > earlier.tries()
                && later.source().equals(earlier.source())
                && Key.of(later).equals(Key.of(earlier));
    }

    /** One that failed stays for its log. */
    private void retire(JobProgramPod retired, Instant now) {
        Pod pod = retired.pod();
        ProgramPod program = retired.program();
        boolean gone = cache.health().isGone(retired.allocation().node());
        boolean keep = !gone
                && program.hasStopped()
                && program.outcome(now) instanceof ProgramPod.Failed
                && !program.startedTooLate(now);
        if ((gone || program.hasStopped()) && pod.hasFinalizer(PodReconciler.FINALIZER)) {
            api.removeFinalizer(pod, PodReconciler.FINALIZER);
        }
        if (!keep && !pod.isMarkedForDeletion()) {
            api.delete(pod, null);
        }
    }
}
