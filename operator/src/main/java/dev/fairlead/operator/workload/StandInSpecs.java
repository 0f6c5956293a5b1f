package dev.fairlead.operator.workload;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.GroupKey;
import dev.fairlead.operator.cache.Members;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.cache.Workloads;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the spec that a group's stand-in should have, from its pods, its owners and its volumes. */
final class StandInSpecs {
    private static final int KEPT_SECONDS = 300;

    private final ApiServer server;
    private final Workloads workloads;
    private final Pods allPods;

    StandInSpecs(ApiServer server, ClusterCache cache) {
        this.server = server;
        this.workloads = cache.workloads();
        this.allPods = cache.pods();
    }

    /** Empty if their owner is suspended or is being deleted. Throws {@link NotQueuedException}. */
    Optional<BatchJobSpec> of(GroupKey key, List<WaitingPod> pods) {
        List<Pod> sources = new ArrayList<>(pods.stream().map(WaitingPod::pod).toList());
        // A bad annotation is told of before any request is made.
        BatchJobSpec spec = AnnotatedTerms.of(sources);
        Group group = GroupRules.read(key, pods, new Owners(server, key.namespace()), allPods);
        Optional<Owner> owner = Optional.ofNullable(group.owner());
        if (owner.filter(Owner::isStopping).isPresent()) {
            return Optional.empty();
        }
        if (sources.addAll(group.templates())) {
            spec = AnnotatedTerms.of(sources);
        }
        spec.workload = new WorkloadSpec(
                key.group(),
                group.kind(),
                group.name(),
                owner.flatMap(Owner::toSuspend).orElse(null),
                group.replacesPods(),
                group.inWaves(),
                group.size(),
                Members.revisionOf(pods),
                PodSetSpecs.of(group, new Volumes(server, key.namespace())::shapeOf));
        spec.jobName = Objects.requireNonNullElse(spec.jobName, group.name());
        spec.noRequeue = group.replacesPods() ? null : true;
        spec.ttlSecondsAfterFinished = KEPT_SECONDS;
        if (spec.timeLimit == null) {
            spec.timeLimit = deadline(group, sources)
                    .map(seconds -> AnnotatedTerms.limit(new TimeLimit(seconds)))
                    .orElse(null);
        }
        if (!pods.getFirst().group().equals(key)) {
            Optional<Job> parent = workloads.standInOf(pods.getFirst().group());
            if (parent.isPresent()) {
                inherit(spec, parent.get().resource().getSpec());
            }
        }
        return Optional.of(spec);
    }

    /** The pods' own deadlines bound the job only if each has one, and none follows another. */
    private static Optional<Long> deadline(Group group, List<Pod> pods) {
        List<Long> ofPods = pods.stream()
                .map(pod -> pod.getSpec().getActiveDeadlineSeconds())
                .filter(Objects::nonNull)
                .toList();
        Optional<Long> longest = ofPods.size() < pods.size() || group.inWaves()
                ? Optional.empty()
                : ofPods.stream().max(Long::compare);
        return Stream.of(longest, Optional.ofNullable(group.owner()).flatMap(Owner::deadline))
                .flatMap(Optional::stream)
                .filter(seconds -> seconds > 0 && seconds <= Integer.MAX_VALUE)
                .min(Long::compare);
    }

    /** A pod that its group has no rank for runs on the group's terms, which another pod may have stated. */
    private static void inherit(BatchJobSpec spec, BatchJobSpec group) {
        spec.partition = either(spec.partition, group.partition);
        spec.account = either(spec.account, group.account);
        spec.qos = either(spec.qos, group.qos);
        spec.reservation = either(spec.reservation, group.reservation);
        spec.constraint = either(spec.constraint, group.constraint);
        spec.timeLimit = either(spec.timeLimit, group.timeLimit);
        spec.nice = either(spec.nice, group.nice);
    }

    private static <T> @Nullable T either(@Nullable T own, @Nullable T inherited) {
        return own == null ? inherited : own;
    }
}
