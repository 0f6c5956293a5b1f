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
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.step.BatchVariables;
import dev.fairlead.step.Briefing;
import dev.fairlead.step.GzippedText;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.Step;
import dev.fairlead.step.StepBook;
import dev.fairlead.step.StepRequest;
import dev.fairlead.step.TaskVariables;
import dev.fairlead.step.ThreadPools;
import dev.fairlead.step.Variables;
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
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PodFactoryTest {
    /** A pod has no submit host, directory or uid of its owner's, and the cluster has another name. */
    private static final List<String> NOT_COMPARED =
            List.of("SLURM_SUBMIT_HOST", "SLURM_SUBMIT_DIR", "SLURM_JOB_UID", "SLURM_JOB_GID", "SLURM_CLUSTER_NAME");

    private static final Pattern NOT_COMPARED_WITH_2411 = Pattern.compile(String.join(
            "|",
            // These have other values, or come from the kubelet or the agent; JobEnvironmentTest in e2e sees them.
            "TMPDIR|HOSTNAME|SLURM_(CONF|JOB_END_TIME|TASK_PID|UMASK|LAUNCH_NODE_IPADDR|SRUN_COMM_.*|STEP_LAUNCHER_PORT)",
            // Slurm leaves these out too where it finds its cards through NVML.
            "ROCR_VISIBLE_DEVICES|ZE_AFFINITY_MASK",
            // Slurm 22.05 set the first, and the others are Fairlead's own.
            "SLURM_GPUS_PER_TASK|FAIRLEAD_.*|MASTER_.*|NODE_RANK|NVIDIA_VISIBLE_DEVICES",
            String.join("|", ThreadPools.NAMES)));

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

        Pod pod = pod("j", id, "script: x, jobName: job.sh, " + slurm.spec, PLAIN, slurm.nodes);

        Map<String, String> actual = environment(pod.getSpec().getContainers().getFirst());
        actual.keySet().removeIf(name -> !name.startsWith("SLURM"));
        NOT_COMPARED.forEach(actual::remove);
        NOT_COMPARED.forEach(expected::remove);
        assertThat(actual).containsAllEntriesOf(expected);
    }

    /** What Slurm 24.11 told a batch script, and what it told the tasks of a plain srun besides or instead. */
    record Recorded2411(
            String args,
            String spec,
            List<NodeGrant> nodes,
            Map<String, String> script,
            List<Map<String, String>> tasks) {
        @Override
        public String toString() {
            return args;
        }
    }

    static List<Recorded2411> recordings2411() throws IOException {
        try (var json = PodFactoryTest.class.getResourceAsStream("/slurm-24.11-environments.json")) {
            return new ObjectMapper().readValue(json, new TypeReference<>() {});
        }
    }

    @ParameterizedTest
    @MethodSource("recordings2411")
    void aScriptAndItsTasksAreToldAllThatSlurmTellsThem(Recorded2411 slurm) {
        long id = Long.parseLong(slurm.script.get("SLURM_JOB_ID"));
        List<Pod> pods = IntStream.range(0, slurm.nodes.size())
                .mapToObj(rank -> pod("j", id, "script: x, " + slurm.spec, PLAIN, slurm.nodes, rank))
                .toList();
        Map<String, String> script = Variables.merge(
                withCards(pods.getFirst(), slurm),
                slurm.args.contains("NONE") ? Map.of("SLURM_EXPORT_ENV", "NONE") : Map.of());
        BatchVariables.addTo(script, Instant.ofEpochSecond(Long.parseLong(slurm.script.get("SLURM_JOB_START_TIME"))));

        assertThat(compared(script)).isEqualTo(compared(slurm.script));
        assertThat(script).containsKeys("TMPDIR", "SLURM_CONF", "SLURM_JOB_END_TIME");

        List<JobNode> nodes = briefing(pods.getFirst()).nodes();
        StepRequest request = StepRequest.of(SbatchOptions.parse(""), script, nodes, _ -> {});
        List<Step> step = new StepBook(nodes).open(List.of(request)).orElseThrow();
        for (int task = 0; task < slurm.tasks.size(); task++) {
            Map<String, String> expected = new HashMap<>(slurm.script);
            expected.putAll(slurm.tasks.get(task));
            Pod pod = pods.get(Integer.parseInt(expected.get("SLURM_NODEID")));
            var variables = new TaskVariables(step, briefing(pod), script, withCards(pod, slurm));

            assertThat(compared(variables.of(task))).isEqualTo(compared(expected));
        }
    }

    private static Map<String, String> compared(Map<String, String> variables) {
        Map<String, String> rest = new TreeMap<>(variables);
        rest.keySet()
                .removeIf(name -> NOT_COMPARED.contains(name)
                        || NOT_COMPARED_WITH_2411.matcher(name).matches());
        rest.values().removeIf(String::isEmpty);
        return rest;
    }

    /** With what the device plugin adds. */
    private static Map<String, String> withCards(Pod pod, Recorded2411 slurm) {
        Map<String, String> variables =
                environment(pod.getSpec().getContainers().getFirst());
        variables.put("CUDA_VISIBLE_DEVICES", slurm.script.getOrDefault("CUDA_VISIBLE_DEVICES", ""));
        return variables;
    }

    private static Briefing briefing(Pod pod) {
        return Briefing.parse(pod.getMetadata().getAnnotations().get("fairlead.dev/briefing"));
    }

    @Test
    void theEndTimeFollowsFromTheLimitAndForAScriptFromItsOwnStart() {
        Map<String, String> variables = environment(pod("j", 1, "script: x", PLAIN, List.of(node("n", "GPU-0")))
                .getSpec()
                .getContainers()
                .getFirst());
        long created = Instant.parse("2030-01-01T00:00:00Z").getEpochSecond();
        assertThat(variables).containsEntry("SLURM_JOB_END_TIME", Long.toString(created + 3600));

        BatchVariables.addTo(variables, Instant.ofEpochSecond(created + 20));

        assertThat(variables).containsEntry("SLURM_JOB_END_TIME", Long.toString(created + 3620));
    }

    @Test
    void aCommandsThreadPoolsAreSizedToItUnlessItSaysOtherwise() {
        NodeGrant node = node("n", "GPU-0");
        node.cpus = 8;
        node.tasks = 2;
        Function<String, Map<String, String>> under =
                template -> environment(pod("j", 1, "command: [x], env: {GOMAXPROCS: '7'}", template, List.of(node))
                        .getSpec()
                        .getContainers()
                        .getFirst());

        assertThat(under.apply(PLAIN)).containsEntry("OMP_NUM_THREADS", "4").containsEntry("GOMAXPROCS", "7");
        assertThat(under.apply("spec: {containers: [{name: job, envFrom: [{configMapRef: {name: mine}}]}]}"))
                .doesNotContainKey("OMP_NUM_THREADS");
    }

    @Test
    void theProcessesThatTorchrunStartsInACommandShareItsCpus() {
        NodeGrant node = node("n", "GPU-0");
        node.cards = List.of(node.cards.getFirst(), new CardGrant(1, "GPU-1", "h100", GpuMode.WHOLE, 1, 1));
        node.cpus = 8;
        node.tasks = 1;

        Pod pod = pod("j", 1, "command: [torchrun, x]", PLAIN, List.of(node));

        assertThat(environment(pod.getSpec().getContainers().getFirst()))
                .containsEntry("PET_NPROC_PER_NODE", "2")
                .containsEntry("OMP_NUM_THREADS", "4");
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

    @Test
    void theBriefingOfAWideGangIsGzipped() throws IOException {
        List<NodeGrant> nodes = IntStream.range(0, 2000)
                .mapToObj(rank -> node("gke-training-a3-megagpu-pool-" + rank, "GPU-" + rank))
                .toList();

        String briefing = pod("wide", 1, "script: work", PLAIN, nodes)
                .getMetadata()
                .getAnnotations()
                .get("fairlead.dev/briefing");

        assertThat(Briefing.parse(GzippedText.decode(briefing)).nodes()).hasSize(2000);
    }

    private static NodeGrant node(String name, String uuid) {
        NodeGrant node = new NodeGrant();
        node.name = name;
        node.cards = List.of(new CardGrant(0, uuid, "h100", GpuMode.WHOLE, 1, 1));
        return node;
    }

    private static Pod pod(String name, long id, String spec, String template, List<NodeGrant> nodes) {
        return pod(name, id, spec, template, nodes, 0);
    }

    private static Pod pod(String name, long id, String spec, String template, List<NodeGrant> nodes, int rank) {
        BatchJob job = Serialization.unmarshal(
                """
                metadata: {name: %s, namespace: lab, uid: u, creationTimestamp: "2030-01-01T00:00:00Z"}
                spec: {%s}
                status: {id: %d, firstTaskId: %s, user: alice, account: physics}
                """.formatted(name, spec, id, spec.contains("array:") ? id + 1 : "null"), BatchJob.class);
        JobAttempt attempt = new JobAttempt();
        attempt.number = 1;
        attempt.scheduledTime = "2030-01-01T00:00:00Z";
        attempt.task = job.getSpec().array == null ? null : Integer.valueOf(0);
        attempt.timeLimitSeconds = 3600L;
        attempt.partition = "main";
        attempt.qos = "normal";
        attempt.nodes = nodes;
        return new PodFactory("agent", "Never", List.of())
                .pod(
                        new PodLaunch(Job.of(job), AttemptCodec.read(attempt), rank, null, JobFiles.NONE),
                        Serialization.unmarshal(template, PodTemplateSpec.class),
                        List.of(JobReader.request(job).resolve(ResourceRules.DEFAULT)));
    }

    private static Map<String, String> environment(Container container) {
        return container.getEnv().stream()
                .collect(toMap(EnvVar::getName, EnvVar::getValue, (_, last) -> last, HashMap::new));
    }
}
