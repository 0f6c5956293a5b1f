package dev.fairlead.translation.job;

import dev.fairlead.api.CardAction;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Price;
import dev.fairlead.request.HostList;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.StartWindow;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.step.Orders;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One try at running a job, or one task of an array.
 *
 * @param number unique within its job, and rising
 * @param task empty unless the job is an array
 * @param grace how long its pods have between TERM and KILL
 * @param signals the latest that were asked for
 * @param warnings what is wrong with its use of its cards, until it has ended
 */
public record Attempt(
        int number,
        OptionalInt task,
        Assignment assignment,
        TimeLimit timeLimit,
        Duration grace,
        List<Orders.Delivery> signals,
        State state,
        ProgramProgress programs,
        List<CardWarning> warnings) {

    /** One without warnings. */
    public Attempt(
            int number,
            OptionalInt task,
            Assignment assignment,
            TimeLimit timeLimit,
            Duration grace,
            List<Orders.Delivery> signals,
            State state,
            ProgramProgress programs) {
        this(number, task, assignment, timeLimit, grace, signals, state, programs, List.of());
    }

    /** How far an attempt has come. It holds its resources in every state but the last. */
    public sealed interface State {}

    /** Not all its containers have started. */
    public record Starting() implements State {}

    public record Running(Instant start) implements State {}

    /** Its outcome is settled. It has no start if it never started. */
    public record Stopping(@Nullable Instant start, Ending ending) implements State {}

    /** Its pods have stopped. */
    public record Ended(@Nullable Instant start, Ending ending, Instant end) implements State {}

    /** The job's grace in core includes {@code epilogTime}. The rest of it is the grace of its pods. */
    public static Attempt of(
            int number, Decision.Start start, WaitingJob job, Duration epilogTime, Policy policy, Instant now) {
        Member member = job.payer().association().member();
        var assignment = new Assignment(
                now.truncatedTo(ChronoUnit.SECONDS),
                start.partition(),
                job.payer().account(),
                member.kind() == Member.Kind.USER ? member.name() : null,
                job.payer().qos(),
                start.priority(),
                start.backfilled(),
                start.allocation(),
                job.overhead(),
                start.window(),
                Price.of(
                        policy,
                        job.payer(),
                        start.partition(),
                        start.allocation().footprint().total()),
                job.payer().association().partition() != null);
        return new Attempt(
                number,
                start.job().task(),
                assignment,
                start.timeLimit(),
                job.grace().minus(epilogTime),
                List.of(),
                new Starting(),
                ProgramProgress.planning(epilogTime));
    }

    /** A job that is no array has the single task 0. */
    public int taskIndex() {
        return task.orElse(0);
    }

    /** In the order of their ranks. */
    public List<NodeShare> nodes() {
        return assignment.allocation().nodes();
    }

    /** The attempt as its prologs and epilogs see it: with one share, and so one rank, for each node. */
    public Attempt byNode() {
        Assignment merged =
                assignment.withAllocation(new Allocation(assignment.allocation().byNode()));
        return new Attempt(number, task, merged, timeLimit, grace, signals, state, programs, warnings);
    }

    /** Its nodes as a host list. */
    public String nodeList() {
        return HostList.compress(assignment.allocation().nodeNames());
    }

    public boolean isActive() {
        return !(state instanceof Ended);
    }

    public Optional<Instant> start() {
        return switch (state) {
            case Starting _ -> Optional.empty();
            case Running running -> Optional.of(running.start);
            case Stopping stopping -> Optional.ofNullable(stopping.start);
            case Ended ended -> Optional.ofNullable(ended.start);
        };
    }

    public Optional<Ending> ending() {
        return switch (state) {
            case Starting _, Running _ -> Optional.empty();
            case Stopping stopping -> Optional.of(stopping.ending);
            case Ended ended -> Optional.of(ended.ending);
        };
    }

    public Optional<Instant> end() {
        return state instanceof Ended ended ? Optional.of(ended.end) : Optional.empty();
    }

    public boolean endsFor(EndReason reason) {
        return ending().filter(ending -> ending.reason() == reason).isPresent();
    }

    /** Whether it was given up on before it started. */
    public boolean wasRefused() {
        return start().isEmpty() && endsFor(EndReason.LAUNCH_FAILURE);
    }

    public Attempt withState(State next) {
        return new Attempt(number, task, assignment, timeLimit, grace, signals, next, programs, warnings);
    }

    public Attempt withTimeLimit(TimeLimit limit) {
        return new Attempt(number, task, assignment, limit, grace, signals, state, programs, warnings);
    }

    public Attempt withoutStartWindow() {
        return new Attempt(
                number, task, assignment.withoutStartWindow(), timeLimit, grace, signals, state, programs, warnings);
    }

    /** The first second in which it is too late for it to start, if there is one. */
    public Optional<Instant> tooLateAt() {
        return Optional.ofNullable(assignment.startWindow())
                .flatMap(window -> window.startBy(timeToLeave()))
                .map(last -> last.plusSeconds(1));
    }

    /** When its pods were to be created, from which their start deadline counts. */
    public Instant podsDue() {
        return Objects.requireNonNullElse(programs.prologEnd(), assignment.time());
    }

    /** How long it may hold its resources once it has been told to stop. */
    public Duration timeToLeave() {
        return grace.plus(programs.epilogTime());
    }

    /** When its resources should be free, once it has been told to stop. Prologs that have begun are not cut short. */
    public Optional<Instant> leftBy() {
        if (programs.epilogStart() != null) {
            return Optional.of(programs.epilogStart().plus(programs.epilogTime()));
        }
        StartWindow window = assignment.startWindow();
        return ending().map(ending -> ending.time().plus(grace))
                .map(stopped -> programs.inProlog()
                                && window != null
                                && window.expected().isAfter(stopped)
                        ? window.expected()
                        : stopped)
                .map(stopped -> stopped.plus(programs.epilogTime()));
    }

    public Attempt withPrograms(ProgramProgress next) {
        return new Attempt(number, task, assignment, timeLimit, grace, signals, state, next, warnings);
    }

    public Attempt withWarnings(List<CardWarning> next) {
        return new Attempt(number, task, assignment, timeLimit, grace, signals, state, programs, next);
    }

    /** Its warnings in sentences; empty if it has none. */
    public String describeWarnings() {
        return warnings.stream().map(CardWarning::describe).collect(Collectors.joining(" "));
    }

    /** The warning for which it is the first to be preempted, if it has one. */
    public Optional<CardWarning> preemptibleFor() {
        return warnings.stream()
                .filter(warning -> warning.action() == CardAction.PREEMPT)
                .findFirst();
    }

    public Attempt withGrace(Duration longer) {
        return new Attempt(number, task, assignment, timeLimit, longer, signals, state, programs, warnings);
    }

    public Attempt withSignals(List<Orders.Delivery> latest) {
        return new Attempt(number, task, assignment, timeLimit, grace, latest, state, programs, warnings);
    }
}
