package dev.fairlead.plugin.nvml;

import dev.fairlead.api.GpuInventoryStatus.Problem;

/** A call that returned other than NVML_SUCCESS. */
final class NvmlException extends Exception {
    private static final long serialVersionUID = 1;

    static final int UNINITIALIZED = 1;
    static final int NOT_SUPPORTED = 3;
    static final int NOT_FOUND = 6;
    static final int INSUFFICIENT_SIZE = 7;
    static final int DRIVER_NOT_LOADED = 9;
    static final int FUNCTION_NOT_FOUND = 13;
    static final int GPU_IS_LOST = 15;
    static final int RESET_REQUIRED = 16;
    static final int LIB_RM_VERSION_MISMATCH = 18;

    private final int code;

    NvmlException(String function, int code, String description) {
        super("%s: %s (%d)".formatted(function, description, code));
        this.code = code;
    }

    int code() {
        return code;
    }

    /** The card or the driver lacks the feature, which is no fault. */
    boolean isUnsupported() {
        return code == NOT_SUPPORTED || code == FUNCTION_NOT_FOUND;
    }

    boolean concernsDriver() {
        return code == UNINITIALIZED || code == DRIVER_NOT_LOADED || code == LIB_RM_VERSION_MISMATCH;
    }

    Problem problem() {
        return switch (code) {
            case DRIVER_NOT_LOADED -> new Problem("DriverNotLoaded", "driver not loaded");
            case LIB_RM_VERSION_MISMATCH ->
                new Problem("DriverMismatch", "driver mismatch: the kernel module and the library differ in version");
            case GPU_IS_LOST -> new Problem("FallenOffBus", "fallen off the bus");
            case RESET_REQUIRED -> new Problem("ResetRequired", "needs a reset");
            default -> new Problem("NvmlError", String.valueOf(getMessage()));
        };
    }
}
