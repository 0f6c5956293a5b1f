package dev.fairlead.operator;

import dev.fairlead.api.measured.CardUsage;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.api.measured.StepUsage;
import java.util.ArrayList;
import java.util.List;

/** Builds what a device plugin, which has just begun to measure it, says of a pod of a job's first attempt. */
final class Reported {
    static final long MIB = 1 << 20;

    private final TestCluster cluster;
    private final String jobUid;
    private final int rank;
    private final long since;
    private final List<CardUsage> cards = new ArrayList<>();
    private final List<StepUsage> steps = new ArrayList<>();
    private String uid;
    private boolean ended;
    private Long cpuMillis;
    private Long rssBytes;
    private Long maxRssBytes;
    private Long oomKills;

    Reported(TestCluster cluster, String job, int rank) {
        this.cluster = cluster;
        this.jobUid = cluster.cached(job).getMetadata().getUid();
        this.rank = rank;
        this.since = cluster.objects.instant().toEpochMilli();
        this.uid = job + "-" + rank;
    }

    Reported named(String other) {
        uid = other;
        return this;
    }

    /** A tenth of it is system time. */
    Reported cpu(long millis) {
        cpuMillis = millis;
        return this;
    }

    Reported memory(long nowMiB, long peakMiB) {
        rssBytes = nowMiB * MIB;
        maxRssBytes = peakMiB * MIB;
        return this;
    }

    Reported outOfMemory() {
        oomKills = 1L;
        return this;
    }

    Reported card(double utilization, long peakMiB) {
        cards.add(new CardUsage(0, "GPU-0", since, since, since, 1, utilization, 1000, 0L, peakMiB * MIB, 80L << 30));
        return this;
    }

    Reported unmeasuredCard() {
        cards.add(new CardUsage(0, "GPU-0", since, null, null, null, null, 0, null, null, null));
        return this;
    }

    /** With one task, four CPUs and a card. It still runs if it has no exit code. */
    Reported step(String id, Integer exitCode, Integer signal, long millis, long peakMiB) {
        Long end = exitCode == null ? null : Long.valueOf(since + 1000);
        steps.add(new StepUsage(
                id,
                "work",
                1,
                since,
                end,
                exitCode,
                signal,
                millis,
                null,
                peakMiB * MIB,
                null,
                null,
                millis / 10,
                4,
                1));
        return this;
    }

    Reported ended() {
        ended = true;
        rssBytes = null;
        return this;
    }

    Reported send(String node) {
        Long system = cpuMillis == null ? null : Long.valueOf(cpuMillis / 10);
        cluster.objects.plugins.report(
                node,
                new PodUsage(
                        uid,
                        jobUid,
                        1,
                        rank,
                        since,
                        ended,
                        cpuMillis,
                        system,
                        rssBytes,
                        maxRssBytes,
                        oomKills,
                        cards,
                        steps));
        return this;
    }
}
