package dev.fairlead.backfill;

import dev.fairlead.policy.Member;

/**
 * The owner of a booking, and whether it shares nodes with those of other owners.
 *
 * @param exclusive it shares a node only with bookings of the same owner
 */
public record Tenancy(Member owner, boolean exclusive) {
    boolean excludes(Tenancy other) {
        return (exclusive || other.exclusive) && !owner.equals(other.owner);
    }
}
