package dev.fairlead.translation.job;

import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Price;
import dev.fairlead.schedule.StartWindow;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler gave an attempt. It holds all that core needs to know of a running job, so no later change to a
 * partition, account or node can make the operator forget what is in use.
 *
 * @param chargedUser unset if the job's namespace pays
 * @param overhead what each of its pods takes beyond the allocation
 * @param startWindow unset once the attempt has started
 * @param price unset if it was stored by a release that fixed none
 * @param chargedByPartition the association that pays is for its partition alone
 */
public record Assignment(
        Instant time,
        String partition,
        String account,
        @Nullable String chargedUser,
        String qos,
        long priority,
        boolean backfilled,
        Allocation allocation,
        Resources overhead,
        @Nullable StartWindow startWindow,
        @Nullable Price price,
        boolean chargedByPartition) {
    public Assignment(
            Instant time,
            String partition,
            String account,
            @Nullable String chargedUser,
            String qos,
            long priority,
            boolean backfilled,
            Allocation allocation,
            Resources overhead,
            @Nullable StartWindow startWindow,
            @Nullable Price price) {
        this(
                time,
                partition,
                account,
                chargedUser,
                qos,
                priority,
                backfilled,
                allocation,
                overhead,
                startWindow,
                price,
                false);
    }

    Assignment withAllocation(Allocation other) {
        return new Assignment(
                time,
                partition,
                account,
                chargedUser,
                qos,
                priority,
                backfilled,
                other,
                overhead,
                startWindow,
                price,
                chargedByPartition);
    }

    /** Who is charged for it. */
    public Payer payer(Job job) {
        Member charged = chargedUser == null ? Member.namespace(job.namespace()) : Member.user(chargedUser);
        return new Payer(new Association(account, charged, chargedByPartition ? partition : null), qos, job.owner());
    }

    Assignment withoutStartWindow() {
        return new Assignment(
                time,
                partition,
                account,
                chargedUser,
                qos,
                priority,
                backfilled,
                allocation,
                overhead,
                null,
                price,
                chargedByPartition);
    }
}
