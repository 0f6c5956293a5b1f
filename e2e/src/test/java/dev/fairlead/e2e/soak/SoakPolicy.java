package dev.fairlead.e2e.soak;

import dev.fairlead.e2e.harness.Cluster;
import java.nio.file.Path;
import java.util.List;

/** The policy that a soak runs under. */
final class SoakPolicy {
    /** The only partition whose jobs may be preempted. */
    static final String PREEMPTIBLE = "soak-preemptible";

    static final String URGENT = "soak-urgent";

    /** No two jobs with this much fit on a node, and the other jobs leave room for one. */
    static final String MOST_OF_THE_MEMORY = "150Gi";

    /** The account with limits. */
    static final String LIMITED = "soak-limited";

    static final int MOST_JOBS = 2;
    static final int MOST_GPUS = 1;

    /** The account that reservations are for. */
    static final String GUESTS = "soak-2";

    static final List<String> ACCOUNTS = List.of("soak-0", "soak-1", GUESTS, LIMITED);

    private SoakPolicy() {}

    static void apply(Cluster cluster, Path records) {
        // First come, first served, so that a planned start is a promise; and no decay, so that usage adds up. Pods
        // take longer to start on a cluster this busy than plans allow by default.
        cluster.patch("schedulingpolicy/default", """
                spec:
                  priority: {fairShare: 0, jobSize: 0}
                  usage: {halfLife: '0'}
                  preemption: {by: PartitionTier}
                  backfill: {startAllowance: 10s}""");
        String partition = Work.partition(records);
        cluster.apply("Partition", "soak", partition + "preemptMode: Never");
        cluster.apply("Partition", PREEMPTIBLE, partition + "preemptMode: Requeue");
        cluster.apply("Partition", URGENT, partition + "priorityTier: 10");
        ACCOUNTS.forEach(account -> openAccount(cluster, account));
    }

    static void openAccount(Cluster cluster, String name) {
        String limits = ", limits: {grpJobs: %d, grpTres: gres/gpu=%d}".formatted(MOST_JOBS, MOST_GPUS);
        cluster.apply(
                "Account",
                name,
                "namespaces: [{name: %s}]".formatted(cluster.namespace()) + (name.equals(LIMITED) ? limits : ""));
    }
}
