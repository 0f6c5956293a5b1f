package dev.fairlead.operator.live;

import dev.fairlead.api.live.LiveApi;
import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that answer each kind of request. They are few, to bound what readers can take from scheduling. */
enum RequestPool {
    /** What sbatch and squeue wait for. */
    QUICK(4, 256),

    /** Each of these schedules the whole queue, on a scheduler that serves one at a time. */
    FORECAST(1, 32),

    /** These wait for the database, or are as long. */
    HISTORY(2, 64);

    final int threads;
    final int queueLength;

    RequestPool(int threads, int queueLength) {
        this.threads = threads;
        this.queueLength = queueLength;
    }

    static RequestPool of(String path) {
        return switch (path) {
            case LiveApi.WHY, LiveApi.FORECAST -> FORECAST;
            case LiveApi.HISTORY, LiveApi.USAGE, LiveApi.UTILIZATION, LiveApi.BACKUP_STATE, LiveApi.BACKUP_HISTORY ->
                HISTORY;
            default -> QUICK;
        };
    }

    /** It rejects a task when its queue is full. */
    ExecutorService newExecutor() {
        return new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(queueLength),
                Thread.ofPlatform()
                        .name("live-" + name().toLowerCase(Locale.ROOT) + "-", 1)
                        .daemon()
                        .factory());
    }
}
