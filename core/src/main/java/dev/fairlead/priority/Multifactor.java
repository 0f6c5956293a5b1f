package dev.fairlead.priority;

import dev.fairlead.fairshare.FairShare;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.Route;
import dev.fairlead.policy.Weights;
import dev.fairlead.request.Tres;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * A job's priority in one partition: the sum of these factors, each from 0 to 1, times their weights.
 *
 * <pre>
 * age          wait / maxAge
 * fair share   rank / members, from Fair Tree
 * job size     (nodes / the cluster's + CPUs / the cluster's) / 2, or 1 less that
 * association, partition, QOS   its priority / the highest of its kind
 * each TRES    amount / the partition's
 * </pre>
 */
public final class Multifactor {
    private final Policy policy;
    private final Weights weights;
    private final FairShare fairShare;
    private final Tres cluster;
    private final Map<String, Tres> partitionSizes;
    private final int highestPartition;
    private final int highestQos;

    /** The sizes are all that the nodes have, whether in use, free or down. */
    public Multifactor(Policy policy, FairShare fairShare, Tres cluster, Map<String, Tres> partitionSizes) {
        this.policy = policy;
        this.weights = policy.weights();
        this.fairShare = fairShare;
        this.cluster = cluster;
        this.partitionSizes = Map.copyOf(partitionSizes);
        highestPartition = policy.partitions().values().stream()
                .mapToInt(Partition::priorityFactor)
                .max()
                .orElse(0);
        highestQos =
                policy.qos().values().stream().mapToInt(Qos::priority).max().orElse(0);
    }

    public long priority(Payer payer, Route route, int nice, Duration age) {
        return factors(payer, route, nice, age).priority();
    }

    /** The factors of a job that has been eligible for {@code age}. */
    public Factors factors(Payer payer, Route route, int nice, Duration age) {
        int ownPriority = weights.association() == 0 ? 0 : policy.accounts().priorityOf(payer.association());
        int qosPriority = highestQos == 0 ? 0 : policy.qosNamed(payer.qos()).priority();
        return new Factors(
                weights.age()
                        * fraction((double) age.toSeconds(), (double)
                                weights.maxAge().toSeconds()),
                weights.association()
                        * normalized(ownPriority, policy.accounts().highestPriority()),
                weights.fairShare() * fairShare.factor(payer.association()),
                weights.jobSize() == 0 ? 0 : weights.jobSize() * size(route.size()),
                weights.partition() * normalized(route.partition().priorityFactor(), highestPartition),
                weights.qos() * normalized(qosPriority, highestQos),
                tres(route),
                nice);
    }

    private double size(Tres job) {
        double nodes = fraction(job.get(Tres.NODE), cluster.get(Tres.NODE));
        double cpus = fraction(job.get(Tres.CPU), cluster.get(Tres.CPU));
        return weights.favorSmall() ? (2 - nodes - cpus) / 2 : (nodes + cpus) / 2;
    }

    private Tres tres(Route route) {
        if (weights.tres().isEmpty()) {
            return Tres.NONE;
        }
        Tres partition = partitionSizes.getOrDefault(route.partition().name(), Tres.NONE);
        Map<String, Double> points = new HashMap<>();
        for (int i = 0; i < weights.tres().size(); i++) {
            String name = weights.tres().name(i);
            points.put(name, weights.tres().amount(i) * normalized(route.size().get(name), partition.get(name)));
        }
        return Tres.of(points);
    }

    private double normalized(double value, double highest) {
        return weights.normalized() ? fraction(value, highest) : value;
    }

    private static double fraction(double part, double whole) {
        return whole <= 0 ? 0 : Math.clamp(part / whole, 0, 1);
    }
}
