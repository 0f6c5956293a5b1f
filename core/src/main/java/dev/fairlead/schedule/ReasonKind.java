package dev.fairlead.schedule;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a {@link Reason} means for its job. A new word of admission or of a limit belongs in this list. */
public enum ReasonKind {
    /** Nothing keeps the job waiting, or ended it. */
    NONE,
    /** The job is in order, and waits for nodes that are busy or out of service, for licences or for usage to fade. */
    CAPACITY,
    /** The job does not compete yet, because of a hold, a dependency, missing pods, its begin time or a throttle. */
    NOT_ELIGIBLE,
    /** No wait will help, whatever else runs. The job, the policy or the hardware has to change. */
    UNSATISFIABLE,
    /** A limit that counts other jobs too, a reservation's window, a cause of an end, or a word of a later version. */
    OTHER;

    private static final Map<String, ReasonKind> KINDS = new HashMap<>();

    static {
        NONE.covers(Reason.NONE, Reason.STARTING);
        CAPACITY.covers(Reason.RESOURCES, Reason.PRIORITY, Reason.REQ_NODE_NOT_AVAIL, Reason.PARTITION_DOWN);
        CAPACITY.covers(Reason.LICENSES, Reason.QOS_USAGE_THRESHOLD);
        NOT_ELIGIBLE.covers(
                Reason.DEPENDENCY,
                Reason.DEPENDENCY_NEVER_SATISFIED,
                Reason.JOB_HELD_USER,
                Reason.JOB_HELD_ADMIN,
                Reason.PODS_MISSING,
                Reason.BEGIN_TIME,
                Reason.JOB_ARRAY_TASK_LIMIT);
        UNSATISFIABLE.covers(
                Reason.BAD_CONSTRAINTS, Reason.INVALID_ACCOUNT, Reason.PARTITION_CONFIG, Reason.RESERVATION_DELETED);
        // The rules of admission.
        UNSATISFIABLE.covers(
                "InvalidQOS",
                "AccountNotAllowed",
                "QOSNotAllowed",
                "PartitionInactive",
                "PartitionTimeLimit",
                "PartitionNodeLimit",
                "MaxMemPerLimit");
        // The limits on a single job, in Slurm's irregular spelling.
        for (String holder : List.of("Assoc", "QOS")) {
            for (String limit : List.of(
                    "WallDurationPerJobLimit",
                    "CpuPerJobLimit",
                    "CpuPerNode",
                    "NodePerJobLimit",
                    "NodePerNodeLimit",
                    "BillingPerJob",
                    "BillingPerNode",
                    "GRESPerJob",
                    "GRESPerNode",
                    "LicensePerJob",
                    "CpuMinutesPerJobLimit",
                    "NodeMinutesPerJob",
                    "BillingMinutesPerJob",
                    "GRESMinutesPerJob",
                    "LicenseMinutesPerJob")) {
                UNSATISFIABLE.covers(holder + "Max" + limit);
            }
        }
        UNSATISFIABLE.covers("AssocMaxMemPerJob", "AssocMaxMemPerNode", "QOSMaxMemoryPerJob", "QOSMaxMemoryPerNode");
        UNSATISFIABLE.covers("AssocMaxMemMinutesPerJob", "QOSMaxMemoryMinutesPerJob");
        UNSATISFIABLE.covers(
                "QOSMinCpuNotSatisfied", "QOSMinMemory", "QOSMinNode", "QOSMinBilling", "QOSMinGRES", "QOSMinLicense");
    }

    static ReasonKind of(Reason reason) {
        return KINDS.getOrDefault(reason.word(), OTHER);
    }

    private void covers(Reason... reasons) {
        for (Reason reason : reasons) {
            covers(reason.word());
        }
    }

    private void covers(String... words) {
        for (String word : words) {
            KINDS.put(word, this);
        }
    }
}
