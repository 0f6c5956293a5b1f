package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.Faults.Kind.CUT_OFF_NODE;

import org.junit.jupiter.api.Test;

/** Each attempt is charged once, and for as long as it ran. */
class UsageCheckerTest extends SoundFindings {
    @Test
    void everyRunIsChargedOnceAndForItsTime() {
        sharer().charged(80, 110).recorded(100, 110, true);
        catches("mischarged: attempt 1 of a ran for 10.0 s, and not 30.0");
        sharer().done(100, 110);
        run.history.add(run.history.getLast());
        catches("mischarged: attempt 1 of a has several rows");
        sharer().done(100, 110).withoutRow();
        run.fault(CUT_OFF_NODE, "node1", 102, 132);
        catches("mischarged: attempt 1 of a ran, and has no row");
    }

    @Test
    void chargesAddUp() {
        run.overcharged = 10;
        catches("usage total");
        run.overcharged = 0;
        run.containers.replaceAll(each -> new ContainerRecord(
                each.allocation(), each.task(), each.devices(), each.start(), each.end() - 3, 0, each.done()));
        catches("biased charges");
    }

    @Test
    void anAttemptThatLeftNoRecordIsChargedOnlyIfItsNodeWasCutOff() {
        sharer().charged(30, 90).row("reason: NodeDown").done(150, 160);
        run.fault(CUT_OFF_NODE, "node2", 35, 65);
        catches("charged for nothing");
        run.fault(CUT_OFF_NODE, "node1", 35, 65);
        isSound();
    }
}
