package dev.fairlead.request;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * The variables that stand for options. Most are a prefix and the option's name in capitals; the others follow their
 * option after a slash. Of two for one option, the later in the alphabet stands.
 */
public final class OptionVariables {
    private static final String OF_SBATCH = """
            account acctg-freq array/SBATCH_ARRAY_INX batch clusters clusters/SLURM_CLUSTERS constraint container
            container-id core-spec cpus-per-gpu delay-boot distribution error exclusive export get-user-env gpu-bind
            gpu-freq gpus gpus-per-node gpus-per-task gres gres-flags hint hint/SLURM_HINT ignore-pbs input job-name
            mem/SBATCH_MEM_PER_NODE mem-bind mem-per-cpu mem-per-gpu network no-kill no-requeue open-mode output
            overcommit partition power profile qos requeue reservation signal spread-job switches/SBATCH_REQ_SWITCH
            thread-spec threads-per-core time/SBATCH_TIMELIMIT tres-bind tres-per-task use-min-nodes
            verbose/SBATCH_DEBUG wait wait-all-nodes wckey switches/SBATCH_WAIT4SWITCH""";

    private static final String OF_SALLOC = """
            account acctg-freq bb/SALLOC_BURST_BUFFER bell clusters clusters/SLURM_CLUSTERS constraint container
            container-id core-spec cpus-per-gpu delay-boot exclusive gpu-bind gpu-freq gpus gpus-per-node gpus-per-task
            gres gres-flags hint hint/SLURM_HINT immediate kill-command/SALLOC_KILL_CMD mem/SALLOC_MEM_PER_NODE mem-bind
            mem-per-cpu mem-per-gpu network no-bell no-kill overcommit partition power profile qos reservation signal
            spread-job switches/SALLOC_REQ_SWITCH thread-spec threads-per-core time/SALLOC_TIMELIMIT tres-bind
            tres-per-task use-min-nodes verbose/SALLOC_DEBUG wait-all-nodes wckey switches/SALLOC_WAIT4SWITCH""";

    /** Of srun's, those that say where a job goes. No job sets them, so they hold for one that another submits. */
    private static final String OF_THE_QUEUE = """
            account bb/SLURM_BURST_BUFFER clusters constraint core-spec delay-boot dependency partition qos reservation
            signal spread-job switches/SLURM_REQ_SWITCH thread-spec time/SLURM_TIMELIMIT use-min-nodes wckey
            switches/SLURM_WAIT4SWITCH""";

    /** Those that say how tasks run. */
    private static final String OF_TASKS = """
            acctg-freq bcast bcast-exclude chdir/SLURM_REMOTE_CWD chdir/SLURM_WORKING_DIR compress
            container/SRUN_CONTAINER container-id/SRUN_CONTAINER_ID cpu-bind cpu-freq/SLURM_CPU_FREQ_REQ disable-status
            distribution epilog error/SRUN_ERROR exact exclusive export/SLURM_EXPORT_ENV export/SRUN_EXPORT_ENV external-launcher
            gpu-freq gres gres-flags hint immediate input/SRUN_INPUT kill-on-bad-exit/SLURM_KILL_BAD_EXIT label/SLURM_LABELIO
            mem-bind mpi/SLURM_MPI_TYPE network no-kill oom-kill-step/SLURM_OOMKILLSTEP open-mode output/SRUN_OUTPUT
            overcommit overlap power profile prolog resv-ports send-libs slurmd-debug/SLURMD_DEBUG task-epilog
            task-prolog threads threads-per-core unbuffered/SLURM_UNBUFFEREDIO verbose/SLURM_DEBUG wait""";

    /** Those that a job sets to describe itself. A step reads them as its job's, which its own options may narrow. */
    private static final String OF_THE_ALLOCATION = """
            cpus-per-gpu cpus-per-task cpus-per-task/SRUN_CPUS_PER_TASK gpu-bind gpus gpus-per-node gpus-per-task
            job-name mem/SLURM_MEM_PER_NODE mem-per-cpu mem-per-gpu nodes/SLURM_JOB_NUM_NODES nodes/SLURM_NNODES ntasks
            ntasks/SLURM_NPROCS ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket tres-bind
            tres-per-task""";

    private static final Map<String, String> OF_A_STEP =
            read("SLURM_", OF_TASKS + " gres/SLURM_STEP_GRES time/SLURM_TIMELIMIT");

    private OptionVariables() {}

    /** Whether it tells the steps of a job how to run, and so is worth taking from a submitter into the job. */
    public static boolean isForSteps(String variable) {
        return OF_A_STEP.containsKey(variable)
                || variable.matches("SLURM_(GPU_BIND|TRES_BIND|HOSTFILE)|SRUN_CPUS_PER_TASK");
    }

    /** The option that each variable sets for a new job. That of the job in which the command runs does not shape it. */
    static Map<String, String> ofJob(Dialect dialect, boolean inJob) {
        return switch (dialect) {
            case SBATCH -> read("SBATCH_", OF_SBATCH);
            case SALLOC -> read("SALLOC_", OF_SALLOC);
            case SRUN -> read("SLURM_", inJob ? OF_THE_QUEUE : OF_THE_QUEUE + " " + OF_TASKS + " " + OF_THE_ALLOCATION);
        };
    }

    static Map<String, String> ofStep() {
        return OF_A_STEP;
    }

    private static Map<String, String> read(String prefix, String entries) {
        Map<String, String> options = new TreeMap<>();
        for (String entry : entries.replace('\n', ' ').split(" ", -1)) {
            String[] parts = entry.split("/", -1);
            options.put(
                    parts.length > 1
                            ? parts[1]
                            : prefix + entry.toUpperCase(Locale.ROOT).replace('-', '_'),
                    parts[0]);
        }
        return options;
    }
}
