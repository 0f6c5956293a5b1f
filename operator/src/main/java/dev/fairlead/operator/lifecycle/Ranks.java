package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.EndReason;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which of a workload's pods has each rank of an attempt, and which of those that wait can have one. */
public final class Ranks {
    /** Of two live pods, which only a former leader's late write can leave, the one that is further along keeps the rank. */
    private static final Comparator<AdoptedPod> PRECEDENCE = Comparator.comparing(AdoptedPod::isLive)
            .thenComparing(pod -> pod.isLive() && pod.isBound())
            .thenComparing(AdoptedPod::adopted)
            .thenComparing(AdoptedPod::created)
            .thenComparingInt(pod -> pod.pod().getFinalizers().size())
            .thenComparing(AdoptedPod::name);

    /** A pod and its rank. {@code together} counts the pods that must be bound with each other, this one included. */
    public record Adoption(Pod pod, PodSetSpec podSet, int rank, int together) {}

    private final Attempt attempt;
    private final Map<String, List<Pod>> waiting;
    private final Map<String, PodSetSpec> podSets;
    private final Map<Integer, AdoptedPod> holders = new TreeMap<>();

    public Ranks(WorkloadSpec workload, Attempt attempt, WorkloadPods pods) {
        this.attempt = attempt;
        this.waiting = pods.waiting();
        this.podSets = workload.podSets().stream()
                .collect(Collectors.toMap(PodSetSpec::name, set -> set, (first, _) -> first));
        for (AdoptedPod pod : pods.of(attempt)) {
            holders.merge(pod.allocation().rank(), pod, BinaryOperator.maxBy(PRECEDENCE));
        }
    }

    /** Whether the pod has its rank, or was the last to have it. */
    public boolean isHolder(AdoptedPod pod) {
        AdoptedPod holder = holders.get(pod.allocation().rank());
        return holder != null && holder.name().equals(pod.name());
    }

    /**
     * Whether a stopped pod is still needed, to say how the group has ended. One that has been deleted must make way for
     * its namesake, unless it had ended by itself and the rest are on their way out too.
     */
    public boolean isNeeded(AdoptedPod pod) {
        if (!isHolder(pod) || !pod.pod().isMarkedForDeletion()) {
            return isHolder(pod);
        }
        return pod.outcome().reason() != EndReason.PODS_DELETED
                && holders().anyMatch(AdoptedPod::isLive)
                && holders().allMatch(other -> other.pod().isMarkedForDeletion() || !other.isLive());
    }

    /** Until the attempt runs, these are all the pods that it needs to start, or none. */
    public List<Adoption> adoptions() {
        List<Integer> open = open();
        List<Adoption> found = match(open);
        return attempt.start().isPresent() || found.size() == open.size() ? found : List.of();
    }

    /** Whether a rank has no pod, and none waits for it. Before the attempt runs, only the first pod sets count. */
    boolean lacksPods() {
        List<Integer> open = open();
        return match(open).size() < open.size();
    }

    /** In the order of their ranks. */
    Stream<AdoptedPod> holders() {
        return holders.values().stream();
    }

    boolean hasEachAHolder() {
        return holders.size() == attempt.nodes().size();
    }

    private List<Adoption> match(List<Integer> open) {
        int together = attempt.start().isPresent() ? 1 : (int) usable().count();
        Map<String, Iterator<Pod>> candidates = new HashMap<>();
        waiting.forEach((set, pods) -> candidates.put(set, pods.iterator()));
        List<Adoption> found = new ArrayList<>();
        for (int rank : open) {
            Iterator<Pod> pods = candidates.get(podSetOf(rank).name());
            if (pods != null && pods.hasNext()) {
                found.add(new Adoption(pods.next(), podSetOf(rank), rank, together));
            }
        }
        return found;
    }

    /** A failed pod is the first to be replaced, so that a failure which was made good does not become the outcome. */
    private List<Integer> open() {
        return usable().filter(
                        rank -> !holders.containsKey(rank) || !holders.get(rank).isLive())
                .sorted(Comparator.comparingInt(this::replacementOrder))
                .toList();
    }

    private int replacementOrder(int rank) {
        AdoptedPod last = holders.get(rank);
        return last == null ? 1 : last.outcome().event() == Event.SUCCEEDED ? 2 : 0;
    }

    private Stream<Integer> usable() {
        return IntStream.range(0, attempt.nodes().size())
                .filter(rank -> attempt.start().isPresent() || !podSetOf(rank).later())
                .boxed();
    }

    private PodSetSpec podSetOf(int rank) {
        return Objects.requireNonNull(podSets.get(attempt.nodes().get(rank).podSet()));
    }
}
