package dev.fairlead.operator.pod;

import static java.util.stream.Collectors.toSet;

import dev.fairlead.cluster.Topology;
import dev.fairlead.operator.cache.JobPod;
import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.policy.Partition;
import dev.fairlead.request.Demand;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Request;
import dev.fairlead.request.TopologyRequest;
import dev.fairlead.translation.Components;
import dev.fairlead.translation.JobFiles;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the pods of an attempt from its job, under the policy that is in force. */
public final class PodLauncher {
    private final PodApi api;
    private final PodFactory factory;
    private final Supplier<Rulebook> rules;
    private final Function<String, Map<String, String>> nodeLabels;

    public PodLauncher(
            PodApi api,
            PodFactory factory,
            Supplier<Rulebook> rules,
            Function<String, Map<String, String>> nodeLabels) {
        this.api = api;
        this.factory = factory;
        this.rules = rules;
        this.nodeLabels = nodeLabels;
    }

    /** Creates the pods that the gang lacks, or says why it could not. */
    Optional<EndCause> launch(Job job, Attempt attempt, List<JobPod> gang) {
        return launch(job, attempt, gang, api::create);
    }

    /** Hands the pods that the gang lacks to {@code create}, with their job's uid. */
    Optional<EndCause> launch(Job whole, Attempt attempt, List<JobPod> gang, BiConsumer<String, Pod> create) {
        Job job = whole.variantOf(attempt.taskIndex());
        Set<Integer> existing =
                gang.stream().map(pod -> pod.allocation().rank()).collect(toSet());
        String name = attempt.assignment().partition();
        try {
            Rulebook rulebook = rules.get();
            Partition partition = rulebook.policy().partitions().get(name);
            if (partition == null) {
                return Optional.of(EndCause.passingRefusal("Partition " + name + " has gone.", null));
            }
            List<PodTemplateSpec> templates = new ArrayList<>();
            List<Demand> demands = new ArrayList<>();
            for (Request component : Components.requests(job.resource())) {
                templates.add(JobReader.template(job.resource(), name, rulebook, component));
                addPullSecrets(job, attempt, templates.getLast().getSpec());
                // Without levels its segments were ignored, and its program must not be told that it has any.
                Request placed = rulebook.policy().topology().isFlat()
                        ? component.withTopology(TopologyRequest.NONE)
                        : component;
                demands.add(placed.resolve(partition.resources()));
            }
            JobFiles files = JobFiles.of(job.resource(), name, rulebook);
            for (int rank = 0; rank < attempt.nodes().size(); rank++) {
                if (!existing.contains(rank)) {
                    List<String> domains = domainsOf(attempt.nodes().get(rank).node(), rulebook);
                    var launch = new PodLaunch(job, attempt, rank, job.ownerAmong(rulebook.people()), files, domains);
                    create.accept(job.uid(), factory.pod(launch, templates.get(launch.component()), demands));
                }
            }
            return Optional.empty();
        } catch (InvalidRequestException policyChanged) {
            return Optional.of(EndCause.passingRefusal(Objects.toString(policyChanged.getMessage()), null));
        } catch (KubernetesClientException failure) {
            return Optional.of(PodRefusals.causeOf(failure));
        }
    }

    private List<String> domainsOf(String node, Rulebook rulebook) {
        Topology topology = rulebook.policy().topology();
        return topology.isFlat()
                ? List.of()
                : topology.pathOf(nodeLabels.apply(node)).stream()
                        .filter(domain -> !domain.isEmpty())
                        .toList();
    }

    /** Kubernetes gives a pod the pull Secrets of its ServiceAccount only if it names none, so those are named too. */
    private void addPullSecrets(Job job, Attempt attempt, PodSpec pod) {
        boolean usesAgent = job.isScript() || attempt.nodes().size() > 1;
        if (!usesAgent || factory.agentPullSecrets().isEmpty()) {
            return;
        }
        List<LocalObjectReference> own = pod.getImagePullSecrets().isEmpty()
                ? api.serviceAccountsPullSecrets(job.namespace(), pod)
                : pod.getImagePullSecrets();
        pod.setImagePullSecrets(
                Stream.concat(own.stream(), factory.agentPullSecrets().stream().map(LocalObjectReference::new))
                        .distinct()
                        .toList());
    }
}
