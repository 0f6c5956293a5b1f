package dev.fairlead.plugin.health;

import dev.fairlead.api.GpuInventoryStatus.Problem;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One card's way out of service and back. It returns after passing every check for {@code first × 2^relapses}, at most
 * an hour. A driver that is away is no relapse of the card, and an hour in service clears its record.
 */
final class Probation {
    private static final Duration LONGEST = Duration.ofHours(1);
    private static final Duration RESET_AFTER = Duration.ofHours(1);

    private final Duration first;
    private Duration length;
    private @Nullable Problem problem;
    private @Nullable Instant passingSince;
    private @Nullable Instant returned;
    private Instant fatalUntil = Instant.MIN;

    Probation(Duration first) {
        this.first = first;
        this.length = first;
    }

    /** Takes the outcome of a check, and says why the card is out of service, if it is. */
    @Nullable
    Problem after(@Nullable Problem fault, Instant now) {
        if (fault != null) {
            if (problem == null) {
                boolean relapse = returned != null && now.isBefore(returned.plus(RESET_AFTER));
                length = !relapse ? first : fault.reason().startsWith("Driver") ? length : doubled();
            }
            // The operator must get to see a fatal fault, though a lesser one follows at the next check.
            if (fault.endsJobs()) {
                fatalUntil = now.plus(length);
            }
            if (fault.endsJobs() || !now.isBefore(fatalUntil)) {
                problem = fault;
            }
            passingSince = null;
        } else if (problem != null) {
            passingSince = passingSince == null ? now : passingSince;
            if (!now.isBefore(passingSince.plus(length))) {
                problem = null;
                returned = now;
            }
        }
        return problem;
    }

    private Duration doubled() {
        Duration doubled = length.multipliedBy(2);
        return doubled.compareTo(LONGEST) < 0 ? doubled : first.compareTo(LONGEST) < 0 ? LONGEST : first;
    }
}
