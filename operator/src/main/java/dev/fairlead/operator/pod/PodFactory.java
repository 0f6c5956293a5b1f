package dev.fairlead.operator.pod;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.lifecycle.NodeTimeLimit;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Demand;
import dev.fairlead.translation.Grants;
import dev.fairlead.translation.Person;
import dev.fairlead.translation.ScratchSpace;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HostAlias;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes the pod for one rank of an attempt from the job's template. */
public record PodFactory(String agentImage, String agentPullPolicy, List<String> agentPullSecrets) {
    static final int LONGEST_LABEL = 63;

    /** The container that kubectl's logs, exec and attach take when none is named. */
    private static final String DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container";

    /** Autoscalers would otherwise end a running job to empty its node. A template can say otherwise. */
    static final Map<String, String> UNDISTURBED = Map.of(Pods.SAFE_TO_EVICT, "false", Pods.DO_NOT_DISRUPT, "true");

    /** @param demands one for each component; an ordinary job counts as one */
    Pod pod(PodLaunch launch, PodTemplateSpec template, List<Demand> demands) {
        Pod pod = new PodBuilder()
                .withMetadata(metadata(launch, Objects.requireNonNullElseGet(template.getMetadata(), ObjectMeta::new)))
                .withSpec(template.getSpec())
                .build();
        PodSpec spec = pod.getSpec();
        spec.setSchedulerName(Fairlead.SCHEDULER_NAME);
        spec.setRestartPolicy("Never");
        // The job must not be process 1, which ignores a TERM that it has no handler for, and reaps no orphans.
        if (spec.getShareProcessNamespace() == null && !Boolean.TRUE.equals(spec.getHostPID())) {
            spec.setShareProcessNamespace(true);
        }
        pinToNode(spec, launch.node().node());

        Container main = spec.getContainers().getFirst();
        pod.getMetadata().getAnnotations().put(Fairlead.CONTAINER_ANNOTATION, main.getName());
        pod.getMetadata().getAnnotations().putIfAbsent(DEFAULT_CONTAINER, main.getName());
        JobContainer.fill(main, launch, demands);
        PodFiles files = new PodFiles(pod);
        addSharedMemory(spec, files, launch);
        addScratch(spec, launch);
        nameTheNode(spec, launch);
        addLogin(main, files, launch);
        AgentParts agent = new AgentParts(agentImage, agentPullPolicy);
        if (launch.job().isScript()) {
            agent.addToScript(spec, files, launch);
        } else {
            agent.addToCommand(spec, files, launch);
        }
        TimeLimitProbe.add(main, files, launch.attempt().timeLimit());
        files.finish();
        Stream.concat(
                        spec.getInitContainers().stream(),
                        spec.getContainers().stream().skip(1))
                .forEach(JobContainer::hideGpus);
        return pod;
    }

    static PodAllocation allocation(PodLaunch launch) {
        ObjectMeta job = launch.job().resource().getMetadata();
        return new PodAllocation(
                job.getName(),
                job.getUid(),
                launch.jobId(),
                launch.attempt().number(),
                launch.rank(),
                launch.attempt().nodes().size(),
                launch.node().node(),
                pluginCards(launch.node()));
    }

    /** Those of the cards that Fairlead's own device plugin hands out. */
    static List<CardGrant> pluginCards(NodeShare share) {
        return share.cards().stream()
                .filter(card -> card.delivery() instanceof CardDelivery.ByUuid)
                .map(Grants::of)
                .toList();
    }

    private static ObjectMeta metadata(PodLaunch launch, ObjectMeta template) {
        ObjectMeta job = launch.job().resource().getMetadata();
        var metadata = new ObjectMetaBuilder()
                .withNamespace(job.getNamespace())
                .withName(nameOf(launch))
                .addToLabels(template.getLabels())
                .addToLabels(Fairlead.JOB_NAME_LABEL, shortened(job.getName(), LONGEST_LABEL))
                .addToLabels(Fairlead.JOB_ID_LABEL, Long.toString(launch.jobId()))
                .addToAnnotations(UNDISTURBED)
                .addToAnnotations(template.getAnnotations())
                .removeFromAnnotations(Pods.TOLD)
                .removeFromAnnotations(NodeTimeLimit.ANNOTATION)
                .addToAnnotations(PodAllocation.ANNOTATION, allocation(launch).toAnnotation())
                .withFinalizers(PodReconciler.FINALIZER)
                .addNewOwnerReference()
                .withApiVersion(launch.job().resource().getApiVersion())
                .withKind(launch.job().resource().getKind())
                .withName(job.getName())
                .withUid(job.getUid())
                .withController(true)
                .withBlockOwnerDeletion(true)
                .endOwnerReference();
        launch.attempt().task().ifPresent(task -> metadata.addToLabels(Fairlead.TASK_LABEL, Integer.toString(task)));
        return metadata.build();
    }

