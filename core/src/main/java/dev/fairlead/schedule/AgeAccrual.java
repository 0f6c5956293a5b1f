package dev.fairlead.schedule;

import dev.fairlead.policy.Account;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The limits on how many waiting jobs gain age. Jobs take their turns in the order in which they became eligible, and
 * keep them while they wait. The age of one that had to wait for its turn counts from when it got it.
 */
public final class AgeAccrual {
    /** From here no age has accrued yet. */
    private static final Instant NOT_YET = Instant.parse("9999-01-01T00:00:00Z");

    private static final Comparator<Turn> IN_ORDER = Comparator.comparing((Turn turn) -> !turn.accrues)
            .thenComparing(turn -> turn.offered.eligible())
            .thenComparing(turn -> turn.offered.id());

    /** How many jobs may accrue under one limit, and how many do. */
    private static final class Quota {
        final int most;
        int taken;

        Quota(int most) {
            this.most = most;
        }
    }

    /** What is remembered of a job that a limit binds. */
    private static final class Turn {
        WaitingJob offered;
        WaitingJob ranked;
        boolean accrues;

        Turn(WaitingJob job) {
            offered = job;
            ranked = job;
        }
    }

    private final Map<List<?>, Quota> quotas = new HashMap<>();
    private final Map<Payer, List<Quota>> byPayer = new HashMap<>();
    private Map<JobId, Turn> turns = Map.of();
    private @Nullable Policy lastPolicy;
    private boolean inForce;
    private List<WaitingJob> lastOffered = List.of();
    private List<WaitingJob> lastRanked = List.of();

    public static boolean isLimitedBy(Policy policy) {
        return PreparedPolicy.limitsIn(policy).anyMatch(Limits::limitsAccrual);
    }

    /** The same jobs, each with the time from which its age counts as {@link WaitingJob#eligible}. */
    @SuppressWarnings("ReferenceEquality") // Both stay the same object until they change, and are large.
    public List<WaitingJob> apply(Policy policy, List<WaitingJob> waiting, Instant now) {
        boolean isNewPolicy = policy != lastPolicy;
        if (isNewPolicy) {
            lastPolicy = policy;
            inForce = isLimitedBy(policy);
            quotas.clear();
            byPayer.clear();
        }
        if (isNewPolicy || waiting != lastOffered) {
            lastOffered = waiting;
            turns = inForce ? takeTurns(policy, waiting, now) : Map.of();
            lastRanked = turns.isEmpty()
                    ? waiting
                    : waiting.stream().map(this::ranked).toList();
        }
        return lastRanked;
    }

    private WaitingJob ranked(WaitingJob job) {
        Turn turn = turns.get(job.id());
        return turn == null ? job : turn.ranked;
    }

    private Map<JobId, Turn> takeTurns(Policy policy, List<WaitingJob> waiting, Instant now) {
        List<Turn> line = new ArrayList<>();
        for (WaitingJob job : waiting) {
            if (!quotasOf(job.payer(), policy).isEmpty()) {
                line.add(turnOf(job));
            }
        }
        line.sort(IN_ORDER);
        quotas.values().forEach(quota -> quota.taken = 0);
        Map<JobId, Turn> next = HashMap.newHashMap(line.size());
        for (Turn turn : line) {
            List<Quota> own = quotasOf(turn.offered.payer(), policy);
            turn.accrues = own.stream().allMatch(quota -> quota.taken < quota.most);
            if (turn.accrues) {
                own.forEach(quota -> quota.taken++);
            }
            if (turn.accrues == turn.ranked.eligible().equals(NOT_YET)) {
                turn.ranked = turn.offered.withEligible(turn.accrues ? now : NOT_YET);
            }
            next.put(turn.offered.id(), turn);
        }
        return next;
    }

    /** A job that was changed keeps its turn, unless it has become eligible anew. */
    @SuppressWarnings("ReferenceEquality") // An unchanged job stays the same object.
    private Turn turnOf(WaitingJob job) {
        Turn turn = turns.get(job.id());
        if (turn == null || !turn.offered.eligible().equals(job.eligible())) {
            return new Turn(job);
        }
        if (turn.offered != job) {
            turn.offered = job;
            turn.ranked = job.withEligible(turn.ranked.eligible());
        }
        return turn;
    }

    private List<Quota> quotasOf(Payer payer, Policy policy) {
        return byPayer.computeIfAbsent(payer, _ -> findQuotas(payer, policy));
    }

    /** As with other limits, that of the QOS comes first. But a partition's QOS has no say. */
    private List<Quota> findQuotas(Payer payer, Policy policy) {
        Limits qos = policy.qosNamed(payer.qos()).limits();
        Limits own = policy.accounts().termsOf(payer.association()).limits();
        List<Account> lineage = policy.accounts().lineage(payer.account());
        List<Quota> found = new ArrayList<>();
        add(found, qos.maxJobsAccruePerAccount(), List.of("QOS and account", payer.qos(), payer.account()));
        if (qos.maxJobsAccrue() != null) {
            add(found, qos.maxJobsAccrue(), List.of("QOS and owner", payer.qos(), payer.owner()));
        } else {
            Stream.concat(
                            Stream.of(own),
                            lineage.stream().map(each -> each.terms().limits()))
                    .flatMap(limits -> Stream.ofNullable(limits.maxJobsAccrue()))
                    .findFirst()
                    .ifPresent(most -> add(found, most, List.of("member", payer.association())));
        }
        if (qos.grpJobsAccrue() != null) {
            add(found, qos.grpJobsAccrue(), List.of("QOS", payer.qos()));
        } else {
            add(found, own.grpJobsAccrue(), List.of("entry", payer.association()));
            lineage.forEach(each -> add(found, each.terms().limits().grpJobsAccrue(), List.of("account", each.name())));
        }
        return found;
    }

    private void add(List<Quota> found, @Nullable Integer limit, List<?> sharedBy) {
        if (limit != null) {
            int most = limit;
            found.add(quotas.computeIfAbsent(sharedBy, _ -> new Quota(most)));
        }
    }
}
