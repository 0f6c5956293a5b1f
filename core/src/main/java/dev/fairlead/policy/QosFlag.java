package dev.fairlead.policy;

/** Slurm's flags of a QOS, but for NoDecay, which is {@link Qos#noDecay}. */
public enum QosFlag {
    /** A new job that breaks a limit by itself fails, and does not wait for the limit to change. */
    DENY_ON_LIMIT("DenyOnLimit"),
    /** Jobs wait while their association's Level FS is below {@link Qos#usageThreshold}. */
    ENFORCE_USAGE_THRESHOLD("EnforceUsageThreshold"),
    /** Backfill keeps no room for its waiting jobs. */
    NO_RESERVE("NoReserve"),
    /** Its limits come before those of the partition's QOS. */
    OVER_PART_QOS("OverPartQOS"),
    PARTITION_MAX_NODES("PartitionMaxNodes"),
    PARTITION_MIN_NODES("PartitionMinNodes"),
    PARTITION_TIME_LIMIT("PartitionTimeLimit"),
    /** Its limits on what is held are percentages of the cluster, or of the partition whose QOS it is. */
    RELATIVE("Relative"),
    REQUIRES_RESERVATION("RequiresReservation");

    private final String word;

    QosFlag(String word) {
        this.word = word;
    }

    /** As sacctmgr writes it. */
    public String word() {
        return word;
    }
}
