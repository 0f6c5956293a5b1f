package dev.fairlead.cli.print;

import dev.fairlead.step.SlurmVersion;

/** What the commands print where Slurm's would name their cluster or their release. */
public final class ReportedCluster {
    public static final String NAME = "fairlead";

    /** Such as {@code 24.11.5}. */
    public static final String RELEASE = SlurmVersion.LINE.substring(SlurmVersion.LINE.indexOf(' ') + 1);

    private ReportedCluster() {}
}
