package dev.fairlead.plugin.usage;

import dev.fairlead.api.CardGrant;
import dev.fairlead.plugin.driver.CardReading;
import dev.fairlead.plugin.driver.Driver;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The figures of real cards. Only cards that running jobs hold are read, so a driver at rest is left alone. */
record DriverCards(Driver driver) implements CardSource {
    @Override
    public Duration interval() {
        return Duration.ofSeconds(5);
    }

    @Override
    public Sample sample(List<PodMeter> pods) {
        Map<String, CardReading> readings = new HashMap<>();
        pods.forEach(meter -> meter.pod()
                .allocation()
                .cards()
                .forEach(grant -> readings.computeIfAbsent(grant.uuid(), driver::read)));
        // After the readings, so that a process which has just opened a card is known.
        Map<String, Set<Long>> pidsByPod = new HashMap<>();
        Map<String, Set<Long>> pidsByCard = new HashMap<>();
        for (PodMeter meter : pods) {
            Set<Long> pids = meter.pids();
            pidsByPod.put(meter.pod().uid(), pids);
            for (CardGrant grant : meter.pod().allocation().cards()) {
                pidsByCard.computeIfAbsent(grant.uuid(), _ -> new HashSet<>()).addAll(pids);
            }
        }
        return new Readings(readings, pidsByPod, pidsByCard);
    }

    private record Readings(
            Map<String, CardReading> byCard, Map<String, Set<Long>> pidsByPod, Map<String, Set<Long>> pidsByCard)
            implements Sample {

        @Override
        public CardShare ofPod(MeasuredPod pod, CardGrant grant) {
            return attribution(grant).ofPod(pidsByPod.getOrDefault(pod.uid(), Set.of()));
        }

        @Override
        public CardShare ofStep(MeasuredPod pod, CardGrant grant, Set<Long> pids, boolean newest) {
            return pids.isEmpty() ? CardShare.UNMEASURED : attribution(grant).of(pids);
        }

        @Override
        public @Nullable Long totalBytes(CardGrant grant) {
            return attribution(grant).reading().totalBytes();
        }

        private CardAttribution attribution(CardGrant grant) {
            return new CardAttribution(
                    byCard.getOrDefault(grant.uuid(), CardReading.NOTHING),
                    grant.mode(),
                    pidsByCard.getOrDefault(grant.uuid(), Set.of()));
        }
    }
}
