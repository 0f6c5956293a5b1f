package dev.fairlead.select;

import java.util.TreeMap;

/** Amounts that change, and the sum of the largest few. */
public final class LargestSum {
    /** How often each amount occurs, zero apart. */
    private final TreeMap<Integer, Integer> occurrences = new TreeMap<>();

    public void replace(int before, int after) {
        if (before != after) {
            count(before, -1);
            count(after, 1);
        }
    }

    private void count(int amount, int change) {
        if (amount > 0) {
            occurrences.merge(amount, change, (count, more) -> count + more == 0 ? null : count + more);
        }
    }

    public long ofAtMost(int amounts) {
        long sum = 0;
        int left = amounts;
        for (var largest : occurrences.descendingMap().entrySet()) {
            int taken = Math.min(left, largest.getValue());
            sum += (long) taken * largest.getKey();
            left -= taken;
        }
        return sum;
    }
}
