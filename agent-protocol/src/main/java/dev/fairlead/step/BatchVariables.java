package dev.fairlead.step;

import dev.fairlead.request.Gres;
import java.time.Instant;
import java.util.Map;

/** What Slurm tells a batch script beyond the variables of its pod, which a {@code command} has too. */
public final class BatchVariables {
    /** They make the mpirun of MPICH, Intel MPI and Open MPI start its daemons through srun, beside other steps. */
    private static final Map<String, String> FOR_MPIRUN = Map.of(
            "HYDRA_BOOTSTRAP", "slurm",
            "HYDRA_LAUNCHER_EXTRA_ARGS", "--external-launcher",
            "I_MPI_HYDRA_BOOTSTRAP", "slurm",
            "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS", "--external-launcher",
            "OMPI_MCA_plm_slurm_args", "--external-launcher",
            "PRTE_MCA_plm_slurm_args", "--external-launcher");

    private BatchVariables() {}

    /** Adds them to the container's and the submitter's, for a script that starts now. */
    public static void addTo(Map<String, String> variables, Instant now) {
        variables.putIfAbsent("ENVIRONMENT", "BATCH");
        // There is no such file, and a command that is given an empty name instead would wait for its input.
        variables.put("SLURM_CONF", "/dev/null");
        for (Map.Entry<String, String> each : FOR_MPIRUN.entrySet()) {
            variables.putIfAbsent(each.getKey(), each.getValue());
        }
        String exported = variables.get("SLURM_EXPORT_ENV");
        if (exported != null && !Exports.parse(exported).all()) {
            variables.put("SLURM_GET_USER_ENV", "1");
        }
        String gpusPerTask = variables.get("SLURM_GPUS_PER_TASK");
        // In a heterogeneous job it would bind the tasks of the other components too.
        if (gpusPerTask != null
                && !variables.containsKey("SLURM_GPU_BIND")
                && !variables.containsKey("SLURM_HET_SIZE")) {
            double count = Gres.parseGpus(gpusPerTask).stream()
                    .mapToDouble(Gres::count)
                    .sum();
            variables.putIfAbsent(GpuBinding.VARIABLE, "gres/gpu:per_task:" + (long) count);
        }
        mirrorCards(variables);

        // The pod's times count from its creation, and the limit counts from here.
        String start = variables.get("SLURM_JOB_START_TIME");
        String end = variables.get("SLURM_JOB_END_TIME");
        if (start != null && end != null) {
            long limit = Long.parseLong(end) - Long.parseLong(start);
            variables.put("SLURM_JOB_START_TIME", Long.toString(now.getEpochSecond()));
            variables.put("SLURM_JOB_END_TIME", Long.toString(now.getEpochSecond() + limit));
        }
    }

    /**
     * Gives OpenCL's name for CUDA_VISIBLE_DEVICES. AMD's and Intel's stay unset, as under Slurm's AutoDetect=nvml,
     * since some programs refuse to start with two makers' lists.
     */
    static void mirrorCards(Map<String, String> variables) {
        String cards = variables.getOrDefault("CUDA_VISIBLE_DEVICES", "");
        if (cards.isEmpty()) {
            variables.remove("GPU_DEVICE_ORDINAL");
        } else {
            variables.put("GPU_DEVICE_ORDINAL", cards);
        }
    }
}
