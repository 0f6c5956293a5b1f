package dev.fairlead.request;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One of sbatch's or srun's options. All are listed, honoured or not, for an abbreviation must be unique among all. */
record SbatchFlag(String name, String letter, Value value) {
    enum Value {
        NONE,
        OPTIONAL,
        REQUIRED
    }

    private static final List<SbatchFlag> COMMON = join(
            flags(Value.NONE, """
                    consolidate-segments contiguous help/h hold/H overcommit/O oversubscribe/s quiet/Q reboot spread-job
                    spread-segments stepmgr test-only usage use-min-nodes verbose/v version/V"""),
            flags(Value.OPTIONAL, "exclusive nice no-kill/k oom-kill-step propagate resv-ports"),
            flags(Value.REQUIRED, """
                    account/A acctg-freq bb bbf begin/b chdir/D cluster-constraint clusters/M comment constraint/C
                    container container-id core-spec/S cores-per-socket cpu-freq cpus-per-gpu cpus-per-task/c deadline
                    delay-boot dependency/d distribution/m error/e exclude/x export extra extra-node-info/B gid gpu-bind
                    gpu-freq gpus/G gpus-per-node gpus-per-socket gpus-per-task gres gres-flags hint input/i job-name/J
                    licenses/L mail-type mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus network
                    nodefile/F nodelist/w nodes/N ntasks/n ntasks-per-core ntasks-per-gpu ntasks-per-node
                    ntasks-per-socket open-mode output/o partition/p power prefer priority profile qos/q reservation
                    segment signal sockets-per-node switches thread-spec threads-per-core time/t time-min tmp tres-bind
                    tres-per-task uid wckey"""),
            // Those of the plug-ins that many sites have: Pyxis, Shifter and the CSCS Container Engine.
            flags(Value.NONE, """
                    container-entrypoint container-entrypoint-log container-mount-home container-readonly
                    container-remap-root container-writable no-container-entrypoint no-container-mount-home
                    no-container-remap-root"""),
            flags(Value.REQUIRED, """
                    container-env container-image container-mounts container-name container-save container-workdir
                    environment image module volume"""),
            // Fairlead's own, which choose the cluster or name a level of its network.
            flags(Value.REQUIRED, "context from kubeconfig namespace topology-preferred topology-required"));

    static final List<SbatchFlag> OF_SBATCH = join(
            COMMON,
            flags(Value.NONE, "ignore-pbs no-requeue parsable requeue wait/W"),
            flags(Value.OPTIONAL, "get-user-env"),
            flags(Value.REQUIRED, "array/a batch export-file kill-on-invalid-dep wait-all-nodes wrap"));

    static final List<SbatchFlag> OF_SRUN = join(
            COMMON,
            flags(Value.NONE, """
                    disable-status/X exact external-launcher label/l multi-prog no-allocate/Z overlap preserve-env/E
                    quit-on-interrupt unbuffered/u"""),
            flags(Value.OPTIONAL, "bcast compress immediate/I kill-on-bad-exit/K pty send-libs x11"),
            flags(Value.REQUIRED, """
                    accel-bind bcast-exclude cpu-bind epilog het-group jobid mpi msg-timeout prolog relative/r
                    slurmd-debug task-epilog task-prolog threads/T treewidth wait/W"""));

    static final List<SbatchFlag> OF_SALLOC = join(
            COMMON,
            flags(Value.NONE, "bell no-bell no-shell"),
            flags(Value.OPTIONAL, "immediate/I kill-command/K x11"),
            flags(Value.REQUIRED, "wait-all-nodes"));

    private static List<SbatchFlag> flags(Value value, String list) {
        return Arrays.stream(list.split("\\s+", -1))
                .map(entry -> entry.split("/", -1))
                .map(parts -> new SbatchFlag(parts[0], parts.length > 1 ? parts[1] : "", value))
                .toList();
    }

    @SafeVarargs
    private static List<SbatchFlag> join(List<SbatchFlag>... lists) {
        return Stream.of(lists).flatMap(List::stream).toList();
    }
}
