package dev.fairlead.e2e.bench;

import dev.fairlead.e2e.harness.Api;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Measures how long it takes until a pod is bound, as a client that watches pods sees it. */
final class BindTimes {
    private final Load load;
    private int probes;

    BindTimes(Load load) {
        this.load = load;
    }

    /** Of 41 jobs of one GPU, which have these fields too. */
    double medianMillisOfGpuJobs(String more) {
        return 1000 * Figures.median(41, () -> ofNewJob("gres: [gpu:1]" + more));
    }

    /** The seconds from the creation of a BatchJob. */
    double ofNewJob(String spec) {
        // Last in a list of all jobs, which is the worst place to be in after a restart.
        String name = "zeta-" + ++probes;
        return after(
                () -> Api.create(load.jobs, load.job(name, spec)),
                "fieldSelector=spec.nodeName!=&labelSelector=fairlead.dev/job=" + name);
    }

    /** The seconds from the start of the action until a pod matches the selectors, which none may match before. */
    double after(Runnable action, String selectors) {
        CompletableFuture<Void> bound = new CompletableFuture<>();
        Thread watch = Api.watch(load.pods + "?resourceVersion=0&" + selectors, (_, _) -> bound.complete(null));
        Load.pause(Duration.ofMillis(400));
        if (bound.isDone()) {
            throw new AssertionError("the watch for " + selectors + " answered before the clock had started");
        }
        double seconds = Figures.seconds(() -> {
            action.run();
            bound.orTimeout(10, TimeUnit.MINUTES).join();
        });
        watch.interrupt();
        return seconds;
    }
}
