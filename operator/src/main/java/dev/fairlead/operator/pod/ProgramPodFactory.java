package dev.fairlead.operator.pod;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.cache.JobProgramPod;
import dev.fairlead.operator.lifecycle.ProgramKind;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Makes the pod of a prolog or an epilog. Nothing of the job's template goes into it, and of its spec only short texts. */
record ProgramPodFactory(String namespace) {
    private static final int LONGEST_VALUE = 1024;

    Pod pod(ProgramKind kind, ProgramSequence.Launch next, PodLaunch launch) {
        PodAllocation onNode = PodFactory.allocation(launch);
        PodAllocation allocation = forOneContainer(onNode);
        Pod pod = ProgramPodBuilder.build(
                next.sourced().program(),
                kind.word(),
                namespace,
                JobProgramPod.name(kind, allocation, next.sourced().source(), next.tries()),
                allocation.node(),
                variables(kind, launch, onNode.cards()));
        pod.getMetadata().getLabels().put(Fairlead.JOB_ID_LABEL, Long.toString(launch.jobId()));
        pod.getMetadata().getAnnotations().put(PodAllocation.ANNOTATION, allocation.toAnnotation());
        pod.getMetadata()
                .getAnnotations()
                .put(JobProgramPod.JOB_NAMESPACE, launch.job().namespace());
        pod.addFinalizer(PodReconciler.FINALIZER);
        if (next.withCards() && !allocation.cards().isEmpty()) {
            askFor(allocation.cards(), pod.getSpec().getContainers().getFirst());
        }
        return pod;
    }

    /**
     * A workload's pods on a node may hold cards in several modes, or be the MPS clients of several cards, which one
     * container cannot. Whole cards come first, and then shards.
     */
    private static PodAllocation forOneContainer(PodAllocation all) {
        GpuMode mode = modeOf(all.cards());
        List<CardGrant> cards = all.cards().stream()
                .filter(card -> card.mode() == mode)
                .limit(mode == GpuMode.MPS ? 1 : Integer.MAX_VALUE)
                .toList();
        return new PodAllocation(
                all.job(), all.jobUid(), all.jobId(), all.attempt(), all.rank(), all.pods(), all.node(), cards);
    }

    private static GpuMode modeOf(List<CardGrant> cards) {
        return cards.stream()
                .map(CardGrant::mode)
                .min(Comparator.naturalOrder())
                .orElse(GpuMode.WHOLE);
    }

    /** The device plugin hands over the cards of the annotation, as it does to the job's own pod. */
    private static void askFor(List<CardGrant> cards, Container container) {
        var count = new Quantity(
                Integer.toString(cards.stream().mapToInt(CardGrant::count).sum()));
        container.setResources(Objects.requireNonNullElseGet(container.getResources(), ResourceRequirements::new)
                .edit()
                .addToLimits(cards.getFirst().mode().resource(), count)
                .build());
    }

    private static Map<String, String> variables(ProgramKind kind, PodLaunch launch, List<CardGrant> cards) {
        Map<String, String> variables = new LinkedHashMap<>(JobEnvironment.ofProgram(launch));
        variables.put("SLURM_SCRIPT_CONTEXT", kind.word() + "_slurmd");
        if (!cards.isEmpty()) {
            variables.put("FAIRLEAD_GPU_MODE", modeOf(cards).gres());
            variables.put(
                    "FAIRLEAD_GPU_UUIDS", cards.stream().map(CardGrant::uuid).collect(joining(",")));
        }
        variables.replaceAll((_, value) -> sanitized(value));
        return variables;
    }

    /** A container cannot be started with a NUL or a very long value, which would let a user drain the node. */
    private static String sanitized(String value) {
        return value.codePoints()
                .limit(LONGEST_VALUE)
                .map(letter -> Character.isISOControl(letter) ? ' ' : letter)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
