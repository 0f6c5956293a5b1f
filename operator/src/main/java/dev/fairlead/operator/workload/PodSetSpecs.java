package dev.fairlead.operator.workload;

import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.operator.cache.PodShapes;
import dev.fairlead.operator.cache.WaitingPod;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sorts a group's pods into sets of like ones. */
final class PodSetSpecs {
    private PodSetSpecs() {}

    static List<PodSetSpec> of(Group group, Function<WaitingPod, PodSetSpec> shapeOf) {
        List<PodSetSpec> sets = new ArrayList<>();
        for (Group.Part part : group.parts()) {
            switch (part) {
                case Group.Mixed(List<WaitingPod> pods, int count) ->
                    tally(pods, count, shapeOf).forEach((shape, found) -> add(sets, shape, found, false));
                case Group.Alike(List<WaitingPod> pods, int count) -> {
                    Map<PodSetSpec, Integer> shapes = tally(pods, count, shapeOf);
                    shapes.merge(shapeOf.apply(pods.getFirst()), Math.max(0, count - pods.size()), Integer::sum);
                    shapes.forEach((shape, found) -> add(sets, shape, found, false));
                }
                case Group.Absent(String role, Pod template, int count, boolean later) ->
                    add(sets, PodShapes.of(template, role), count, later);
            }
        }
        if (sets.size() > WorkloadSpec.MOST_POD_SETS) {
            throw new NotQueuedException(
                    NotQueuedException.Cause.REFUSED,
                    "%s %s has %d different sorts of pod, and the most is %d."
                            .formatted(group.kind(), group.name(), sets.size(), WorkloadSpec.MOST_POD_SETS));
        }
        return sets;
    }

    private static Map<PodSetSpec, Integer> tally(
            List<WaitingPod> pods, int most, Function<WaitingPod, PodSetSpec> shapeOf) {
        Map<PodSetSpec, Integer> shapes = new LinkedHashMap<>();
        pods.stream().limit(most).forEach(pod -> shapes.merge(shapeOf.apply(pod), 1, Integer::sum));
        return shapes;
    }

    private static void add(List<PodSetSpec> sets, PodSetSpec shape, int count, boolean later) {
        Set<String> taken = sets.stream().map(PodSetSpec::name).collect(Collectors.toSet());
        String name = shape.name();
        for (int suffix = 2; taken.contains(name); suffix++) {
            name = shape.name() + "-" + suffix;
        }
        sets.add(shape.with(name, count, later));
    }
}
