package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.step.FilePattern;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files that a job's --input, --output and --error name. Each method takes the option's name. */
public record JobFiles(JobFacts job) {
    /** Without --error, errors go where the output does. */
    public String errorOption() {
        return job.option("error") == null ? "output" : "error";
    }

    /** A whole path, with its patterns as they were written. */
    public @Nullable String pattern(String option) {
        String pattern = job.option(option);
        return pattern == null ? null : inWorkingDirectory(pattern);
    }

    /** A whole path, with its patterns filled in. */
    public @Nullable String expanded(String option) {
        String pattern = job.option(option);
        if (pattern == null) {
            return null;
        }
        JobRow row = job.row();
        Map<String, String> variables = new HashMap<>(Map.of(
                "SLURM_JOB_ID", Long.toString(row.rawId()),
                "SLURM_ARRAY_JOB_ID", Long.toString(row.id()),
                "SLURM_JOB_NAME", row.name(),
                "SLURM_JOB_USER", row.owner(),
                "SLURMD_NODENAME", requireNonNullElse(job.firstNode(), "%N")));
        if (job.isOneTask()) {
            variables.put("SLURM_ARRAY_TASK_ID", requireNonNull(row.tasks()));
        }
        return inWorkingDirectory(new FilePattern(pattern).resolve(variables));
    }

    private String inWorkingDirectory(String file) {
        return file.startsWith("/") || job.option("chdir") == null ? file : job.option("chdir") + "/" + file;
    }
}
