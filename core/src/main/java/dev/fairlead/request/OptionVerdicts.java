package dev.fairlead.request;

import static dev.fairlead.request.Verdict.HONOURED;
import static dev.fairlead.request.Verdict.OF_THE_JOB;
import static dev.fairlead.request.Verdict.harmless;
import static dev.fairlead.request.Verdict.refused;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The verdict on every option of sbatch and srun: once for a new job, and once for a step inside a job. */
public final class OptionVerdicts {
    record Row(List<String> options, Verdict job, Verdict step) {}

    private static final Verdict BINDING = harmless("sockets, cores and CPU binding are left to the kubelet");
    private static final Verdict NO_SEGMENTS = harmless("the job has no --segment");
    private static final Verdict SLURMS_OWN = harmless("it tunes a part of Slurm that Fairlead does not have");

    static final List<Row> ROWS = List.of(
            row("""
                    chdir container-image container-workdir cpus-per-gpu cpus-per-task error exclude export
                    external-launcher gpu-bind gpus gpus-per-node gpus-per-task gres help het-group image input job-name
                    jobid kill-on-bad-exit label mem mem-per-cpu mem-per-gpu mpi nodelist nodes ntasks ntasks-per-gpu
                    ntasks-per-node open-mode output overcommit overlap exact preserve-env pty quiet time tres-bind
                    tres-per-task unbuffered usage verbose version wait""", HONOURED),
            // Ctrl-C is always passed on at once, and a container always starts without its entrypoint, as its owner.
            row("""
                    disable-status no-container-entrypoint no-container-remap-root quit-on-interrupt""", HONOURED),
            row("""
                    account array begin comment context deadline dependency from hold ignore-pbs kill-on-invalid-dep
                    kubeconfig licenses mail-type mail-user mincpus namespace nice no-requeue parsable partition prefer
                    qos requeue reservation signal time-min tmp wait-all-nodes wrap""", HONOURED, OF_THE_JOB),
            // A step checks these against its job: see StepContainer and StepReading.
            row("constraint container-mounts container-name", HONOURED),
            row("nodefile", HONOURED, refused("name the nodes with --nodelist")),
            row("test-only", HONOURED, refused("only a new job can be tried out")),
            row("uid", HONOURED, refused("a step runs as the owner of its job")),
            row("immediate", refused("a job waits in the queue; --deadline limits how long"), HONOURED),
            row("relative", refused("it counts among the nodes of a job, and so works only in one"), HONOURED),
            row(
                    "no-container-mount-home",
                    refused(
                            "a job has the volumes of its Partition, and only a step inside it can do without its home"),
                    HONOURED),
            row(
                    "exclusive",
                    refused("nodes are not kept for a group or a switch; without a value it takes whole nodes")
                            .unlessValueIs("(?!(mcs|topo)$).*"),
                    HONOURED),
            row(
                    "distribution",
                    refused("tasks are laid out by block or cyclic, and not by plane, arbitrary or Pack")
                            .unlessValueIs("(\\*|block|cyclic)?(:(\\*|block|f?cyclic)){0,2}(,nopack)?")),
            row(
                    "clusters",
                    refused("the job goes to the cluster of the current context, which is called fairlead; choose"
                                    + " another with --context")
                            .unlessValueIs("|all|(.*,)?fairlead(,.*)?"),
                    OF_THE_JOB),
            row(
                    "get-user-env",
                    refused("no login is run, so it works only beside --export=ALL; start the script with"
                                    + " #!/bin/bash -l")
                            .unless(
                                    (_, all) -> all.get("export").orElse("").matches("(?is)|(.*,)?ALL(,.*)?"),
                                    HONOURED),
                    OF_THE_JOB),
            row(
                    "cores-per-socket extra-node-info sockets-per-node threads-per-core",
                    refused("sockets and cores are not modelled, so no number of tasks follows from them; give --ntasks"
                                    + " or --ntasks-per-node too")
                            .unless(OptionVerdicts::leavesTheTasksAlone, BINDING),
                    BINDING),
            row(
                    "core-spec thread-spec",
                    refused("no CPUs are set aside, so only 0 is accepted; --exclusive takes whole nodes")
                            .unlessValueIs("0"),
                    OF_THE_JOB),
            row(
                    "gres-flags",
                    refused("one-task-per-sharing cannot be kept, since a job's shards come from one card")
                            .unlessValueIs(
                                    "((enforce|disable)-binding|allow-task-sharing|multiple-tasks-per-sharing|,)*+",
                                    BINDING)),
            row("accel-bind", refused("for g, use --gpu-bind=closest").unlessValueIs("[nv]*", BINDING)),
            row(
                    "no-kill",
                    refused("a job ends or is requeued when one of its nodes fails")
                            .unlessValueIs("off|no")),
            row(
                    "oom-kill-step",
                    refused("only 0 is accepted; --kill-on-bad-exit ends a step when a task is killed")
                            .unlessValueIs("0")),
            row(
                    "propagate",
                    refused("only NONE is accepted; set limits where the program starts, as in sh -c 'ulimit -s"
                                    + " unlimited; exec ./a.out'")
                            .unlessValueIs("none")),
            row(
                    "epilog prolog task-epilog task-prolog",
                    refused("only none is accepted; run the program from the script, or from a wrapper of the task")
                            .unlessValueIs("|none")),
            row(
                    "module",
                    refused("of Shifter's modules only gpu and none are accepted; put the libraries in the image")
                            .unlessValueIs("gpu|none")),
            row("batch", refused("the script runs on the job's first node; use --constraint"), OF_THE_JOB),
            row("bb bbf", refused("there are no burst buffers"), OF_THE_JOB),
            row("cluster-constraint", refused("there is no federation; choose a cluster with --context"), OF_THE_JOB),
            row("export-file", refused("name the variables with --export"), OF_THE_JOB),
            row("mcs-label", refused("nodes are not kept for a group; --exclusive takes whole nodes"), OF_THE_JOB),
            row("reboot", refused("nodes are never rebooted for a job"), OF_THE_JOB),
            row("bcast", refused("no program is copied to the nodes; put it in the image or on a shared volume")),
            row("container container-id", refused("OCI bundles cannot be run; name an image with --container-image")),
            row("container-entrypoint", refused("the image's entrypoint is not run; name it as the program")),
            row("container-remap-root", refused("a job runs as its owner, and not as root")),
            row("container-save", refused("a container cannot be saved as an image")),
            row("environment", refused("environment files are not read; name the image with --container-image")),
            row("gid", refused("a job runs in the groups of its owner's Identity")),
            row("gpus-per-socket", refused("sockets are not modelled; use --gpus-per-node")),
            row("multi-prog", refused("put a colon between the programs, or choose by SLURM_PROCID in a script")),
            row("no-allocate", refused("tasks run only in a job")),
            row("resv-ports", refused("no ports are reserved")),
            row("volume", refused("a job has the volumes of its Partition")),
            row("x11", refused("X11 is not forwarded")),
            row("cpu-bind hint mem-bind ntasks-per-core ntasks-per-socket", BINDING),
            row("cpu-freq gpu-freq power", harmless("clocks and power are left as the node has them")),
            row("segment switches topology-preferred topology-required", HONOURED, OF_THE_JOB),
            row(
                    "contiguous",
                    harmless("nodes are as close together as the queue allows; --topology-required sets a bound")),
            row(
                    "consolidate-segments",
                    refused("name the level that must hold all the segments with --topology-required")
                            .unless(OptionVerdicts::hasNoSegments, NO_SEGMENTS),
                    OF_THE_JOB),
            row(
                    "spread-segments",
                    refused("segments cannot be kept apart, and several may share a domain")
                            .unless(OptionVerdicts::hasNoSegments, NO_SEGMENTS),
                    OF_THE_JOB),
            row("network", harmless("the network is as the Partition's template makes it")),
            row("spread-job use-min-nodes", harmless("the job gets some number of nodes that its request allows")),
            row("oversubscribe", harmless("each job has CPUs of its own"), OF_THE_JOB),
            row("priority", harmless("priority follows from the policy; --nice lowers it"), OF_THE_JOB),
            row("extra wckey", harmless("it is not recorded; --comment is"), OF_THE_JOB),
            row("""
                    acctg-freq bcast-exclude compress delay-boot msg-timeout profile send-libs slurmd-debug stepmgr
                    threads treewidth""", SLURMS_OWN),
            row("container-env", harmless("exported variables override the image's in any case")),
            row("container-mount-home", harmless("the home directory is there if the Partition shares it")),
            row(
                    "container-entrypoint-log container-readonly container-writable",
                    harmless("the container is as the Partition's template makes it")));

