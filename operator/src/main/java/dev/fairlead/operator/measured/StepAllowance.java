package dev.fairlead.operator.measured;

/**
 * How many steps the operator holds for all attempts together, with a step counted once for each of its pods. A job
 * writes its own step log, so without this an array could fill the heap. For any thread.
 */
final class StepAllowance {
    /** Each pod may have this many besides, whatever the others have taken. */
    static final int GUARANTEED = 50;

    private int left = 200_000;

    /** Returns how many of these there was room for. */
    synchronized int take(int wanted) {
        int taken = Math.clamp(wanted, 0, left);
        left -= taken;
        return taken;
    }

    synchronized void giveBack(int taken) {
        left += taken;
    }
}
