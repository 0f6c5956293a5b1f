package dev.fairlead.translation;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.cluster.Resources;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a pod takes from its node, counted as the kubelet counts it. Its GPUs under NVIDIA's plugin are among them. */
public final class PodResources {
    private static final long KUBELET_DEFAULT_GRACE_SECONDS = 30;
    private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);
    private static final BigDecimal MOST = BigDecimal.valueOf(1L << 50);
    private static final BigDecimal LEAST = new BigDecimal("1e-9");
    private static final Set<String> BASIC = Set.of("cpu", "memory", "pods");

    private PodResources() {}

    /** Nothing once the pod has ended. During a resize in place, the larger of the old and the new. */
    public static Resources of(Pod pod) {
        String phase = pod.getStatus() == null ? null : pod.getStatus().getPhase();
        if ("Succeeded".equals(phase) || "Failed".equals(phase)) {
            return Resources.NONE;
        }
        Map<String, Map<String, BigDecimal>> actual = new HashMap<>();
        if (pod.getStatus() != null) {
            pod.getStatus()
                    .getContainerStatuses()
                    .forEach(each -> actual.put(each.getName(), requests(each.getResources())));
        }
        return of(pod.getSpec(), actual);
    }

    /** Many charts write 0 where they mean none. */
    public static boolean asksFor(Container container, String resource) {
        BigDecimal amount = requests(container.getResources()).get(resource);
        return amount != null && amount.signum() > 0;
    }

    static Resources of(PodSpec pod, Map<String, Map<String, BigDecimal>> actual) {
        Map<String, BigDecimal> peak = peak(pod, PodResources::requests, ResourceRequirements::getRequests, actual);
        peak.put("pods", BigDecimal.ONE);
        return resources(peak, RoundingMode.CEILING);
    }

    static Map<String, BigDecimal> requestsOf(PodSpec pod) {
        return peak(pod, PodResources::requests, ResourceRequirements::getRequests, Map.of());
    }

    static Map<String, BigDecimal> limitsOf(PodSpec pod) {
        return peak(
                pod,
                resources -> numbers(resources == null ? null : resources.getLimits()),
                ResourceRequirements::getLimits,
                Map.of());
    }

    private static Map<String, BigDecimal> peak(
            PodSpec pod,
            Function<@Nullable ResourceRequirements, Map<String, BigDecimal>> amounts,
            Function<ResourceRequirements, Map<String, Quantity>> ofWholePod,
            Map<String, Map<String, BigDecimal>> actual) {
        Map<String, BigDecimal> running = new HashMap<>();
        Map<String, BigDecimal> peak = new HashMap<>();
        for (Container init : pod.getInitContainers()) {
            Map<String, BigDecimal> beside =
                    "Always".equals(init.getRestartPolicy()) ? running : new HashMap<>(running);
            add(beside, amounts.apply(init.getResources()));
            raise(peak, beside);
        }
        for (Container container : pod.getContainers()) {
            Map<String, BigDecimal> own = amounts.apply(container.getResources());
            raise(own, actual.getOrDefault(container.getName(), Map.of()));
            add(running, own);
        }
        raise(peak, running);
        if (pod.getResources() != null) {
            peak.putAll(numbers(ofWholePod.apply(pod.getResources())));
        }
        add(peak, numbers(pod.getOverhead()));
        return peak;
    }

    /** A limit without a request is the request too. */
    static Map<String, BigDecimal> requests(@Nullable ResourceRequirements resources) {
        Map<String, BigDecimal> requests = new HashMap<>();
        if (resources != null) {
            requests.putAll(numbers(resources.getLimits()));
            requests.putAll(numbers(resources.getRequests()));
        }
        return requests;
    }

    static Map<String, BigDecimal> numbers(@Nullable Map<String, Quantity> quantities) {
        Map<String, BigDecimal> numbers = new HashMap<>();
        if (quantities != null) {
            quantities.forEach((name, quantity) -> numbers.put(name, bounded(quantity)));
        }
        return numbers;
    }

    /** Rounding a quantity such as 1e-999999999 as it stands would take all the memory there is. */
    private static BigDecimal bounded(Quantity quantity) {
        try {
            BigDecimal amount = quantity.getNumericalAmount();
            return amount.signum() <= 0 ? BigDecimal.ZERO : amount.min(MOST).max(LEAST);
        } catch (ArithmeticException | IllegalArgumentException exponentTooLong) {
            return quantity.toString().contains("-") ? LEAST : MOST;
        }
    }

    /** Small enough that the pods of a node add up without overflow. */
    private static long whole(BigDecimal amount, RoundingMode rounding) {
        return amount.min(MOST).setScale(0, rounding).longValue();
    }

    static Resources resources(Map<String, BigDecimal> amounts, RoundingMode rounding) {
        Map<String, Long> extended = new HashMap<>();
        amounts.forEach((name, amount) -> {
            if (!BASIC.contains(name) && amount.signum() > 0) {
                extended.put(name, whole(amount, rounding));
            }
        });
        return new Resources(
                whole(amounts.getOrDefault("cpu", BigDecimal.ZERO).movePointRight(3), rounding),
                amounts.getOrDefault("memory", BigDecimal.ZERO)
                        .divide(MIB, 0, rounding)
                        .longValue(),
                amounts.getOrDefault("pods", BigDecimal.ZERO).intValue(),
                extended);
    }

    /** How long the pod may keep its resources after it has been told to stop. */
    public static long graceSeconds(PodSpec pod) {
        return Objects.requireNonNullElse(pod.getTerminationGracePeriodSeconds(), KUBELET_DEFAULT_GRACE_SECONDS);
    }

    /** Whether the resource counts cards, or parts of them. */
    public static boolean isCard(String resource) {
        return resource.startsWith(Fairlead.GROUP + "/") || NvidiaPlugin.owns(resource);
    }

    private static void add(Map<String, BigDecimal> sum, Map<String, BigDecimal> more) {
        more.forEach((name, amount) -> sum.merge(name, amount, BigDecimal::add));
    }

    private static void raise(Map<String, BigDecimal> peak, Map<String, BigDecimal> other) {
        other.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    }
}
