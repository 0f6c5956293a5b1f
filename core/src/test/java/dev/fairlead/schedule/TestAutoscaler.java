package dev.fairlead.schedule;

import dev.fairlead.cluster.NodePool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Asks for what a {@link TestCluster}'s plan wants of its pools, and delivers it on time. */
final class TestAutoscaler {
    private final TestCluster cluster;
    private int added;

    TestAutoscaler(TestCluster cluster) {
        this.cluster = cluster;
    }

    /** Makes the coming nodes as many as the plan wants. */
    TestAutoscaler ask() {
        Scaling scaling = cluster.plan().scaling();
        for (NodePool pool : cluster.snapshot().pools()) {
            int wanted = scaling.wanted(pool.name());
            Instant expected = cluster.now().plus(pool.bootTime());
            List<Instant> coming = Stream.concat(pool.coming().stream(), Stream.generate(() -> expected))
                    .limit(wanted)
                    .toList();
            if (!coming.equals(pool.coming())) {
                cluster.pool(pool.withComing(coming));
            }
        }
        return this;
    }

    /** The pool's first coming nodes arrive together, named as {@code spot1}. */
    TestAutoscaler deliver(String name, int count) {
        NodePool pool = cluster.poolNamed(name);
        Set<String> members = new HashSet<>(pool.members());
        List<Instant> coming = new ArrayList<>(pool.coming());
        for (int i = 0; i < count; i++) {
            coming.removeFirst();
            members.add(name + ++added);
        }
        cluster.pool(pool.withMembers(members).withComing(coming));
        return this;
    }

    /** Lets time pass minute by minute. */
    TestAutoscaler advance(Duration span) {
        for (long minute = 0; minute < span.toMinutes(); minute++) {
            ask();
            cluster.advance(Duration.ofSeconds(59)).beforeNextPass(() -> {
                for (NodePool pool : cluster.snapshot().pools()) {
                    deliver(pool.name(), (int) pool.coming().stream()
                            .filter(time -> !time.isAfter(cluster.now()))
                            .count());
                }
            });
            cluster.advance(Duration.ofSeconds(1));
        }
        return ask();
    }
}
