package dev.fairlead.cli.submit;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.step.ComponentVariables;
import dev.fairlead.step.ContainerMount;
import dev.fairlead.step.GpuBinding;
import dev.fairlead.step.StepContainer;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The options of a job that only its agent and its steps act on. As in Slurm, they get there as variables. */
final class StepDefaults {
    /** Those in which the components of a heterogeneous job may differ. */
    static final Set<String> OF_A_COMPONENT = Set.of("distribution", "gpu-bind", "overcommit", "tres-bind");

    private StepDefaults() {}

    /** For {@code spec.env}. */
    static Map<String, String> of(JobOptions given) {
        Map<String, String> variables = ofComponent(given.whole());
        for (int place = 0; place < given.components().size(); place++) {
            variables.putAll(ComponentVariables.onlyFor(
                    place, ofComponent(given.components().get(place))));
        }
        SbatchOptions options = given.whole();
        String mounts = options.get("container-mounts").orElse("");
        try {
            if (!ContainerMount.parseList(mounts).isEmpty()) {
                variables.put(ContainerMount.VARIABLE, mounts);
            }
        } catch (InvalidRequestException elsewhere) {
            throw elsewhere.at(options.placeOf("container-mounts"));
        }
        String name = options.get("container-name").orElse("").replaceFirst(":.*", "");
        if (!name.isEmpty()) {
            if (StepContainer.IMAGE_OPTIONS.stream().noneMatch(options::has)) {
                throw new InvalidRequestException("no container outlives its job; give --container-image too")
                        .at(options.placeOf("container-name"));
            }
            variables.put(StepContainer.NAME_VARIABLE, name);
        }
        return variables;
    }

    private static Map<String, String> ofComponent(SbatchOptions options) {
        Map<String, String> variables = new TreeMap<>();
        GpuBinding.of(options).ifPresent(binding -> variables.put(GpuBinding.VARIABLE, "gres/gpu:" + binding));
        options.get("distribution")
                .filter(order -> !order.isEmpty())
                .ifPresent(order -> variables.put("SLURM_DISTRIBUTION", order));
        if (options.has("overcommit")) {
            variables.put("SLURM_OVERCOMMIT", "1");
        }
        return variables;
    }
}
