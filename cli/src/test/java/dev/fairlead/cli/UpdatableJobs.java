package dev.fairlead.cli;

import dev.fairlead.api.ArrayProgress;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.JobState;
import dev.fairlead.api.RequestReceipt;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.LoopbackCluster.Request;
import dev.fairlead.cli.input.Manifests;
import dev.fairlead.translation.IdleCluster;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.job.JobUpdater;
import dev.fairlead.translation.job.UpdateChecks;
import dev.fairlead.translation.job.UpdateRequest;
import dev.fairlead.translation.job.UpdatedFields;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Jobs behind a {@link LoopbackCluster}, on the site of update/site.yaml. Updates are worked out as the operator does. */
final class UpdatableJobs {
    private static final List<HasMetadata> SITE =
            new Manifests(List.of(Path.of("src/test/resources/update/site.yaml"))).objects();
    private static final Rulebook RULES = Rulebook.of(SITE);
    private static final Moment IDLE = Moment.idle(RULES, IdleCluster.of(SITE, RULES.policy()), Scene.NOW);
    private static final String PROXY = LiveApi.proxyPath("fairlead", "");

    private final Map<String, BatchJob> jobs = new ConcurrentHashMap<>();
    private final LiveView view = new LiveView();

    UpdatableJobs(LoopbackCluster cluster) {
        cluster.on(
                PROXY, asked -> Answer.of(view.answer(asked.path().substring(PROXY.length()), asked.query(), now())));
        cluster.on("GET .*/batchjobs/", asked -> Answer.of(jobs.get(asked.name())));
        cluster.on("PATCH .*/batchjobs/", this::update);
    }

    /** Adds or replaces a job of alice's that waits. */
    BatchJob waiting(long id, String spec) {
        BatchJob job = Serialization.unmarshal("""
                metadata: {name: j%1$d, namespace: lab, uid: u%1$d, creationTimestamp: '2030-01-02T11:59:00Z'}
                spec: {user: alice, script: '#!/bin/sh', workingDirectory: /tmp, output: /dev/null, %2$s}
                status: {id: %1$d, user: alice, account: physics, qos: normal, partition: main, state: Pending}
                """.formatted(id, spec), BatchJob.class);
        job.getStatus().timeLimit = job.getSpec().timeLimit == null
                ? "01:00:00"
                : job.getSpec().timeLimit.getValue().toString();
        job.getStatus().array = job.getSpec().array == null ? null : new ArrayProgress();
        jobs.put(job.getMetadata().getName(), job);
        return job;
    }

    /** Its first task runs, for two hours at most. */
    void running(long id, String spec) {
        BatchJobStatus status = waiting(id, "timeLimit: 120, " + spec).getStatus();
        JobAttempt attempt = Serialization.unmarshal("""
                number: 1
                partition: main
                account: physics
                qos: normal
                scheduledTime: '2030-01-02T11:59:00Z'
                startTime: '2030-01-02T11:59:00Z'
                timeLimitSeconds: 7200
                nodes: [{name: n1, cpus: 1, memoryMiB: 1024, tasks: 1}]
                """, JobAttempt.class);
        attempt.task = spec.contains("array") ? Integer.valueOf(1) : null;
        status.state = JobState.RUNNING;
        status.attempts = List.of(attempt);
    }

    private Moment now() {
        return new Moment(
                RULES,
                IDLE.snapshot(),
                IDLE.plan(),
                jobs.values().stream().map(job -> Job.of(job).resource()).toList(),
                IDLE.reader(),
                job -> Job.of(jobs.get(job.getMetadata().getName())));
    }

    private Answer update(Request patch) {
        RequestReceipt receipt = new RequestReceipt();
        receipt.value = LoopbackCluster.requestIn(patch);
        if (receipt.value.startsWith("extend")) {
            return Answer.refusal(403, "extend takes the verb extend on batchjobs");
        }
        Job job = Job.of(jobs.get(patch.name()));
        BatchJobStatus status = job.resource().getStatus();
        try {
            JobUpdater.Result result = JobUpdater.apply(
                    UpdateRequest.parse(receipt.value),
                    job,
                    job.tasks(),
                    new UpdateChecks(RULES, (changed, tasks) -> view.tryOut(changed, tasks, now())),
                    Scene.NOW);
            status.updates = result.updated().toStatus(job.submittedSpec());
            UpdatedFields.repeatIn(status, result.updated().common());
            result.limits().values().forEach(limit -> status.attempts.getFirst().timeLimitSeconds = limit.seconds());
            receipt.accepted = result.tooLate().isEmpty();
        } catch (IllegalArgumentException refusal) {
            receipt.message = refusal.getMessage();
        }
        status.request = receipt;
        return Answer.of(Map.of());
    }
}
