package dev.fairlead.preempt;

import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Qos;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Who may preempt whom under a policy, and on what terms. It never goes both ways, not even by way of a third QOS. */
public final class PeckingOrder {
    /** What preemption looks at in a job. */
    public record Standing(String partition, String qos) {}

    /**
     * How a job is treated when it is preempted.
     *
     * @param level jobs of a lower level are taken first
     */
    public record Terms(Preemption.Mode mode, Duration grace, Duration exemptTime, int level) {}

    private static final Terms UNTOUCHABLE = new Terms(Preemption.Mode.OFF, Duration.ZERO, Duration.ZERO, 0);

    private final Policy policy;
    private final Preemption settings;
    private final Map<String, Set<String>> reachable = new HashMap<>();
    private final List<Integer> levels;

    public PeckingOrder(Policy policy) {
        this.policy = policy;
        settings = policy.preemption();
        policy.qos().keySet().forEach(name -> reachable.put(name, reach(name, new HashSet<>())));
        Set<Integer> distinct = new TreeSet<>();
        if (settings.by() == Preemption.By.QOS) {
            policy.qos().values().forEach(qos -> distinct.add(qos.priority()));
        } else {
            policy.partitions().values().forEach(partition -> distinct.add(partition.priorityTier()));
        }
        levels = List.copyOf(distinct);
    }

    private Set<String> reach(String name, Set<String> reached) {
        for (String below : policy.qosNamed(name).preempts()) {
            if (reached.add(below)) {
                reach(below, reached);
            }
        }
        return reached;
    }

    public boolean isOff() {
        return settings.by() == Preemption.By.NOTHING;
    }

    public boolean mayPreempt(Standing job, Standing other) {
        return switch (settings.by()) {
            case NOTHING -> false;
            case PARTITION_TIER -> {
                Partition own = policy.partitions().get(job.partition());
                Partition others = policy.partitions().get(other.partition());
                yield own != null && others != null && own.priorityTier() > others.priorityTier();
            }
            case QOS -> policy.qosNamed(job.qos()).preempts().contains(other.qos()) && !reaches(other.qos(), job.qos());
        };
    }

    private boolean reaches(String from, String to) {
        return reachable.getOrDefault(from, Set.of()).contains(to);
    }

    /**
     * Puts a job ahead in the queue of every job that its QOS may preempt, which would otherwise start only to be
     * stopped. Partition tiers order the queue by themselves.
     */
    public int precedence(String qos) {
        return settings.by() != Preemption.By.QOS
                ? 0
                : (int) reachable.getOrDefault(qos, Set.of()).stream()
                        .filter(below -> !reaches(below, qos))
                        .count();
    }

    public Terms termsOf(Standing job) {
        Qos qos = policy.qosNamed(job.qos());
        Duration exempt = Objects.requireNonNullElse(qos.exemptTime(), settings.exemptTime());
        if (settings.by() == Preemption.By.QOS) {
            Preemption.Mode mode = Objects.requireNonNullElse(qos.preemptMode(), settings.mode());
            return new Terms(mode, qos.graceTime(), exempt, levels.indexOf(qos.priority()));
        }
        Partition partition = policy.partitions().get(job.partition());
        if (partition == null) {
            return UNTOUCHABLE;
        }
        Preemption.Mode mode = Objects.requireNonNullElse(partition.preemptMode(), settings.mode());
        return new Terms(mode, partition.graceTime(), exempt, levels.indexOf(partition.priorityTier()));
    }
}
