package dev.fairlead.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.cli.input.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
    private static final String WITHOUT_NVIDIAS_PLUGIN =
            ", 'nvidia.com/gpu.deploy.device-plugin': 'false', 'nvidia.com/gpu.deploy.operator-validator': 'true'";

    @Test
    void beforeTheInstallNodesAreJudgedByWhatKubernetesKnows() throws IOException {
        List<JsonNode> nodes = List.of(
                node("n1", WITHOUT_NVIDIAS_PLUGIN, 0), node("n2", WITHOUT_NVIDIAS_PLUGIN, 0), node("n3", "", 8));

        assertThat(NodeChecks.of(nodes, null, _ -> false))
                .extracting(Finding::found)
                .containsExactly(
                        "3 of 3 have opted in",
                        "n[1-2]: with nvidia.com/gpu.deploy.device-plugin=false its validator fails, and driver upgrades with it",
                        "n3: NVIDIA's device plugin offers the cards, so there are whole GPUs only");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        [{"cause": "Prolog", "reason": "no scratch", "since": "2030-01-01T00:00:00Z"}] | no scratch [fairlead@2030
        [{"cause": "Prolog", "reason": "no scratch"}]                                  | cannot be read
        [null]                                                                         | cannot be read
        fans                                                                           | cannot be read
        """)
    void aNodeThatTheOperatorHasDrainedFails(String annotation, String found) throws IOException {
        JsonNode node = node("n1", "", 0);
        node.withObject("/metadata/annotations").put("fairlead.dev/auto-drain", annotation);

        Finding finding = NodeChecks.of(List.of(node), null, _ -> false).getLast();

        assertThat(finding.level()).isEqualTo(Finding.Level.FAIL);
        assertThat(finding.found()).startsWith("n1: Fairlead has drained it").contains(found);
    }

    @Test
    void afterwardsByWhatTheirPluginsReport() throws IOException {
        JsonNode broken = Json.mapper()
                .readTree(
                        "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"False\", \"reason\": \"CannotInject\"}]}}");

        assertThat(NodeChecks.of(List.of(node("n1", "", 0), node("n2", "", 0)), Map.of("n1", broken), _ -> false))
                .filteredOn(finding -> finding.level() == Finding.Level.FAIL)
                .extracting(Finding::fix)
                .satisfiesExactly(
                        fix -> assertThat(fix).contains("CDI"),
                        fix -> assertThat(fix).contains("kubectl get pods"));
        assertThat(NodeChecks.of(List.of(), Map.of(), _ -> false).getFirst().fix())
                .contains("kubectl label node");
    }

    @ParameterizedTest
    @CsvSource({"v1.34.1,OK", "v1.33.9,WARN", "v1.32.0,FAIL", "v1.35.0,FAIL"})
    void theSchedulerMayBeOneVersionBehind(String tag, Finding.Level level) {
        assertThat(Versions.ofScheduler("mirror:5000/kube-scheduler:" + tag, "v1.34.3-eks-1")
                        .level())
                .isEqualTo(level);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "GPU-a1 | {'cards':[{'uuid':'a1','mps':true}]} | OK | saw exactly the card",
                "MIG-a1 | {'cards':[{'uuid':'a1','mps':null}]} | OK | saw exactly the card",
                "       | {'cards':[{'uuid':'a1'}]} | OK | saw one card",
                "GPU-a1 | {'cards':[{'uuid':'b2'}]} | FAIL | was given [a1], but CUDA sees [b2]",
                "       | {'cards':[{'uuid':'a1'},{'uuid':'b2'}]} | FAIL | was given one card, but CUDA sees [a1, b2]",
                "GPU-a1 | {'cards':[{'uuid':'a1','mps':false}]} | FAIL | without its MPS daemon",
                "GPU-a1 | {'cards':[],'error':'cannot load libcuda.so'} | FAIL | failed: cannot load libcuda.so",
                "GPU-a1 | {'cards':[{'uu | FAIL | failed: killed",
                "GPU-a1 | {'simulated':true} | WARN | the cards are simulated",
            })
    void whatCudaSawIsHeldAgainstWhatTheJobWasGiven(String granted, String report, Finding.Level level, String found) {
        String log = "Picked up JAVA_TOOL_OPTIONS\n" + report.replace('\'', '"');

        Finding finding =
                CudaReport.judge("mps:1", true, Stream.ofNullable(granted).toList(), log, "killed");

        assertThat(finding.level()).isEqualTo(level);
        assertThat(finding.found()).contains(found);
    }

    @Test
    void aRefusalOfTheChartsPodsIsQuotedUntilOneIsCreated() throws IOException {
        String event =
                "{'involvedObject': {'name': 'fairlead-%s'}, 'reason': '%s', 'lastTimestamp': '%s', 'message': '%s'}";
        List<JsonNode> events = List.of(
                json(event.formatted("mps", "SuccessfulCreate", 2, "")),
                json(event.formatted("mps", "FailedCreate", 1, "insufficient quota")),
                json(event.formatted("operator", "FailedCreate", 1, "not valid for any security context constraint")));

        assertThat(PlatformChecks.refusedPods(events)).extracting(Finding::fix).containsExactly("set openshift: true");
    }

    @Test
    void hooksAreAFaultOnlyUnderArgoCd() throws IOException {
        String hook =
                "{'metadata': {'annotations': {'helm.sh/hook': 'post-install'}, 'managedFields': [{'manager': '%s'}]}}";

        assertThat(PolicyChecks.argoHooks(List.of(json(hook.formatted("helm")))))
                .isEmpty();
        assertThat(PolicyChecks.argoHooks(List.of(json(hook.formatted("argocd-controller")))))
                .singleElement()
                .satisfies(finding -> assertThat(finding.fix()).contains("policyAsHooks: false"));
    }

    @Test
    void aPrivateRegistryNeedsSecretsForJobsWhereKubeletsVerifyThem() throws IOException {
        String spec =
                "'imagePullSecrets': [{'name': 'key'}], 'containers': [{'env': [{'name': '%s', 'value': 'a,b'}]}]";

        assertThat(pod("operator", spec.formatted("OTHER")).agentImage("v1.35.0"))
                .isPresent();
        assertThat(pod("operator", spec.formatted("OTHER")).agentImage("v1.34.3"))
                .isEmpty();
        assertThat(pod("operator", spec.formatted("FAIRLEAD_AGENT_PULL_SECRETS"))
                        .agentImage("v1.35.0"))
                .isEmpty();
        assertThat(pod("operator", spec.formatted("FAIRLEAD_AGENT_PULL_SECRETS"))
                        .jobPullSecrets())
                .containsExactly("a", "b");
    }

    @Test
    void aNodeThatThePluginLeavesOutIsAtFaultOnlyIfNothingServesItsCards() throws IOException {
        String present = ", 'nvidia.com/gpu.present': 'true'";
        List<JsonNode> nodes = List.of(
                node("cpu", "", 0),
                node("nvidia", present, 8),
                node("labelled", present, 0),
                node("former", ", 'pool': 'other'", 0),
                node("selected", ", 'pool': 'gpu'", 0));
        Map<String, JsonNode> inventories = Map.of("former", json("{'status': {'cards': [{}]}}"));
        PlatformChecks platform = pod("device-plugin", "'nodeSelector': {'pool': 'gpu'}");

        assertThat(NodeChecks.of(nodes, inventories, platform::pluginLeavesOut))
                .filteredOn(finding -> finding.level() == Finding.Level.FAIL)
                .extracting(Finding::found)
                .containsExactly(
                        "labelled,former: it has cards, but devicePlugin.nodeSelector leaves it out",
                        "selected: it has reported no cards");
        assertThat(pod("operator", "").pluginLeavesOut(nodes.getFirst())).isFalse();
    }

    @Test
    void aMovedKubeletIsAnsweredWithItsSetting() throws IOException {
        JsonNode inventory =
                json("{'status': {'conditions': [{'type': 'Ready', 'status': 'False', 'reason': 'NoPodResources'}]}}");

        assertThat(NodeChecks.of(List.of(node("n1", "", 0)), Map.of("n1", inventory), _ -> false)
                        .getLast()
                        .fix())
                .contains("devicePlugin.kubeletRoot", "--root-dir");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'waiting': {'reason': 'ErrImagePull'} | PodInitializing | (ErrImagePull), for want of r/agent | ./dev push",
                "'terminated': {} | ErrImagePull | (ErrImagePull), for want of r/plugin | ./dev push",
                "'terminated': {} | CrashLoopBackOff | (CrashLoopBackOff) | describe pod p",
            })
    void aPodIsJudgedByItsFirstContainerThatWaits(String init, String reason, String found, String fix)
            throws IOException {
        Finding finding = Installation.unready(json("""
            {'metadata': {'name': 'p'}, 'status': {'phase': 'Pending',
             'initContainerStatuses': [{'image': 'r/agent', 'state': {%s}}],
             'containerStatuses': [{'image': 'r/plugin', 'state': {'waiting': {'reason': '%s'}}}]}}""".formatted(init, reason)), "fairlead");

        assertThat(finding.found()).isEqualTo("p is not ready " + found);
        assertThat(finding.fix()).contains(fix);
    }

    @Test
    void underTheGpuOperatorsDriverThePluginShouldSayThatItIsAClient() throws IOException {
        List<JsonNode> nodes = List.of(
                node("n1", ", 'nvidia.com/gpu.deploy.client': 'true', 'nvidia.com/gpu.deploy.driver': 'true'", 0));

        assertThat(pod("device-plugin", "").driverClient(nodes)).isPresent();
        assertThat(pod("device-plugin", "").driverClient(List.of(node("n1", "", 0))))
                .isEmpty();
        assertThat(pod("device-plugin", "'nodeSelector': {'nvidia.com/gpu.deploy.client': 'true'}")
                        .driverClient(nodes))
                .isEmpty();
    }

    @Test
    void fairleadsOwnNvidiaGpusAreNoSecondPlugin() throws IOException {
        JsonNode node = json("""
            {'metadata': {'name': 'n1', 'labels': {'fairlead.dev/managed': 'true'}},
             'spec': {'taints': [{'key': 'fairlead.dev/queue-only', 'effect': 'NoSchedule'}]},
             'status': {'capacity': {'fairlead.dev/gpu': '8', 'nvidia.com/gpu': '8'},
                        'allocatable': {'nvidia.com/gpu': '8'}}}""");
        String inventory = "{'status': {%s, 'conditions': [{'type': 'Ready', 'status': 'True'}]}}";

        assertThat(NodeChecks.of(
                        List.of(node), Map.of("n1", json(inventory.formatted("'nvidiaName': 'offered'"))), _ -> false))
                .extracting(Finding::level)
                .containsOnly(Finding.Level.OK);
        assertThat(NodeChecks.of(
                        List.of(node), Map.of("n1", json(inventory.formatted("'servedBy': 'nvidia'"))), _ -> false))
                .extracting(Finding::found)
                .anyMatch(found -> found.contains("NVIDIA's device plugin offers the cards"));
    }

    private static PlatformChecks pod(String component, String spec) throws IOException {
        return new PlatformChecks(
                List.of(json("{'metadata': {'labels': {'app.kubernetes.io/component': '%s'}}, 'spec': {%s}}"
                        .formatted(component, spec))));
    }

    private static JsonNode node(String name, String labels, int nvidia) throws IOException {
        return json("""
            {'metadata': {'name': '%s', 'labels': {'fairlead.dev/managed': 'true'%s}},
             'status': {'capacity': {'nvidia.com/gpu': '%d'},
                        'allocatable': {'nvidia.com/gpu': '%d'}}}""".formatted(name, labels, nvidia, nvidia));
    }

    private static JsonNode json(String text) throws IOException {
        return Json.mapper().readTree(text.replace('\'', '"'));
    }
}
