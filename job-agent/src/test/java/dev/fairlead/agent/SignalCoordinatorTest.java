package dev.fairlead.agent;

import static dev.fairlead.agent.LoopbackJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.step.PosixSignal;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** The first agent, and others that only note what they are told. */
class SignalCoordinatorTest {
    private static final long HOUR_MICROS = 3_600_000_000L;

    private final Map<String, Long> prepared = new ConcurrentHashMap<>();
    private final Map<String, Long> moments = new ConcurrentHashMap<>();

    @Test
    void allAreGivenOneMomentByTheirOwnClocksOnceTheSlowestHasPrepared() throws IOException, InterruptedException {
        List<FollowerConnection> others = List.of(
                node("quick", 0, Duration.ZERO),
                node("slow", 0, Duration.ofMillis(300)),
                node("ahead", HOUR_MICROS, Duration.ZERO),
                node("without the step", 0, Duration.ZERO));

        new SignalCoordinator(new LocalSteps(), others).send(PosixSignal.TERM, 7, Set.of(1, 2, 3), List::of);

        eventually(() -> assertThat(moments).containsOnlyKeys("quick", "slow", "ahead"));
        long moment = moments.getOrDefault("quick", 0L);
        assertThat(moments.get("slow")).isEqualTo(moment).isGreaterThan(prepared.get("slow"));
        assertThat(moments.get("ahead")).isBetween(moment + HOUR_MICROS * 99 / 100, moment + HOUR_MICROS * 101 / 100);
    }

    @Test
    void aNodeThatHasStoppedAnsweringDoesNotKeepTheSignalFromTheOthers() throws IOException, InterruptedException {
        FollowerConnection stuck = node("stuck", 0, Duration.ofDays(1));
        stuck.prepare(7);

        new SignalCoordinator(new LocalSteps(), List.of(stuck, node("sound", 0, Duration.ZERO)))
                .send(PosixSignal.TERM, 7, Set.of(1, 2), List::of);

        eventually(() -> assertThat(moments).containsOnlyKeys("sound"));
    }

    private FollowerConnection node(String name, long aheadMicros, Duration toPrepare) throws IOException {
        Pipe there = Pipe.open();
        Pipe back = Pipe.open();
        Channel head = channel(there, back);
        Threads.start(name, () -> {
            try (head) {
                Frame frame = head.receive();
                Thread.sleep(toPrepare);
                prepared.put(name, PreparedSignal.nowMicros());
                for (; frame.kind() != Frame.Kind.SIGNAL; frame = head.receive()) {
                    head.send(Frame.Kind.CLOCK, Long.toString(PreparedSignal.nowMicros() + aheadMicros));
                }
                moments.put(name, Long.valueOf(frame.text()));
            }
        });
        FollowerConnection other = new FollowerConnection(channel(back, there), () -> {});
        other.listen();
        return other;
    }

    private static Channel channel(Pipe from, Pipe to) {
        return new Channel(Channels.newInputStream(from.source()), Channels.newOutputStream(to.sink()), to.sink());
    }
}
