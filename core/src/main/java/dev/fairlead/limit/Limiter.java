package dev.fairlead.limit;

import dev.fairlead.policy.Account;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Billing;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Price;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.QosFlag;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Route;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.usage.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The limits during one pass of the scheduler, for one thread: {@link #count} the jobs that run, {@link #queue} those
 * that wait, and then {@link #check} before each start and {@link #count} after it.
 */
public final class Limiter {
    private record Place(Payer payer, String partition) {}

    private record QosUser(String qos, Member user) {}

    private record QosAccount(String qos, String account) {}

    private static final LimitChain FREE = new LimitChain(List.of(), Billing.DEFAULT, 1);

    private final Policy policy;
    private final Usage usage;
    private final Tres cluster;
    private final Map<String, Tres> partitionSizes;
    private final Map<Place, LimitChain> chains = new HashMap<>();
    private final Map<String, Tally> byQos = new HashMap<>();
    private final Map<QosUser, Tally> byQosUser = new HashMap<>();
    private final Map<QosAccount, Tally> byQosAccount = new HashMap<>();
    private final Map<String, Tally> byAccount = new HashMap<>();
    private final Map<Association, Tally> byAssociation = new HashMap<>();
    private final Set<String> limitedQos = new HashSet<>();
    private final Set<String> limitedPartitions = new HashSet<>();
    private boolean budgetsRead;

    /** One that knows no sizes, and so leaves out the limits that are percentages of them. */
    public Limiter(Policy policy, Usage usage) {
        this(policy, usage, Tres.NONE, Map.of());
    }

    /** The sizes are all that the cluster and each partition have. */
    public Limiter(Policy policy, Usage usage, Tres cluster, Map<String, Tres> partitionSizes) {
        this.policy = policy;
        this.usage = usage;
        this.cluster = cluster;
        this.partitionSizes = partitionSizes;
        for (Qos qos : policy.qos().values()) {
            if (!qos.limits().equals(Limits.NONE)) {
                limitedQos.add(qos.name());
            }
        }
        for (Partition partition : policy.partitions().values()) {
            if (limitedQos.contains(partition.qos())) {
                limitedPartitions.add(partition.name());
            }
        }
    }

    /** Counts a job that holds these resources and may run for so much longer. */
    public void count(Payer payer, String partition, Tres held, TimeLimit left) {
        count(payer, partition, held, left, null);
    }

    /** Likewise at the price that was fixed when it started, if one was. */
    public void count(Payer payer, String partition, Tres held, TimeLimit left, @Nullable Price price) {
        chain(payer, partition).count(held, left, price);
    }

    /** Counts a waiting job, unless it is one too many. Call it oldest first, after the running jobs are counted. */
    public Optional<Refusal> queue(Payer payer, String partition) {
        return chain(payer, partition).queue();
    }

    /** Likewise for a job that is being submitted, which is turned away and does not wait. */
    public Optional<Refusal> submit(Payer payer, String partition) {
        return chain(payer, partition).submit();
    }

    /** The limit that would be passed if this job started now. */
    public Optional<Refusal> check(Payer payer, String partition, Footprint job, TimeLimit time) {
        return chain(payer, partition).check(job, time);
    }

    /** Likewise for the least that a job asks for, which must also come up to any minimum. */
    public Optional<Refusal> check(Payer payer, Route route) {
        return chain(payer, route.partition().name()).check(route);
    }

    /** Whether no limit at all binds such a job, so that its footprint need not be worked out. */
    public boolean isFree(Payer payer, String partition) {
        return chain(payer, partition).isFree();
    }

    /** Whether {@link #queue} can refuse such a job. */
    public boolean limitsSubmissions(Payer payer, String partition) {
        return chain(payer, partition).limitsSubmissions();
    }

    /** Every job is asked about in every pass, and most have no limit, so that case must cost next to nothing. */
    private LimitChain chain(Payer payer, String partition) {
        boolean mayBeLimited = policy.accounts().hasLimits(payer.account())
                || limitedQos.contains(payer.qos())
                || limitedPartitions.contains(partition);
        return mayBeLimited ? chains.computeIfAbsent(new Place(payer, partition), this::link) : FREE;
    }

    private LimitChain link(Place place) {
        Payer payer = place.payer;
        Association association = payer.association();
        List<LimitHolder> holders = new ArrayList<>();
        for (Qos qos : policy.qosInForce(payer, place.partition)) {
            Tally all = byQos.computeIfAbsent(
                    qos.name(), name -> spent(usage.byQos().get(name)));
            Tally user = byQosUser.computeIfAbsent(new QosUser(qos.name(), payer.owner()), _ -> new Tally());
            Tally account = limitsEachAccount(qos.limits())
                    ? byQosAccount.computeIfAbsent(new QosAccount(qos.name(), payer.account()), _ -> new Tally())
                    : all;
            holders.add(new LimitHolder("QOS " + qos.name(), true, limitsOf(qos, place.partition), all, account, user));
        }
        double factor = policy.qosNamed(payer.qos()).limitFactor();
        Tally own = byAssociation.computeIfAbsent(
                association, _ -> spent(usage.byAssociation().get(association)));
        Limits ownLimits = times(factor, policy.accounts().termsOf(association).limits());
        holders.add(new LimitHolder("The entry of " + association, false, ownLimits, own, own, own));
        for (Account account : policy.accounts().lineage(association.account())) {
            Limits limits = times(factor, account.terms().limits());
            holders.add(
                    new LimitHolder("Account " + account.name(), false, limits, tally(account), tally(account), own));
            if (!limits.grpTresMins().isEmpty() || limits.grpWall() != null) {
                readBudgets();
            }
        }
        holders.removeIf(holder -> holder.limits().equals(Limits.NONE));
        return new LimitChain(holders, policy.billingOf(place.partition), policy.usageFactorOf(payer));
    }

    private static boolean limitsEachAccount(Limits limits) {
        return limits.maxJobsPerAccount() != null
                || limits.maxSubmitJobsPerAccount() != null
                || !limits.maxTresPerAccount().isEmpty()
                || !limits.maxTresRunMinsPerAccount().isEmpty();
    }

    private static Limits times(double factor, Limits limits) {
        return factor == 1 ? limits : limits.withAmounts(amounts -> amounts.times(factor));
    }

    private Limits limitsOf(Qos qos, String partitionName) {
        if (!qos.has(QosFlag.RELATIVE)) {
            return qos.limits();
        }
        Partition partition = policy.partitions().get(partitionName);
        Tres size = partition != null && qos.name().equals(partition.qos())
                ? partitionSizes.getOrDefault(partitionName, Tres.NONE)
                : cluster;
        if (!size.has(Tres.NODE)) {
            return qos.limits().withAmounts(_ -> Tres.NONE);
        }
        Tres whole = policy.billingOf(partitionName).addedTo(size);
        return qos.limits().withAmounts(percentages -> {
            Map<String, Double> amounts = new HashMap<>(percentages.asMap());
            amounts.replaceAll((name, percent) -> Math.floor(whole.get(name) * percent / 100));
            return Tres.of(amounts);
        });
    }

    private Tally tally(Account account) {
        return byAccount.computeIfAbsent(account.name(), _ -> new Tally());
    }

    /** Sums past usage up the tree, once, and only in a pass that meets an account with a budget. */
    private void readBudgets() {
        if (budgetsRead) {
            return;
        }
        budgetsRead = true;
        usage.byAccount(policy.accounts())
                .forEach((account, seconds) ->
                        byAccount.computeIfAbsent(account, _ -> new Tally()).minutesUsed = seconds.times(1 / 60.0));
    }

    private static Tally spent(@Nullable Tres seconds) {
        Tally tally = new Tally();
        tally.minutesUsed = seconds == null ? Tres.NONE : seconds.times(1 / 60.0);
        return tally;
    }
}
