package dev.fairlead.limit;

import dev.fairlead.policy.Limits;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.Tres;

/** The limits that are amounts of resources, those that no waiting can meet first, with Slurm's words for them. */
enum TresLimit {
    PER_JOB("MaxTRESPerJob", "a job"),
    PER_NODE("MaxTRESPerNode", "a job on one node"),
    MINUTES_PER_JOB("MaxTRESMinsPerJob", "a job"),
    BUDGET("GrpTRESMins", "its jobs in all, counting their past use and their time limits"),
    GROUP("GrpTRES", "its running jobs together"),
    RUN_MINUTES("GrpTRESRunMins", "the time that its running jobs have left"),
    PER_ACCOUNT("MaxTRESPerAccount", "the running jobs of one account"),
    PER_USER("MaxTRESPerUser", "the running jobs of one user"),
    RUN_MINUTES_PER_ACCOUNT("MaxTRESRunMinsPerAccount", "the time that the running jobs of one account have left"),
    RUN_MINUTES_PER_USER("MaxTRESRunMinsPerUser", "the time that the running jobs of one user have left");

    final String slurmName;
    final String scope;

    TresLimit(String slurmName, String scope) {
        this.slurmName = slurmName;
        this.scope = scope;
    }

    Tres in(Limits limits) {
        return switch (this) {
            case PER_JOB -> limits.maxTresPerJob();
            case PER_NODE -> limits.maxTresPerNode();
            case BUDGET -> limits.grpTresMins();
            case GROUP -> limits.grpTres();
            case RUN_MINUTES -> limits.grpTresRunMins();
            case PER_USER -> limits.maxTresPerUser();
            case MINUTES_PER_JOB -> limits.maxTresMinsPerJob();
            case PER_ACCOUNT -> limits.maxTresPerAccount();
            case RUN_MINUTES_PER_ACCOUNT -> limits.maxTresRunMinsPerAccount();
            case RUN_MINUTES_PER_USER -> limits.maxTresRunMinsPerUser();
        };
    }

    /** Whether it binds at every level of the account tree, and not only at the nearest that sets it. */
    boolean isGroup() {
        return this == BUDGET || this == GROUP || this == RUN_MINUTES;
    }

    boolean isInMinutes() {
        return switch (this) {
            case MINUTES_PER_JOB, BUDGET, RUN_MINUTES, RUN_MINUTES_PER_ACCOUNT, RUN_MINUTES_PER_USER -> true;
            case PER_JOB, PER_NODE, GROUP, PER_ACCOUNT, PER_USER -> false;
        };
    }

    double taken(LimitHolder holder, String resource) {
        return switch (this) {
            case PER_JOB, PER_NODE, MINUTES_PER_JOB -> 0;
            case BUDGET ->
                holder.all().minutesUsed.get(resource)
                        + holder.all().minutesAhead.get(resource);
            case GROUP -> holder.all().held.get(resource);
            case RUN_MINUTES -> holder.all().minutesAhead.get(resource);
            case PER_USER -> holder.user().held.get(resource);
            case PER_ACCOUNT -> holder.account().held.get(resource);
            case RUN_MINUTES_PER_ACCOUNT -> holder.account().minutesAhead.get(resource);
            case RUN_MINUTES_PER_USER -> holder.user().minutesAhead.get(resource);
        };
    }

    Tres asked(Footprint job) {
        return this == PER_NODE ? job.perNode() : job.total();
    }

    /** Slurm's words follow a pattern, but for the spelling of CPUs and memory and where "Limit" is added. */
    String reason(boolean isQos, String resource) {
        // Slurm has no limit per user on an association, where a user's GrpTRES serves.
        TresLimit kind = this == PER_USER && !isQos ? GROUP : this;
        String what = switch (resource) {
            case Tres.CPU -> kind == BUDGET || kind == RUN_MINUTES ? "CPU" : "Cpu";
            case Tres.MEMORY -> isQos && kind != GROUP ? "Memory" : "Mem";
            case Tres.NODE -> "Node";
            case Tres.BILLING -> "Billing";
            default -> resource.startsWith(Tres.LICENSE) ? "License" : "GRES";
        };
        boolean isBare = kind == PER_ACCOUNT || kind == RUN_MINUTES_PER_ACCOUNT || kind == RUN_MINUTES_PER_USER;
        boolean endsInLimit = switch (resource) {
            case Tres.CPU -> kind != PER_NODE;
            case Tres.MEMORY -> kind == GROUP;
            case Tres.NODE -> !isInMinutes();
            default -> false;
        };
        String middle = switch (kind) {
            case PER_JOB -> "Max" + what + "PerJob";
            case PER_NODE -> "Max" + what + "PerNode";
            case PER_USER -> "Max" + what + "PerUser";
            case MINUTES_PER_JOB -> "Max" + what + "MinutesPerJob";
            case PER_ACCOUNT -> "Max" + what + "PerAccount";
            case RUN_MINUTES_PER_ACCOUNT -> "Max" + what + "RunMinsPerAccount";
            case RUN_MINUTES_PER_USER -> "Max" + what + "RunMinsPerUser";
            case BUDGET -> "Grp" + what + "Minutes";
            case GROUP -> "Grp" + what;
            case RUN_MINUTES -> "Grp" + what + "RunMinutes";
        };
        return isBare ? middle : (isQos ? "QOS" : "Assoc") + middle + (endsInLimit ? "Limit" : "");
    }
}
