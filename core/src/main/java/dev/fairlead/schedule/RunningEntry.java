package dev.fairlead.schedule;

import dev.fairlead.backfill.Tenancy;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.select.Claim;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.Host;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is remembered of a running job from one pass to the next. */
final class RunningEntry {
    /** How long a job may outstay its end and still be expected to stop at any moment. */
    private static final long OVERDUE_SECONDS = 300;

    final RunningJob job;
    final List<Claim> claims = new ArrayList<>();
    final Tenancy tenancy;
    final Tres licenses;
    private final long due;
    private @Nullable Tres held;

    /** The number of the last pass in which it was running. */
    long lastPass;

    RunningEntry(RunningJob job, Fleet fleet) {
        this.job = job;
        tenancy = new Tenancy(job.payer().owner(), job.allocation().exclusiveUser());
        licenses = job.allocation().licenses();
        for (NodeShare share : job.allocation().nodes()) {
            Host host = fleet.named(share.node());
            if (host != null) {
                claims.add(Claim.of(host, share, job.overhead()));
            }
        }
        due = job.due();
    }

    /** When its room should be free. The longer a job has been stuck, the longer it is expected to stay so. */
    long end(long now) {
        long end = job.starting() == null ? due : job.due(now);
        return end > now ? end : now + 1 + Math.max(0, now - end - OVERDUE_SECONDS);
    }

    /** Whether it has been told to stop, and is not stuck. */
    boolean isLeaving(long now) {
        return job.endingBy() != null && now - due <= OVERDUE_SECONDS;
    }

    TimeLimit timeLeft(long now) {
        return (job.timeLimit().isUnlimited() || job.starting() != null) && job.endingBy() == null
                ? job.timeLimit()
                : new TimeLimit(Math.max(0, due - job.grace().toSeconds() - now));
    }

    Tres held() {
        if (held == null) {
            held = job.allocation().footprint().total();
        }
        return held;
    }
}
