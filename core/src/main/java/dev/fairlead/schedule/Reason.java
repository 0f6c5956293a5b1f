package dev.fairlead.schedule;

/** Why a job waits or ended, in Slurm's word. Limits and partitions add words of their own to these. */
public record Reason(String word) {
    public static final Reason NONE = new Reason("None");
    public static final Reason STARTING = new Reason("Starting");
    public static final Reason RESOURCES = new Reason("Resources");
    public static final Reason PRIORITY = new Reason("Priority");
    public static final Reason LICENSES = new Reason("Licenses");
    public static final Reason QOS_USAGE_THRESHOLD = new Reason("QOSUsageThreshold");
    public static final Reason REQ_NODE_NOT_AVAIL = new Reason("ReqNodeNotAvail");
    public static final Reason BAD_CONSTRAINTS = new Reason("BadConstraints");
    public static final Reason PARTITION_CONFIG = new Reason("PartitionConfig");
    public static final Reason PARTITION_DOWN = new Reason("PartitionDown");
    public static final Reason RESERVATION = new Reason("Reservation");
    public static final Reason RESERVATION_DELETED = new Reason("ReservationDeleted");
    public static final Reason DEPENDENCY = new Reason("Dependency");
    public static final Reason DEPENDENCY_NEVER_SATISFIED = new Reason("DependencyNeverSatisfied");
    public static final Reason JOB_HELD_USER = new Reason("JobHeldUser");
    public static final Reason JOB_HELD_ADMIN = new Reason("JobHeldAdmin");
    public static final Reason PODS_MISSING = new Reason("PodsMissing");
    public static final Reason BEGIN_TIME = new Reason("BeginTime");
    public static final Reason DEADLINE = new Reason("DeadLine");
    public static final Reason JOB_ARRAY_TASK_LIMIT = new Reason("JobArrayTaskLimit");
    public static final Reason INVALID_ACCOUNT = new Reason("InvalidAccount");
    public static final Reason NON_ZERO_EXIT_CODE = new Reason("NonZeroExitCode");
    public static final Reason OUT_OF_MEMORY = new Reason("OutOfMemory");
    public static final Reason TIME_LIMIT = new Reason("TimeLimit");

    /** What to branch on. The word is for people, and comes back from a status as it went in. */
    public ReasonKind kind() {
        return ReasonKind.of(this);
    }

    @Override
    public String toString() {
        return word;
    }
}
