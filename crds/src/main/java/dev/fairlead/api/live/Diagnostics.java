package dev.fairlead.api.live;

/**
 * What {@code sdiag} shows.
 *
 * @param since when the operator began to lead, and so to count
 * @param pending like {@code running}, how many jobs and tasks of arrays are so just now
 * @param historyBacklog the jobs of which history lacks something
 * @param passes the scheduler's quick passes
 * @param plans its plans of the whole queue, which is Slurm's backfill
 * @param plansCutShort those that ran out of time
 */
public record Diagnostics(
        long now,
        long since,
        long pending,
        long running,
        long historyBacklog,
        Counts jobs,
        Cycles passes,
        Cycles plans,
        long plansCutShort) {
    /**
     * Each attempt is a start. Otherwise an array counts once.
     *
     * @param completed those that ended in any other way than the next two
     * @param failed those that ended for the failure of a node
     */
    public record Counts(long submitted, long started, long backfilled, long completed, long cancelled, long failed) {
        public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);
    }

    /**
     * The runs of one kind of scheduling.
     *
     * @param lastTime when the last began, in seconds since 1970; 0 before the first
     * @param lastQueue how many jobs waited in the last, and {@code totalQueue} in all of them together
     */
    public record Cycles(
            long count,
            long lastTime,
            long lastMicros,
            long maxMicros,
            long totalMicros,
            long lastQueue,
            long totalQueue) {
        public static final Cycles NONE = new Cycles(0, 0, 0, 0, 0, 0, 0);

        /** These and one more. */
        public Cycles plus(long time, long micros, long queue) {
            return new Cycles(
                    count + 1,
                    time,
                    micros,
                    Math.max(maxMicros, micros),
                    totalMicros + micros,
                    queue,
                    totalQueue + queue);
        }
    }
}
