package dev.fairlead.e2e.bench;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.FakeDriver;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Node;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;

/** Lets node2's plugin admit jobs of every kind and serve its metrics, and then reads its /proc while it idles. */
public final class PluginFootprint {
    private static final Duration IDLE = Duration.ofSeconds(60);
    private static final double TICKS_PER_SECOND = 100;

    /** A process as its node's /proc shows it. */
    private record Proc(Node node, String directory) {
        static Proc of(Node node, String command) {
            String find =
                    "for p in /proc/[0-9]*; do [ \"$(tr '\\0' '\\n' <$p/cmdline | sed -n 4p)\" != $1 ] || echo $p; done";
            return new Proc(node, node.run("sh", "-c", find, "find", command));
        }

        double mebibytes(String field) {
            return Long.parseLong(node.run("awk", "/^" + field + ":/ {print $2}", directory + "/status")) / 1024.0;
        }

        double cpuSeconds() {
            return Long.parseLong(node.run("awk", "{print $14 + $15}", directory + "/stat")) / TICKS_PER_SECOND;
        }
    }

    private PluginFootprint() {}

    public static void main(String[] arguments) throws InterruptedException {
        Cluster cluster = new Cluster();
        FakeDriver driver = new FakeDriver(cluster).install(8);
        cluster.open(FakeDriver.AT_DEFAULT_PACE);
        driver.awaitInService(8);
        Stream.of("gpu:a100:1", "shard:a100:2", "mps:a100:25")
                .flatMap(gres ->
                        cluster.submit(16, gres.split(":", 2)[0], "gres: [" + gres + "], command: ['true']").stream())
                .toList()
                .forEach(job -> job.awaitState("Completed"));
        cluster.submit(4, "stays", "gres: [shard:a100:8]").forEach(Job::view);
        Component.devicePluginOn("node2").fetch(8080, "/metrics");

        Proc plugin = Proc.of(cluster.node("node2"), "serve");
        double before = plugin.cpuSeconds();
        Thread.sleep(IDLE);
        double idle = plugin.cpuSeconds() - before;
        System.out.printf(
                Locale.ROOT,
                "{\"rss_mib\": %.1f, \"peak_rss_mib\": %.1f, \"idle_cpu_percent\": %.2f, \"mps_pod_rss_mib\": %.1f}%n",
                plugin.mebibytes("VmRSS"),
                plugin.mebibytes("VmHWM"),
                100 * idle / IDLE.toSeconds(),
                Proc.of(cluster.node("node2"), "mps").mebibytes("VmRSS"));
        System.exit(0);
    }
}
