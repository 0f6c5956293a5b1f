package dev.fairlead.backfill;

import dev.fairlead.select.Claim;

/**
 * A claim on one node for a span of time.
 *
 * @param holder the number of the running job that has it, or {@link #PLANNED}
 */
record Booking(Claim claim, long start, long end, int holder, Tenancy tenancy) {
    static final int PLANNED = -1;
}
