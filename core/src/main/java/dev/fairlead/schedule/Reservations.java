package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.Seconds;
import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.Window;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Payer;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.Host;
import dev.fairlead.select.JobShape;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A snapshot's reservations as windows in the calendar, and what they mean for a job inside or outside them. */
final class Reservations {
    private record Entry(Reservation reservation, Window window, List<Host> hosts) {}

    private final Fleet fleet;
    private final Map<String, Entry> byName = new LinkedHashMap<>();

    Reservations(List<Reservation> reservations, Fleet fleet) {
        this.fleet = fleet;
        for (Reservation each : reservations.stream()
                .sorted(Comparator.comparing(Reservation::maintenance).thenComparing(Reservation::name))
                .toList()) {
            Instant end = each.end();
            Window window = new Window(
                    byName.size() + 1,
                    each.start().getEpochSecond(),
                    end == null ? Seconds.NEVER : end.getEpochSecond());
            List<Host> hosts = fleet.hosts().stream()
                    .filter(host -> each.nodes().contains(host.name()))
                    .toList();
            byName.put(each.name(), new Entry(each, window, hosts));
        }
    }

    boolean isEmpty() {
        return byName.isEmpty();
    }

    void enterInto(BookingCalendar calendar) {
        byName.values().forEach(entry -> entry.hosts().forEach(host -> calendar.reserve(host.index(), entry.window())));
    }

    @Nullable
    Reservation of(WaitingJob job) {
        Entry entry = byName.get(job.reservation());
        return entry == null ? null : entry.reservation();
    }

    Window windowOf(WaitingJob job) {
        Entry entry = byName.get(job.reservation());
        return entry == null ? Window.OPEN : entry.window();
    }

    /** Why a job can never run in the reservation that it names. */
    @Nullable
    Cause refusalOf(WaitingJob job, AccountTree accounts, Instant now) {
        if (job.reservation() == null) {
            return null;
        }
        Reservation reservation = of(job);
        if (reservation == null) {
            return new Cause(Reason.RESERVATION_DELETED, "There is no reservation " + job.reservation() + ".");
        }
        if (reservation.endedBy(now)) {
            return new Cause(Reason.RESERVATION_DELETED, "Reservation " + reservation.name() + " has ended.");
        }
        Payer payer = job.payer();
        boolean admitted = (payer.owner().kind() == Member.Kind.USER
                        && reservation.users().contains(payer.owner().name()))
                || accounts.lineage(payer.account()).stream()
                        .anyMatch(account -> reservation.accounts().contains(account.name()));
        return admitted
                ? null
                : new Cause(
                        Reason.RESERVATION,
                        "Reservation " + reservation.name() + " is neither for " + payer.owner() + " nor for account "
                                + payer.account() + ".");
    }

    /** Null unless it is the opening of its own reservation, or the close of another, that the slot waits for. */
    @Nullable
    Cause causeOfDelay(WaitingJob job, Slot slot, long now) {
        Entry own = byName.get(job.reservation());
        if (own != null && own.window().start() > now) {
            return new Cause(
                    Reason.RESERVATION,
                    "Reservation " + job.reservation() + " begins at "
                            + own.reservation().start() + ".");
        }
        for (Entry entry : byName.values()) {
            if (entry.window().end() == slot.start()
                    && slot.claims().stream()
                            .map(claim -> fleet.host(claim.host()).name())
                            .anyMatch(entry.reservation().nodes()::contains)) {
                return runsInto(entry.reservation());
            }
        }
        return null;
    }

    /** For a job that nothing but reservations keeps from ever starting. */
    Cause causeOfBlock(WaitingJob job, JobShape shape) {
        if (job.reservation() == null) {
            for (Entry entry : byName.values()) {
                if (entry.reservation().end() == null
                        && entry.hosts().stream().anyMatch(host -> shape.nodes().contains(host.index()))) {
                    return runsInto(entry.reservation());
                }
            }
            return new Cause(
                    Reason.RESOURCES,
                    "No room is in sight in partition " + shape.largest().ask().partition() + ".");
        }
        return new Cause(
                Reason.RESERVATION,
                "The nodes of reservation " + job.reservation()
                        + " will have no room for it before the reservation ends.");
    }

    private static Cause runsInto(Reservation reservation) {
        String purpose = reservation.maintenance() ? " for maintenance" : "";
        String until = reservation.end() == null ? ", with no end." : " until " + reservation.end() + ".";
        return new Cause(
                Reason.REQ_NODE_NOT_AVAIL,
                "It would run into reservation " + reservation.name() + ", which holds nodes" + purpose + " from "
                        + reservation.start() + until);
    }
}
