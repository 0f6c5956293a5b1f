package dev.fairlead.plugin.kubelet;

import dev.fairlead.api.GpuMode;
import dev.fairlead.api.NvidiaPlugin;
import java.util.List;
import java.util.stream.Stream;

/** An extended resource under which pods hold cards, and the way in which those cards serve. */
public record CardResource(String name, GpuMode mode) {
    /** The whole cards again. The kubelet does not know that these are the same devices as those of the other name. */
    public static final CardResource NVIDIA_GPU = new CardResource(NvidiaPlugin.RESOURCE, GpuMode.WHOLE);

    static final List<CardResource> ALL = Stream.concat(
                    Stream.of(GpuMode.values()).map(CardResource::of), Stream.of(NVIDIA_GPU))
            .toList();

    public static CardResource of(GpuMode mode) {
        return new CardResource(mode.resource(), mode);
    }
}
