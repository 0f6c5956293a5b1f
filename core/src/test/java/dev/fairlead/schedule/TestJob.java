package dev.fairlead.schedule;

import dev.fairlead.cluster.Grant;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Submission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A job in a {@link TestCluster}, and what has become of it so far. */
final class TestJob {
    enum State {
        REFUSED,
        WAITING,
        RUNNING,
        ENDED,
        PREEMPTED
    }

    final TestCluster cluster;
    final JobId id;
    final Submission submission;
    State state = State.WAITING;
    Refusal refusal;
    WaitingJob waiting;
    RunningJob running;
    Decision.Wait wait;
    Decision.Start start;
    Instant startedAt;
    Decision.Victim preemption;
    int preemptions;
    boolean requeueable = true;

    /** How long it really runs; null for its whole limit. */
    Duration runTime;

    /** How long its containers take to start, each time that it is given nodes. */
    Duration startDelay = Duration.ZERO;

    int timesGivenWay;
    boolean isGivingWay;

    TestJob(TestCluster cluster, JobId id, Submission submission) {
        this.cluster = cluster;
        this.id = id;
        this.submission = submission;
    }

    List<Grant> cards() {
        return start.allocation().nodes().stream()
                .flatMap(share -> share.cards().stream())
                .toList();
    }

    List<Integer> cardIndexes() {
        return cards().stream().map(Grant::index).toList();
    }

    void renice(int nice) {
        waiting = new WaitingJob(
                id,
                waiting.payer(),
                waiting.routes(),
                nice,
                waiting.submitted(),
                waiting.eligible(),
                waiting.nodeFilter(),
                waiting.overhead(),
                waiting.avoid(),
                waiting.grace(),
                waiting.reservation(),
                waiting.mayPreempt(),
                waiting.startAllowance(),
                waiting.patientSince());
    }

    void begin(Decision.Start decision, Instant now) {
        state = State.RUNNING;
        start = decision;
        startedAt = now;
        running = waiting.started(start, now).starting(startDelay.isZero() ? null : start.window());
    }

    void preempt(Decision.Victim victim, Instant now) {
        preemption = victim;
        preemptions++;
        long seconds = Math.max(1, victim.grace().plus(running.grace()).toSeconds());
        running = running.endingBy(now.plusSeconds(seconds));
    }

    /** Its pods have stopped. */
    void finish() {
        if (isGivingWay) {
            state = State.WAITING;
            isGivingWay = false;
        } else if (preemption == null) {
            state = State.ENDED;
        } else {
            state = preemption.requeue() && requeueable ? State.WAITING : State.PREEMPTED;
            preemption = null;
        }
    }

    boolean isStarting() {
        return running.starting() != null && running.endingBy() == null;
    }

    /** When its containers start or, if that is too late, it gives way. */
    Instant endOfStarting() {
        Instant ready = startedAt.plus(startDelay);
        return running.starting()
                .startBy(running.grace())
                .filter(ready::isAfter)
                .map(last -> last.plusSeconds(1))
                .orElse(ready);
    }

    /** As the operator does at {@link #endOfStarting}. */
    void startOrGiveWay(Instant now) {
        StartWindow window = running.starting();
        if (window.startBy(running.grace()).filter(now::isAfter).isPresent()) {
            timesGivenWay++;
            isGivingWay = true;
            running = running.endingBy(now.plus(running.grace()));
        } else {
            running = new RunningJob(
                    id,
                    running.payer(),
                    running.partition(),
                    running.allocation(),
                    running.overhead(),
                    now,
                    window.limitFrom(now, running.timeLimit(), running.grace()),
                    running.grace(),
                    null);
        }
    }

    /** When it stops by itself or by force; null if never, or if it has yet to start. */
    Instant end() {
        if (isStarting()) {
            return null;
        }
        if (running.endingBy() != null) {
            return running.endingBy();
        }
        Duration limit = running.timeLimit().isUnlimited()
                ? null
                : Duration.ofSeconds(running.timeLimit().seconds()).plus(running.grace());
        Duration runs = limit == null || (runTime != null && runTime.compareTo(limit) < 0) ? runTime : limit;
        return runs == null ? null : running.start().plus(runs);
    }

    @Override
    public String toString() {
        return "job " + id + " " + state + " "
                + switch (state) {
                    case REFUSED -> refusal;
                    case WAITING -> wait;
                    default -> start;
                };
    }
}
