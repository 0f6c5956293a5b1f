package dev.fairlead.plugin.nvml;

import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.plugin.driver.CardReading;
import dev.fairlead.plugin.driver.Driver;
import dev.fairlead.plugin.driver.Driver.ComputeMode;
import dev.fairlead.plugin.driver.DriverFiles;
import dev.fairlead.plugin.driver.HostFiles;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.driver.Scan;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The real driver. It opens NVML when it is needed and closes it when it fails, so every call is also a retry. */
public final class NvmlDriver implements Driver {
    static final int MODE_DEFAULT = 0;
    static final int MODE_PROHIBITED = 2;
    static final int MODE_EXCLUSIVE_PROCESS = 3;

    /** NVML sees a card that has come back only when it starts afresh, during which XIDs of the others go unseen. */
    private static final int TROUBLED_SCANS_PER_SESSION = 6;

    private record Open(Session session, CardScanner scanner, DriverFiles files) {}

    private final HostFiles host;
    private final XidRules xidRules;
    private final Map<String, CardReader> readers = new HashMap<>();
    private @Nullable Open open;
    private int troubledScans;

    public NvmlDriver(HostFiles host) {
        this(host, XidRules.DEFAULT);
    }

    public NvmlDriver(HostFiles host, XidRules xidRules) {
        this.host = host;
        this.xidRules = xidRules;
    }

    @Override
    public synchronized Scan scan(int expected) {
        // After a package upgrade the loaded library still suits the kernel module, but new containers get the new one.
        if (open != null && !Optional.of(open.files).equals(host.driver())) {
            release();
        }
        try {
            Scan scan = open().scanner.scan();
            prepareNext(scan, expected);
            return scan;
        } catch (NvmlException failure) {
            return Scan.failed(failure.problem());
        } catch (RefusedException noLibrary) {
            return Scan.failed(new Problem("DriverNotLoaded", String.valueOf(noLibrary.getMessage())));
        }
    }

    /** Never throws, since the scan may hold XIDs that will not be told again. */
    private void prepareNext(Scan scan, int expected) {
        if (scan.failure() != null) {
            release();
            return;
        }
        try {
            boolean troubled = !scan.unreadable().isEmpty()
                    || scan.cards().size() < expected
                    || open().session.count() < open().files.cardFiles();
            if (troubled && ++troubledScans >= TROUBLED_SCANS_PER_SESSION) {
                release();
                // At once, because XIDs are queued only for the cards that a session has looked at.
                open().scanner.scan();
            }
        } catch (NvmlException | RefusedException forTheNextScan) {
            release();
        }
    }

    @Override
    public synchronized void release() {
        if (open != null) {
            open.session.close();
            open = null;
        }
        troubledScans = 0;
        readers.clear();
    }

    @Override
    public synchronized ComputeMode computeMode(String uuid) throws RefusedException {
        try {
            return switch (open().session.device(uuid).computeMode()) {
                case MODE_PROHIBITED -> ComputeMode.PROHIBITED;
                case MODE_EXCLUSIVE_PROCESS -> ComputeMode.EXCLUSIVE_PROCESS;
                default -> ComputeMode.DEFAULT;
            };
        } catch (NvmlException failure) {
            throw new RefusedException("cannot read the compute mode of " + uuid, failure);
        }
    }

    @Override
    public synchronized void setComputeMode(String uuid, ComputeMode mode) throws RefusedException {
        try {
            open().session
                    .device(uuid)
                    .setComputeMode(
                            switch (mode) {
                                case DEFAULT -> MODE_DEFAULT;
                                case PROHIBITED -> MODE_PROHIBITED;
                                case EXCLUSIVE_PROCESS -> MODE_EXCLUSIVE_PROCESS;
                            });
        } catch (NvmlException failure) {
            throw new RefusedException("cannot set the compute mode of " + uuid + " to " + mode, failure);
        }
    }

    @Override
    public synchronized CardReading read(String uuid) {
        try {
            Device device = open().session.device(uuid);
            return readers.computeIfAbsent(uuid, _ -> new CardReader()).read(device);
        } catch (NvmlException | RefusedException forTheNextScan) {
            return CardReading.NOTHING;
        }
    }

    @Override
    public synchronized void limitMemory(String uuid, Path cgroup, int parts, int of) throws RefusedException {
        try {
            MemoryLimit.set(open().session.device(uuid), cgroup, parts, of);
        } catch (NvmlException failure) {
            throw new RefusedException("cannot limit the memory of " + uuid, failure);
        }
    }

    /** Whether the driver that the latest scan found has the call behind {@link #limitMemory}. */
    public synchronized boolean canLimitMemory() {
        return open != null && open.session.has(MemoryLimit.FUNCTION);
    }

    private Open open() throws NvmlException, RefusedException {
        if (open == null) {
            DriverFiles files = host.requireDriver();
            try {
                Session session = Session.open(host.here(files.nvml()));
                open = new Open(session, new CardScanner(session, files, xidRules), files);
            } catch (IllegalArgumentException unloadable) {
                throw new RefusedException("driver not loaded", unloadable);
            }
        }
        return open;
    }
}