    private OptionVerdicts() {}

    /**
     * A warning for each option of a new job that is harmless to lose.
     *
     * @throws InvalidRequestException for one whose loss could change the result
     */
    public static List<String> reviewJob(SbatchOptions options) {
        return review(options, false);
    }

    /** The same for a step. */
    public static List<String> reviewStep(SbatchOptions options) {
        return review(options, true);
    }

    /** Whether a new job follows it. */
    public static boolean isHonoured(String option) {
        return rowOf(option)
                .filter(row -> row.job.kind() == Verdict.Kind.HONOURED)
                .isPresent();
    }

    private static List<String> review(SbatchOptions options, boolean ofStep) {
        List<String> warnings = new ArrayList<>();
        for (String option : options.names()) {
            String value = options.get(option).orElseThrow();
            Verdict verdict = rowOf(option)
                    .map(row -> (ofStep ? row.step : row.job).on(value, options))
                    .orElseGet(() -> refused("Fairlead has nothing like it"));
            switch (verdict.kind()) {
                case HONOURED -> {}
                case HARMLESS, OF_THE_JOB -> warnings.add(options.placeOf(option) + " is ignored: " + verdict.reason());
                case REFUSED -> {
                    String shown = verdict.exception() == null || value.isEmpty() ? "" : "=" + value;
                    throw new InvalidRequestException(
                            options.placeOf(option) + shown + " is not supported: " + verdict.reason());
                }
            }
        }
        return warnings;
    }

    /** Where nothing else counts the tasks, Slurm multiplies sockets, cores and threads. */
    private static boolean leavesTheTasksAlone(String value, SbatchOptions all) {
        return value.matches("1(:1){0,2}")
                || all.has("ntasks")
                || all.has("ntasks-per-node")
                || all.has("ntasks-per-gpu");
    }

    private static boolean hasNoSegments(String value, SbatchOptions all) {
        return all.get("segment").orElse("").matches("0*");
    }

    private static Optional<Row> rowOf(String option) {
        return ROWS.stream().filter(row -> row.options.contains(option)).findFirst();
    }

    private static Row row(String options, Verdict both) {
        return row(options, both, both);
    }

    private static Row row(String options, Verdict job, Verdict step) {
        return new Row(List.of(options.replace('\n', ' ').split(" ", -1)), job, step);
    }
}
