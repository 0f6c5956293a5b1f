package dev.fairlead.step;

/** The release of Slurm whose commands Fairlead's follow. */
public final class SlurmVersion {
    /** All that they print for {@code --version}. Open MPI's launcher and others choose their options by it. */
    public static final String LINE = "slurm 24.11.5";

    private SlurmVersion() {}
}
