package dev.fairlead.backfill;

/**
 * A reservation's span of time. In it, its nodes admit only the jobs that ask for this window; and those jobs are
 * admitted nowhere else.
 *
 * @param id distinct among the windows of a calendar, and positive
 */
public record Window(int id, long start, long end) {
    /** The time that no reservation covers, for which all other jobs ask. */
    public static final Window OPEN = new Window(0, 0, Seconds.NEVER);
}
