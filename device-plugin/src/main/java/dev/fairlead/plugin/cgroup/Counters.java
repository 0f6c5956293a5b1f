package dev.fairlead.plugin.cgroup;

/**
 * What a cgroup has counted since it was made.
 *
 * @param cpuMicros user and system time together
 */
public record Counters(long cpuMicros, long systemMicros, long oomKills) {
    public static final Counters ZERO = new Counters(0, 0, 0);

    public Counters plus(Counters other) {
        return new Counters(cpuMicros + other.cpuMicros, systemMicros + other.systemMicros, oomKills + other.oomKills);
    }

    public Counters minus(Counters other) {
        return new Counters(cpuMicros - other.cpuMicros, systemMicros - other.systemMicros, oomKills - other.oomKills);
    }

    /** The greater of each. */
    public Counters atLeast(Counters other) {
        return new Counters(
                Math.max(cpuMicros, other.cpuMicros),
                Math.max(systemMicros, other.systemMicros),
                Math.max(oomKills, other.oomKills));
    }
}
