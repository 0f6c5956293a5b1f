package dev.fairlead.operator;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.UsageReport;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.Jobs;
import dev.fairlead.operator.history.HistoryQueries;
import dev.fairlead.operator.history.HistoryRecorder;
import dev.fairlead.operator.history.SqlArchive;
import dev.fairlead.operator.measured.UsageCollector;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.live.Moment;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The operator's recorder and queries on an embedded database, told of every change to a {@link TestCluster}'s jobs. */
final class SqlHistory implements AutoCloseable {
    static final Duration RETENTION = Duration.ofDays(1);

    private final MemoryCluster cluster;
    private final Path directory;
    private final Rulebook rules;
    private SqlArchive archive;
    private Jobs jobs;
    private UsageCollector collector;
    private HistoryRecorder recorder;
    private int seen;

    SqlHistory(TestCluster cluster, Path directory) {
        this.cluster = cluster.objects;
        this.directory = directory;
        this.rules = Rulebook.of(cluster.objects.all(HasMetadata.class));
        start();
    }

    JobList jobs(JobQuery query) {
        catchUp();
        return new HistoryQueries(archive, recorder, collector).jobs(query, moment());
    }

    UsageReport usage(JobQuery query) {
        catchUp();
        return new HistoryQueries(archive, recorder, collector).usage(query, moment());
    }

    /** The new recorder knows only the database, and the jobs that the cluster holds. */
    void restart() {
        catchUp();
        close();
        start();
    }

    /** The round of the recorder that comes at this time. */
    void flushAt(Instant time) {
        catchUp();
        recorder.flush(rules.policy(), time);
    }

    @Override
    public void close() {
        archive.close();
    }

    private void start() {
        archive = SqlArchive.embedded(directory);
        jobs = new ClusterCache(Duration.ofMinutes(2), () -> {}, (_, _) -> {}).jobs();
        collector = new UsageCollector(jobs, cluster.plugins);
        recorder = new HistoryRecorder(archive, collector, RETENTION, jobs, _ -> {});
        seen = cluster.changes.size();
        cluster.all(BatchJob.class).forEach(this::see);
        recorder.flush(rules.policy(), cluster.instant());
    }

    private void catchUp() {
        for (; seen < cluster.changes.size(); seen++) {
            MemoryCluster.Change change = cluster.changes.get(seen);
            if (change.object() instanceof BatchJob job) {
                see(job);
                if (change.gone()) {
                    jobs.remove(jobs.getKey(job));
                }
                recorder.flush(rules.policy(), change.time());
            }
        }
    }

    private void see(BatchJob job) {
        jobs.put(jobs.getKey(job), MemoryCluster.JSON.clone(job));
    }

    private Moment moment() {
        Moment idle = Moment.idle(rules, List.of(), cluster.instant());
        return new Moment(rules, idle.snapshot(), idle.plan(), cluster.all(BatchJob.class), idle.reader());
    }
}
