package dev.fairlead.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description =
                "Checks a cluster, before or after Fairlead is installed, and says how to fix what it finds. Changes nothing, but for the jobs of --gpu. Exits with 1 if a check fails.",
        footer = {"  fairlead doctor", "  fairlead doctor --gpu gpu01", "  fairlead doctor --context staging --json"})
public final class Doctor implements Callable<Integer> {
    private static final List<String> TO_INSTALL = List.of(
            "customresourcedefinitions.apiextensions.k8s.io",
            "clusterroles.rbac.authorization.k8s.io",
            "clusterrolebindings.rbac.authorization.k8s.io",
            "validatingadmissionpolicies.admissionregistration.k8s.io",
            "daemonsets.apps");
    private static final List<String> TO_SUBMIT = List.of("batchjobs.fairlead.dev", "secrets");

    private static final int MOST_SECONDS = 86_400;

    private final Shell shell;
    private final List<Finding> findings = new ArrayList<>();

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private final GpuOptions gpu = new GpuOptions();

    @Option(names = "--skip-rights", description = "Do not check that you may install or submit.")
    private boolean skipRights;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    Doctor(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        if (gpu.nodes == null && (gpu.partition != null || gpu.account != null)) {
            throw new BadInputException("--partition and --account are for the jobs of --gpu");
        }
        if (gpu.timeoutSeconds < 1 || gpu.timeoutSeconds > MOST_SECONDS) {
            throw new BadInputException("--timeout takes 1 to " + MOST_SECONDS + " seconds");
        }
        examine(cluster.open());
        if (json) {
            Documents.printJson(Map.of("findings", findings), shell.out());
        } else {
            findings.forEach(this::print);
        }
        return findings.stream().anyMatch(finding -> finding.level() == Finding.Level.FAIL) ? 1 : 0;
    }

    private void examine(ClusterSession session) {
        Kube kube = session.kube();
        String version = kube.get(ApiPath.raw("/version")).path("gitVersion").asText();
        findings.add(Versions.ofKubernetes(version));
        Optional<JsonNode> locator;
        try {
            locator = kube.find(ApiPath.raw(LiveApi.LOCATOR_PATH));
        } catch (KubeException refused) {
            if (!refused.isForbidden()) {
                throw refused;
            }
            findings.add(Finding.fail(
                    "rights",
                    "you may not see whether Fairlead is installed",
                    "ask an administrator to name you in the chart's value observers"));
            checkRights(session, TO_SUBMIT, kube.namespace());
            return;
        }
        if (locator.isEmpty()) {
            findings.add(Finding.ok("fairlead", "it is not installed"));
            checkRights(session, TO_INSTALL, "");
            if (gpu.nodes != null) {
                findings.add(Finding.fail("cuda", "no job can run before Fairlead is installed", "install the chart"));
            }
            check("nodes", () -> NodeChecks.of(kube.list(ApiPath.NODES), null, _ -> false));
            return;
        }
        JsonNode metadata = locator.get().path("metadata");
        Installation installed = new Installation(
                session,
                metadata.path("annotations").path(LiveApi.NAMESPACE_ANNOTATION).asText());
        findings.add(Versions.ofChart(
                metadata.path("labels").path("app.kubernetes.io/version").asText(),
                Doctor.class.getPackage().getImplementationVersion()));
        checkRights(session, TO_SUBMIT, kube.namespace());
        check("pods", () -> installed.pods(version));
        check("nodes", () -> {
            List<JsonNode> nodes = kube.list(ApiPath.NODES);
            return NodeChecks.managed(nodes).isEmpty() && declaresPool(kube)
                    ? List.of(Finding.ok("nodes", "there are none now, but a pool can add some"))
                    : NodeChecks.of(nodes, inventories(kube), installed.platformChecks()::pluginLeavesOut);
        });
        check("taints", () -> TaintChecks.of(managed(kube), session.rules()));
        check("platform", () -> installed.platform(managed(kube), version));
        WorkloadChecks workloads = new WorkloadChecks(metadata.path("annotations"));
        findings.add(workloads.waysIn());
        check(
                "workloads",
                () -> workloads.labelled(
                        kube.list(ApiPath.NAMESPACES.with("labelSelector", WorkloadChecks.LABEL)),
                        namespace -> WorkloadChecks.schedulerOfGpuPod(kube, namespace)));
        check("policy", () -> PolicyChecks.of(kube));
        check("history", installed::history);
        check("state", installed::state);
        check("restore", installed::restore);
        if (gpu.nodes != null) {
            // Not through check(): a proof that was asked for and could not be made is a failure.
            findings.addAll(
                    new GpuJobs(session, gpu).run(managed(kube), inventories(kube), installed.platformChecks()));
        }
    }

    private static boolean declaresPool(Kube kube) {
        return kube.list(ApiPath.NODE_PROFILES).stream()
                .anyMatch(profile -> profile.at("/spec/pool/maxNodes").asInt() > 0);
    }

    private static List<JsonNode> managed(Kube kube) {
        return NodeChecks.managed(kube.list(ApiPath.NODES));
    }

    private static Map<String, JsonNode> inventories(Kube kube) {
        return kube.list(ApiPath.GPU_INVENTORIES).stream()
                .collect(Collectors.toMap(Metadata::name, inventory -> inventory));
    }

    /** What the user may not read is said, and does not stop the other checks. */
    private void check(String name, Supplier<List<Finding>> check) {
        try {
            findings.addAll(check.get());
        } catch (KubeException refused) {
            if (!refused.isForbidden()) {
                throw refused;
            }
            findings.add(Finding.warn(name, "not checked: " + refused.getMessage(), "run doctor as an administrator"));
        }
    }

    /** @param namespace empty for the whole cluster */
    private void checkRights(ClusterSession session, List<String> resources, String namespace) {
        if (skipRights) {
            return;
        }
        List<String> missing = resources.stream()
                .filter(resource -> !mayCreate(session.kube(), resource, namespace))
                .toList();
        String purpose = namespace.isEmpty() ? "install" : "submit in " + namespace;
        findings.add(
                missing.isEmpty()
                        ? Finding.ok("rights", "you may " + purpose)
                        : Finding.fail(
                                "rights",
                                "to " + purpose + " you must be able to create " + String.join(", ", missing),
                                namespace.isEmpty()
                                        ? "install as a cluster administrator"
                                        : "kubectl -n " + namespace
                                                + " create rolebinding NAME --clusterrole=fairlead-user --user="
                                                + session.caller()));
    }

    private static boolean mayCreate(Kube kube, String resource, String namespace) {
        String[] parts = resource.split("\\.", 2);
        return kube.allows(Json.object()
                .put("verb", "create")
                .put("namespace", namespace)
                .put("resource", parts[0])
                .put("group", parts.length == 1 ? "" : parts[1]));
    }

    private void print(Finding finding) {
        shell.out().printf("%-4s  %-14s  %s%n", finding.level(), finding.check(), Printable.of(finding.found()));
        if (finding.fix() != null) {
            shell.out().printf("%22sfix: %s%n", "", Printable.of(finding.fix()));
        }
    }
}
