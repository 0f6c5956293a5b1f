package dev.fairlead.operator.cache;

import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.WorkloadAnnotations;
import dev.fairlead.api.WorkloadSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The waiting pods of a stand-in at one moment, sorted into its pod sets. */
public final class Members {
    private final WorkloadSpec workload;
    private final List<WaitingPod> all;
    private final List<List<WaitingPod>> bySet = new ArrayList<>();
    private final List<WaitingPod> misfits = new ArrayList<>();

    public Members(WorkloadSpec workload, Collection<WaitingPod> pods) {
        this.workload = workload;
        this.all = pods.stream().sorted(WaitingPod.RANK_ORDER).toList();
        workload.podSets().forEach(_ -> bySet.add(new ArrayList<>()));
        all.stream()
                .filter(pod -> pod.gate().isEmpty())
                .forEach(pod -> podSetFor(pod).map(bySet::get).orElse(misfits).add(pod));
    }

    /** A hash of the terms that the pods without a gate state between them. */
    public static String revisionOf(List<WaitingPod> pods) {
        SortedSet<String> terms = new TreeSet<>();
        for (WaitingPod pod : pods) {
            if (pod.gate().isEmpty()) {
                for (String name : WorkloadAnnotations.OF_GROUP) {
                    pod.annotation(name).ifPresent(value -> terms.add(name + "=" + value));
                }
                TopologyAnnotations.requiredOfGroup(pod.pod().getMetadata().getAnnotations())
                        .ifPresent(level -> terms.add(TopologyAnnotations.KUEUE_REQUIRED + "=" + level));
            }
        }
        return Digest.of(String.join("\n", terms));
    }

    /** Those with a scheduling gate and those that fit no pod set are among them. */
    public List<WaitingPod> all() {
        return all;
    }

    /** The pods that can take ranks of the pod set with this index, in the order of ranks. They may outnumber those. */
    public List<WaitingPod> of(int podSet) {
        return bySet.get(podSet);
    }

    /** The pods without a gate that fit none of the pod sets. */
    public List<WaitingPod> misfits() {
        return misfits;
    }

    /** Why an attempt could not start with these pods, in a sentence; empty if the group is complete. */
    public Optional<String> lack() {
        int present = 0;
        String shortage = "";
        for (int index = 0; index < bySet.size(); index++) {
            PodSetSpec set = workload.podSets().get(index);
            int found = Math.min(of(index).size(), set.count());
            if (!set.later()) {
                present += found;
                if (found < set.count() && shortage.isEmpty()) {
                    shortage =
                            bySet.size() == 1 ? "." : ": it lacks " + (set.count() - found) + " of " + set.name() + ".";
                }
            }
        }
        if (shortage.isEmpty() && present >= workload.size()) {
            // The stand-in is about to be replaced, and must not start on terms that no longer hold.
            return workload.revision().isEmpty() || workload.revision().equals(revisionOf(all))
                    ? Optional.empty()
                    : Optional.of("The annotations of its pods have changed.");
        }
        return Optional.of("%s %s has %d of the %d pods that it needs%s %s"
                .formatted(
                        workload.kind(),
                        workload.name(),
                        present,
                        workload.size(),
                        shortage.isEmpty() ? "." : shortage,
                        advice()));
    }

    private String advice() {
        return all.stream()
                .flatMap(pod ->
                        pod.gate().map(gate -> "Pod " + pod.name() + " has the scheduling gate " + gate + ".").stream())
                .findFirst()
                .orElse("Only pods with schedulerName: fairlead count.");
    }

    /** Of the sets that it fits, the one that was made for pods most like it, and that still has a rank for it. */
    private Optional<Integer> podSetFor(WaitingPod pod) {
        List<PodSetSpec> sets = workload.podSets();
        return IntStream.range(0, sets.size())
                .filter(index -> pod.fits(sets.get(index)))
                .boxed()
                .min(Comparator.comparing((Integer index) ->
                                !sets.get(index).requests().equals(pod.shape().requests()))
                        .thenComparingInt(index -> -sets.get(index).claims().size())
                        .thenComparing(index ->
                                sets.get(index).onePerNode() != pod.shape().onePerNode())
                        .thenComparingLong(index -> sets.get(index).graceSeconds())
                        .thenComparing(
                                index -> of(index).size() >= sets.get(index).count())
                        .thenComparingInt(
                                index -> -sets.get(index).tolerations().size()));
    }
}
