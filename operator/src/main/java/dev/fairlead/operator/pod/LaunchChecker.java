package dev.fairlead.operator.pod;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.LaunchRefusal;
import dev.fairlead.api.PodSetSpec;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.JobPod;
import dev.fairlead.operator.cache.Members;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.cache.Workloads;
import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.operator.loop.LaunchCheck;
import dev.fairlead.operator.loop.LaunchCheck.Accepted;
import dev.fairlead.operator.loop.LaunchCheck.Refused;
import dev.fairlead.operator.loop.LaunchCheck.Verdict;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.operator.usage.Run;
import dev.fairlead.translation.NamespaceQuotas;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds out, without making them, whether Kubernetes would accept the pods of a start. It waits for the API server. */
public final class LaunchChecker {
    private static final int PODS_READ_PER_SET = 4;

    private final EarlierRefusals refusals = new EarlierRefusals();
    private final ApiServer server;
    private final PodLauncher launcher;
    private final ProgramReconciler programs;
    private final Pods pods;
    private final Workloads workloads;
    private final Supplier<List<Node>> nodes;

    public LaunchChecker(
            ApiServer server,
            PodLauncher launcher,
            ProgramReconciler programs,
            ClusterCache cache,
            Supplier<List<Node>> nodes) {
        this.nodes = nodes;
        this.server = server;
        this.launcher = launcher;
        this.programs = programs;
        this.pods = cache.pods();
        this.workloads = cache.workloads();
    }

    public Verdict check(LaunchCheck check) {
        LaunchRefusal earlier = refusals.of(check.job()).orElse(null);
        if (earlier != null && !refusals.isForeseeable(check.job(), earlier)) {
            return new Refused(
                    "Its last start failed, so it waits for free nodes or for a release: " + earlier.message);
        }
        Verdict verdict = verdictOn(check, earlier != null);
        if (earlier != null && verdict instanceof Accepted) {
            refusals.notePassedAfter(check.job(), earlier);
        }
        return verdict;
    }

    private Verdict verdictOn(LaunchCheck check, boolean wasRefused) {
        // The cache has dropped the script.
        BatchJob whole = server.read(check.job().resource()).orElse(null);
        if (whole == null) {
            return new Refused("The job has gone.");
        }
        whole.getStatus().id = check.number();
        Job job = Job.of(whole);
        var references = new PodReferences(server, nodesOf(check.attempt().nodes()), wasRefused);
        if (job.workload().isPresent()) {
            return faultOfWaitingPods(job, check.attempt(), wasRefused)
                    .or(() -> faultOfPrologs(job, check.attempt(), references))
                    .<Verdict>map(Refused::new)
                    .orElseGet(() -> new Accepted(List.of(), false));
        }
        DryRun dryRun = new DryRun();
        return launcher.launch(job, check.attempt(), List.of(), (_, pod) -> dryRun.create(pod))
                .map(EndCause::message)
                .or(() -> references.firstMissing(dryRun.made))
                .or(() -> faultOfPrologs(job, check.attempt(), references))
                .<Verdict>map(Refused::new)
                .orElseGet(() -> checkQuota(check, dryRun, !wasRefused));
    }

    /**
     * A workload's pods have been admitted, and its quota counts them already. What they refer to may still be missing,
     * so a few of each pod set are read whole, each against the node that it would have.
     */
    private Optional<String> faultOfWaitingPods(Job job, Attempt attempt, boolean wasRefused) {
        Members members = workloads.membersOf(job);
        List<PodSetSpec> sets = job.workload().orElseThrow().podSets();
        for (int index = 0; index < sets.size(); index++) {
            List<Integer> ranks =
                    attempt.assignment().allocation().ranksOf(sets.get(index).name());
            List<WaitingPod> waiting = members.of(index);
            for (int each = 0; each < Math.min(PODS_READ_PER_SET, Math.min(ranks.size(), waiting.size())); each++) {
                var references = new PodReferences(
                        server, nodesOf(List.of(attempt.nodes().get(ranks.get(each)))), wasRefused);
                Optional<String> fault =
                        server.read(waiting.get(each).pod()).flatMap(pod -> references.firstMissing(List.of(pod)));
                if (fault.isPresent()) {
                    return fault;
                }
            }
        }
        return Optional.empty();
    }

    private Optional<String> faultOfPrologs(Job job, Attempt attempt, PodReferences references) {
        return faultOfPrologs(programs.prologPods(job, attempt), references)
                .map(fault -> "Its prolog could not run. " + fault);
    }

    /** Their pods are in Fairlead's namespace, where no victim frees any quota. */
    private Optional<String> faultOfPrologs(List<Pod> prologs, PodReferences references) {
        List<Pod> made;
        try {
            made = prologs.stream().map(server::dryRunCreate).toList();
        } catch (KubernetesClientException e) {
            return Optional.of(PodRefusals.causeOf(e).message());
        }
        return references.firstMissing(made);
    }

    private List<Node> nodesOf(List<NodeShare> shares) {
        Set<String> names = shares.stream().map(NodeShare::node).collect(Collectors.toSet());
        return nodes.get().stream().filter(node -> names.contains(node.name())).toList();
    }

    /** A job that has been refused gets no credit for its victims, or it could lose the same race for quota for ever. */
    private Verdict checkQuota(LaunchCheck check, DryRun dryRun, boolean countsOnVictims) {
        var quotas = new NamespaceQuotas(server.quotasOf(check.job().namespace()));
        List<Pod> promised = new ArrayList<>();
        List<Run> victims = new ArrayList<>(check.victims());
        for (LaunchCheck ahead : check.ahead()) {
            if (ahead.verdict() instanceof Accepted accepted) {
                promised.addAll(accepted.pods());
                victims.addAll(ahead.victims());
            }
        }
        Optional<String> excess =
                quotas.excess(dryRun.made, promised, countsOnVictims ? livePodsOf(victims) : List.of());
        if (excess.isPresent()) {
            return new Refused("Its pods would be refused, since " + excess.get() + ".");
        }
        boolean needsFreedQuota =
                quotas.excess(dryRun.made, promised, List.of()).isPresent();
        return dryRun.overQuota == null || needsFreedQuota
                ? new Accepted(dryRun.made, needsFreedQuota)
                : new Refused("Its pods would be refused, since they would exceed quota " + dryRun.overQuota + ".");
    }

    private List<Pod> livePodsOf(List<Run> victims) {
        return victims.stream()
                .flatMap(run -> pods.ofJob(run.jobUid()).stream()
                        .filter(pod ->
                                pod.allocation().attempt() == run.attempt().number()))
                .distinct()
                .map(JobPod::pod)
                .filter(pod -> !new PodState(pod).hasStopped())
                .toList();
    }

    /** Quota is the API server's last check, so a pod that fails it has passed all the others. */
    private final class DryRun {
        private static final Pattern OVER_QUOTA = Pattern.compile("exceeded quota: ([^,]+)");

        /** As admission has changed them, where it said. */
        final List<Pod> made = new ArrayList<>();

        @Nullable
        String overQuota;

        void create(Pod pod) {
            try {
                made.add(server.dryRunCreate(pod));
            } catch (KubernetesClientException e) {
                Matcher quota = OVER_QUOTA.matcher(ApiErrors.message(e));
                if (!quota.find()) {
                    throw e;
                }
                overQuota = quota.group(1);
                made.add(pod);
            }
        }
    }
}
