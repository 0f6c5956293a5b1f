package dev.fairlead.plugin.usage;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.plugin.Pods;
import dev.fairlead.plugin.cgroup.PodCgroups;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A node's cgroups, procfs and pod folders as plain files, and a clock that moves when it is told to. */
final class FakeNode implements InstantSource {
    static final long MIB = 1 << 20;

    /**
     * @param pod the pod's cgroup, from its uid with dashes and with underscores
     * @param container a container's, from its id
     */
    record Layout(boolean unified, String pod, String container) {
        static final Layout USUAL = new Layout(
                true,
                "kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod%2$s.slice",
                "cri-containerd-%s.scope");
    }

    final PodMeters meters;
    final PodCgroups cgroups;
    private final Path root;
    private final Layout layout;
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    FakeNode(Path root, Layout layout) {
        this.root = root;
        this.layout = layout;
        // A node of version 1 may have an empty hierarchy of version 2 beside the others.
        write(root.resolve(layout.unified ? "cgroup/cgroup.controllers" : "cgroup/unified/cgroup.controllers"), "");
        if (!layout.unified) {
            write(root.resolve("cgroup/cpu,cpuacct/system.slice/cpuacct.usage"), "5\n");
        }
        cgroups = new PodCgroups(root.resolve("cgroup"));
        meters = new PodMeters("n1", new NodeFiles(cgroups, root.resolve("proc"), root.resolve("pods")), this);
    }

    @Override
    public Instant instant() {
        return now;
    }

    void pass(long seconds) {
        now = now.plusSeconds(seconds);
        meters.sampleDue();
    }

    /** Has the watch show the pod with its container "job" running, under the id "j0b". */
    Pod run(Pod pending) {
        Pod pod = Pods.running(pending);
        pod.getSpec().getContainers().getFirst().setName("job");
        pod.getStatus().getContainerStatuses().getFirst().setName("job");
        pod.getStatus().getContainerStatuses().getFirst().setContainerID("containerd://j0b");
        meters.see(pod);
        return pod;
    }

    void end(Pod pod) {
        pod.getStatus().setPhase("Succeeded");
        pod.getStatus().getContainerStatuses().forEach(status -> status.setState(null));
        meters.see(pod);
    }

    static Pod withAgent(Pod pod) {
        pod.getSpec()
                .getVolumes()
                .add(new VolumeBuilder().withName("fairlead-agent").build());
        return withInitContainer(pod);
    }

    static Pod withInitContainer(Pod pod) {
        pod.getSpec()
                .getInitContainers()
                .add(new ContainerBuilder().withName("setup").build());
        return pod;
    }

    PodUsage usage(Pod pod) {
        return meters.of(Set.of(new AttemptKey(pod.getMetadata().getName(), 1)))
                .pods()
                .getFirst();
    }

    /** Writes a container's cgroup, or with no id the pod's own. A quarter of its CPU time is the system's. */
    void cgroup(Pod pod, String id, long cpuMillis, long mebibytes, long oomKills, long... pids) {
        Path cpu = folder(pod, id, "cpu,cpuacct");
        Path memory = folder(pod, id, "memory");
        long shared = mebibytes * MIB / 4;
        long anonymous = mebibytes * MIB - shared;
        if (layout.unified) {
            write(
                    cpu.resolve("cpu.stat"),
                    "usage_usec %d\nuser_usec %d\nsystem_usec %d\n"
                            .formatted(cpuMillis * 1000, cpuMillis * 750, cpuMillis * 250));
            write(memory.resolve("memory.events"), "oom 9\noom_kill %d\noom_group_kill 0\n".formatted(oomKills));
            write(
                    memory.resolve("memory.stat"),
                    "anon %d\nfile 9999999999\nanon_thp 7\nshmem %d\nshmem_thp 7\n".formatted(anonymous, shared));
        } else {
            write(cpu.resolve("cpuacct.usage"), cpuMillis * 1_000_000 + "\n");
            write(cpu.resolve("cpuacct.stat"), "user 3\nsystem 1\n");
            write(
                    memory.resolve("memory.oom_control"),
                    "oom_kill_disable 0\nunder_oom 0\noom_kill %d\n".formatted(id.isEmpty() ? 0 : oomKills));
            write(
                    memory.resolve("memory.stat"),
                    "cache 9999999999\nrss 1\ntotal_rss %d\ntotal_rss_huge 7\ntotal_shmem %d\n"
                            .formatted(anonymous, shared));
        }
        write(
                cpu.resolve("cgroup.procs"),
                LongStream.of(pids).mapToObj(pid -> pid + "\n").collect(joining()));
    }

    void removeCgroup(Pod pod, String id) {
        remove(folder(pod, id, "cpu,cpuacct"));
        remove(folder(pod, id, "memory"));
    }

    /** Its id in the container is 1000 less, and a higher id has started later. The agent maps its files from a tmpfs. */
    void process(long pid, long parent, String name, long cpuMillis, long reapedMillis, long mebibytes) {
        write(
                root.resolve("proc/" + pid + "/stat"),
                "%d (%s) S %d 1 1 0 -1 4194560 1 0 0 0 %d 0 %d 0 20 0 1 0 %d 1000 100 0\n"
                        .formatted(pid, name, parent, cpuMillis / 10, reapedMillis / 10, pid));
        write(
                root.resolve("proc/" + pid + "/status"),
                "Name:\t%s\nNSpid:\t%d\t%d\nRssAnon:\t  %d kB\nRssFile:\t  9999 kB\nRssShmem:\t  %d kB\nVmExe:\t  %d kB\n"
                        .formatted(
                                name,
                                pid,
                                pid - 1000,
                                mebibytes * 1024,
                                name.equals("loader") ? 20_000 : 0,
                                name.length()));
    }

    Path stepLog(Pod pod) throws IOException {
        return Files.createDirectories(root.resolve(
                        "pods/" + pod.getMetadata().getUid() + "/volumes/kubernetes.io~empty-dir/fairlead-steps"))
                .resolve("log");
    }

    void log(Pod pod, String text) throws IOException {
        Files.writeString(stepLog(pod), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private Path folder(Pod pod, String id, String controller) {
        String uid = pod.getMetadata().getUid();
        return root.resolve("cgroup")
                .resolve(layout.unified ? "" : controller)
                .resolve(layout.pod.formatted(uid, uid.replace('-', '_')))
                .resolve(id.isEmpty() ? "" : layout.container.formatted(id));
    }

    private static void write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void remove(Path folder) {
        try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            List<Path> deepestFirst = files.sorted(Comparator.reverseOrder()).toList();
            for (Path file : deepestFirst) {
                Files.delete(file);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
