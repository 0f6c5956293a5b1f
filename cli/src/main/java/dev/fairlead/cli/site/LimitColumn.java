package dev.fairlead.cli.site;

import dev.fairlead.policy.Limits;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A limit as sacctmgr shows it.
 *
 * @param names those that {@code format=} takes, of which the first is the header
 * @param inAssociation its path in Slurm's JSON of an association, and {@code inQos} in that of a QOS; empty if none
 */
record LimitColumn(
        String names, int width, Function<Limits, @Nullable Object> value, String inAssociation, String inQos) {

    /** The start of a name stands for the first here that begins so. */
    static final List<LimitColumn> ALL = List.of(
            new LimitColumn("GrpTRES", 13, Limits::grpTres, "tres.total", "max.tres.total"),
            new LimitColumn("GrpTRESMins", 13, Limits::grpTresMins, "tres.group.minutes", "max.tres.minutes.total"),
            new LimitColumn(
                    "GrpTRESRunMins", 13, Limits::grpTresRunMins, "tres.group.active", "max.tres.minutes.per.qos"),
            new LimitColumn("GrpJobs", 7, Limits::grpJobs, "jobs.per.count", "max.active_jobs.count"),
            new LimitColumn(
                    "GrpSubmit GrpSubmitJobs", 9, Limits::grpSubmitJobs, "jobs.per.submitted", "max.jobs.count"),
            new LimitColumn("GrpWall", 11, Limits::grpWall, "per.account.wall_clock", "max.wall_clock.per.qos"),
            new LimitColumn(
                    "MaxTRES MaxTRESPJ MaxTRESPerJob", 13, Limits::maxTresPerJob, "tres.per.job", "max.tres.per.job"),
            new LimitColumn(
                    "MaxTRESPerNode MaxTRESPN", 14, Limits::maxTresPerNode, "tres.per.node", "max.tres.per.node"),
            new LimitColumn(
                    "MaxTRESMins MaxTRESMinsPJ MaxTRESMinsPerJob",
                    13,
                    Limits::maxTresMinsPerJob,
                    "tres.minutes.per.job",
                    "max.tres.minutes.per.job"),
            new LimitColumn("MaxJobs", 7, Limits::maxJobs, "jobs.active", "max.jobs.active_jobs.per.user"),
            new LimitColumn("MaxSubmit MaxSubmitJobs", 9, Limits::maxSubmitJobs, "jobs.total", "max.jobs.per.user"),
            new LimitColumn(
                    "MaxWall MaxWallDurationPerJob",
                    11,
                    Limits::maxWall,
                    "jobs.per.wall_clock",
                    "max.wall_clock.per.job"),
            ofQos("MaxTRESPU MaxTRESPerUser", 13, Limits::maxTresPerUser, "max.tres.per.user"),
            ofQos("MaxTRESPA MaxTRESPerAccount", 13, Limits::maxTresPerAccount, "max.tres.per.account"),
            ofQos(
                    "MaxTRESRunMinsPU MaxTRESRunMinsPerUser",
                    16,
                    Limits::maxTresRunMinsPerUser,
                    "max.tres.minutes.per.user"),
            ofQos(
                    "MaxTRESRunMinsPA MaxTRESRunMinsPerAccount",
                    16,
                    Limits::maxTresRunMinsPerAccount,
                    "max.tres.minutes.per.account"),
            ofQos("MaxJobsPA MaxJobsPerAccount", 9, Limits::maxJobsPerAccount, "max.jobs.active_jobs.per.account"),
            ofQos(
                    "MaxSubmitPA MaxSubmitJobsPA MaxSubmitJobsPerAccount",
                    11,
                    Limits::maxSubmitJobsPerAccount,
                    "max.jobs.per.account"),
            ofQos("MinTRES MinTRESPerJob", 13, Limits::minTresPerJob, "min.tres.per.job"),
            ofText("MaxJobsPU MaxJobsPerUser", 9, Limits::maxJobs),
            ofText("MaxSubmitPU MaxSubmitJobsPU MaxSubmitJobsPerUser", 11, Limits::maxSubmitJobs),
            ofOne("GrpCPUs", 8, Limits::grpTres, Tres.CPU),
            ofOne("GrpCPUMins", 11, Limits::grpTresMins, Tres.CPU),
            ofOne("GrpCPURunMins", 13, Limits::grpTresRunMins, Tres.CPU),
            ofOne("GrpMem GrpMemory", 7, Limits::grpTres, Tres.MEMORY),
            ofOne("GrpNodes", 8, Limits::grpTres, Tres.NODE),
            ofOne("MaxCPUs MaxCPUsPerJob", 8, Limits::maxTresPerJob, Tres.CPU),
            ofOne("MaxCPUMins MaxCPUMinsPerJob", 11, Limits::maxTresMinsPerJob, Tres.CPU),
            ofOne("MaxCPUsPU MaxCPUsPerUser", 9, Limits::maxTresPerUser, Tres.CPU),
            ofOne("MaxNodes MaxNodesPerJob", 8, Limits::maxTresPerJob, Tres.NODE),
            ofOne("MaxNodesPU MaxNodesPerUser", 10, Limits::maxTresPerUser, Tres.NODE),
            ofOne("MinCPUs MinCPUsPerJob", 8, Limits::minTresPerJob, Tres.CPU),
            new LimitColumn(
                    "GrpJobsAccrue", 13, Limits::grpJobsAccrue, "jobs.per.accruing", "max.active_jobs.accruing"),
            new LimitColumn("MaxJobsAccrue", 13, Limits::maxJobsAccrue, "jobs.accruing", "max.accruing.per.user"),
            ofQos(
                    "MaxJobsAccruePA MaxJobsAccruePerAccount",
                    15,
                    Limits::maxJobsAccruePerAccount,
                    "max.accruing.per.account"),
            ofText("MaxJobsAccruePU MaxJobsAccruePerUser", 15, Limits::maxJobsAccrue),
            ofQos("MinPrioThres MinPrioThreshold", 12, Limits::minPriorityThreshold, "min.priority_threshold"));

    /**
     * The value for the first of these, which inherits from the others every limit but those of a group. It is a number,
     * a {@link Tres} or a {@link TimeLimit}.
     */
    @Nullable
    Object of(List<Limits> chain) {
        return chain.stream()
                .limit(names.startsWith("Grp") ? 1 : chain.size())
                .flatMap(limits -> Stream.ofNullable(value.apply(limits)))
                .reduce((near, far) -> near instanceof Tres own && far instanceof Tres above ? own.orElse(above) : near)
                .orElse(null);
    }

    /** A number stays one, and a missing time is empty text, as {@code --json} has them. */
    @Nullable
    Object printed(List<Limits> chain) {
        Object limit = of(chain);
        if (limit == null) {
            return names.contains("Wall") ? "" : null;
        }
        return limit instanceof Number ? limit : limit.toString();
    }

    private static LimitColumn ofQos(String names, int width, Function<Limits, @Nullable Object> value, String path) {
        return new LimitColumn(names, width, value, "", path);
    }

    private static LimitColumn ofText(String names, int width, Function<Limits, @Nullable Object> value) {
        return ofQos(names, width, value, "");
    }

    /** Slurm's older name for one resource of a limit. */
    private static LimitColumn ofOne(String names, int width, Function<Limits, Tres> limit, String resource) {
        return ofText(
                names,
                width,
                limits -> limit.apply(limits).has(resource)
                        ? Long.valueOf((long) limit.apply(limits).get(resource))
                        : null);
    }
}
