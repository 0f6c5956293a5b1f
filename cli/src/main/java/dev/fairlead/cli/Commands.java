package dev.fairlead.cli;

import java.util.List;

/**
 * Every command, in the order of the help. Classes are given by name, so that a run loads only its own.
 *
 * <p>A command is a picocli {@code Callable<Integer>} or a {@code SelfParsing}, whose constructor takes nothing or
 * a {@code Shell}.
 */
final class Commands {
    /** @param slurms whether Slurm has a program of this name, which makes it a link in {@code bin/} */
    record Entry(String name, String className, boolean slurms) {}

    static final List<Entry> ALL = List.of(
            slurms("sbatch", "submit.Sbatch"),
            slurms("srun", "submit.Srun"),
            slurms("salloc", "submit.Salloc"),
            slurms("sattach", "access.Sattach"),
            slurms("squeue", "queue.Squeue"),
            slurms("sacct", "accounting.Sacct"),
            slurms("sstat", "accounting.Sstat"),
            slurms("seff", "accounting.Seff"),
            slurms("scancel", "queue.Scancel"),
            slurms("sprio", "queue.Sprio"),
            slurms("sinfo", "site.Sinfo"),
            slurms("scontrol", "site.Scontrol"),
            slurms("sshare", "site.Sshare"),
            slurms("sacctmgr", "site.Sacctmgr"),
            slurms("sreport", "report.Sreport"),
            slurms("sdiag", "report.Sdiag"),
            own("why", "queue.Why"),
            own("logs", "queue.Logs"),
            own("port-forward", "access.PortForward"),
            own("doctor", "doctor.Doctor"),
            own("backup", "backup.Backup"),
            own("restore", "backup.Restore"),
            own("dashboard", "dashboard.Dashboard"),
            own("convert", "submit.Convert"),
            own("import", "submit.Import"),
            own("simulate", "simulate.SimulateCommand"));

    private Commands() {}

    static Entry slurms(String name, String className) {
        return new Entry(name, "dev.fairlead.cli." + className, true);
    }

    static Entry own(String name, String className) {
        return new Entry(name, "dev.fairlead.cli." + className, false);
    }
}
