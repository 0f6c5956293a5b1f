package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.NodeGrant;
import dev.fairlead.api.live.Trial;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.AttemptCodec;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One job, with a clock, a scheduler and kubelets that a test plays. After each move the job takes a step. */
final class Story implements Observation {
    final BatchJob job;
    final List<JobEvent> events = new ArrayList<>();
    Optional<Instant> wakeAt = Optional.empty();

    private final Map<Integer, Map<Integer, Pod>> pods = new HashMap<>();
    private final Map<Integer, EndCause> interruptions = new HashMap<>();
    private final Map<String, String> lostNodes = new HashMap<>();
    private final Set<String> unreadyNodes = new HashSet<>();
    private final List<Attempt> proposals = new ArrayList<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private int attempt;

    Story(String spec) {
        job = Serialization.unmarshal(
                "metadata: {name: j, generation: 1, creationTimestamp: '" + now + "'}\nstatus: {}\nspec: {" + spec
                        + "}",
                BatchJob.class);
        step();
    }

    BatchJobStatus status() {
        return job.getStatus();
    }

    Story schedule(String... nodes) {
        return scheduleTask(null, nodes);
    }

    Story scheduleTask(Integer task, String... nodes) {
        JobAttempt proposal = new JobAttempt();
        proposal.number = ++attempt;
        proposal.task = task;
        proposal.scheduledTime = now.toString();
        proposal.timeLimitSeconds = 3600L;
        proposal.nodes = Stream.of(nodes)
                .map(name -> {
                    NodeGrant grant = new NodeGrant();
                    grant.name = name;
                    return grant;
                })
                .toList();
        proposals.add(AttemptCodec.read(proposal));
        step();
        pods.put(attempt, new HashMap<>());
        for (int rank = 0; rank < nodes.length; rank++) {
            String pod =
                    "{metadata: {name: p%d, creationTimestamp: '%s'}, spec: {nodeName: %s, containers: [{name: job}]}}"
                            .formatted(rank, now, nodes[rank]);
            pods.get(attempt).put(rank, Serialization.unmarshal("---\n" + pod, Pod.class));
        }
        return step();
    }

    Story run(String... nodes) {
        schedule(nodes);
        pods.get(attempt).keySet().forEach(this::starts);
        return this;
    }

    Story starts(int rank) {
        return reports(
                rank, "phase: Running, containerStatuses: [{name: job, state: {running: {startedAt: '" + now + "'}}}]");
    }

    Story exits(int rank, int code) {
        return reports(rank, terminated(rank, code, "Error"));
    }

    String terminated(int rank, int code, String reason) {
        Instant started = new PodState(pods.get(attempt).get(rank)).startTime().orElse(now);
        return "phase: %s, containerStatuses: [{name: job, state: {terminated: {exitCode: %d, reason: %s, startedAt: '%s', finishedAt: '%s'}}}]"
                .formatted(code == 0 ? "Succeeded" : "Failed", code, reason, started, now);
    }

    Story reports(int rank, String status) {
        return unseen(rank, status).step();
    }

    /** Changes a pod's status while the operator is not looking. */
    Story unseen(int rank, String status) {
        pods.get(attempt).get(rank).setStatus(Serialization.unmarshal("---\n{" + status + "}", PodStatus.class));
        return this;
    }

    Story pod(int rank, Consumer<Pod> change) {
        change.accept(pods.get(attempt).get(rank));
        return step();
    }

    Story podsVanish() {
        pods.remove(attempt);
        return step();
    }

    Story loses(String node) {
        lostNodes.put(node, "Node " + node + " is silent.");
        return step();
    }

    Story unready(String node) {
        unreadyNodes.add(node);
        return step();
    }

    Story interrupt(EndCause cause) {
        interruptions.put(attempt, cause);
        return step();
    }

    Story request(String value) {
        job.getMetadata().setAnnotations(Map.of(Fairlead.REQUEST_ANNOTATION, value));
        return step();
    }

    /** Moves the clock, without a step. */
    Story after(long seconds) {
        now = now.plusSeconds(seconds);
        return this;
    }

    Story step() {
        Lifecycle.Step step = Lifecycle.step(Job.of(job), this).orElseThrow();
        job.setStatus(Serialization.clone(step.status()));
        events.addAll(step.events());
        wakeAt = step.wakeAt();
        proposals.clear();
        return this;
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public Optional<WaitStatus> waitStatus() {
        var defaults = new WaitStatus.Defaults("main", "lab", "normal", "01:00:00");
        return Optional.of(new WaitStatus(
                job.getMetadata().getGeneration(),
                7,
                null,
                defaults,
                WaitStatus.Eligibility.ELIGIBLE,
                Reason.RESOURCES,
                "All is taken.",
                null,
                WaitStatus.OfTasks.NONE));
    }

    @Override
    public List<Attempt> proposedAttempts() {
        return proposals;
    }

    @Override
    public Optional<EndCause> interruption(int number) {
        return Optional.ofNullable(interruptions.get(number));
    }

    @Override
    public Map<Integer, Pod> pods(int number) {
        return pods.getOrDefault(number, Map.of());
    }

    @Override
    public WorkloadPods workloadPods() {
        return WorkloadPods.NONE;
    }

    @Override
    public Optional<String> lastWarning(Pod pod) {
        return Optional.of("FailedMount: no such secret");
    }

    @Override
    public Map<String, String> drains(AutoDrain.Cause cause) {
        return Map.of();
    }

    @Override
    public Optional<String> nodeLoss(String node) {
        return Optional.ofNullable(lostNodes.get(node));
    }

    @Override
    public boolean isReady(String node) {
        return !unreadyNodes.contains(node) && !lostNodes.containsKey(node);
    }

    @Override
    public Optional<String> cardFault(NodeShare share) {
        return Optional.empty();
    }

    @Override
    public Optional<CardVerdict> cardVerdict(int attempt) {
        return Optional.empty();
    }

    @Override
    public boolean runsForOwner(String pod) {
        return pod.equals("own");
    }

    @Override
    public boolean isAccountedFor(Attempt ended) {
        return true;
    }

    @Override
    public ProgramReport program(ProgramKind kind, Attempt attempt, String node) {
        return new ProgramReport.None();
    }

    @Override
    public Rulebook rules() {
        return Rulebook.of(List.of());
    }

    @Override
    public Trial tryOut(BatchJob changed, TaskSet tasks) {
        throw new UnsupportedOperationException("a story has no cluster to try a job on");
    }

    @Override
    public Duration startDeadline() {
        return Duration.ofMinutes(10);
    }
}
