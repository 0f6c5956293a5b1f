package dev.fairlead.translation.slurm;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What an import left out or changed, and why. A setting that many lines have is named once. */
public final class Omissions {
    static final String NO_COUNTERPART = "Fairlead has nothing like it";
    private static final String PROLOG_PAGE = " (see docs/platform-teams/prolog.md)";
    private static final String WITH_A_UNIT = ", with a unit, such as 60s, since a bare number means minutes here";
    private static final String POOL_PAGE = " (see docs/platform-teams/elastic-nodes.md)";
    private static final String HEALTH_PAGE = " (see docs/platform-teams/health-checks.md)";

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
            Map.entry("resumetimeout", "set pool.timeout in a NodeProfile" + WITH_A_UNIT + POOL_PAGE),
            Map.entry(
                    "(suspend|resume|resumefail)program|suspend(time|exc.*)|(suspend|resume)rate",
                    "an autoscaler adds and removes nodes; declare them as a pool in a NodeProfile" + POOL_PAGE),
            Map.entry("returntoservice", "a node that was down returns by itself once it is repaired"),
            Map.entry("allowgroups|allocnodes|rootonly", "anyone may use the partition, until you set allowAccounts"),
            Map.entry(
                    "disablerootjobs|hidden|privatedata|adminlevel|coordinator",
                    "access is a matter of RBAC, and of allowAccounts"),
            Map.entry("oversubscribe|shared", "jobs share nodes by cores, memory and cards, and never share a core"),
            Map.entry("topology", "all partitions have one topology, which comes from topology.conf or topology.yaml"),
            Map.entry("topologyparam", "every job is as compact as it can be at once, and may span any switches"),
            Map.entry(
                    "cores|cpus|links|switchtype|corespec.*|cpuspec.*|cpubind",
                    "cores and links are left to the kubelet and the device plugin"),
            Map.entry("flags", "the device plugin finds the cards, and the other flags have no counterpart"),
            Map.entry("mail(prog|domain)", "mail is set in the chart (see docs/researchers/mail.md)"),
            Map.entry("schedulerparameters", "the whole queue is planned and ranked as it changes"),
            Map.entry(
                    "jobsubmitplugins|clifilterplugins",
                    "what they refuse or change is taken as submitted; write a ValidatingAdmissionPolicy for BatchJobs"),
            Map.entry("reqresv", "jobs need no reservation, unless allowQos has only QOS with RequiresReservation"),
            Map.entry("maxcpusper(node|socket)", "its jobs may fill a node; maxTresPerNode of its QOS bounds each one"),
            Map.entry("killwait", "set terminationGracePeriodSeconds in the Partition's template"),
            Map.entry("mpi.*", "srun serves PMI by default, and PMIx with --mpi=pmix or SLURM_MPI_TYPE"),
            Map.entry("tmpdisk", "Kubernetes knows its nodes' disks"));

    /** Unless they have a reason above, these do not affect jobs. They share one line, to keep the report short. */
    private static final Pattern HARMLESS = Pattern.compile(String.join(
            "|",
            "slurm.*|control.*|backup.*|auth.*|crypto.*|cred.*|jobcredential.*|debug.*|log.*|clustername|epilogmsgtime",
            ".*(timeout|port|portrange|dir|location)|node(addr|hostname)|frontend.*|proctrack.*|taskplugin.*",
            "accounting.*|jobacct.*|jobcomp.*|acctgather.*|defaultstorage.*|prioritycalcperiod|autodetect|grestypes",
            "description|organization|.*wckeys?|comment"));

    private final Map<String, List<String>> places = new LinkedHashMap<>();
    private final Set<String> harmless = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** For a setting that nothing has read. */
    void leftOut(String place, String key) {
        if (reason(key).isEmpty() && HARMLESS.matcher(Line.lower(key)).matches()) {
            harmless.add(key);
        } else {
            note(place, key + " is left out: " + reason(key).orElse(NO_COUNTERPART));
        }
    }

    /** For those words of a setting that nothing has read. */
    void leftOut(String place, String key, String words) {
        note(place, key + "=" + words + " is left out: " + reason(key).orElse(NO_COUNTERPART));
    }

    /** For a flag, a key or the like that has no counterpart. */
    void unsupported(String place, String what) {
        note(place, what + " is left out: " + NO_COUNTERPART);
    }

    private static Optional<String> reason(String key) {
        return REASONS.stream()
                .filter(reason -> Line.lower(key).matches(reason.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    public void note(String place, String remark) {
        List<String> known = places.computeIfAbsent(remark, _ -> new ArrayList<>());
        if (known.isEmpty() || !known.getLast().equals(place)) {
            known.add(place);
        }
    }

    public List<String> lines() {
        Stream<String> rest = harmless.isEmpty()
                ? Stream.empty()
                : Stream.of(
                        "Left out, since they are about Slurm's daemons and records: " + String.join(", ", harmless));
        Stream<String> notes = places.entrySet().stream()
                .map(each -> each.getValue().getFirst()
                        + (each.getValue().size() > 1
                                ? " (and " + (each.getValue().size() - 1) + " more)"
                                : "") + ": " + each.getKey());
        return Stream.concat(notes, rest).toList();
    }
}
