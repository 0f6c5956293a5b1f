package dev.fairlead.plugin.handoff;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.CardRules;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.driver.FoundCard;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.kubelet.Admitter;
import dev.fairlead.plugin.kubelet.CardResource;
import dev.fairlead.plugin.kubelet.DeviceId;
import dev.fairlead.plugin.kubelet.PodResourcesClient;
import dev.fairlead.plugin.mps.Sharing;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A container gets exactly the cards that the scheduler chose, or does not start. */
public final class HandOff implements Admitter {
    private static final Logger log = LoggerFactory.getLogger(HandOff.class);

    private final String node;
    private final PodResourcesClient kubelet;
    private final GpuPods gpuPods;
    private final Sharing sharing;
    private final Duration timeout;
    private volatile @Nullable Offer offer;

    /** Takes how long it may wait for its watch to show the pod that the kubelet is admitting. */
    public HandOff(String node, PodResourcesClient kubelet, GpuPods gpuPods, Sharing sharing, Duration timeout) {
        this.node = node;
        this.kubelet = kubelet;
        this.gpuPods = gpuPods;
        this.sharing = sharing;
        this.timeout = timeout;
    }

    public Optional<Offer> offer() {
        return Optional.ofNullable(offer);
    }

    /** The next offer is worked out between admissions, so that no count changes under a pod that is being admitted. */
    public synchronized Offer renew(Supplier<Offer> next) {
        Offer renewed = next.get();
        offer = renewed;
        return renewed;
    }

    @Override
    public synchronized List<String> prefer(CardResource resource, List<String> available) throws RefusedException {
        return entitled(resource).pod().grants().stream()
                .flatMap(grant -> available.stream()
                        .filter(id -> DeviceId.card(id).equals(grant.uuid()))
                        .sorted()
                        .limit(grant.count()))
                .toList();
    }

    /** Checks everything again: the kubelet may not have asked for advice, and silently replaces a device that is busy. */
    @Override
    public synchronized Delivery allocate(CardResource resource, List<String> ids) throws RefusedException {
        var pod = entitled(resource).pod();
        Map<String, Integer> allocated = new TreeMap<>();
        pod.grants().forEach(grant -> allocated.put(grant.uuid(), grant.count()));
        if (!allocated.equals(DeviceId.countByCard(ids))) {
            throw new RefusedException("pod %s was allocated %s, but the kubelet chose %s"
                    .formatted(pod.name(), allocated, DeviceId.countByCard(ids)));
        }
        Offer current = requireOffer();
        List<FoundCard> cards = current.found(List.copyOf(allocated.keySet()));
        Delivery.Builder delivery = current.injection().deliver(cards, pod.traits());
        for (CardGrant grant : pod.grants()) {
            sharing.prepare(grant, pod.traits(), delivery);
        }
        if (resource.mode() == GpuMode.MPS) {
            limit(delivery, pod.grants().getFirst(), cards.getFirst().memoryMiB());
        }
        log.info("Pod {} gets {} {}", pod.name(), resource.name(), allocated);
        return delivery.build();
    }

    @Override
    public synchronized Delivery allocateToHealthCheck() throws RefusedException {
        Offer current = requireOffer();
        HealthCheckAccess.requireOnlyChecksAsk(kubelet.list(), gpuPods, node, timeout);
        return HealthCheckAccess.allCards(current);
    }

    @Override
    public void beforeMpsClient(List<String> ids) throws RefusedException {
        for (String uuid : DeviceId.countByCard(ids).keySet()) {
            sharing.requireDaemon(uuid);
        }
    }

    private Offer requireOffer() throws RefusedException {
        return offer().orElseThrow(() -> new RefusedException("the plugin has not looked at the cards yet"));
    }

    /** The pod that is being admitted, if its allocation can be honoured. */
    private KubeletAdmission entitled(CardResource resource) throws RefusedException {
        GpuMode mode = resource.mode();
        Offer current = requireOffer();
        if (current.leftToNvidia()) {
            throw new RefusedException("NVIDIA's plugin hands out this node's cards");
        }
        KubeletAdmission admission = KubeletAdmission.identify(resource.name(), kubelet.list(), gpuPods, node, timeout);
        PodAllocation allocation = admission.pod().allocation();
        List<CardGrant> grants = admission.pod().grants();
        if (allocation == null
                || !allocation.node().equals(node)
                || grants.isEmpty()
                || grants.stream().anyMatch(grant -> grant.mode() != mode)) {
            throw new RefusedException("Fairlead has allocated no %s on %s to pod %s"
                    .formatted(mode.gres(), node, admission.pod().name()));
        }
        if (mode == GpuMode.MPS && grants.size() > 1) {
            throw new RefusedException("a container can be the MPS client of only one card");
        }
        Optional<String> refusal = CardRules.refusal(grants, current.advertised(), admission.others());
        if (refusal.isPresent()) {
            throw new RefusedException(refusal.get());
        }
        return admission;
    }

    /** Rounded down, so that the shares never add up to more than the card; but 0% would be no valid limit. */
    private static void limit(Delivery.Builder delivery, CardGrant grant, long memoryMiB) {
        delivery.putEnvironment(
                "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", Integer.toString(Math.max(1, grant.count() * 100 / grant.of())));
        if (memoryMiB > 0) {
            delivery.putEnvironment(
                    "CUDA_MPS_PINNED_DEVICE_MEM_LIMIT", "0=" + memoryMiB * grant.count() / grant.of() + "M");
        }
    }
}
