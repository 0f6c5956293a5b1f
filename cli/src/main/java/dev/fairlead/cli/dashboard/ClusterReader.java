package dev.fairlead.cli.dashboard;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Occupancy;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.ExplanationText;
import dev.fairlead.translation.live.JobRows;
import dev.fairlead.translation.live.NotFoundException;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the live API for what the page shows. Any thread may call it. */
final class ClusterReader {
    private static final int MOST_ATTEMPTS = 20;

    interface Routes {
        <T> T ask(String route, Class<T> type);
    }

    /** An operator of an older release gives no occupancy. */
    record Contents(
            ClusterView cluster,
            JobList queue,
            ShareTree shares,
            @Nullable Occupancy occupancy) {}

    /**
     * What is shown of the chosen job.
     *
     * @param job the row that speaks for it, with its detail; null if there is no such job
     * @param why the lines of {@code fairlead why}
     * @param attempts the latest ones that have started, newest first
     */
    record JobReport(long now, @Nullable JobRow job, List<String> why, List<JobRow> attempts, List<String> warnings) {}

    private final Routes routes;

    ClusterReader(Routes routes) {
        this.routes = routes;
    }

    Contents contents() {
        return new Contents(
                routes.ask(LiveApi.CLUSTER, ClusterView.class),
                routes.ask(LiveApi.JOBS, JobList.class),
                routes.ask(LiveApi.SHARES, ShareTree.class),
                find(LiveApi.OCCUPANCY, Occupancy.class).orElse(null));
    }

    /** The times in its sentences are in this zone. */
    JobReport job(String id, ZoneId zone) {
        JobQuery query = JobQuery.ALL.with(JobQuery.Filter.JOB, id);
        JobList inCluster = routes.ask(query.inAnyState().on(LiveApi.JOBS), JobList.class);
        Optional<Explanation> live =
                inCluster.jobs().isEmpty() ? Optional.empty() : find(query.on(LiveApi.WHY), Explanation.class);
        List<JobRow> rows = live.isPresent()
                ? inCluster.jobs()
                : find(query.on(LiveApi.HISTORY), JobList.class)
                        .map(JobList::jobs)
                        .orElse(List.of());
        Optional<Explanation> why = live.or(() -> outcomeOf(rows, inCluster.now()));
        JobList history = everyAttempt(query, inCluster);
        return new JobReport(
                inCluster.now(),
                why.map(Explanation::job).orElse(null),
                why.map(found -> ExplanationText.of(found, rows, new Spelling(zone)))
                        .orElse(List.of()),
                latestStarted(history.jobs()),
                history.warnings());
    }

    /** Of a job that only history has. */
    private static Optional<Explanation> outcomeOf(List<JobRow> rows, long now) {
        return rows.stream()
                .min(JobRows.mostTellingFirst())
                .map(row -> new Explanation(now, row, null, List.of(), 0, List.of(), List.of(), List.of()));
    }

    /** History may be too busy, or refuse a large array, and all else about the job is still worth showing. */
    private JobList everyAttempt(JobQuery query, JobList inCluster) {
        try {
            return find(query.with(JobQuery.Flag.DUPLICATES).on(LiveApi.HISTORY), JobList.class)
                    .orElse(inCluster);
        } catch (KubeException failure) {
            String warning = "Its earlier attempts and its use cannot be read just now: " + failure.getMessage();
            return new JobList(inCluster.now(), inCluster.jobs(), List.of(warning));
        }
    }

    private static List<JobRow> latestStarted(List<JobRow> rows) {
        return rows.reversed().stream()
                .filter(row -> row.nodeList() != null && row.start() != null)
                .sorted(Comparator.comparingLong((JobRow row) -> Objects.requireNonNull(row.start()))
                        .reversed())
                .limit(MOST_ATTEMPTS)
                .toList();
    }

    /** Empty if there is no such job, or no such route: an older operator lacks some, and so does {@code --from}. */
    private <T> Optional<T> find(String route, Class<T> type) {
        try {
            return Optional.of(routes.ask(route, type));
        } catch (NotFoundException _) {
            return Optional.empty();
        } catch (KubeException failure) {
            if (failure.isNotFound()) {
                return Optional.empty();
            }
            throw failure;
        }
    }
}
