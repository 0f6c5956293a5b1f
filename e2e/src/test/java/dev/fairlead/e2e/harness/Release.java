package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The chart's one release, which the tests of a run share. */
public final class Release {
    public static final String NAMESPACE = "fairlead";

    private static final String JOBS_DEFINITION =
            "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/batchjobs.fairlead.dev";

    private static @Nullable String valuesInForce;
    private static boolean neverCameUp;

    private Release() {}

    /** Installs or upgrades unless these values are in force, and waits until every component is ready. */
    static void ensure(String values) {
        if (neverCameUp) {
            throw new IllegalStateException("Fairlead did not come up; see the first failure");
        }
        boolean first = valuesInForce == null;
        try {
            if (!values.equals(valuesInForce)) {
                install("helm", values);
                replaceOutdatedMpsPods();
            }
            awaitReady();
        } catch (AssertionError | IllegalStateException e) {
            neverCameUp = first;
            throw e;
        }
    }

    /** An upgrade leaves that to the administrator. */
    private static void replaceOutdatedMpsPods() {
        String generation = Api.get("/apis/apps/v1/namespaces/" + NAMESPACE + "/daemonsets/fairlead-mps")
                .at("/metadata/annotations/deprecated.daemonset.template.generation")
                .asText("0");
        Api.delete("/api/v1/namespaces/" + NAMESPACE
                + "/pods?labelSelector=app.kubernetes.io/component=mps,pod-template-generation!=" + generation);
    }

    /** {@code helm upgrade --install} with these values over e2e/values.yaml. Only a first install waits. */
    public static String install(String helm, String values) {
        valuesInForce = "unknown";
        List<String> words = new ArrayList<>(List.of(
                helm,
                "upgrade",
                "--install",
                "fairlead",
                Checkout.file("charts/fairlead").toString(),
                "--namespace=" + NAMESPACE,
                "--create-namespace",
                "--values=" + Checkout.file("e2e/values.yaml"),
                "--values=-"));
        if (Api.get(JOBS_DEFINITION).isMissingNode()) {
            // Or Helm could create the policy objects before the API server serves their kinds.
            words.addAll(List.of("--wait", "--timeout=2m"));
        }
        String notes = Command.run(words, Yaml.mapping(values).toString()).orFail();
        valuesInForce = values;
        return notes;
    }

    /** The chart's own values. */
    public static String defaults() {
        return Command.run(
                        "helm",
                        "show",
                        "values",
                        Checkout.file("charts/fairlead").toString())
                .orFail();
    }

    public static void uninstall(String helm) {
        valuesInForce = "unknown";
        Command.run(helm, "uninstall", "fairlead", "--namespace=" + NAMESPACE).orFail();
    }

    public static void awaitReady() {
        within(Duration.ofSeconds(90), () -> {
            String apps = "/apis/apps/v1/namespaces/" + NAMESPACE;
            Api.list(apps + "/deployments").forEach(it -> assertRolledOut(it, "/spec/replicas", "updatedReplicas"));
            Api.list(apps + "/daemonsets")
                    .forEach(it -> assertRolledOut(it, "/status/desiredNumberScheduled", "updatedNumberScheduled"));
            List<Pod> pods = Pod.list(NAMESPACE, "app.kubernetes.io/name=fairlead");
            pods.forEach(Release::failIfItCrashes);
            assertThat(pods).as("Fairlead's pods").isNotEmpty().allMatch(Pod::isReady, "ready");
            assertALeaderAnswers(pods);
        });
    }

    /** A standby is ready too, so a rollout can end before one of the new replicas has taken over. */
    private static void assertALeaderAnswers(List<Pod> pods) {
        JsonNode operator = Api.get("/apis/apps/v1/namespaces/" + NAMESPACE + "/deployments/fairlead-operator");
        if (operator.at("/spec/replicas").asInt() > 1) {
            assertThat(Api.get("/api/v1/namespaces/" + NAMESPACE + "/endpoints/fairlead-live")
                            .at("/subsets/0/addresses/0/targetRef/name")
                            .asText())
                    .as("the pod behind the live API")
                    .isIn(pods.stream().map(Pod::name).toList());
        }
    }

    private static void assertRolledOut(JsonNode workload, String wanted, String updated) {
        JsonNode status = workload.path("status");
        assertThat(status.path("observedGeneration").equals(workload.at("/metadata/generation"))
                        && status.path(updated).asInt() == workload.at(wanted).asInt())
                .as("%s is rolled out: %s", workload.at("/metadata/name"), status)
                .isTrue();
    }

    // 137 is a test's own kill.
    private static void failIfItCrashes(Pod pod) {
        pod.containerStatuses()
                .filter(status -> !status.path("ready").asBoolean()
                        && status.path("restartCount").asInt() >= 2)
                .filter(status -> status.at("/lastState/terminated/exitCode").asInt(137) != 137)
                .findFirst()
                .ifPresent(status -> {
                    throw new IllegalStateException(pod.name() + " keeps crashing: " + status.path("lastState"));
                });
    }
}
