package dev.fairlead.agent;

import java.util.Map;

/** The ways in which a user may name this job. */
final class JobIds {
    private JobIds() {}

    /** An array's task is also 43_7. */
    static boolean isOwn(String id, Map<String, String> environment) {
        return id.equals(environment.get("SLURM_JOB_ID"))
                || id.equals(environment.get("SLURM_ARRAY_JOB_ID") + "_" + environment.get("SLURM_ARRAY_TASK_ID"));
    }
}
