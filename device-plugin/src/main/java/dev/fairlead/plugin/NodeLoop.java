package dev.fairlead.plugin;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventoryStatus;
import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.cluster.InventoryWriter;
import dev.fairlead.plugin.cluster.NodeWatch;
import dev.fairlead.plugin.handoff.DraDriver;
import dev.fairlead.plugin.handoff.HandOff;
import dev.fairlead.plugin.handoff.NvidiaNameEndpoint;
import dev.fairlead.plugin.handoff.NvidiaPluginDetector;
import dev.fairlead.plugin.handoff.Offer;
import dev.fairlead.plugin.handoff.ShareCounts;
import dev.fairlead.plugin.kubelet.Endpoint;
import dev.fairlead.plugin.kubelet.PodResourcesClient;
import dev.fairlead.plugin.mps.Sharing;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** One turn brings the kubelet, the MPS daemons and the GpuInventory into step with the cards. */
record NodeLoop(
        NodeWatch watch,
        GpuPods gpuPods,
        NvidiaPluginDetector nvidiaPlugin,
        DraDriver dra,
        PodResourcesClient kubelet,
        Hardware hardware,
        ShareCounts counts,
        HandOff handOff,
        List<Endpoint> endpoints,
        NvidiaNameEndpoint nvidiaName,
        Sharing sharing,
        InventoryWriter writer,
        boolean offersMps) {

    private static final Problem HANDING_OVER =
            new Problem("HandingOver", "NVIDIA's plugin has appeared while jobs still hold cards through Fairlead's");

    void turn(Node node, Instant now) {
        NodeSettings settings = NodeSettings.of(node, watch.profiles());
        boolean leftToNvidia = nvidiaPlugin.serves(node, nvidiaName.state(), gpuPods.all(), now);
        boolean inUse =
                gpuPods.all().stream().anyMatch(gpuPod -> !gpuPod.grants().isEmpty());
        Hardware.Findings found =
                hardware.check(settings.declaredGpus(), !inUse && (leftToNvidia || isDrainedOrCordoned(node)), now);

        List<GpuCard> configured = settings.configure(found.cards()).stream()
                .map(card -> offersMps ? found.scan().withoutUnusableMps(card) : card.withShares(card.shards(), 0))
                .toList();
        Problem problem = dra.problem(gpuPods, now)
                .or(() -> nodeProblem(found, leftToNvidia, inUse))
                .orElse(null);
        Offer offer = handOff.renew(() -> new Offer(
                counts.apply(configured, gpuPods.all(), now), found.scan(), found.injection(), leftToNvidia, problem));

        // The kubelet first, so that it knows every device that the scheduler can hear of.
        endpoints.forEach(endpoint -> endpoint.advertise(offer.advertised(), now));
        nvidiaName.advertise(node, settings, offer, now);
        sharing.tend(now);
        GpuInventoryStatus report = InventoryReport.of(offer, node, settings, now);
        report.nvidiaName = nvidiaName.state();
        writer.submit(node, watch.inventory().orElse(null), report, now);
    }

    private Optional<Problem> nodeProblem(Hardware.Findings found, boolean leftToNvidia, boolean inUse) {
        if (leftToNvidia) {
            return inUse ? Optional.of(HANDING_OVER) : Optional.empty();
        }
        return Optional.ofNullable(found.problem())
                .or(() -> found.cards().isEmpty() ? Optional.empty() : kubelet.problem());
    }

    private static boolean isDrainedOrCordoned(Node node) {
        return node.getMetadata().getAnnotations().containsKey(NodeSupply.DRAIN_ANNOTATION)
                || (node.getSpec() != null && Objects.equals(node.getSpec().getUnschedulable(), true));
    }
}
