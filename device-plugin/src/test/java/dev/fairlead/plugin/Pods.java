package dev.fairlead.plugin;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.stream.IntStream;

/** Pods as the operator makes them, in the namespace lab, on the node n1, for cards of 8 shards and 100 MPS shares. */
public final class Pods {
    private Pods() {}

    public static Pod pending(String name, GpuMode mode, int count, int... cards) {
        int of = switch (mode) {
            case WHOLE -> 1;
            case SHARD -> 8;
            case MPS -> 100;
        };
        List<CardGrant> grants = IntStream.of(cards)
                .mapToObj(card -> new CardGrant(card, "GPU-fake-" + card, "a100", mode, count, of))
                .toList();
        Pod pod = asking(name, mode.resource(), count * cards.length);
        pod.getMetadata()
                .getAnnotations()
                .put(PodAllocation.ANNOTATION, new PodAllocation(name, name, 7, 1, 0, 1, "n1", grants).toAnnotation());
        return pod;
    }

    public static Pod underNvidiasName(String name, int... cards) {
        Pod pod = asking(name, "nvidia.com/gpu", cards.length);
        pod.setMetadata(pending(name, GpuMode.WHOLE, 1, cards).getMetadata());
        return pod;
    }

    public static Pod asking(String name, String resource, int count) {
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace("lab")
                .withName(name)
                .withUid("uid-" + name)
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withNewResources()
                .addToLimits(resource, new Quantity(Integer.toString(count)))
                .endResources()
                .endContainer()
                .endSpec()
                .withNewStatus()
                .withPhase("Pending")
                .endStatus()
                .build();
    }

    public static Pod running(Pod pod) {
        return new PodBuilder(pod)
                .withNewStatus()
                .withPhase("Running")
                .addNewContainerStatus()
                .withNewState()
                .withNewRunning()
                .endRunning()
                .endState()
                .endContainerStatus()
                .endStatus()
                .build();
    }

    public static Pod ended(Pod pod) {
        return new PodBuilder(pod)
                .withNewStatus()
                .withPhase("Succeeded")
                .endStatus()
                .build();
    }
}
