package dev.fairlead.operator.pod;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.NodeGrant;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.translation.JobFiles;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.job.AttemptCodec;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PodFactoryTest {
    /** A pod has no submit host, directory or uid of its owner's, and the cluster has another name. */
    private static final List<String> NOT_COMPARED =
            List.of("SLURM_SUBMIT_HOST", "SLURM_SUBMIT_DIR", "SLURM_JOB_UID", "SLURM_JOB_GID", "SLURM_CLUSTER_NAME");

    private static final String PLAIN = "spec: {containers: [{name: job}]}";

    /** What a real Slurm 22.05 allocated for these arguments, and what it told the batch script. */
    record Recorded(String args, String spec, List<NodeGrant> nodes, Map<String, String> environment) {
        @Override
        public String toString() {
            return args;
        }
    }

    static List<Recorded> recordings() throws IOException {
        try (var json = PodFactoryTest.class.getResourceAsStream("/slurm-environments.json")) {
            return new ObjectMapper().readValue(json, new TypeReference<>() {});
        }
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void theFirstPodIsToldWhatSlurmTellsABatchScript(Recorded slurm) {
        Map<String, String> expected = new HashMap<>(slurm.environment);
        long id = Long.parseLong(expected.getOrDefault("SLURM_ARRAY_JOB_ID", expected.get("SLURM_JOB_ID")));
        // Slurm gives an array's own number to its last task, and Fairlead to its first.
        expected.put("SLURM_JOB_ID", Long.toString(id));
        expected.put("SLURM_JOBID", Long.toString(id));

        Pod pod = pod("j", id, "script: x, jobName: job.sh, " + slurm.spec, PLAIN, slurm.nodes);

        Map<String, String> actual = environment(pod.getSpec().getContainers().getFirst());
        actual.keySet().removeIf(name -> !name.startsWith("SLURM"));
        NOT_COMPARED.forEach(actual::remove);
        NOT_COMPARED.forEach(expected::remove);
        assertThat(actual).isEqualTo(expected);
    }

    @Test
    void noContainerCanAskForOtherCardsThroughItsVariables() {
        String greedy = "env: [{name: NVIDIA_VISIBLE_DEVICES, value: all}]";
        String template =
                "spec: {initContainers: [{name: first, %1$s}], containers: [{name: job, %1$s}, {name: side, %1$s}]}"
                        .formatted(greedy);

        Pod pod = pod(
                "j",
                1,
                "script: x, env: {CUDA_MPS_ACTIVE_THREAD_PERCENTAGE: '100'}",
                template,
                List.of(node("n", "GPU-0")));

        assertThat(environment(pod.getSpec().getContainers().getFirst()))
                .doesNotContainKeys("NVIDIA_VISIBLE_DEVICES", "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE");
        assertThat(List.of(
                        pod.getSpec().getContainers().getLast(),
                        pod.getSpec().getInitContainers().getFirst()))
                .allSatisfy(other -> assertThat(environment(other)).containsEntry("NVIDIA_VISIBLE_DEVICES", "void"));
    }

    @Test
    void aConfigMapCannotNameOtherCardsEither() {
        String template = "spec: {containers: [{name: job, envFrom: [{configMapRef: {name: mine}}]}]}";

        Pod pod = pod("j", 1, "script: x", template, List.of(node("n", "GPU-0")));

        assertThat(environment(pod.getSpec().getContainers().getFirst()))
                .containsEntry("NVIDIA_VISIBLE_DEVICES", "void");
    }

    @Test
    void aCardOfNvidiasPluginIsRequestedByCount() {
        Pod pod = pod("j", 1, "script: x", PLAIN, List.of(node("n", "nvidia.com/gpu-0")));

        assertThat(pod.getSpec().getContainers().getFirst().getResources().getLimits())
                .containsOnlyKeys("cpu", "nvidia.com/gpu");
        assertThat(PodAllocation.of(pod).orElseThrow().cards()).isEmpty();
    }

    @Test
    void autoscalersAreToldToLeaveAJobAlone() {
        assertThat(pod("j", 1, "script: x", PLAIN, List.of(node("n", "GPU-0")))
                        .getMetadata()
                        .getAnnotations())
                .containsEntry("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")
                .containsEntry("karpenter.sh/do-not-disrupt", "true");
    }

    @Test
    void longAndDottedNamesStillMakeAValidPod() {
        Pod pod = pod(
                "a".repeat(56) + "." + "b".repeat(100),
                12,
                "script: x",
                PLAIN,
                List.of(node("ip-10-0-0-1.ec2.internal", "GPU-0")));

        assertThat(pod.getMetadata().getName()).isEqualTo("a".repeat(56) + "-12-1-0");
        assertThat(pod.getMetadata().getLabels().values()).allMatch(value -> value.length() <= 63);
        assertThat(pod.getSpec().getHostname()).isEqualTo("ip-10-0-0-1");
        assertThat(pod.getSpec().getHostAliases().getFirst().getHostnames())
                .containsExactly("ip-10-0-0-1.ec2.internal");
    }

    private static NodeGrant node(String name, String uuid) {
        NodeGrant node = new NodeGrant();
        node.name = name;
        node.cards = List.of(new CardGrant(0, uuid, "h100", GpuMode.WHOLE, 1, 1));
        return node;
    }

    private static Pod pod(String name, long id, String spec, String template, List<NodeGrant> nodes) {
        BatchJob job = Serialization.unmarshal("""
                metadata: {name: %s, namespace: lab, uid: u, creationTimestamp: "2030-01-01T00:00:00Z"}
                spec: {%s}
                status: {id: %d, user: alice, account: physics}
                """.formatted(name, spec, id), BatchJob.class);
        JobAttempt attempt = new JobAttempt();
        attempt.number = 1;
        attempt.scheduledTime = "2030-01-01T00:00:00Z";
        attempt.task = job.getSpec().array == null ? null : Integer.valueOf(0);
        attempt.partition = "main";
        attempt.qos = "normal";
        attempt.nodes = nodes;
        return new PodFactory("agent", "Never", List.of())
                .pod(
                        new PodLaunch(Job.of(job), AttemptCodec.read(attempt), 0, null, JobFiles.NONE),
                        Serialization.unmarshal(template, PodTemplateSpec.class),
                        List.of(JobReader.request(job).resolve(ResourceRules.DEFAULT)));
    }

    private static Map<String, String> environment(Container container) {
        return container.getEnv().stream()
                .collect(toMap(EnvVar::getName, EnvVar::getValue, (_, last) -> last, HashMap::new));
    }
}
