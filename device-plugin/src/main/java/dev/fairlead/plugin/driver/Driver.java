package dev.fairlead.plugin.driver;

import java.nio.file.Path;

/** A node's GPUs. */
public interface Driver {
    /**
     * Looks at every card. A driver that is absent or broken is a finding, not an exception.
     *
     * @param expected how many cards there should be; with fewer, it is worth looking for new ones now and then
     */
    Scan scan(int expected);

    /** Lets go of the cards until the next call, for the driver cannot be unloaded nor a card reset while in use. */
    void release();

    ComputeMode computeMode(String uuid) throws RefusedException;

    void setComputeMode(String uuid, ComputeMode mode) throws RefusedException;

    /** What a card or MIG slice has done since the last such call. A failure leaves figures out, and scans tell of it. */
    CardReading read(String uuid);

    /** Holds a cgroup, given by its path on the node, to so many parts of a card's memory. */
    void limitMemory(String uuid, Path cgroup, int parts, int of) throws RefusedException;

    enum ComputeMode {
        DEFAULT,
        PROHIBITED,
        EXCLUSIVE_PROCESS
    }
}
