package dev.fairlead.operator.workload;

import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.operator.server.TokenBucket;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Tells waiting pods why they wait, in Events. A new pod's first Event comes from a generous ration, the newest pod
 * first. All others share one of 28 in any minute, however long the queue is. For one thread.
 */
public final class PodEvents {
    /** Most pods that start at once are never told anything, and the others' first Event has a planned start. */
    private static final Duration SETTLING = Duration.ofSeconds(1);

    /** A pod of a flood that has not had its turn by then is an old one, so that the writes end with the flood. */
    private static final Duration NEW_FOR = Duration.ofSeconds(5);

    /** Kubernetes drops an Event after an hour. */
    private static final Duration REPEAT_AFTER = Duration.ofMinutes(50);

    private static final Duration RESTART = Duration.ofMinutes(1);

    private static final class Recipient {
        final long arrival;
        volatile Pod pod;

        @Nullable
        Instant firstNoticeAt;

        @Nullable
        Notice told;

        Instant toldAt = Instant.EPOCH;

        Recipient(long arrival, Pod pod) {
            this.arrival = arrival;
            this.pod = pod;
        }
    }

    private record Due(Recipient recipient, Notice notice) {
        Instant plannedStart() {
            return notice instanceof Notice.Waits waits
                    ? Objects.requireNonNullElse(waits.plannedStart(), Instant.MAX)
                    : Instant.MIN;
        }
    }

    private final Map<String, Recipient> byUid = new ConcurrentHashMap<>();
    private final NavigableMap<Long, Recipient> newPods = new ConcurrentSkipListMap<>();
    private final AtomicLong arrivals = new AtomicLong();
    private final TokenBucket firstEvents = new TokenBucket(100, Duration.ofMillis(200));
    private final TokenBucket otherEvents = new TokenBucket(8, Duration.ofSeconds(3));
    private final Notices notices;
    private final ApiServer server;
    private final EventRecorder events;
    private final Instant started;
    private Instant nextReview = Instant.EPOCH;
    private boolean soonestsTurn;

    public PodEvents(Pods pods, Notices notices, ApiServer server, EventRecorder events, Instant started) {
        this.notices = notices;
        this.server = server;
        this.events = events;
        this.started = started.truncatedTo(ChronoUnit.SECONDS);
        pods.listen((before, after) -> {
            if (after != null && notices.concerns(after)) {
                byUid.computeIfAbsent(after.getMetadata().getUid(), _ -> arrive(after)).pod = after;
            } else if (before != null) {
                Optional.ofNullable(byUid.remove(before.getMetadata().getUid()))
                        .ifPresent(gone -> newPods.remove(gone.arrival));
            }
        });
    }

    public void send(Instant now) {
        newPods.descendingMap().values().removeIf(recipient -> sendFirst(recipient, now));
        if (otherEvents.hasToken(now) && !now.isBefore(nextReview)) {
            nextReview = now.plus(SETTLING);
            sendOthers(now);
        }
    }

    private Recipient arrive(Pod pod) {
        Recipient recipient = new Recipient(arrivals.incrementAndGet(), pod);
        newPods.put(recipient.arrival, recipient);
        return recipient;
    }

    /** Tells whether the pod no longer counts as new. */
    private boolean sendFirst(Recipient recipient, Instant now) {
        if (recipient.firstNoticeAt == null && mayHaveBeenTold(recipient.pod)) {
            return true;
        }
        Notice notice = notices.forPod(recipient.pod).orElse(null);
        if (notice == null) {
            return false;
        }
        Instant since = Objects.requireNonNullElse(recipient.firstNoticeAt, now);
        recipient.firstNoticeAt = since;
        if (!now.isBefore(since.plus(SETTLING)) && firstEvents.tryTake(now)) {
            tell(recipient, notice, now);
            return true;
        }
        return !now.isBefore(since.plus(NEW_FOR));
    }

    /** Whether an earlier operator may have sent the pod its first Event. */
    private boolean mayHaveBeenTold(Pod pod) {
        Instant created = Instant.parse(pod.getMetadata().getCreationTimestamp());
        return created.isBefore(started)
                && (created.isBefore(started.minus(RESTART))
                        || notices.standInOf(pod)
                                .filter(job -> job.submitted().isBefore(started))
                                .isPresent());
    }

    /** The news of the pod that will start soonest takes turns with that of the pod that has heard nothing for longest. */
    private void sendOthers(Instant now) {
        List<Due> due = new ArrayList<>();
        for (Recipient recipient : byUid.values()) {
            if (!newPods.containsKey(recipient.arrival)) {
                notices.forPod(recipient.pod)
                        .filter(notice -> isDue(recipient, notice, now))
                        .ifPresent(notice -> due.add(new Due(recipient, notice)));
            }
        }
        while (!due.isEmpty() && otherEvents.hasToken(now)) {
            soonestsTurn = !soonestsTurn;
            Comparator<Due> order = soonestsTurn
                    ? Comparator.comparing((Due each) -> each.recipient.told == null)
                            .thenComparing(Due::plannedStart)
                    : Comparator.comparing(each -> each.recipient.toldAt);
            Due next = Collections.min(due, order.thenComparingLong(each -> -each.recipient.arrival));
            due.remove(next);
            otherEvents.take(now);
            tell(next.recipient, next.notice, now);
        }
    }

    private static boolean isDue(Recipient recipient, Notice notice, Instant now) {
        return recipient.told == null
                || notice.isNewsAfter(recipient.told, now)
                || (!(notice instanceof Notice.Hint) && now.isAfter(recipient.toldAt.plus(REPEAT_AFTER)));
    }

    private void tell(Recipient recipient, Notice notice, Instant now) {
        recipient.told = notice;
        recipient.toldAt = now;
        if (!(notice instanceof Notice.Hint && hasHint(recipient.pod))) {
            events.recordWithoutRation(recipient.pod, notice.event(), now);
        }
    }

    private boolean hasHint(Pod pod) {
        return Instant.parse(pod.getMetadata().getCreationTimestamp()).isBefore(started)
                && server.warningsAbout(pod).stream().anyMatch(event -> Notice.Hint.REASON.equals(event.getReason()));
    }
}
