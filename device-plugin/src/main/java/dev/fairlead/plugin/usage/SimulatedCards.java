package dev.fairlead.plugin.usage;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.plugin.driver.Driver;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On simulated cards a pod does what its annotation says, and its newest step is what does it. */
final class SimulatedCards implements CardSource, CardSource.Sample {
    private static final Logger log = LoggerFactory.getLogger(SimulatedCards.class);

    private final Driver driver;

    /** By the annotation's text, so that a wrong one is complained of once. */
    private Map<String, CardShare> shares = Map.of();

    SimulatedCards(Driver driver) {
        this.driver = driver;
    }

    /** They cost nothing to read. */
    @Override
    public Duration interval() {
        return Duration.ZERO;
    }

    @Override
    public Sample sample(List<PodMeter> pods) {
        Map<String, CardShare> current = new HashMap<>();
        for (PodMeter meter : pods) {
            MeasuredPod pod = meter.pod();
            String text = pod.simulatedUsage();
            if (text != null) {
                CardShare before = shares.get(text);
                current.put(text, before == null ? read(pod, text) : before);
            }
        }
        shares = current;
        return this;
    }

    @Override
    public CardShare ofPod(MeasuredPod pod, CardGrant grant) {
        String text = pod.simulatedUsage();
        return text == null ? CardShare.UNMEASURED : shares.getOrDefault(text, CardShare.UNMEASURED);
    }

    @Override
    public CardShare ofStep(MeasuredPod pod, CardGrant grant, Set<Long> pids, boolean newest) {
        CardShare share = ofPod(pod, grant);
        return newest
                ? share
                : new CardShare(
                        share.utilization() == null ? null : 0.0, false, share.memoryBytes() == null ? null : 0L);
    }

    @Override
    public @Nullable Long totalBytes(CardGrant grant) {
        return driver.read(grant.uuid()).totalBytes();
    }

    private static CardShare read(MeasuredPod pod, String text) {
        try {
            return parse(text);
        } catch (IllegalArgumentException wrong) {
            log.warn("The annotation {} of {}: {}", NodeUsage.SIMULATED_ANNOTATION, pod.name(), wrong.getMessage());
            return CardShare.UNMEASURED;
        }
    }

    static CardShare parse(String text) {
        Double utilization = null;
        Long memory = null;
        String[] settings = text.split(",", -1);
        for (int index = 0; index < settings.length; index++) {
            String setting = settings[index].replaceAll("\\s", "");
            String value = setting.substring(setting.indexOf('=') + 1);
            if (setting.matches("utilization=(100|\\d{1,2})%?")) {
                utilization = Double.valueOf(value.replace("%", ""));
            } else if (setting.matches("memory=(0|\\d{1,6}(\\.\\d{1,3})?[MGT]i?)")) {
                memory = new Quantity(value).getNumericalAmount().longValue();
            } else if (!setting.isEmpty()) {
                throw new IllegalArgumentException(
                        "item %d is neither like utilization=80 nor like memory=10Gi".formatted(index + 1));
            }
        }
        return new CardShare(utilization, utilization != null && utilization > 0, memory);
    }
}
