package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Those of Slurm's variables that only a process in the job can know. */
final class ProcessVariables {
    private ProcessVariables() {}

    /** The operator knows a job's uid only if its owner has an Identity. */
    static void addForScript(Map<String, String> variables) throws IOException {
        if (!variables.containsKey("SLURM_JOB_UID")) {
            variables.put("SLURM_JOB_UID", ownStatus("Uid:"));
            variables.put("SLURM_JOB_GID", ownStatus("Gid:"));
        }
    }

    /** What srun tells its tasks of itself. It listens on no port, so they are told that of its agent. */
    static void addForStep(Map<String, String> variables, PodPaths paths, Briefing briefing) throws IOException {
        String address = briefing.nodes().size() == 1
                ? "127.0.0.1"
                : Peers.read(paths).all().get(briefing.rank()).address().getHostAddress();
        variables.put("SLURM_LAUNCH_NODE_IPADDR", address);
        variables.put("SLURM_SRUN_COMM_HOST", address);
        variables.put("SLURM_SRUN_COMM_PORT", Integer.toString(briefing.port()));
        variables.put("SLURM_STEP_LAUNCHER_PORT", Integer.toString(briefing.port()));
        variables.put("SLURM_UMASK", ownStatus("Umask:"));
    }

    /** Empty if the kernel does not say, as gVisor does not of the umask. */
    private static String ownStatus(String key) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith(key)) {
                return line.split("\t", -1)[1];
            }
        }
        return "";
    }
}
