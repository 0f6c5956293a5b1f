package dev.fairlead.operator.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.operator.cache.WaitingPod;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a rule makes of a group's pods.
 *
 * @param owner the one whose suspension and deadline hold for them all
 */
record Group(String kind, String name, @Nullable Owner owner, boolean replacesPods, boolean inWaves, List<Part> parts) {

    /** Some of a group's pods, which need not all exist. */
    sealed interface Part {
        int count();
    }

    /** The pods that are missing will be like these. */
    record Alike(List<WaitingPod> pods, int count) implements Part {}

    /** Nothing is known of the pods that are missing. */
    record Mixed(List<WaitingPod> pods, int count) implements Part {}

    /** None exists yet. If they come {@code later}, none will until the others run. */
    record Absent(String role, Pod template, int count, boolean later) implements Part {
        private static final KubernetesSerialization JSON = new KubernetesSerialization();

        static Absent of(Owner owner, String role, JsonNode template, int count, boolean later) {
            String fault = owner.kind().kind + " " + owner.name() + " has no valid pod template for " + role + ".";
            if (template.at("/spec/containers").isEmpty()) {
                throw Owners.unreadable(fault);
            }
            try {
                PodTemplateSpec read = JSON.convertValue(template, PodTemplateSpec.class);
                Pod pod = new Pod();
                pod.setMetadata(Objects.requireNonNullElseGet(read.getMetadata(), ObjectMeta::new));
                pod.getMetadata().setName("template " + role);
                pod.setSpec(read.getSpec());
                return new Absent(role, pod, count, later);
            } catch (IllegalArgumentException unreadable) {
                throw Owners.unreadable(fault);
            }
        }
    }

    static Group of(Owner owner, boolean inWaves, List<Part> parts) {
        return new Group(owner.kind().kind, owner.name(), owner, true, inWaves, parts);
    }

    /** How many pods must exist before it can start. */
    int size() {
        return Math.clamp(
                parts.stream()
                        .filter(part -> !(part instanceof Absent absent && absent.later()))
                        .mapToLong(Part::count)
                        .sum(),
                0,
                Integer.MAX_VALUE);
    }

    List<Pod> templates() {
        return parts.stream()
                .flatMap(part -> part instanceof Absent absent ? Stream.of(absent.template()) : Stream.empty())
                .toList();
    }
}
