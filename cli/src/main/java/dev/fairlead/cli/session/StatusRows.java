package dev.fairlead.cli.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.policy.Policy;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.live.JobRows;
import dev.fairlead.translation.live.RowFilter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The queue as the BatchJobs' statuses have it, for when the live API is out of reach. */
final class StatusRows {
    private StatusRows() {}

    static JobList of(Kube kube, JobQuery query, boolean endedToo, Instant now, String why) {
        List<JsonNode> objects;
        String scope = "";
        try {
            objects = kube.list(ApiPath.JOBS);
        } catch (KubeException refused) {
            if (!refused.isForbidden()) {
                throw refused;
            }
            objects = kube.list(ApiPath.JOBS.in(kube.namespace()));
            scope = " in namespace " + kube.namespace();
        }
        List<BatchJob> jobs = objects.stream()
                .map(json -> Json.mapper().convertValue(json, BatchJob.class))
                .filter(job -> job.getStatus().id != null)
                .toList();
        Set<String> users = query.values(JobQuery.Filter.USER);
        List<String> shortNames = jobs.stream()
                .filter(job -> job.getSpec().user != null && users.contains(job.getSpec().user))
                .flatMap(job -> Optional.ofNullable(job.getStatus().user).stream())
                .toList();
        RowFilter filter = new RowFilter(query.with(JobQuery.Filter.USER, shortNames));
        boolean anyState = endedToo || !query.values(JobQuery.Filter.STATE).isEmpty();
        Policy prices = Policy.builder().build();
        List<JobRow> rows = jobs.stream()
                .flatMap(job -> filter.currentOf(
                        new JobRows(job, JobRows.Outlook.of(Job.of(job).resource()), prices)))
                .filter(row -> anyState || !row.state().hasEnded())
                .sorted(RowFilter.IN_ORDER)
                .toList();
        return new JobList(
                now.getEpochSecond(), rows, List.of(why + "; this is from the statuses of the jobs" + scope));
    }
}
