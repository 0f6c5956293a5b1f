package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.SlotFinder;
import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.select.Compactness;
import dev.fairlead.select.JobShape;
import org.jspecify.annotations.Nullable;

/**
 * Searches for slots on behalf of jobs that may prefer few domains. Such a job waits for a compact slot only if the plan
 * has one for it that starts within its patience. Otherwise it is planned like any other, and starts as soon as it can.
 */
final class CompactSlotSearch {
    private final SlotFinder finder;
    private final long now;

    CompactSlotSearch(SlotFinder finder, long now) {
        this.finder = finder;
        this.now = now;
    }

    /** The request for a compact slot that starts in time; null if the job prefers nothing, or has waited enough. */
    @Nullable
    SlotRequest insisting(WaitingJob job, SlotRequest request) {
        if (!request.asksOfTopology()) {
            return null;
        }
        Compactness compactness = request.job().compactness();
        JobShape insisting = compactness.insisting();
        if (insisting == null) {
            return null;
        }
        long last = job.patientSince().getEpochSecond() + compactness.patience().toSeconds();
        return last > now && insisting.obstacle().isEmpty() ? request.as(insisting, last) : null;
    }

    /** Whether this is a compact slot that the job is willing to wait for. */
    boolean awaits(WaitingJob job, SlotRequest request, Slot slot) {
        SlotRequest compact = insisting(job, request);
        return compact != null && compact.isMetBy(slot);
    }

    LimitFitter.Search now(WaitingEntry queued) {
        return (request, former) -> {
            SlotRequest compact = insisting(queued.job, request);
            return compact == null ? finder.now(request, former) : nowOrCompact(queued, request, compact, former);
        };
    }

    private @Nullable Slot nowOrCompact(
            WaitingEntry queued, SlotRequest request, SlotRequest compact, @Nullable Slot former) {
        Slot slot = finder.now(compact, former);
        if (slot != null
                || !finder.mightFitNow(request)
                || (former != null && former.start() > now && finder.isStillFree(former, compact))) {
            return slot;
        }
        slot = finder.now(request, former);
        if (slot == null || finder.later(compact, former) == null) {
            return slot;
        }
        if (queued.progress == WaitingEntry.Progress.NO_ROOM) {
            // Or else a quick pass would book what the plan had, and leave the compact slot to the jobs behind.
            queued.found = null;
        }
        return null;
    }

    LimitFitter.Search later(WaitingEntry queued) {
        return (request, former) -> {
            SlotRequest compact = insisting(queued.job, request);
            Slot slot = compact == null ? null : finder.later(compact, former);
            return slot != null ? slot : finder.later(request, former);
        };
    }

    /**
     * Victims are sought within the domains that the job prefers first, and elsewhere only if it has no compact slot to
     * wait for. Nobody is stopped for a job that waits by choice.
     */
    LimitFitter.Search preempting(WaitingEntry queued, LimitFitter.Search withVictims, boolean awaitsCompact) {
        return (request, former) -> {
            SlotRequest compact = insisting(queued.job, request);
            if (compact == null) {
                return withVictims.find(request, former);
            }
            Slot slot = finder.now(request, null) == null ? withVictims.find(compact, former) : null;
            return slot != null || awaitsCompact ? slot : withVictims.find(request, former);
        };
    }
}
