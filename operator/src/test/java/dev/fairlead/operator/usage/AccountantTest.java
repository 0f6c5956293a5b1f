package dev.fairlead.operator.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.JobState;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Resources;
import dev.fairlead.operator.store.MemoryDocument;
import dev.fairlead.policy.Decay;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.translation.job.AttemptCodec;
import dev.fairlead.usage.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AccountantTest {
    private static final Instant ZERO = Instant.parse("2030-01-01T00:00:00Z");
    private static final Policy POLICY = Policy.builder()
            .decay(new Decay(Duration.ZERO, Decay.DEFAULT.reset()))
            .build();
    private static final Payer PAYER = Payer.of("lab", "ada", "normal");
    private static final Allocation ONE_CPU =
            new Allocation(List.of(new NodeShare("n", 1, 1, 0, List.of(), List.of(), false)));

    /** A job whose start and end reach its status some seconds late. */
    private record Job(int number, int scheduled, int start, int end, int delay) {
        static Job random(int number, Random random) {
            int scheduled = random.nextInt(300);
            int start = scheduled + random.nextInt(40);
            return new Job(number, scheduled, start, start + random.nextInt(100), random.nextInt(40));
        }

        Run seenAt(int second) {
            JobAttempt attempt = new JobAttempt();
            attempt.number = number;
            attempt.scheduledTime = ZERO.plusSeconds(scheduled).toString();
            attempt.startTime =
                    second < start + delay ? null : ZERO.plusSeconds(start).toString();
            attempt.endTime =
                    second < end + delay ? null : ZERO.plusSeconds(end).toString();
            attempt.outcome = attempt.endTime == null ? null : JobState.COMPLETED;
            return new Run(
                    "uid",
                    AttemptCodec.read(attempt),
                    new RunningJob(
                            JobId.of(number),
                            PAYER,
                            "main",
                            ONE_CPU,
                            Resources.ONE_POD,
                            ZERO,
                            TimeLimit.UNLIMITED,
                            Duration.ZERO,
                            null));
        }
    }

    @Test
    void everySecondIsChargedOnceWheneverTheOperatorDies() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            List<Job> jobs = IntStream.range(0, 12)
                    .mapToObj(number -> Job.random(number, random))
                    .toList();

            assertThat(cpuSecondsAfterCrashes(jobs, random))
                    .as("seed %d", seed)
                    .isCloseTo(
                            jobs.stream().mapToInt(job -> job.end - job.start).sum(), within(1e-6));
        }
    }

    @Test
    void aCheckpointOfTheFirstFormatOpens() {
        var document = new MemoryDocument<>(Checkpoint.class);
        document.json = """
                {"chargedUntil": 1893456000, "running": [], "settled": {"uid/1": 1893456005}, "decayedToMillis": 1893456010000,
                 "associations": [{"account": "lab", "kind": "USER", "member": "ada", "used": {"cpu": 42.0}}],
                 "qos": {"normal": {"cpu": 42.0}}}""";

        Usage usage = new Accountant(new Checkpoints(document))
                .charge(POLICY, List.of(new Job(1, 0, 0, 5, 0).seenAt(20)), true, ZERO.plusSeconds(20));

        assertThat(usage.byAssociation().get(PAYER.association()).get("cpu")).isEqualTo(42);
        assertThat(usage.byQos().get("normal").get("cpu")).isEqualTo(42);
    }

    @Test
    void importedUsageIsChargedOnceHoweverOftenItIsApplied() {
        var document = new MemoryDocument<>(Checkpoint.class);
        Usage usage = Usage.NONE;
        for (int restart = 0; restart < 2; restart++) {
            var checkpoints = new Checkpoints(document);
            var accountant = new Accountant(checkpoints);
            for (int edition = 0; edition < 2; edition++) {
                Instant now = ZERO.plusSeconds(1000L * (2 * restart + edition));
                accountant.importUsage(POLICY, Map.of(PAYER.association(), 500L), now);
                usage = accountant.charge(POLICY, List.of(), true, now);
                checkpoints.saveIfDue(now);
            }
            assertThat(checkpoints.stored().imported()).containsValue(500L);
        }

        assertThat(usage.byAssociation().get(PAYER.association()).get("billing"))
                .isEqualTo(500);
    }

    @Test
    void spentBudgetsAreChargedOnceAndALaterImportAddsTheDifference() {
        var document = new MemoryDocument<>(Checkpoint.class);
        Instant now = ZERO;
        for (int seconds : List.of(600, 600, 900, 300)) {
            var checkpoints = new Checkpoints(document);
            var accountant = new Accountant(checkpoints);
            Tres spent = Tres.of("cpu", seconds);
            now = now.plusSeconds(1000);

            accountant.importUsage(
                    POLICY, new Usage(now, Map.of(PAYER.association(), spent), Map.of("award", spent)), now);
            Usage usage = accountant.charge(POLICY, List.of(), true, now);
            checkpoints.saveIfDue(now);

            assertThat(usage.byAssociation()).containsEntry(PAYER.association(), spent);
            assertThat(usage.byQos()).containsEntry("award", spent);
        }
    }

    /** Each job is deleted as soon as its finalizer would allow. After a crash, statuses are stale for a while. */
    private static double cpuSecondsAfterCrashes(List<Job> all, Random random) {
        List<Job> jobs = new ArrayList<>(all);
        var document = new MemoryDocument<>(Checkpoint.class);
        var checkpoints = new Checkpoints(document);
        var accountant = new Accountant(checkpoints);
        for (int second = 0; !jobs.isEmpty(); second++) {
            if (random.nextInt(25) == 0) {
                List<Run> stale = runs(jobs, second);
                second += random.nextInt(60);
                checkpoints = new Checkpoints(document);
                accountant = new Accountant(checkpoints);
                accountant.charge(POLICY, stale, false, ZERO.plusSeconds(second));
            }
            accountant.charge(POLICY, runs(jobs, second), true, ZERO.plusSeconds(second));
            checkpoints.saveIfDue(ZERO.plusSeconds(second));
            Checkpoint stored = checkpoints.stored();
            int now = second;
            jobs.removeIf(job -> stored.covers("uid", job.seenAt(now).attempt()));
        }
        return new Checkpoints(document)
                .stored()
                .usage()
                .byAssociation()
                .get(PAYER.association())
                .get("cpu");
    }

    private static List<Run> runs(List<Job> jobs, int second) {
        return jobs.stream()
                .filter(job -> job.scheduled <= second)
                .map(job -> job.seenAt(second))
                .toList();
    }
}
