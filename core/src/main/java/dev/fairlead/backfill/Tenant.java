package dev.fairlead.backfill;

import dev.fairlead.policy.Member;

/**
 * Whose a booking is.
 *
 * @param exclusive it shares a node only with bookings of the same owner
 */
public record Tenant(Member owner, boolean exclusive) {
    /** For a caller that tells no owners apart. */
    static final Tenant ANYONE = new Tenant(Member.user(""), false);

    boolean excludes(Tenant other) {
        return (exclusive || other.exclusive) && !owner.equals(other.owner);
    }
}
