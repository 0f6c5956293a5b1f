package dev.fairlead.policy;

import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The limits of an account, a user or a QOS. A {@code grp} limit binds all their jobs together; a {@code max} limit
 * binds each job, or each user. What is null or missing is left to the next in order of precedence.
 */
public record Limits(
        Tres grpTres,
        Tres grpTresMins,
        Tres grpTresRunMins,
        Tres maxTresPerJob,
        Tres maxTresPerNode,
        Tres maxTresPerUser,
        @Nullable Integer grpJobs,
        @Nullable Integer maxJobs,
        @Nullable Integer maxSubmitJobs,
        @Nullable TimeLimit maxWall,
        Tres maxTresMinsPerJob,
        Tres minTresPerJob,
        Tres maxTresPerAccount,
        Tres maxTresRunMinsPerAccount,
        Tres maxTresRunMinsPerUser,
        @Nullable Integer grpSubmitJobs,
        @Nullable Integer maxJobsPerAccount,
        @Nullable Integer maxSubmitJobsPerAccount,
        @Nullable TimeLimit grpWall,
        @Nullable Integer grpJobsAccrue,
        @Nullable Integer maxJobsAccrue,
        @Nullable Integer maxJobsAccruePerAccount,
        @Nullable Integer minPriorityThreshold) {
    public static final Limits NONE = builder().build();

    public Limits(
            Tres grpTres,
            Tres grpTresMins,
            Tres grpTresRunMins,
            Tres maxTresPerJob,
            Tres maxTresPerNode,
            Tres maxTresPerUser,
            @Nullable Integer grpJobs,
            @Nullable Integer maxJobs,
            @Nullable Integer maxSubmitJobs,
            @Nullable TimeLimit maxWall) {
        this(
                grpTres,
                grpTresMins,
                grpTresRunMins,
                maxTresPerJob,
                maxTresPerNode,
                maxTresPerUser,
                grpJobs,
                maxJobs,
                maxSubmitJobs,
                maxWall,
                Tres.NONE,
                Tres.NONE,
                Tres.NONE,
                Tres.NONE,
                Tres.NONE,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    /** With other limits on what is held at one time. Those on minutes and on numbers of jobs stay. */
    public Limits withAmounts(UnaryOperator<Tres> change) {
        return new Limits(
                change.apply(grpTres),
                grpTresMins,
                grpTresRunMins,
                change.apply(maxTresPerJob),
                change.apply(maxTresPerNode),
                change.apply(maxTresPerUser),
                grpJobs,
                maxJobs,
                maxSubmitJobs,
                maxWall,
                maxTresMinsPerJob,
                change.apply(minTresPerJob),
                change.apply(maxTresPerAccount),
                maxTresRunMinsPerAccount,
                maxTresRunMinsPerUser,
                grpSubmitJobs,
                maxJobsPerAccount,
                maxSubmitJobsPerAccount,
                grpWall,
                grpJobsAccrue,
                maxJobsAccrue,
                maxJobsAccruePerAccount,
                minPriorityThreshold);
    }

    /** Whether any of them counts waiting jobs. */
    public boolean limitsSubmissions() {
        return maxSubmitJobs != null || grpSubmitJobs != null || maxSubmitJobsPerAccount != null;
    }

    /** Whether any of them bounds how many jobs gain age. */
    public boolean limitsAccrual() {
        return grpJobsAccrue != null || maxJobsAccrue != null || maxJobsAccruePerAccount != null;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Starts from no limit. */
    public static final class Builder {
        private Tres grpTres = Tres.NONE;
        private Tres grpTresMins = Tres.NONE;
        private Tres grpTresRunMins = Tres.NONE;
        private Tres maxTresPerJob = Tres.NONE;
        private Tres maxTresPerNode = Tres.NONE;
        private Tres maxTresPerUser = Tres.NONE;
        private @Nullable Integer grpJobs;
        private @Nullable Integer maxJobs;
        private @Nullable Integer maxSubmitJobs;
        private @Nullable TimeLimit maxWall;
        private Tres maxTresMinsPerJob = Tres.NONE;
        private Tres minTresPerJob = Tres.NONE;
        private Tres maxTresPerAccount = Tres.NONE;
        private Tres maxTresRunMinsPerAccount = Tres.NONE;
        private Tres maxTresRunMinsPerUser = Tres.NONE;
        private @Nullable Integer grpSubmitJobs;
        private @Nullable Integer maxJobsPerAccount;
        private @Nullable Integer maxSubmitJobsPerAccount;
        private @Nullable TimeLimit grpWall;
        private @Nullable Integer grpJobsAccrue;
        private @Nullable Integer maxJobsAccrue;
        private @Nullable Integer maxJobsAccruePerAccount;
        private @Nullable Integer minPriorityThreshold;

        private Builder() {}

        public Builder grpTres(Tres grpTres) {
            this.grpTres = grpTres;
            return this;
        }

        public Builder grpTresMins(Tres grpTresMins) {
            this.grpTresMins = grpTresMins;
            return this;
        }

        public Builder grpTresRunMins(Tres grpTresRunMins) {
            this.grpTresRunMins = grpTresRunMins;
            return this;
        }

        public Builder maxTresPerJob(Tres maxTresPerJob) {
            this.maxTresPerJob = maxTresPerJob;
            return this;
        }

        public Builder maxTresPerNode(Tres maxTresPerNode) {
            this.maxTresPerNode = maxTresPerNode;
            return this;
        }

        public Builder maxTresPerUser(Tres maxTresPerUser) {
            this.maxTresPerUser = maxTresPerUser;
            return this;
        }

        public Builder grpJobs(@Nullable Integer grpJobs) {
            this.grpJobs = grpJobs;
            return this;
        }

        public Builder maxJobs(@Nullable Integer maxJobs) {
            this.maxJobs = maxJobs;
            return this;
        }

        public Builder maxSubmitJobs(@Nullable Integer maxSubmitJobs) {
            this.maxSubmitJobs = maxSubmitJobs;
            return this;
        }

        public Builder maxWall(@Nullable TimeLimit maxWall) {
            this.maxWall = maxWall;
            return this;
        }

        public Builder maxTresMinsPerJob(Tres maxTresMinsPerJob) {
            this.maxTresMinsPerJob = maxTresMinsPerJob;
            return this;
        }

        public Builder minTresPerJob(Tres minTresPerJob) {
            this.minTresPerJob = minTresPerJob;
            return this;
        }

        public Builder maxTresPerAccount(Tres maxTresPerAccount) {
            this.maxTresPerAccount = maxTresPerAccount;
            return this;
        }

        public Builder maxTresRunMinsPerAccount(Tres maxTresRunMinsPerAccount) {
            this.maxTresRunMinsPerAccount = maxTresRunMinsPerAccount;
            return this;
        }

        public Builder maxTresRunMinsPerUser(Tres maxTresRunMinsPerUser) {
            this.maxTresRunMinsPerUser = maxTresRunMinsPerUser;
            return this;
        }

        public Builder grpSubmitJobs(@Nullable Integer grpSubmitJobs) {
            this.grpSubmitJobs = grpSubmitJobs;
            return this;
        }

        public Builder maxJobsPerAccount(@Nullable Integer maxJobsPerAccount) {
            this.maxJobsPerAccount = maxJobsPerAccount;
            return this;
        }

        public Builder maxSubmitJobsPerAccount(@Nullable Integer maxSubmitJobsPerAccount) {
            this.maxSubmitJobsPerAccount = maxSubmitJobsPerAccount;
            return this;
        }

        public Builder grpWall(@Nullable TimeLimit grpWall) {
            this.grpWall = grpWall;
            return this;
        }

        public Builder grpJobsAccrue(@Nullable Integer grpJobsAccrue) {
            this.grpJobsAccrue = grpJobsAccrue;
            return this;
        }

        public Builder maxJobsAccrue(@Nullable Integer maxJobsAccrue) {
            this.maxJobsAccrue = maxJobsAccrue;
            return this;
        }

        public Builder maxJobsAccruePerAccount(@Nullable Integer maxJobsAccruePerAccount) {
            this.maxJobsAccruePerAccount = maxJobsAccruePerAccount;
            return this;
        }

        public Builder minPriorityThreshold(@Nullable Integer minPriorityThreshold) {
            this.minPriorityThreshold = minPriorityThreshold;
            return this;
        }

        public Limits build() {
            return new Limits(
                    grpTres,
                    grpTresMins,
                    grpTresRunMins,
                    maxTresPerJob,
                    maxTresPerNode,
                    maxTresPerUser,
                    grpJobs,
                    maxJobs,
                    maxSubmitJobs,
                    maxWall,
                    maxTresMinsPerJob,
                    minTresPerJob,
                    maxTresPerAccount,
                    maxTresRunMinsPerAccount,
                    maxTresRunMinsPerUser,
                    grpSubmitJobs,
                    maxJobsPerAccount,
                    maxSubmitJobsPerAccount,
                    grpWall,
                    grpJobsAccrue,
                    maxJobsAccrue,
                    maxJobsAccruePerAccount,
                    minPriorityThreshold);
        }
    }
}