    /** The template's own terms stay, so that kube-scheduler checks them too. */
    private static void pinToNode(PodSpec spec, String node) {
        Affinity affinity = Objects.requireNonNullElseGet(spec.getAffinity(), Affinity::new);
        NodeAffinity nodes = Objects.requireNonNullElseGet(affinity.getNodeAffinity(), NodeAffinity::new);
        NodeSelector required = Objects.requireNonNullElseGet(
                nodes.getRequiredDuringSchedulingIgnoredDuringExecution(), NodeSelector::new);
        if (required.getNodeSelectorTerms().isEmpty()) {
            required.getNodeSelectorTerms().add(new NodeSelectorTerm());
        }
        required.getNodeSelectorTerms()
                .forEach(term ->
                        term.getMatchFields().add(new NodeSelectorRequirement("metadata.name", "In", List.of(node))));
        nodes.setRequiredDuringSchedulingIgnoredDuringExecution(required);
        affinity.setNodeAffinity(nodes);
        spec.setAffinity(affinity);
        spec.setNodeName(null);
    }

    /** A pod's default of 64 MiB is too small for NCCL and data loaders. An MPS client gets its daemon's instead. */
    private static void addSharedMemory(PodSpec spec, PodFiles files, PodLaunch launch) {
        Container main = spec.getContainers().getFirst();
        Predicate<VolumeMount> shm = mount -> "/dev/shm".equals(mount.getMountPath());
        if (launch.node().cards().stream().anyMatch(card -> card.mode() == CardMode.MPS)) {
            main.getVolumeMounts().removeIf(shm);
        } else if (!Boolean.TRUE.equals(spec.getHostIPC())
                && main.getVolumeMounts().stream().noneMatch(shm)) {
            main.getVolumeMounts().add(files.scratch("fairlead-shm", "/dev/shm", true));
        }
    }

    /** A template can put a volume of its own there, such as a local disk. */
    private static void addScratch(PodSpec spec, PodLaunch launch) {
        List<VolumeMount> mounts = spec.getContainers().getFirst().getVolumeMounts();
        if (mounts.stream().noneMatch(mount -> ScratchSpace.PATH.equals(mount.getMountPath()))) {
            mounts.add(PodFiles.mount(ScratchSpace.VOLUME, ScratchSpace.PATH));
            spec.getVolumes()
                    .add(new VolumeBuilder()
                            .withName(ScratchSpace.VOLUME)
                            .withNewEmptyDir()
                            .withSizeLimit(ScratchSpace.size(launch.spec()).orElse(null))
                            .endEmptyDir()
                            .build());
        }
    }

    /** Inside a job, its nodes' names stand for its pods. Those of a gang come with the agent's /etc/hosts. */
    private static void nameTheNode(PodSpec spec, PodLaunch launch) {
        String node = launch.node().node();
        if (spec.getHostname() == null) {
            spec.setHostname(shortened(node.split("\\.", -1)[0], LONGEST_LABEL));
        }
        if (launch.attempt().nodes().size() == 1 && !node.equals(spec.getHostname())) {
            spec.getHostAliases().add(new HostAlias(List.of(node), "127.0.0.1"));
        }
    }

    /** Many programs refuse a uid that has no name. */
    private static void addLogin(Container main, PodFiles files, PodLaunch launch) {
        Person.Login login = launch.login();
        if (login == null) {
            return;
        }
        String name = Objects.requireNonNull(launch.owner()).name();
        files.add(
                "passwd",
                "%s:x:%d:%d::%s:%s\nroot:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n"
                        .formatted(name, login.uid(), login.gid(), login.home(), login.shell()));
        files.add(
                "group",
                login.groups().stream()
                                .map(group -> group.name() + ":x:" + group.gid() + ":" + name + "\n")
                                .collect(joining())
                        + "root:x:0:\nnogroup:x:65534:\n");
        List.of("passwd", "group").forEach(file -> PodFiles.mountFile(main, "/etc/" + file, PodFiles.VOLUME, file));
    }

    static String nameOf(PodLaunch launch) {
        String suffix = "-" + launch.jobId() + "-" + launch.attempt().number() + "-" + launch.rank();
        return shortened(launch.job().name(), LONGEST_LABEL - suffix.length()) + suffix;
    }

    static String shortened(String name, int length) {
        return name.substring(0, Math.min(name.length(), length)).replaceFirst("[.-]+$", "");
    }
}
