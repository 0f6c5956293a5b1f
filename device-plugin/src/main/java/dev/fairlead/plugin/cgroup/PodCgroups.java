package dev.fairlead.plugin.cgroup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the cgroups of pods. The kubelet's cgroupfs driver makes {@code kubepods/burstable/podUID}, and its systemd
 * driver {@code kubepods.slice/kubepods-burstable.slice/kubepods-burstable-podUID.slice}. A guaranteed pod has no
 * middle level, and all may lie deeper, under a cgroupRoot or on a node that is itself a container.
 */
public final class PodCgroups {
    private static final int DEEPEST_ROOT = 6;
    private static final Duration BETWEEN_SEARCHES = Duration.ofSeconds(30);

    private final Path mount;
    private final boolean unified;
    private final Hierarchy cpu;
    private final Hierarchy memory;

    /** Takes the place where the node's /sys/fs/cgroup is mounted. */
    public PodCgroups(Path mount) {
        this.mount = mount;
        // A hybrid node has this file only in unified/, where no controller counts anything.
        unified = Files.exists(mount.resolve("cgroup.controllers"));
        cpu = new Hierarchy(unified ? mount : accountingFolder(mount));
        memory = unified ? cpu : new Hierarchy(mount.resolve("memory"));
    }

    /** Empty before the kubelet has made it, and after it has removed it. */
    public synchronized Optional<Cgroup> find(String podUid, Instant now) {
        return cpu.find(podUid, now)
                .flatMap(folder -> memory.find(podUid, now).map(other -> new Cgroup(unified, folder, other)));
    }

    /** The path that the node's own programs know it by. */
    public Path onNode(Cgroup cgroup) {
        return Path.of("/sys/fs/cgroup").resolve(mount.relativize(cgroup.cpu()));
    }

    /** For a person who checks a node. */
    public synchronized String describe() {
        List<Path> roots = Hierarchy.search(memory.top);
        return "cgroup v%d, with %s"
                .formatted(
                        unified ? 2 : 1, roots.isEmpty() ? "no pods under " + mount : "pods under " + roots.getFirst());
    }

    private static Path accountingFolder(Path mount) {
        return Stream.of("cpuacct", "cpu,cpuacct", "cpuacct,cpu")
                .map(mount::resolve)
                .filter(Files::isDirectory)
                .findFirst()
                .orElse(mount.resolve("cpuacct"));
    }

    private static final class Hierarchy {
        final Path top;
        private List<Path> roots = List.of();
        private Instant searched = Instant.EPOCH;

        Hierarchy(Path top) {
            this.top = top;
        }

        Optional<Path> find(String uid, Instant now) {
            Optional<Path> found = look(uid);
            if (found.isEmpty() && Duration.between(searched, now).abs().compareTo(BETWEEN_SEARCHES) >= 0) {
                searched = now;
                roots = search(top);
                return look(uid);
            }
            return found;
        }

        private Optional<Path> look(String uid) {
            return roots.stream()
                    .flatMap(root -> places(root, uid))
                    .filter(Files::isDirectory)
                    .findFirst();
        }

        private static Stream<Path> places(Path root, String uid) {
            String name = String.valueOf(root.getFileName());
            if (!name.endsWith(".slice")) {
                return Stream.of("", "burstable", "besteffort")
                        .map(qos -> root.resolve(qos).resolve("pod" + uid));
            }
            // The name of a slice repeats those of its parents, with dashes between them.
            String parents = name.substring(0, name.length() - ".slice".length());
            String pod = "-pod" + uid.replace('-', '_') + ".slice";
            return Stream.of("", "-burstable", "-besteffort")
                    .map(qos -> (qos.isEmpty() ? root : root.resolve(parents + qos + ".slice"))
                            .resolve(parents + qos + pod));
        }

        static List<Path> search(Path top) {
            List<Path> found = new ArrayList<>();
            List<Path> level = List.of(top);
            for (int depth = 0; depth < DEEPEST_ROOT; depth++) {
                List<Path> next = new ArrayList<>();
                for (Path parent : level) {
                    for (String name : Cgroup.folders(parent)) {
                        boolean isRoot = name.equals("kubepods") || name.endsWith("kubepods.slice");
                        (isRoot ? found : next).add(parent.resolve(name));
                    }
                }
                level = next;
            }
            return found;
        }
    }
}
