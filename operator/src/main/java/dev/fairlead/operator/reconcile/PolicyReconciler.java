package dev.fairlead.operator.reconcile;

import dev.fairlead.api.ReconciledStatus;
import dev.fairlead.api.StatusCondition;
import dev.fairlead.operator.health.CheckReports;
import dev.fairlead.operator.loop.PassResult;
import dev.fairlead.operator.loop.PendingDecisions;
import dev.fairlead.translation.Rulebook;
import io.fabric8.kubernetes.client.CustomResource;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the status of one kind of policy object: whether it is in force, and its figures. It decides nothing, since
 * policy objects only make sense together, and the scheduling loop reads them so.
 */
public final class PolicyReconciler<R extends CustomResource<?, S>, S extends ReconciledStatus>
        implements Reconciler<R> {
    private final BiFunction<PassResult, String, S> figures;
    private final Supplier<PassResult> result;
    private final PendingDecisions pending;
    private final CheckReports healthChecks;
    private final PolicyStatusWriter writer;
    private final Clock clock;
    private final ReconcileTrigger<R> trigger = new ReconcileTrigger<>();
    private volatile @Nullable EventSourceContext<R> source;

    /** Takes a function from the latest pass and an object's name to a new status with its figures. */
    public PolicyReconciler(
            BiFunction<PassResult, String, S> figures,
            Supplier<PassResult> result,
            PendingDecisions pending,
            CheckReports healthChecks,
            PolicyStatusWriter writer,
            Clock clock) {
        this.healthChecks = healthChecks;
        this.writer = writer;
        this.figures = figures;
        this.result = result;
        this.pending = pending;
        this.clock = clock;
    }

    /** A change to one object can mend or break any other. */
    public void enqueueAll() {
        Optional.ofNullable(source)
                .ifPresent(context -> context.getPrimaryCache().list().forEach(trigger::enqueue));
    }

    @Override
    public List<EventSource<?, R>> prepareEventSources(EventSourceContext<R> context) {
        source = context;
        return List.of(trigger);
    }

    @Override
    public UpdateControl<R> reconcile(R object, Context<R> context) {
        PassResult current = pending.isAfterFirstPass() ? result.get() : null;
        if (current == null || !current.reflects(object)) {
            return UpdateControl.<R>noUpdate().rescheduleAfter(Duration.ofSeconds(1));
        }
        S status = figures.apply(current, Rulebook.nameOf(object));
        status.observedGeneration = object.getMetadata().getGeneration();
        status.conditions = Stream.concat(
                        conditions(current.problem(object), clock.instant()).stream(),
                        healthChecks.condition(object, clock.instant()).stream())
                .map(condition -> condition.following(object.getStatus().conditions))
                .toList();
        return UpdateControl.<R>noUpdate()
                .rescheduleAfter(writer.write(object, status, current.rules().policy(), clock.instant()));
    }

    private static List<StatusCondition> conditions(Optional<String> problem, Instant now) {
        return problem.map(clause -> List.of(
                        StatusCondition.of("Ready", false, "Invalid", clause, now),
                        StatusCondition.of("Stalled", true, "Invalid", clause, now)))
                .orElseGet(() -> List.of(StatusCondition.of("Ready", true, "InForce", "", now)));
    }
}
