package dev.fairlead.schedule;

import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job that may start as soon as there is room. Passes are quickest when an unchanged job is the same object.
 *
 * @param routes one for each partition that accepts the job, in the order in which it named them
 * @param eligible when its holds, dependencies and begin time were behind it; its age counts from here
 * @param overhead what each of its pods takes beyond the request: the pod slot, sidecars, extended resources
 * @param avoid nodes that have lately refused it
 * @param grace how long its pods may take to stop once its time is up
 * @param reservation the name of the reservation in which it is to run
 * @param mayPreempt false if nobody is to be stopped for it, whatever the policy allows
 * @param startAllowance how long its containers are expected to take to start, for which its room is booked too
 * @param patientSince when it began to wait for the domains that it prefers, which no limit on its age puts off
 */
public record WaitingJob(
        JobId id,
        Payer payer,
        List<Route> routes,
        int nice,
        Instant submitted,
        Instant eligible,
        NodeFilter nodeFilter,
        Resources overhead,
        Set<String> avoid,
        Duration grace,
        @Nullable String reservation,
        boolean mayPreempt,
        Duration startAllowance,
        Instant patientSince) {

    public WaitingJob {
        if (routes.isEmpty()) {
            throw new IllegalArgumentException("job " + id + " has no partition");
        }
        routes = List.copyOf(routes);
        avoid = Set.copyOf(avoid);
    }

    /** A job whose patience counts from when it became eligible. */
    public WaitingJob(
            JobId id,
            Payer payer,
            List<Route> routes,
            int nice,
            Instant submitted,
            Instant eligible,
            NodeFilter nodeFilter,
            Resources overhead,
            Set<String> avoid,
            Duration grace,
            @Nullable String reservation,
            boolean mayPreempt,
            Duration startAllowance) {
        this(
                id,
                payer,
                routes,
                nice,
                submitted,
                eligible,
                nodeFilter,
                overhead,
                avoid,
                grace,
                reservation,
                mayPreempt,
                startAllowance,
                eligible);
    }

    /** A job that preempts whom the policy allows, and starts in no time. */
    public WaitingJob(
            JobId id,
            Payer payer,
            List<Route> routes,
            int nice,
            Instant submitted,
            Instant eligible,
            NodeFilter nodeFilter,
            Resources overhead,
            Set<String> avoid,
            Duration grace,
            @Nullable String reservation) {
        this(
                id,
                payer,
                routes,
                nice,
                submitted,
                eligible,
                nodeFilter,
                overhead,
                avoid,
                grace,
                reservation,
                true,
                Duration.ZERO);
    }

    /** A job that Kubernetes would run anywhere, and that stops the moment it is told to. */
    public static WaitingJob of(JobId id, Payer payer, List<Route> routes, Instant submitted) {
        return new WaitingJob(
                id,
                payer,
                routes,
                0,
                submitted,
                submitted,
                NodeFilter.ANY,
                Resources.ONE_POD,
                Set.of(),
                Duration.ZERO,
                null);
    }

    public WaitingJob withMayPreempt(boolean may) {
        return new WaitingJob(
                id,
                payer,
                routes,
                nice,
                submitted,
                eligible,
                nodeFilter,
                overhead,
                avoid,
                grace,
                reservation,
                may,
                startAllowance,
                patientSince);
    }

    WaitingJob withEligible(Instant since) {
        return new WaitingJob(
                id,
                payer,
                routes,
                nice,
                submitted,
                since,
                nodeFilter,
                overhead,
                avoid,
                grace,
                reservation,
                mayPreempt,
                startAllowance,
                patientSince);
    }

    public WaitingJob withStartAllowance(Duration allowance) {
        return new WaitingJob(
                id,
                payer,
                routes,
                nice,
                submitted,
                eligible,
                nodeFilter,
                overhead,
                avoid,
                grace,
                reservation,
                mayPreempt,
                allowance,
                patientSince);
    }

    /** This job once the decision has been carried out, and its containers have started. */
    public RunningJob started(Decision.Start start, Instant now) {
        return new RunningJob(
                id, payer, start.partition(), start.allocation(), overhead, now, start.timeLimit(), grace, null);
    }
}
