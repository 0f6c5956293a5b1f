package dev.fairlead.operator.reconcile;

import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.JobPod;
import dev.fairlead.operator.lifecycle.AdoptedPod;
import dev.fairlead.operator.pod.PodReconciler;
import dev.fairlead.operator.pod.ProgramReconciler;
import dev.fairlead.operator.pod.WorkloadReconciler;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.operator.store.SupersededException;
import dev.fairlead.operator.usage.Checkpoints;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/** What is done twice a second. While nothing changes, none of it makes a request. */
public final class Housekeeping {
    private static final Logger LOG = Logger.getLogger(Housekeeping.class);

    /** How long after a deletion the Operator SDK may still be dealing with it. */
    private static final Duration AFTER_DELETION = Duration.ofMinutes(1);

    private final ClusterCache cache;
    private final Checkpoints checkpoints;
    private final EndedJobs endedJobs;
    private final PodReconciler pods;
    private final WorkloadReconciler workloads;
    private final ProgramReconciler programs;
    private final ReconcileTrigger<BatchJob> trigger;
    private final Map<ResourceID, Instant> deletedNames = new ConcurrentHashMap<>();
    private Set<String> lostNodes = Set.of();

    public Housekeeping(
            ClusterCache cache,
            Checkpoints checkpoints,
            EndedJobs endedJobs,
            PodReconciler pods,
            WorkloadReconciler workloads,
            ProgramReconciler programs,
            ReconcileTrigger<BatchJob> trigger,
            Clock clock) {
        this.trigger = trigger;
        this.cache = cache;
        this.checkpoints = checkpoints;
        this.endedJobs = endedJobs;
        this.pods = pods;
        this.workloads = workloads;
        this.programs = programs;
        cache.jobs().listen((before, after) -> {
            if (before != null && after == null) {
                deletedNames.put(ResourceID.fromResource(before), clock.instant());
            }
        });
    }

    public void run(Instant now) {
        attempt("save the usage checkpoint", () -> checkpoints.saveIfDue(now));
        attempt("save the outcomes of removed jobs", () -> endedJobs.flush(now));
        attempt("look for lost nodes", () -> noticeLostNodes(now));
        attempt("release the pods of prologs and epilogs", () -> programs.retireOrphans(now));
        announceNamesakes(now);
        for (String owner : cache.pods().owners()) {
            if (!cache.jobs().has(owner)) {
                for (JobPod pod : cache.pods().ofJob(owner)) {
                    attempt("release pod " + pod.namespace() + "/" + pod.name(), () -> retireOrphan(pod));
                }
            }
        }
    }

    private void retireOrphan(JobPod pod) {
        if (pod.pod().getMetadata().getAnnotations().containsKey(PodAllocation.ADOPTED_ANNOTATION)) {
            workloads.retireOrphan(new AdoptedPod(pod.pod(), pod.allocation()));
        } else {
            pods.retireOrphan(pod);
        }
    }

    private void announceNamesakes(Instant now) {
        deletedNames.forEach((name, since) -> {
            BatchJob namesake = cache.jobs().find(name.getNamespace().orElse(null), name.getName());
            if (namesake != null && namesake.getStatus().id == null) {
                trigger.announce(namesake);
            } else if (now.isAfter(since.plus(AFTER_DELETION))) {
                deletedNames.remove(name, since);
            }
        });
    }

    /** A node is lost through the passing of time, which no watch reports. */
    private void noticeLostNodes(Instant now) {
        Set<String> lost = cache.nodes().all().stream()
                .map(node -> node.getMetadata().getName())
                .filter(node -> cache.health().loss(node, now).isPresent())
                .collect(toSet());
        lost.stream().filter(node -> !lostNodes.contains(node)).forEach(cache::enqueueJobsOn);
        lostNodes = lost;
    }

    private static void attempt(String what, Runnable task) {
        try {
            task.run();
        } catch (SupersededException fatal) {
            throw fatal;
        } catch (RuntimeException e) {
            LOG.warnf("Could not %s, and will try again: %s", what, e.toString());
        }
    }
}
