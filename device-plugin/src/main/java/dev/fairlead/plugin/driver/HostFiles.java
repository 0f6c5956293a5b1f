package dev.fairlead.plugin.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The node's files. Paths that come out of this class are the host's own; {@link #here} turns one into a path that
 * this process can open.
 *
 * @param root where the host's root is mounted
 * @param driverRoots where on the host to look for the driver, in order
 */
public record HostFiles(Path root, List<Path> driverRoots) {
    /** Those of the GPU Operator's driver container, of GKE's installer, and of a driver that is part of the system. */
    public static final List<Path> USUAL_DRIVER_ROOTS =
            List.of(Path.of("/run/nvidia/driver"), Path.of("/home/kubernetes/bin/nvidia"), Path.of("/"));

    /** As many as the kernel follows. */
    private static final int MOST_LINKS = 40;

    /** Looks afresh each time, since a driver can be installed and removed under a running plugin. */
    public Optional<DriverFiles> driver() {
        return driverRoots.stream()
                .flatMap(driverRoot -> DriverFiles.under(driverRoot, this).stream())
                .findFirst();
    }

    public DriverFiles requireDriver() throws RefusedException {
        return driver().orElseThrow(() -> new RefusedException("driver not loaded: no " + DriverFiles.NVML + " under "
                + driverRoots.stream().map(Path::toString).collect(Collectors.joining(" or "))));
    }

    public Path here(Path onHost) {
        return mounted(realPath(onHost));
    }

    /** Follows links as the host would. Left to this process, an absolute one would lead out of the host's root. */
    Path realPath(Path onHost) {
        Path real = Path.of("/");
        Deque<Path> names = new ArrayDeque<>();
        onHost.forEach(names::add);
        for (int links = 0; !names.isEmpty(); ) {
            Path next = real.resolve(names.removeFirst()).normalize();
            Optional<Path> target = links < MOST_LINKS ? linkTarget(next) : Optional.empty();
            if (target.isPresent()) {
                links++;
                real = target.get().isAbsolute() ? Path.of("/") : real;
                for (int last = target.get().getNameCount() - 1; last >= 0; last--) {
                    names.addFirst(target.get().getName(last));
                }
            } else {
                real = next;
            }
        }
        return real;
    }

    public boolean has(Path onHost) {
        return Files.exists(here(onHost));
    }

    /** Empty if the file cannot be read. */
    public String read(Path onHost) {
        try {
            return Files.readString(here(onHost)).strip();
        } catch (IOException absent) {
            return "";
        }
    }

    /** Empty if the folder cannot be read. */
    public List<Path> list(Path onHost) {
        try (Stream<Path> files = Files.list(here(onHost))) {
            return files.map(file -> onHost.resolve(file.getFileName()))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException absent) {
            return List.of();
        }
    }

    /** Takes a bus id as NVML spells it, {@code 00000000:3B:00.0}, where sysfs has {@code 0000:3b:00.0}. */
    public Optional<Integer> numaNode(String busId) {
        String address = busId.toLowerCase(Locale.ROOT).replaceFirst("^0{1,4}(?=\\p{XDigit}{4,}:)", "");
        String node = read(Path.of("/sys/bus/pci/devices", address, "numa_node"));
        return node.matches("\\d{1,4}") ? Optional.of(Integer.valueOf(node)) : Optional.empty();
    }

    /** Whether the PCI bus has a display or 3D controller of NVIDIA's, with a driver or without. */
    public boolean hasNvidiaHardware() {
        return list(Path.of("/sys/bus/pci/devices")).stream()
                .anyMatch(device -> read(device.resolve("vendor")).equals("0x10de")
                        && read(device.resolve("class")).startsWith("0x03"));
    }

    private Optional<Path> linkTarget(Path onHost) {
        try {
            return Files.isSymbolicLink(mounted(onHost))
                    ? Optional.of(Files.readSymbolicLink(mounted(onHost)))
                    : Optional.empty();
        } catch (IOException beingReplaced) {
            return Optional.empty();
        }
    }

    private Path mounted(Path onHost) {
        return root.resolve(onHost.toString().substring(1));
    }
}
