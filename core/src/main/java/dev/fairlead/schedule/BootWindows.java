package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.Seconds;
import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.Window;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.HostSet;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** When each absent node could run its first job, as of one pass. Until then it has a window that admits no job. */
final class BootWindows {
    /** No reservation's window has this number, so no job asks for it. */
    private static final int ID = Integer.MAX_VALUE - 1;

    /** @param backsOff it has not been asked for, and may not be yet */
    record Boot(NodePool pool, long ready, boolean backsOff) {}

    private final long now;
    private final Map<Integer, Boot> byHost = new HashMap<>();
    private long firstReady = Seconds.NEVER;

    BootWindows(Snapshot snapshot, AbsentNodes absent, Fleet fleet) {
        now = snapshot.now().getEpochSecond();
        for (NodePool pool : snapshot.pools()) {
            NodePool.Backoff backoff = pool.backsOffAt(snapshot.now()) ? pool.backoff() : null;
            Instant asked = backoff == null ? snapshot.now() : backoff.until();
            Boot unasked = new Boot(pool, second(asked.plus(pool.bootTime())), backoff != null);
            List<Node> nodes = absent.of(pool.name());
            for (int position = 0; position < nodes.size(); position++) {
                // Were a coming node expected after one that is not, the plan would swap the two in every pass.
                Boot boot = position < pool.coming().size()
                        ? new Boot(pool, Math.min(second(pool.coming().get(position)), unasked.ready()), false)
                        : unasked;
                byHost.put(
                        Objects.requireNonNull(fleet.named(nodes.get(position).name()))
                                .index(),
                        boot);
                firstReady = Math.min(firstReady, boot.ready());
            }
        }
    }

    /** One that is overdue is expected at any moment. */
    private long second(Instant time) {
        return Math.max(time.getEpochSecond(), now + 1);
    }

    void enterInto(BookingCalendar calendar) {
        byHost.forEach((host, boot) -> calendar.reserve(host, new Window(ID, now, boot.ready())));
    }

    /** No absent node is of use before this time. */
    long firstReady() {
        return firstReady;
    }

    /** When all the absent ones among these nodes could be there; now if there are none. */
    long allReady(HostSet nodes) {
        long ready = now;
        for (Map.Entry<Integer, Boot> each : byHost.entrySet()) {
            ready = nodes.contains(each.getKey())
                    ? Math.max(ready, each.getValue().ready())
                    : ready;
        }
        return ready;
    }

    /** Those of the slot's absent nodes, by the names of their pools. */
    List<Boot> of(Slot slot) {
        return slot.claims().stream()
                .flatMap(claim -> Stream.ofNullable(byHost.get(claim.host())))
                .sorted(Comparator.comparing(boot -> boot.pool().name()))
                .toList();
    }

    /** Whether the slot begins as soon as its last absent node is there, and so waits for nothing else. */
    boolean delay(Slot slot) {
        return of(slot).stream().anyMatch(boot -> boot.ready() >= slot.start());
    }

    /** Whether the slot's absent nodes have to be asked for now, and all may be. */
    boolean areDue(Slot slot) {
        List<Boot> boots = of(slot);
        return boots.stream().noneMatch(Boot::backsOff)
                && boots.stream().anyMatch(boot -> slot.start() <= readyIfAskedNow(boot.pool()));
    }

    long readyIfAskedNow(NodePool pool) {
        return now + Math.max(1, Math.ceilDiv(pool.bootTime().toMillis(), 1000));
    }
}
