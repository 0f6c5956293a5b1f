package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.BookingCalendar.Holding;
import dev.fairlead.select.Selector;
import java.util.ArrayList;
import java.util.List;

/**
 * A snapshot made ready for a pass.
 *
 * @param number counts the passes of one thread
 * @param running in order of their ids; a job's place here is its number in the calendar
 */
record PassInput(
        long number,
        Snapshot snapshot,
        PreparedNodes nodes,
        PreparedPolicy rules,
        PreparedPlan plan,
        Selector selector,
        BootWindows boots,
        List<RunningEntry> running) {
    long now() {
        return snapshot.now().getEpochSecond();
    }

    /** False if no job can be preempted in this pass, whoever waits. */
    boolean allowsPreemption() {
        return !rules.peckingOrder().isOff() || running.stream().anyMatch(holding -> holding.job.firstVictim());
    }

    HealthCheckWindows healthChecks() {
        return new HealthCheckWindows(snapshot.healthChecks(), nodes.fleet, now());
    }

    /** A calendar that holds the reservations, the health checks, the boot times and the running jobs. */
    BookingCalendar calendar() {
        BookingCalendar calendar =
                nodes.sizeClasses.calendar(now(), snapshot.policy().licenses());
        nodes.reservations.enterInto(calendar);
        healthChecks().enterInto(calendar);
        boots.enterInto(calendar);
        calendar.markRemovable(nodes.poolMembers);
        List<Holding> holdings = new ArrayList<>(running.size());
        for (RunningEntry holding : running) {
            holdings.add(new Holding(holding.claims, holding.end(now()), holding.tenancy, holding.licenses));
        }
        calendar.hold(holdings);
        return calendar;
    }
}
