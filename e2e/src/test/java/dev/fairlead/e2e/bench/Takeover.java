package dev.fairlead.e2e.bench;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Database;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Release;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;

/** With two replicas: from the end of the leader until a job submitted then has its number. The worst of three. */
public final class Takeover {
    private Takeover() {}

    public static void main(String[] arguments) {
        Figures figures = new Figures();
        Cluster cluster = new Cluster().open("");
        var _ = new Database(cluster);
        cluster.upgrade(Database.VALUES);
        figures.put("after_crash_s", worst(() -> {
            Component.OPERATOR.kill();
            probe(cluster);
        }));
        // A killed leader is back before its lease runs out. One that hangs, as on a dead node, leaves it to the
        // standby.
        figures.put("after_hang_s", worst(() -> {
            String leader = Component.leader();
            Component.OPERATOR.whilePaused(() -> {
                probe(cluster);
                assertThat(Component.leader()).isNotEqualTo(leader);
            });
        }));
        figures.put("after_clean_stop_s", worst(() -> {
            Pod leader = Component.OPERATOR.pod();
            Api.delete(leader.path());
            eventually(() -> assertThat(Component.leader()).isNotEqualTo(leader.name()));
            probe(cluster);
        }));
        cluster.close();
        figures.finish();
    }

    private static double worst(Runnable takeover) {
        return DoubleStream.generate(() -> {
                    Release.awaitReady();
                    LockSupport.parkNanos(Duration.ofSeconds(15).toNanos());
                    return Figures.seconds(takeover);
                })
                .limit(3)
                .peek(System.err::println)
                .max()
                .orElseThrow();
    }

    private static void probe(Cluster cluster) {
        cluster.submit(1, "probe-" + System.nanoTime(), "hold: true").getFirst().awaitReason("JobHeldUser");
    }
}
