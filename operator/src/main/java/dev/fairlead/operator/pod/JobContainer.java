package dev.fairlead.operator.pod;

import dev.fairlead.api.GpuMode;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.request.Demand;
import dev.fairlead.step.StepContainer;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Turns a template's first container into the job's: what it runs, what it is given, and what it is told. */
final class JobContainer {
    /** In a job with less memory than this, the agent's own would be felt, and is allowed on top. */
    private static final long AGENT_ROOM_MIB = 256;

    /** A pod's own variables override those of a device plugin, so these must not come from a user. */
    private static final Pattern GPU_VARIABLE = Pattern.compile("(NVIDIA|CUDA)_VISIBLE_DEVICES|CUDA_MPS_.*");

    private JobContainer() {}

    static void fill(Container container, PodLaunch launch, List<Demand> demands) {
        container.setCommand(launch.job().isScript() ? List.of(AgentParts.LAUNCHER, "run") : launch.spec().command);
        if (!launch.job().isScript() && launch.spec().workingDirectory != null) {
            container.setWorkingDir(launch.spec().workingDirectory);
        }
        container.setArgs(List.of());
        container.setResources(resources(container, launch.node()));
        if (launch.job().isScript()
                && launch.node().memoryMiB() > 0
                && launch.node().memoryMiB() < AGENT_ROOM_MIB) {
            container
                    .getResources()
                    .getLimits()
                    .put("memory", new Quantity((launch.node().memoryMiB() + AGENT_ROOM_MIB / 2) + "Mi"));
        }

        // Those that a template's own variables may refer to, as $(NAME), must come before them.
        Map<String, String> slurm = JobEnvironment.slurm(launch, demands);
        Map<String, EnvVar> variables = new LinkedHashMap<>();
        slurm.forEach((name, value) -> variables.put(name, literal(name, value)));
        JobEnvironment.defaults(launch).forEach((name, value) -> variables.put(name, literal(name, value)));
        // These would override a ConfigMap's or a Secret's, which cannot be read here.
        if (!launch.job().isScript() && container.getEnvFrom().isEmpty()) {
            JobEnvironment.threadPools(launch).forEach((name, value) -> variables.put(name, literal(name, value)));
        }
        if (launch.job().isScript() && container.getImage() != null) {
            variables.put(StepContainer.IMAGE_VARIABLE, literal(StepContainer.IMAGE_VARIABLE, container.getImage()));
        }
        List<EnvVar> users = new ArrayList<>(container.getEnv());
        launch.spec().env.forEach((name, value) -> users.add(literal(name, value)));
        users.stream()
                .filter(variable -> !slurm.containsKey(variable.getName()) && !isGpuVariable(variable))
                .forEach(variable -> variables.put(variable.getName(), variable));
        container.setEnv(new ArrayList<>(variables.values()));
        List<Grant> cards = launch.node().cards();
        if (cards.isEmpty()) {
            hideGpus(container);
        } else if (!container.getEnvFrom().isEmpty() && cards.getFirst().delivery() instanceof CardDelivery.ByUuid) {
            // A ConfigMap's or Secret's variables would override the plugin's, and only one set here overrides those.
            // The plugin sees this, and hands over the devices and libraries itself in place of NVIDIA's runtime.
            container.getEnv().add(literal("NVIDIA_VISIBLE_DEVICES", "void"));
        }
    }

    /** CUDA's images set NVIDIA_VISIBLE_DEVICES=all, for which NVIDIA's runtime would hand over every card. */
    static void hideGpus(Container container) {
        List<EnvVar> variables = new ArrayList<>(container.getEnv());
        variables.removeIf(JobContainer::isGpuVariable);
        variables.add(literal("NVIDIA_VISIBLE_DEVICES", "void"));
        variables.add(literal("CUDA_VISIBLE_DEVICES", ""));
        container.setEnv(variables);
    }

    /** Limits equal requests, as Slurm confines a job to its share; a static CPU manager then pins it. */
    private static ResourceRequirements resources(Container container, NodeShare node) {
        Map<String, Quantity> given = new LinkedHashMap<>();
        given.put("cpu", new Quantity(Integer.toString(node.cpus())));
        if (node.memoryMiB() > 0) {
            given.put("memory", new Quantity(node.memoryMiB() + "Mi"));
        }
        if (!node.cards().isEmpty()) {
            Grant first = node.cards().getFirst();
            int count = node.cards().stream().mapToInt(Grant::count).sum();
            String resource = switch (first.delivery()) {
                case CardDelivery.ByUuid _ ->
                    GpuMode.valueOf(first.mode().name()).resource();
                case CardDelivery.ByCount _ -> NvidiaPlugin.RESOURCE;
            };
            given.put(resource, new Quantity(Integer.toString(count)));
        }
        return Objects.requireNonNullElseGet(container.getResources(), ResourceRequirements::new)
                .edit()
                .addToRequests(given)
                .addToLimits(given)
                .build();
    }

    private static boolean isGpuVariable(EnvVar variable) {
        return GPU_VARIABLE.matcher(Objects.toString(variable.getName())).matches();
    }

    /** Kubernetes would expand $(NAME) in a value. */
    private static EnvVar literal(String name, String value) {
        return new EnvVar(name, value.replace("$", "$$"), null);
    }
}
