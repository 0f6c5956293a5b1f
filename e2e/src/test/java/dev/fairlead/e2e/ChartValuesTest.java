package dev.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Chart;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the chart makes of its values, where it takes no cluster to tell. */
class ChartValuesTest {
    private static final Chart CHART = Chart.CHECKED_OUT;
    private static final String QUOTA = "ResourceQuota/fairlead-critical-pods";
    private static final String MUTATING_POLICY = "MutatingAdmissionPolicy/fairlead-namespaces";
    private static final List<String> DAEMON_SETS =
            List.of("DaemonSet/fairlead-device-plugin", "DaemonSet/fairlead-mps");

    @ParameterizedTest
    @CsvSource({"1.31, v1.31.0", "v1.33.1-eks-1234, v1.33.1", "v1.32.4+k3s1, v1.32.4"})
    void theKubeSchedulersTagIsAReleaseOfTheClustersVersion(String version, String tag) {
        assertThat(podOf(CHART.render("", "--kube-version=" + version), "Deployment/fairlead-scheduler")
                        .findValuesAsText("image"))
                .contains("registry.k8s.io/kube-scheduler:" + tag);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            operator: {ports: {live: 8080}}                      | operator.ports.live and operator.ports.http must differ
            operator: {hostNetwork: true, ports: {live: 10250}}  | operator.ports.live: with operator.hostNetwork, port 10250 belongs to the kubelet
            operator: {hostNetwork: true, ports: {http: 10256}}  | operator.ports.http: with operator.hostNetwork, port 10256 belongs to kube-proxy
            operator: {ports: {live: 443}}                       | /operator/ports/live
            devicePlugin: {driverRoot: run/nvidia}               | /devicePlugin/driverRoot
            images: {jobPullSecrets: ['a,b']}                    | /images/jobPullSecrets/0
            mail: {host: smtp.example.org, domain: example.org}  | mail.from: with mail.host
            mail: {host: smtp.example.org, from: a@example.org}  | mail.domain: with mail.host
            mail: {tls: ssl}                                     | /mail/tls
            mail: {allowedDomains: ['a.org,b.org']}              | /mail/allowedDomains/0
            openshift: perhaps                                   | /openshift
            workloads: {schedulerAliases: [default-scheduler]}   | /workloads/schedulerAliases/0
            workloads: {schedulerAliases: ['a,b']}               | /workloads/schedulerAliases/0
            workloads: {mutatingPolicy: v2}                      | /workloads/mutatingPolicy
            """)
    void aValueThatCannotWorkIsRefusedByName(String values, String complaint) {
        assertThat(CHART.refusal(values)).contains(complaint);
    }

    @Test
    void theOperatorIsToldOfTheMailServerAndStartsWithoutItsSecret() {
        JsonNode pod = podOf(
                CHART.render(
                        "mail: {host: smtp.example.org, from: a@example.org, allowedDomains: ['*'], secret: smtp}"),
                "Deployment/fairlead-operator");

        assertThat(pod.at("/containers/0/env"))
                .map(variable -> variable.path("name").asText() + "="
                        + variable.path("value").asText())
                .contains(
                        "FAIRLEAD_MAIL_HOST=smtp.example.org",
                        "FAIRLEAD_MAIL_PORT=587",
                        "FAIRLEAD_MAIL_TLS=starttls",
                        "FAIRLEAD_MAIL_ALLOWED_DOMAINS=*",
                        "FAIRLEAD_MAIL_SECRET_DIRECTORY=/etc/fairlead/mail");
        assertThat(pod.at("/containers/0/volumeMounts").findValuesAsText("mountPath"))
                .contains("/etc/fairlead/mail");
        assertThat(pod.path("volumes").findValue("secret").path("optional").asBoolean())
                .isTrue();
    }

    @Test
    void theQuotaCoversTheSystemClassesInUseAndTheUninstallHookNeedsNone() {
        List<JsonNode> objects = CHART.render(
                "operator: {priorityClassName: system-cluster-critical}, scheduler: {priorityClassName: own}");

        assertThat(Chart.find(objects, QUOTA).at("/spec/scopeSelector/matchExpressions/0/values"))
                .map(JsonNode::asText)
                .containsExactly("system-node-critical", "system-cluster-critical");
        assertThat(podOf(objects, "Job/fairlead-uninstall").toString())
                .contains("uninstall")
                .doesNotContain("priorityClassName");
        assertThat(List.of("priorityQuota: false", "devicePlugin: {priorityClassName: ''}"))
                .allSatisfy(values ->
                        assertThat(CHART.render(values)).map(Chart::nameOf).doesNotContain(QUOTA));
    }

    @Test
    void bothDaemonSetsFollowTheNodeSelectorAndAnExplicitDriverRoot() {
        List<JsonNode> given =
                CHART.render("devicePlugin: {driverRoot: /opt/nv, nodeSelector: {pool: a}, health: {fatalXids: [63]}}");
        List<JsonNode> defaults = CHART.render("");

        assertThat(DAEMON_SETS).allSatisfy(name -> {
            assertThat(podOf(given, name).path("nodeSelector"))
                    .hasToString("{\"fairlead.dev/managed\":\"true\",\"pool\":\"a\"}");
            assertThat(podOf(given, name).toString()).contains("--driver-root=/opt/nv");
            assertThat(podOf(defaults, name).toString()).contains("--host-root").doesNotContain("--driver-root");
        });
        assertThat(podOf(given, DAEMON_SETS.getFirst()).toString()).contains("--fatal-xid=63");
    }

    @Test
    void theGpuOperatorsLabelsCanRemoveThePluginButNotTheMpsDaemons() {
        List<JsonNode> objects =
                CHART.render("devicePlugin: {nodeSelector: {pool: a, nvidia.com/gpu.deploy.client: 'true'}}");

        assertThat(podOf(objects, "DaemonSet/fairlead-device-plugin")
                        .path("nodeSelector")
                        .fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("fairlead.dev/managed", "pool", "nvidia.com/gpu.deploy.client");
        assertThat(podOf(objects, "DaemonSet/fairlead-mps").path("nodeSelector").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("fairlead.dev/managed", "pool");
    }

    @ParameterizedTest
    @CsvSource({"'', true", "'attachToAnyPod: null', true", "'attachToAnyPod: false', false"})
    void theLoginPodMayAttachUnlessItIsToldNotTo(String value, boolean isBound) {
        String objects = CHART.render("login: {enabled: true, " + value + "}").toString();

        assertThat(objects).contains("fairlead-login-user");
        assertThat(objects.contains("fairlead-login-interactive")).isEqualTo(isBound);
    }

    @Test
    void whereOpenShiftsApiIsServedNoPodNamesAnIdUnlessItIsToldTo() {
        String everyPod = "login: {enabled: true}, images: {pullSecrets: [key]}";
        String api = "--api-versions=security.openshift.io/v1";

        assertThat(CHART.render(everyPod, api).toString())
                .contains("fairlead-scc-privileged")
                .containsPattern("\"subjects\":\\[[^]]*fairlead-program")
                .doesNotContain("65532");
        assertThat(List.of(CHART.render(everyPod), CHART.render(everyPod + ", openshift: false", api)))
                .allSatisfy(objects ->
                        assertThat(objects.toString()).contains("65532").doesNotContain("fairlead-scc"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pullPolicy: Always, pullSecrets: [key]                        | IfNotPresent
            pullPolicy: Always, pullSecrets: [key], jobPullSecrets: [key] | Always
            pullPolicy: Always                                            | Always
            pullPolicy: Never, pullSecrets: [key]                         | Never
            """)
    void jobsDoNotAskAPrivateRegistryWithoutASecret(String images, String policy) {
        assertThat(podOf(CHART.render("images: {" + images + "}"), "Deployment/fairlead-operator")
                        .at("/containers/0/env"))
                .filteredOn(variable -> variable.path("name").asText().equals("FAIRLEAD_AGENT_PULL_POLICY"))
                .map(variable -> variable.path("value").asText())
                .containsExactly(policy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        requireUser: false | auto  | true
        requireUser: true  | auto  | false
        requireUser: true  | true  | true
        requireUser: false | false | false
        """)
    void workloadsAreOnUnlessEveryJobMustHaveAUser(String requireUser, String enabled, boolean on) {
        List<JsonNode> objects = CHART.render("""
                %s
                workloads: {enabled: %s, schedulerAliases: [one, two], mutatingPolicy: v1}
                devicePlugin: {refuseBypass: true}""".formatted(requireUser, enabled));
        String bypass =
                Chart.find(objects, "ValidatingAdmissionPolicy/fairlead-bypass").toString();
        String queue =
                Chart.find(objects, "ValidatingAdmissionPolicy/fairlead-queue").toString();

        assertThat(operatorVariable(objects, "FAIRLEAD_WORKLOADS_ENABLED")).isEqualTo(Boolean.toString(on));
        assertThat(operatorVariable(objects, "FAIRLEAD_SCHEDULER_ALIASES")).isEqualTo(on ? "one,two" : "");
        assertThat(queue.contains("\\\"two\\\"")).isEqualTo(on);
        assertThat(bypass.contains("\\\"two\\\"")).isEqualTo(on);
        assertThat(queue.contains("serves only the pods of BatchJobs")).isEqualTo(!on);
        assertThat(Chart.find(objects, MUTATING_POLICY).isObject()).isEqualTo(on);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        auto    | v1/ValidatingAdmissionPolicy     | ''
        auto    | v1alpha1/MutatingAdmissionPolicy | v1alpha1
        auto    | v1/MutatingAdmissionPolicy       | v1
        v1beta1 | v1/ValidatingAdmissionPolicy     | v1beta1
        false   | v1/MutatingAdmissionPolicy       | ''
        """)
    void theMutatingPolicyIsMadeInAVersionThatIsServedOrAskedFor(String value, String served, String version) {
        String group = "admissionregistration.k8s.io/";
        List<JsonNode> objects =
                CHART.render("workloads: {mutatingPolicy: " + value + "}", "--api-versions=" + group + served);

        assertThat(List.of(MUTATING_POLICY, "MutatingAdmissionPolicyBinding/fairlead-namespaces"))
                .map(name -> Chart.find(objects, name).path("apiVersion").asText())
                .containsOnly(version.isEmpty() ? "" : group + version);
        assertThat(Chart.find(objects, "ClusterRole/fairlead-observer")
                        .at("/metadata/annotations/fairlead.dev~1mutating-policy")
                        .asText())
                .isEqualTo(version);
    }

    @Test
    void theDriversLimitOnShardsIsOffUntilAskedFor() {
        assertThat(CHART.render("").toString()).doesNotContain("--limit-shard-memory");
        assertThat(podOf(CHART.render("devicePlugin: {limitShardMemory: true}"), DAEMON_SETS.getFirst())
                        .at("/containers/0/args")
                        .valueStream()
                        .map(JsonNode::asText))
                .contains("--limit-shard-memory");
    }

    @Test
    void aNetworkPolicyThatNamesPrometheusStillLetsTheOperatorAskTheNodes() {
        String values =
                "networkPolicy: {enabled: true, metricsFrom: [{podSelector: {matchLabels: {app: prometheus}}}]}";

        assertThat(Chart.find(CHART.render(values), "NetworkPolicy/fairlead")
                        .at("/spec/ingress/1/from")
                        .findValuesAsText("app.kubernetes.io/component"))
                .containsExactly("operator");
    }

    /** As they are under helm upgrade --reuse-values. A null takes a default away. */
    @Test
    void valuesThatAnOlderReleaseLacksMayBeAbsent() {
        String absent = """
                priorityQuota: null
                policyAsHooks: null
                openshift: null
                workloads: null
                images: {jobPullSecrets: null}
                operator: {ports: null, hostNetwork: null}
                devicePlugin: {nodeSelector: null, limitShardMemory: null, health: {fatalXids: null}}
                """;

        assertThat(CHART.render(absent)).isEqualTo(CHART.render(""));
    }

    private static String operatorVariable(List<JsonNode> objects, String name) {
        return podOf(objects, "Deployment/fairlead-operator")
                .at("/containers/0/env")
                .valueStream()
                .filter(variable -> variable.path("name").asText().equals(name))
                .map(variable -> variable.path("value").asText())
                .findFirst()
                .orElse("");
    }

    private static JsonNode podOf(List<JsonNode> objects, String workload) {
        return Chart.find(objects, workload).at("/spec/template/spec");
    }
}
