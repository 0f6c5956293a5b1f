package dev.fairlead.operator.pod;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.Fairlead;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.step.Briefing;
import dev.fairlead.step.GzippedText;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.Orders;
import dev.fairlead.step.Warning;
import dev.fairlead.translation.Components;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.CardWarning;
import dev.fairlead.translation.job.EndReason;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a pod needs for the agent: the init containers that bring it in and wait for peers, and what it is told. */
record AgentParts(String image, String pullPolicy) {
    static final String LAUNCHER = "/fairlead/agent/bin/agent";

    private static final String PROGRAMS = "fairlead-agent";
    /** The copy counts as memory on a node that has no disk. */
    private static final Map<String, Quantity> SIZE = Map.of("cpu", new Quantity("1"), "memory", new Quantity("192Mi"));

    void addToScript(PodSpec pod, PodFiles files, PodLaunch launch) {
        files.add("briefing", GzippedText.encodeIfLong(briefing(launch).toString()));
        if (launch.rank() == 0) {
            // As the kernel needs it: no byte-order mark before the #!, and no carriage return after it.
            files.add(
                    "script",
                    requireNonNull(launch.spec().script)
                            .replaceFirst("^\uFEFF", "")
                            .replace("\r\n", "\n"));
            files.add("orders", orders(launch.attempt(), Duration.ZERO).toString());
        }
        List<VolumeMount> mounts = List.of(
                PodFiles.MOUNT,
                files.scratch(PROGRAMS, "/fairlead/agent", false),
                files.scratch("fairlead-run", "/fairlead/run", true));
        Container setup =
                helper(PodState.SETUP, mounts).withArgs("setup", "/opt/agent").build();
        if (launch.rank() == 0 && launch.spec().environmentSecret != null) {
            pod.getVolumes()
                    .add(new VolumeBuilder()
                            .withName("fairlead-environment")
                            .withNewSecret()
                            .withSecretName(launch.spec().environmentSecret)
                            .addNewItem()
                            .withKey(Fairlead.ENVIRONMENT_KEY)
                            .withPath("environment")
                            .endItem()
                            .endSecret()
                            .build());
            setup.getVolumeMounts().add(PodFiles.mount("fairlead-environment", "/fairlead/secret"));
        }
        pod.getInitContainers().add(setup);

        Container main = pod.getContainers().getFirst();
        main.getVolumeMounts().addAll(mounts);
        // On disk, where the device plugin can still read it once the pod's memory volumes are unmounted.
        main.getVolumeMounts().add(files.scratch("fairlead-steps", "/fairlead/steps", false));
        main.setTerminationMessagePath(null);
        // For scripts that set PATH afresh.
        List.of("srun", "scontrol")
                .forEach(command -> PodFiles.mountFile(main, "/usr/bin/" + command, PROGRAMS, "bin/fairlead"));
        boolean terminal = Boolean.TRUE.equals(launch.spec().interactive);
        if (launch.rank() == 0 && (terminal || Boolean.TRUE.equals(launch.spec().stdin))) {
            main.setStdin(true);
            main.setStdinOnce(true);
            main.setTty(terminal);
        }
        if (launch.attempt().nodes().size() > 1) {
            // In the job's own image, so that every node has pulled that before the script starts.
            pod.getInitContainers()
                    .add(gate(main, files, mounts)
                            .withImage(main.getImage())
                            .withImagePullPolicy(main.getImagePullPolicy())
                            .withCommand(LAUNCHER)
                            .withSecurityContext(main.getSecurityContext())
                            .build());
        }
    }

    void addToCommand(PodSpec pod, PodFiles files, PodLaunch launch) {
        if (launch.attempt().nodes().size() > 1) {
            pod.getInitContainers()
                    .add(gate(pod.getContainers().getFirst(), files, List.of(PodFiles.MOUNT))
                            .build());
        }
    }

    /** @param podGrace the part of a preempted attempt's grace that is its pods' own */
    static Orders orders(Attempt attempt, Duration podGrace) {
        Duration grace = attempt.grace();
        return new Orders(
                attempt.timeLimit().isUnlimited()
                        ? null
                        : Duration.ofSeconds(attempt.timeLimit().seconds()),
                attempt.signals(),
                attempt.endsFor(EndReason.PREEMPTED) ? new Orders.Preempted(grace.minus(podGrace), grace) : null,
                attempt.warnings().stream().map(CardWarning::describe).toList());
    }

    /**
     * Writes /etc/hosts once every pod has an address, and so no rank starts before all are admitted. DNS would cache
     * "no such name" for half a minute.
     */
    private ContainerBuilder gate(Container main, PodFiles files, List<VolumeMount> mounts) {
        files.add("peers", null);
        VolumeMount hosts = files.scratch("fairlead-hosts", "/fairlead/hosts", false);
        PodFiles.mountFile(main, "/etc/hosts", hosts.getName(), "hosts");
        return helper(PodState.GATE, mounts).addToVolumeMounts(hosts).withArgs("hosts", "/fairlead/hosts/hosts");
    }

    private ContainerBuilder helper(String name, List<VolumeMount> mounts) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(image)
                .withImagePullPolicy(pullPolicy)
                .withVolumeMounts(mounts)
                .withResources(new ResourceRequirements(List.of(), SIZE, SIZE))
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext();
    }

    private static Briefing briefing(PodLaunch launch) {
        BatchJobSpec spec = launch.spec();
        // Above the ports that the kernel picks, and different for each job, since jobs on the host's network share
        // them.
        int port = 61_000 + (int) (launch.ownId() % 4000);
        return new Briefing(
                launch.rank(),
                launch.attempt().nodes().stream()
                        .map(node -> new JobNode(
                                node.node(),
                                node.tasks(),
                                node.cpus(),
                                node.cards().size(),
                                Components.of(node, spec)))
                        .toList(),
                port,
                launch.rank() == 0 ? spec.scriptArguments : List.of(),
                spec.workingDirectory,
                launch.files().output(),
                launch.files().error(),
                Boolean.TRUE.equals(spec.stdin) ? "/dev/stdin" : spec.input,
                spec.openMode == BatchJobSpec.OpenMode.APPEND,
                spec.signal == null ? null : Warning.parse(spec.signal),
                launch.restarts() < launch.job().terms().maxRestarts(),
                Boolean.TRUE.equals(spec.interactive),
                spec.environmentSha256,
                Optional.ofNullable(launch.files().note()).stream().toList());
    }
}
