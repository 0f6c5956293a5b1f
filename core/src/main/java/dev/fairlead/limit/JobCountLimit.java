package dev.fairlead.limit;

import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Refusal;
import org.jspecify.annotations.Nullable;

/** The limits on numbers of jobs, with Slurm's words for them. */
enum JobCountLimit {
    GROUP,
    PER_ACCOUNT,
    PER_USER,
    GROUP_SUBMITTED,
    SUBMITTED_PER_ACCOUNT,
    SUBMITTED_PER_USER;

    @Nullable
    Integer in(Limits limits) {
        return switch (this) {
            case GROUP -> limits.grpJobs();
            case PER_ACCOUNT -> limits.maxJobsPerAccount();
            case PER_USER -> limits.maxJobs();
            case GROUP_SUBMITTED -> limits.grpSubmitJobs();
            case SUBMITTED_PER_ACCOUNT -> limits.maxSubmitJobsPerAccount();
            case SUBMITTED_PER_USER -> limits.maxSubmitJobs();
        };
    }

    /** Whether it binds at every level of the account tree, and not only at the nearest that sets it. */
    boolean isGroup() {
        return this == GROUP || this == GROUP_SUBMITTED;
    }

    boolean countsWaiting() {
        return this == GROUP_SUBMITTED || this == SUBMITTED_PER_ACCOUNT || this == SUBMITTED_PER_USER;
    }

    int taken(LimitHolder holder) {
        Tally tally = switch (this) {
            case GROUP, GROUP_SUBMITTED -> holder.all();
            case PER_ACCOUNT, SUBMITTED_PER_ACCOUNT -> holder.account();
            case PER_USER, SUBMITTED_PER_USER -> holder.user();
        };
        return tally.running + (countsWaiting() ? tally.submitted : 0);
    }

    /** The ending completes the sentence. */
    Refusal refusal(LimitHolder holder, int most, String ending) {
        String reason = switch (this) {
            case GROUP -> holder.prefix() + "GrpJobsLimit";
            case PER_ACCOUNT -> "MaxJobsPerAccount";
            case PER_USER -> holder.isQos() ? "QOSMaxJobsPerUserLimit" : "AssocMaxJobsLimit";
            case GROUP_SUBMITTED -> holder.prefix() + "GrpSubmitJobsLimit";
            case SUBMITTED_PER_ACCOUNT -> "MaxSubmitJobsPerAccount";
            case SUBMITTED_PER_USER -> holder.isQos() ? "QOSMaxSubmitJobPerUserLimit" : "AssocMaxSubmitJobLimit";
        };
        String allowed = switch (this) {
            case GROUP -> most + " running jobs in all (GrpJobs), and has them";
            case PER_ACCOUNT -> "one account " + most + " running jobs (MaxJobsPerAccount), and it has them";
            case PER_USER -> "one user " + most + " running jobs (MaxJobs), and they are running";
            case GROUP_SUBMITTED -> most + " jobs in all, running or waiting (GrpSubmitJobs)";
            case SUBMITTED_PER_ACCOUNT -> "one account " + most + " jobs, running or waiting (MaxSubmitJobsPerAccount)";
            case SUBMITTED_PER_USER -> "one user " + most + " jobs, running or waiting (MaxSubmitJobs)";
        };
        return new Refusal(reason, holder.name() + " allows " + allowed + ending);
    }
}
