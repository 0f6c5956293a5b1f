package dev.fairlead.plugin.inject;

import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.plugin.cluster.GpuPod;
import dev.fairlead.plugin.driver.DriverFiles;
import dev.fairlead.plugin.driver.FoundCard;
import dev.fairlead.plugin.driver.HostFiles;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How cards get into containers on this node. */
public sealed interface Injection {
    /** The runtime adds what the plugin's own CDI specification lists for these cards, which are all of the node's. */
    record Cdi(HostFiles host, CdiSpec spec, List<FoundCard> listed) implements Injection {}

    /** NVIDIA's runtime adds the libraries. Unless it is the node's default, the pod has to ask for it. */
    record Env(HostFiles host, NvidiaRuntime runtime, boolean byDefault) implements Injection {}

    /** The plugin names the device files and the driver's libraries itself, which any runtime can do. */
    record Devices(HostFiles host) implements Injection {}

    /** Each card is /dev/null under the card's name. */
    record Simulated() implements Injection {}

    /** The runtime cannot do what the administrator chose. */
    record Impossible(String chosen, Problem problem) implements Injection {}

    /** As the GpuInventory spells it. */
    default String name() {
        return switch (this) {
            case Cdi _ -> "cdi";
            case Env _ -> "env";
            case Devices _ -> "devices";
            case Simulated _ -> "simulated";
            case Impossible impossible -> impossible.chosen;
        };
    }

    default Delivery.Builder deliver(List<FoundCard> cards, GpuPod.Traits container) throws RefusedException {
        String uuids = cards.stream().map(FoundCard::uuid).collect(Collectors.joining(","));
        // "void" keeps NVIDIA's runtime, where there is one, from obeying an image that asks for all the cards.
        var delivery = Delivery.newBuilder()
                .putEnvironment("NVIDIA_VISIBLE_DEVICES", "void")
                .putEnvironment("CUDA_VISIBLE_DEVICES", ordinalsSuffice(cards, container) ? ordinals(cards) : uuids);
        switch (this) {
            case Cdi(HostFiles host, CdiSpec spec, List<FoundCard> listed) -> {
                // The driver's files may have been replaced since the last look.
                DriverFiles driver = host.requireDriver();
                ContainerEdits.requireUnifiedMemory(driver);
                spec.write(listed, driver);
                cards.forEach(card -> delivery.addCdiDevices(
                        Delivery.CdiDevice.newBuilder().setName(CdiSpec.KIND + "=" + card.uuid())));
                pointTritonAtLibcuda(delivery);
            }
            case Env env
            when container.hidesFromNvidiasRuntime() -> {
                return new Devices(env.host).deliver(cards, container);
            }
            case Env(HostFiles host, NvidiaRuntime runtime, boolean byDefault) -> {
                if (!byDefault && !container.ownRuntimeClass()) {
                    throw new RefusedException(
                            "NVIDIA's runtime is not this node's default, so the pod would start without its"
                                    + " cards; set runtimeClassName: nvidia in the Partition's template");
                }
                runtime.ask(delivery, cards);
                // Devices that only NVIDIA's hook has allowed are lost when systemd or the kubelet updates the
                // container's cgroup.
                delivery.addAllDeviceNodes(ContainerEdits.deviceNodes(cards, host.requireDriver()));
            }
            case Devices(HostFiles host) -> {
                DriverFiles driver = host.requireDriver();
                ContainerEdits.requireUnifiedMemory(driver);
                delivery.addAllDeviceNodes(ContainerEdits.deviceNodes(cards, driver))
                        .addAllMounts(ContainerEdits.mounts(driver));
                pointTritonAtLibcuda(delivery);
            }
            case Simulated _ -> {
                delivery.putEnvironment("NVIDIA_VISIBLE_DEVICES", uuids)
                        .putEnvironment("FAIRLEAD_SIMULATED_GPUS", "true");
                cards.forEach(
                        card -> delivery.addDeviceNodes(ContainerEdits.node(card.deviceFile(), Path.of("/dev/null"))));
            }
            case Impossible impossible -> throw new RefusedException(impossible.problem.message());
        }
        return delivery;
    }

    /** Triton, and so torch.compile, looks in ld.so.cache instead of asking the loader. */
    private static void pointTritonAtLibcuda(Delivery.Builder delivery) {
        delivery.putEnvironment("TRITON_LIBCUDA_PATH", ContainerEdits.NVIDIA_LIBRARIES);
    }

    /** CUDA numbers from 0 the cards that it can open, but a privileged container can open all, and slices have no number. */
    private static boolean ordinalsSuffice(List<FoundCard> cards, GpuPod.Traits container) {
        return !container.privileged() && cards.stream().allMatch(card -> card.slice() == null);
    }

    private static String ordinals(List<FoundCard> cards) {
        return IntStream.range(0, cards.size()).mapToObj(Integer::toString).collect(Collectors.joining(","));
    }
}
