package dev.fairlead.limit;

import dev.fairlead.policy.Limits;

/**
 * One link in the chain of precedence: a QOS, a member or an account.
 *
 * @param name for sentences, such as "Account physics"
 * @param all the tally of all its jobs
 * @param account on a QOS that limits each account, the tally of the account in question; otherwise {@code all}
 * @param user the tally of the jobs of the user in question
 */
record LimitHolder(String name, boolean isQos, Limits limits, Tally all, Tally account, Tally user) {
    /** How Slurm's reasons begin. */
    String prefix() {
        return isQos ? "QOS" : "Assoc";
    }
}
