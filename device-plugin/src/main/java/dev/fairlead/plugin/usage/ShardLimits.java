package dev.fairlead.plugin.usage;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.cgroup.Cgroup;
import dev.fairlead.plugin.cgroup.PodCgroups;
import dev.fairlead.plugin.driver.Driver;
import dev.fairlead.plugin.driver.RefusedException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the driver hold each shard job to its part of the card's memory. The limit goes on the pod's cgroup, which is there
 * before any container, and on each container's, since CUDA reports the size of the card from that one.
 */
final class ShardLimits {
    private static final Logger log = LoggerFactory.getLogger(ShardLimits.class);

    private record Limit(Cgroup cgroup, CardGrant grant) {}

    private final Driver driver;
    private final PodCgroups cgroups;
    private final Set<Limit> done = new HashSet<>();
    private final Set<String> warnedAbout = new HashSet<>();

    ShardLimits(Driver driver, PodCgroups cgroups) {
        this.driver = driver;
        this.cgroups = cgroups;
    }

    /** One that the driver refuses is tried again at each call. */
    void apply(List<PodMeter> pods) {
        Map<Limit, MeasuredPod> wanted = new HashMap<>();
        pods.forEach(meter -> limits(meter).forEach(limit -> wanted.put(limit, meter.pod())));
        done.retainAll(wanted.keySet());
        warnedAbout.retainAll(
                Set.copyOf(wanted.values().stream().map(MeasuredPod::uid).toList()));
        wanted.keySet().removeAll(done);
        wanted.forEach((limit, pod) -> {
            try {
                set(limit);
                done.add(limit);
            } catch (RefusedException refusal) {
                if (warnedAbout.add(pod.uid())) {
                    log.warn(
                            "The driver does not hold {} to its part of the card: {}",
                            pod.name(),
                            refusal.getMessage());
                }
            }
        });
    }

    private static Stream<Limit> limits(PodMeter meter) {
        return meter.pod().allocation().cards().stream()
                .filter(grant -> grant.mode() == GpuMode.SHARD)
                .flatMap(grant -> meter.cgroup().stream()
                        .flatMap(pod -> Stream.concat(Stream.of(pod), pod.children().stream()))
                        .map(cgroup -> new Limit(cgroup, grant)));
    }

    private void set(Limit limit) throws RefusedException {
        if (!limit.cgroup.unified()) {
            throw new RefusedException("that takes cgroup v2");
        }
        driver.limitMemory(limit.grant.uuid(), cgroups.onNode(limit.cgroup), limit.grant.count(), limit.grant.of());
    }
}
