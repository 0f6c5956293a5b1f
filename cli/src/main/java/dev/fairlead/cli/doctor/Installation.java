package dev.fairlead.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fairlead.api.RestoreProtocol;
import dev.fairlead.api.live.HistoryState;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.StateDamage;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.kube.ReadyCondition;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.LiveClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Whether an installed Fairlead runs, and keeps its history and state. */
record Installation(ClusterSession session, String namespace) {
    /** The reasons with which a kubelet reports that it cannot get an image. */
    private static final Set<String> NO_IMAGE =
            Set.of("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError");

    List<Finding> pods(String serverVersion) {
        List<JsonNode> pods = ownPods();
        List<Finding> findings = new ArrayList<>();
        for (String component : List.of("operator", "scheduler")) {
            if (pods.stream()
                    .noneMatch(pod ->
                            Metadata.label(pod, "app.kubernetes.io/component").equals(component))) {
                findings.add(Finding.fail(
                        "pods",
                        "the " + component + " has no pod",
                        "kubectl -n " + namespace + " describe deployment fairlead-" + component));
            }
        }
        pods.stream()
                .filter(pod -> ReadyCondition.of(pod).status() != ReadyCondition.Status.TRUE
                        && !pod.path("metadata").has("deletionTimestamp"))
                .map(pod -> unready(pod, namespace))
                .forEach(findings::add);
        if (findings.isEmpty()) {
            findings.add(Finding.ok("pods", pods.size() + " are ready in " + namespace));
        }
        pods.stream()
                .flatMap(pod -> pod.at("/spec/containers").valueStream())
                .filter(container -> container.path("name").asText().equals("kube-scheduler"))
                .findFirst()
                .ifPresent(container -> findings.add(
                        Versions.ofScheduler(container.path("image").asText(), serverVersion)));
        return findings;
    }

    List<Finding> platform(List<JsonNode> managed, String serverVersion) {
        PlatformChecks platform = platformChecks();
        List<Finding> findings = new ArrayList<>(PlatformChecks.refusedPods(
                session.kube().list(ApiPath.of("/api/v1", "events").in(namespace))));
        platform.agentImage(serverVersion).ifPresent(findings::add);
        platform.driverClient(managed).ifPresent(findings::add);
        return findings;
    }

    PlatformChecks platformChecks() {
        return new PlatformChecks(ownPods());
    }

    private List<JsonNode> ownPods() {
        return session.kube().list(ApiPath.PODS.in(namespace).with("labelSelector", "app.kubernetes.io/name=fairlead"));
    }

    static Finding unready(JsonNode pod, String namespace) {
        String name = Metadata.name(pod);
        // While an init container waits, the others only say PodInitializing.
        JsonNode waiting = Stream.of("/status/initContainerStatuses", "/status/containerStatuses")
                .flatMap(statuses -> pod.at(statuses).valueStream())
                .filter(container -> container.path("state").has("waiting"))
                .findFirst()
                .orElse(MissingNode.getInstance());
        String reason = waiting.at("/state/waiting/reason")
                .asText(pod.at("/status/phase").asText());
        String found = name + " is not ready (" + reason + ")";
        return NO_IMAGE.contains(reason)
                ? Finding.fail(
                        "pods",
                        found + ", for want of " + waiting.path("image").asText(),
                        "push the images with ./dev push REGISTRY, and set images.registry to it; a private one needs images.pullSecrets")
                : Finding.fail("pods", found, "kubectl -n " + namespace + " describe pod " + name);
    }

    /** Only an administrator can see it, and to others the live API is down. */
    List<Finding> restore() {
        try {
            return session
                    .kube()
                    .find(ApiPath.CONFIG_MAPS.in(namespace).slash(RestoreProtocol.CONFIG_MAP))
                    .filter(found -> found.path("data").has(RestoreProtocol.BACKUP))
                    .map(_ -> Finding.fail(
                            "restore",
                            "a restore is unfinished, and nothing is scheduled until it ends",
                            "if fairlead restore has stopped, run it again"))
                    .stream()
                    .toList();
        } catch (KubeException failure) {
            if (failure.isForbidden()) {
                return List.of();
            }
            throw failure;
        }
    }

    /** Says nothing where there is no answer: {@link #history} reports that, and an older operator has no such route. */
    List<Finding> state() {
        List<StateDamage.Copy> copies;
        try {
            copies = session.ask(LiveApi.STATE_DAMAGE, StateDamage.class).copies();
        } catch (KubeException failure) {
            if (failure instanceof LiveClient.Unavailable || failure.isNotFound()) {
                return List.of();
            }
            throw failure;
        }
        return copies.stream()
                .map(copy -> Finding.fail(
                        "state",
                        copy.explanation() + " Its bytes are kept in the ConfigMap " + copy.configMap() + ".",
                        "see Damaged state in docs/platform-teams/state.md; then kubectl -n " + namespace
                                + " delete configmaps -l " + StateDamage.LABEL))
                .toList();
    }

    List<Finding> history() {
        HistoryState state;
        try {
            state = session.ask(LiveApi.HISTORY_STATE, HistoryState.class);
        } catch (LiveClient.Unavailable away) {
            return List.of(Finding.fail(
                    "live API",
                    String.valueOf(away.getMessage()),
                    away.reason() == LiveClient.Unavailable.Reason.TIMED_OUT
                            ? "let the control plane's firewall and networkPolicy.apiServerFrom admit the operator's "
                                    + platformChecks().livePort()
                                    + "; or set operator.ports.live: 10250, which GKE and EKS leave open; or, under an overlay network, operator.hostNetwork"
                            : "the operator must be ready, and you must have the ClusterRole fairlead-observer"));
        }
        if (state.problem() != null) {
            return List.of(Finding.fail(
                    "history",
                    state.problem(),
                    "bring the database back; " + state.unrecorded() + " jobs are kept until it has them"));
        }
        return List.of(
                state.durable()
                        ? Finding.ok("history", "it is kept in the " + state.database() + " database")
                        : Finding.warn(
                                "history",
                                "it is not durable, and ends with the operator's pod",
                                "set history.volume.storageClass or history.postgresql.secret"));
    }
}
