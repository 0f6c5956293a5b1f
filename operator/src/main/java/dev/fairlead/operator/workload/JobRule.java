package dev.fairlead.operator.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.operator.cache.WaitingPod;
import java.util.List;
import java.util.regex.Pattern;

/** A batch/v1 Job starts as many pods together as it runs at once. */
final class JobRule {
    private JobRule() {}

    static Group read(List<WaitingPod> pods, Owners owners) {
        Owner job = owners.controllerOf(pods.getFirst(), OwnerKind.JOB);
        // A Job that is paused with a parallelism of 0 is about to delete these pods.
        int size = Math.max(1, atOnce(job.fields()));
        return Group.of(job, completionsLeft(job.fields()) > size, List.of(new Group.Alike(pods, size)));
    }

    /** Of a Job, or of a template for one. */
    static int atOnce(JsonNode job) {
        return Math.min(parallelism(job), completionsLeft(job));
    }

    static int completionsLeft(JsonNode job) {
        long done = job.at("/status/succeeded").asLong()
                + job.at("/status/uncountedTerminatedPods/succeeded").size()
                + countOf(job.at("/status/failedIndexes").asText());
        return Math.clamp(job.at("/spec/completions").asLong(parallelism(job)) - done, 0, Integer.MAX_VALUE);
    }

    private static int parallelism(JsonNode job) {
        return Math.max(0, job.at("/spec/parallelism").asInt(1));
    }

    /** Indexes are written as in 1,3-5. */
    private static long countOf(String indexes) {
        return Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?")
                .matcher(indexes)
                .results()
                .mapToLong(range -> range.group(2) == null
                        ? 1
                        : Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1)
                .sum();
    }
}
