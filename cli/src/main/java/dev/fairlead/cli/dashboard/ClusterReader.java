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
import dev.fairlead.translation.live.NotFoundException;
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
     * @param why the lines of {@code fairlead why}; empty if the cluster no longer holds the job
     * @param attempts the latest ones that have started, newest first
     * @param job the row that speaks for it, with its detail; null if there is no such job
     */
    record JobReport(long now, @Nullable JobRow job, List<String> why, List<JobRow> attempts, List<String> warnings) {}

    private final Routes routes;
    private final Spelling spelling;

    ClusterReader(Routes routes, Spelling spelling) {
        this.routes = routes;
        this.spelling = spelling;
    }

    Contents contents() {
        return new Contents(
                routes.ask(LiveApi.CLUSTER, ClusterView.class),
                routes.ask(LiveApi.JOBS, JobList.class),
                routes.ask(LiveApi.SHARES, ShareTree.class),
                find(LiveApi.OCCUPANCY, Occupancy.class).orElse(null));
    }

    JobReport job(String id) {
        JobQuery query = JobQuery.ALL.with(JobQuery.Filter.JOB, id);
        JobList held = routes.ask(query.inAnyState().on(LiveApi.JOBS), JobList.class);
        Optional<Explanation> why =
                held.jobs().isEmpty() ? Optional.empty() : find(query.on(LiveApi.WHY), Explanation.class);
        JobList history = find(query.with(JobQuery.Flag.DUPLICATES).on(LiveApi.HISTORY), JobList.class)
                .orElse(held);
        List<JobRow> attempts = history.jobs().reversed().stream()
                .filter(row -> row.nodeList() != null && row.start() != null)
                .sorted(Comparator.comparingLong((JobRow row) -> Objects.requireNonNull(row.start()))
                        .reversed())
                .limit(MOST_ATTEMPTS)
                .toList();
        return new JobReport(
                held.now(),
                why.map(Explanation::job)
                        .or(() -> history.jobs().reversed().stream().findFirst())
                        .orElse(null),
                why.map(found -> ExplanationText.of(found, held.jobs(), spelling))
                        .orElse(List.of()),
                attempts,
                history.warnings());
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
