package dev.fairlead.operator.pod;

import dev.fairlead.api.NodeProgram;
import dev.fairlead.operator.lifecycle.ProgramPod;
import dev.fairlead.translation.NodePrograms;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes what the pods of prologs, epilogs and health checks have in common. {@link ProgramPod} reads them. */
public final class ProgramPodBuilder {
    /** The chart's account for programs, which has no rights, except on OpenShift that to be privileged. */
    private static final String SERVICE_ACCOUNT = "fairlead-program";

    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    private ProgramPodBuilder() {}

    /** The variables are taken literally, and beat the container's own, which may refer to them. */
    public static Pod build(
            NodeProgram program,
            String kind,
            String namespace,
            String name,
            String node,
            Map<String, String> variables) {
        Container container = JSON.convertValue(program.container, Container.class);
        container.setName(Objects.requireNonNullElse(container.getName(), kind));
        container.setTerminationMessagePolicy("FallbackToLogsOnError");
        List<EnvVar> env = new ArrayList<>();
        variables.forEach((variable, value) -> env.add(new EnvVar(variable, value.replace("$", "$$"), null)));
        container.getEnv().stream()
                .filter(own -> !variables.containsKey(own.getName()))
                .forEach(env::add);
        container.setEnv(env);
        if (container.getResources() != null) {
            // A limit would be its request too, for which a full node has no room.
            Stream.of("cpu", "memory", "ephemeral-storage")
                    .filter(container.getResources().getLimits()::containsKey)
                    .forEach(limited -> container.getResources().getRequests().put(limited, new Quantity("0")));
        }
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .addToLabels(ProgramPod.ANNOTATION, kind)
                .addToAnnotations(ProgramPod.ANNOTATION, kind)
                .endMetadata()
                .withNewSpec()
                .withNodeName(node)
                .withContainers(container)
                .withVolumes(program.volumes)
                .withHostPID(program.hostPID)
                .withHostIPC(program.hostIPC)
                .withHostNetwork(program.hostNetwork)
                .withRuntimeClassName(program.runtimeClassName)
                .withImagePullSecrets(program.imagePullSecrets)
                .withRestartPolicy("Never")
                .withActiveDeadlineSeconds(NodePrograms.timeout(program).toSeconds())
                .withTerminationGracePeriodSeconds(1L)
                .withServiceAccountName(SERVICE_ACCOUNT)
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .addNewToleration()
                .withOperator("Exists")
                .endToleration()
                .endSpec()
                .build();
    }
}
