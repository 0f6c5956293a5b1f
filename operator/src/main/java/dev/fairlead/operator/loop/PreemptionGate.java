package dev.fairlead.operator.loop;

import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.usage.Run;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.Footprint;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Holds each of core's preemptions back until a {@link LaunchCheck} says that Kubernetes would accept the preemptor's
 * pods. Core decides the same again in each pass meanwhile, so nothing but the check has to be remembered.
 */
final class PreemptionGate {
    /** A check that has not been used within this time is made again. */
    private static final Duration ANSWER_LIFETIME = Duration.ofSeconds(10);

    /** All that the answer depends on. The choice of nodes is left out, since that may differ from pass to pass. */
    private record Subject(
            long revision, Optional<Backoff> backoff, String partition, Footprint size, List<Run> victims) {}

    private static final class Asked {
        final Subject subject;
        final LaunchCheck check;
        Instant lastUnanswered;

        Asked(Subject subject, LaunchCheck check, Instant now) {
            this.subject = subject;
            this.check = check;
            this.lastUnanswered = now;
        }
    }

    private final JobQueue queue;
    private final LaunchChecks checks;
    private final PromisedQuota promised;
    private final PreemptionVetoes vetoes;
    private final Map<JobId, Asked> asked = new HashMap<>();

    PreemptionGate(JobQueue queue, Pods pods, LaunchChecks checks, LaunchChecks rechecks) {
        this.queue = queue;
        this.checks = checks;
        this.promised = new PromisedQuota(queue, pods, checks);
        this.vetoes = new PreemptionVetoes(queue, promised, rechecks);
    }

    /** Takes up the answers that have come. To be called before the changed jobs are enqueued. */
    void review(Instant now) {
        for (Asked each : asked.values()) {
            if (each.check.verdict() == null) {
                each.lastUnanswered = now;
            }
        }
        asked.values().removeIf(each -> now.isAfter(each.lastUnanswered.plus(ANSWER_LIFETIME)));
        promised.review(now);
        vetoes.review(now);
    }

    /** The jobs whose preemption or start is not to be carried out in this pass. */
    Set<JobId> heldBack(List<Decision> decisions, Policy policy, Instant now) {
        Set<JobId> held = new HashSet<>();
        Map<String, List<LaunchCheck>> heldByNamespace = new HashMap<>();
        for (Decision decision : decisions) {
            if (!(decision instanceof Decision.Preempt preempt)) {
                continue;
            }
            QueuedJob job = queue.get(preempt.job());
            List<LaunchCheck> ahead = heldByNamespace.computeIfAbsent(job.job().namespace(), _ -> new ArrayList<>());
            LaunchCheck check = checkOf(preempt, job, ahead, policy, now);
            LaunchCheck.Verdict verdict = check.verdict();
            // Core chose these victims supposing that those of the jobs ahead would go, so it has to wait for them.
            if (held.isEmpty() && verdict instanceof LaunchCheck.Accepted) {
                asked.remove(preempt.job());
                promised.add(preempt, check, now);
                continue;
            }
            if (verdict instanceof LaunchCheck.Refused(String cause)) {
                asked.remove(preempt.job());
                vetoes.impose(preempt.job(), check, cause, now);
                checks.demandPass();
            }
            held.add(preempt.job());
            ahead.add(check);
        }
        held.addAll(promised.startsToDefer(decisions, now));
        return held;
    }

    private LaunchCheck checkOf(
            Decision.Preempt preempt, QueuedJob job, List<LaunchCheck> heldAhead, Policy policy, Instant now) {
        Decision.Start start = Objects.requireNonNull(preempt.start());
        List<Run> victims = preempt.victims().stream()
                .filter(victim -> queue.get(victim.job())
                        .job()
                        .namespace()
                        .equals(job.job().namespace()))
                .flatMap(victim -> queue.get(victim.job()).activeRunsOf(victim.job()))
                .toList();
        var subject = new Subject(
                job.job().revision(),
                job.job().backoff(),
                start.partition(),
                start.allocation().footprint(),
                victims);
        Asked known = asked.get(preempt.job());
        if (known == null || !known.subject.equals(subject)) {
            // No attempt has the number 0, so no pod has the name of one of these.
            Attempt attempt =
                    Attempt.of(0, start, queue.waiting().get(preempt.job()), job.candidacy.epilogTime(), policy, now);
            known = new Asked(subject, checks.ask(promised.check(preempt.job(), attempt, victims, heldAhead)), now);
            asked.put(preempt.job(), known);
        }
        return known.check;
    }
}
