package dev.fairlead.translation.slurm;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What an import left out or changed, and why. A setting that many lines have is named once. */
public final class Omissions {
    private static final String PROLOG_PAGE = " (see docs/prolog.md)";
    private static final String WITH_A_UNIT = ", with a unit, such as 60s, since a bare number means minutes here";
    private static final String HEALTH_PAGE = " (see docs/health-checks.md)";

    /** The first pattern that matches a key gives the reason. */
    private static final List<Map.Entry<String, String>> REASONS = List.of(
            Map.entry("prolog", "make it a container, as prolog in a NodeProfile or Partition" + PROLOG_PAGE),
            Map.entry("epilog", "make it a container, as epilog in a NodeProfile or Partition" + PROLOG_PAGE),
            Map.entry("prologepilogtimeout", "set prolog.timeout and epilog.timeout" + WITH_A_UNIT + PROLOG_PAGE),
            Map.entry("prologtimeout", "set prolog.timeout" + WITH_A_UNIT + PROLOG_PAGE),
            Map.entry("epilogtimeout", "set epilog.timeout" + WITH_A_UNIT + PROLOG_PAGE),
            Map.entry(
                    "prologflags",
                    "a prolog always runs on all of a job's nodes before the job does, outside its containers"
                            + PROLOG_PAGE),
            Map.entry(
                    "(prolog|epilog)slurmctld",
                    "nothing runs beside the operator; the nearest is a prolog or epilog on the job's nodes"
                            + PROLOG_PAGE),
            Map.entry(
                    "(task|srun)(prolog|epilog)",
                    "nothing runs around a step; set variables or an init container in the Partition's template"),
            Map.entry("resv(prolog|epilog)", "nothing runs when a reservation begins or ends"),
            Map.entry("epilogmsgtime", "it is about Slurm's daemons, and none runs"),
            Map.entry(
                    "healthcheckprogram",
                    "make it a container, as healthCheck in a NodeProfile or Partition, which drains its node by"
                            + " exiting with a code other than 0" + HEALTH_PAGE),
            Map.entry("healthcheckinterval", "set healthCheck.interval, with a unit, such as 300s" + HEALTH_PAGE),
            Map.entry("healthchecktimeout", "set healthCheck.timeout" + WITH_A_UNIT + HEALTH_PAGE),
            Map.entry(
                    "healthchecknodestate",
                    "set healthCheck.idleOnly for IDLE; otherwise a check runs in every state, and always staggered as"
                            + " with CYCLE" + HEALTH_PAGE),
            Map.entry("returntoservice", "a node that was down returns by itself once it is repaired"),
            Map.entry(
                    "allowgroups|allocnodes|rootonly|disablerootjobs|hidden|privatedata|adminlevel|coordinator",
                    "access is a matter of RBAC, and of allowAccounts"),
            Map.entry(
                    "oversubscribe|shared|selecttype.*",
                    "jobs always share nodes by cores, memory and cards, unless they ask for --exclusive"),
            Map.entry("topology", "all partitions have one topology, which comes from topology.conf or topology.yaml"),
            Map.entry("topologyparam", "every job is as compact as it can be at once, and may span any switches"),
            Map.entry(
                    "cores|cpus|links|switchtype|taskplugin.*|corespec.*|cpuspec.*|cpubind",
                    "cores and links are left to the kubelet and the device plugin"),
            Map.entry(
                    "autodetect|grestypes|flags",
                    "the device plugin finds the cards, and the other flags have no counterpart"),
            Map.entry(
                    "accounting.*|jobacct.*|jobcomp.*|acctgather.*|defaultstorage.*",
                    "limits always bind, all resources are counted, and history is set in the chart"),
            Map.entry("schedulerparameters|prioritycalcperiod", "the whole queue is planned and ranked as it changes"),
            Map.entry(
                    "jobsubmitplugins|clifilterplugins",
                    "what they refuse or change is taken as submitted; write a ValidatingAdmissionPolicy for BatchJobs"),
            Map.entry("reqresv", "jobs run without a reservation; give the partition a QOS with RequiresReservation"),
            Map.entry("maxcpusper(node|socket)", "its jobs may fill a node; maxTresPerNode of its QOS bounds each one"),
            Map.entry("killwait", "set terminationGracePeriodSeconds in the Partition's template"),
            Map.entry("mpi.*", "srun serves PMI by default, and PMIx with --mpi=pmix or SLURM_MPI_TYPE"),
            Map.entry("description|organization|.*wckeys?|comment", "it has no bearing on scheduling"),
            Map.entry("node(addr|hostname)|port|tmpdisk|frontend.*", "Kubernetes knows its nodes' addresses and disks"),
            Map.entry(
                    "slurm.*|control.*|backup.*|auth.*|crypto.*|jobcredential.*|.*(timeout|port|portrange|dir|location)|debug.*|proctrack.*|clustername",
                    "it is about Slurm's daemons, and none runs"));

    private final Map<String, List<String>> places = new LinkedHashMap<>();

    /** For a setting that nothing has read. */
    void leftOut(String place, String key) {
        note(place, key + " is left out: " + reason(key));
    }

    /** For those words of a setting that nothing has read. */
    void leftOut(String place, String key, String words) {
        note(place, key + "=" + words + " is left out: " + reason(key));
    }

    private static String reason(String key) {
        return REASONS.stream()
                .filter(reason -> Line.lower(key).matches(reason.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("Fairlead has nothing like it");
    }

    public void note(String place, String remark) {
        List<String> known = places.computeIfAbsent(remark, _ -> new ArrayList<>());
        if (known.isEmpty() || !known.getLast().equals(place)) {
            known.add(place);
        }
    }

    public List<String> lines() {
        return places.entrySet().stream()
                .map(each -> each.getValue().getFirst()
                        + (each.getValue().size() > 1
                                ? " (and " + (each.getValue().size() - 1) + " more)"
                                : "") + ": " + each.getKey())
                .toList();
    }
}
