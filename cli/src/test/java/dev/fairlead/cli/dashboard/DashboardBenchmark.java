package dev.fairlead.cli.dashboard;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.LiveApi;
import java.net.URI;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** How long the page takes at 1,000 nodes and 10,000 jobs, each time until it is painted. The last line is JSON. */
final class DashboardBenchmark {
    private static final int ROUNDS = 11;

    private DashboardBenchmark() {}

    public static void main(String[] arguments) {
        MadeUpCluster cluster = BusyCluster.of(1000, 10_000);
        Page page = new Page();
        page.resize(1440, 900);
        URI address = page.serve(cluster);

        double load = median(_ -> {
            page.open(address);
            return page.evaluate("harness.painted().then(() => performance.now())")
                    .asDouble();
        });
        double refresh = median(round -> {
            cluster.waiting(20_000 + round, "priority: " + (1000 + round)).ask(LiveApi.JOBS, JobList.class);
            cluster.nextPass().ask(LiveApi.CLUSTER, ClusterView.class);
            return time(page, "harness.advance(3000)", "queue.rows[0].dataset.job === '" + (20_000 + round) + "'");
        });
        double choose = median(round -> time(
                page,
                "queue.rows[" + (20 + round) + "].querySelector('button').click()",
                "job.textContent.includes('History')"));
        double search = median(round -> time(
                page,
                "search.value = 'user" + (round + 1) + "'; search.dispatchEvent(new Event('input'))",
                "found.textContent.startsWith('Found')"));
        page.stopServer();
        System.out.printf(
                Locale.ROOT,
                "{\"nodes\": 1000, \"jobs\": 10000, \"load_ms\": %.0f, \"refresh_ms\": %.0f, \"choose_ms\": %.0f,"
                        + " \"search_ms\": %.0f}%n",
                load,
                refresh,
                choose,
                search);
        System.exit(0);
    }

    /** Takes what to do, and what holds once that has been drawn. */
    private static double time(Page page, String action, String done) {
        String script = """
                (async () => {
                  const start = performance.now();
                  %s;
                  while (!(%s)) await new Promise(done => setTimeout(done, 2));
                  await harness.painted();
                  return performance.now() - start;
                })()""".formatted(action, done);
        return page.evaluate(script).asDouble();
    }

    private static double median(IntToDoubleFunction round) {
        return IntStream.range(0, ROUNDS).mapToDouble(round).sorted().toArray()[ROUNDS / 2];
    }
}
