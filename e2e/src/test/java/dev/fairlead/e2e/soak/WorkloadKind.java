package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.soak.WorkloadKind.INDEXED_JOB;
import static dev.fairlead.e2e.soak.WorkloadKind.JOB;
import static dev.fairlead.e2e.soak.WorkloadKind.POD;
import static dev.fairlead.e2e.soak.WorkloadKind.POD_GROUP;

/** Who makes the pods of a soak's workload. */
enum WorkloadKind {
    POD(1),
    /** A head without a GPU, and two workers. */
    POD_GROUP(3),
    JOB(1),
    INDEXED_JOB(2),
    DEPLOYMENT(1);

    final int pods;

    WorkloadKind(int pods) {
        this.pods = pods;
    }

    boolean isJob() {
        return this == JOB || this == INDEXED_JOB;
    }

    /** Nobody makes these pods again. */
    boolean isBare() {
        return this == POD || this == POD_GROUP;
    }
}
