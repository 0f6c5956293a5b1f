package dev.fairlead.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.HealthCheck;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.kube.ReadyCondition;
import java.util.ArrayList;
import java.util.List;

/** Whether the operator has accepted the policy objects, and edits to them will reach it. */
final class PolicyChecks {
    private PolicyChecks() {}

    static List<Finding> of(Kube kube) {
        List<Finding> findings = new ArrayList<>();
        List<JsonNode> all = new ArrayList<>();
        for (ApiPath kind : List.of(
                ApiPath.PARTITIONS,
                ApiPath.ACCOUNTS,
                ApiPath.QOSES,
                ApiPath.RESERVATIONS,
                ApiPath.NODE_PROFILES,
                ApiPath.SCHEDULING_POLICIES,
                ApiPath.IDENTITIES)) {
            List<JsonNode> objects = kube.list(kind);
            all.addAll(objects);
            if (objects.isEmpty() && (kind.equals(ApiPath.PARTITIONS) || kind.equals(ApiPath.ACCOUNTS))) {
                findings.add(Finding.fail(
                        "policy",
                        "there are no " + kind.rest().substring(1),
                        "apply one, or let the chart's values bring the default"));
            }
            objects.stream()
                    .filter(object -> ReadyCondition.of(object).status() == ReadyCondition.Status.FALSE)
                    .forEach(object -> {
                        String name = object.path("kind").asText() + "/" + Metadata.name(object);
                        findings.add(Finding.warn(
                                "policy",
                                name + ": " + ReadyCondition.of(object).message(),
                                "correct it where it is kept, or kubectl edit " + name));
                    });
        }
        all.forEach(object -> findings.addAll(blockedHealthCheck(object)));
        findings.addAll(argoHooks(all));
        return findings.isEmpty() ? List.of(Finding.ok("policy", "every object is accepted")) : findings;
    }

    private static List<Finding> blockedHealthCheck(JsonNode object) {
        String name = object.path("kind").asText() + "/" + Metadata.name(object);
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals(HealthCheck.BLOCKED))
                .map(condition -> Finding.fail(
                        "health-check",
                        name + ": " + condition.path("message").asText(),
                        "correct its healthCheck; until then those nodes take jobs unchecked"))
                .toList();
    }

    /** Argo CD takes an object with Helm's hook annotation for a hook, and never compares it with Git. */
    static List<Finding> argoHooks(List<JsonNode> policyObjects) {
        boolean ignored = policyObjects.stream()
                .map(object -> object.path("metadata"))
                .anyMatch(metadata -> metadata.path("annotations").has("helm.sh/hook")
                        && (metadata.path("annotations").has("argocd.argoproj.io/tracking-id")
                                || metadata.path("labels").has("argocd.argoproj.io/instance")
                                || metadata.findValuesAsText("manager").contains("argocd-controller")));
        return ignored
                ? List.of(Finding.warn(
                        "argo cd",
                        "the chart's policy objects are hooks, so Argo CD does not apply edits to them",
                        "set policyAsHooks: false, and sync once by hand"))
                : List.of();
    }
}
