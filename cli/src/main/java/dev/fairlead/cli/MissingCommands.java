package dev.fairlead.cli;

import java.util.Map;

/**
 * Slurm's commands that Fairlead lacks. Each has a link in {@code bin/} that says so, or on a site that is half migrated
 * the name would run the old Slurm's program, on another cluster's job of the same number.
 */
final class MissingCommands {
    /** What to do in place of each. */
    static final Map<String, String> ADVICE = Map.of(
            "sbcast", "keep the file on a shared volume, and let srun copy it to each node's $TMPDIR",
            "sgather", "let srun copy each node's file to a shared volume",
            "scrontab", "use a Kubernetes CronJob that runs sbatch, or let the job submit itself with --begin",
            "scrun", "every job runs in a container already, which sbatch --container-image names",
            "sh5util", "sstat, seff and sacct show what a job has used",
            "sjobexitmod", "a job's record cannot be changed once it has ended",
            "sjstat", "use sinfo and squeue",
            "strigger", "watch Kubernetes' Events, or alert on Fairlead's metrics",
            "sview", "use fairlead dashboard");

    private MissingCommands() {}
}
