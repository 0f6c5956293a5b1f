package dev.fairlead.plugin.nvml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fairlead.plugin.FakeDriver;
import dev.fairlead.plugin.driver.CardReading;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The other tests show that the binding suits the stand-in. This one shows that both suit NVIDIA's header. */
@EnabledIfEnvironmentVariable(named = "NVML_HEADER", matches = ".+", disabledReason = "NVML_HEADER names no nvml.h")
class NvmlHeaderTest {
    private static final Map<String, Number> BELIEFS = Map.ofEntries(
            entry("NVML_ERROR_UNINITIALIZED", NvmlException.UNINITIALIZED),
            entry("NVML_ERROR_NOT_SUPPORTED", NvmlException.NOT_SUPPORTED),
            entry("NVML_ERROR_NOT_FOUND", NvmlException.NOT_FOUND),
            entry("NVML_ERROR_DRIVER_NOT_LOADED", NvmlException.DRIVER_NOT_LOADED),
            entry("NVML_ERROR_FUNCTION_NOT_FOUND", NvmlException.FUNCTION_NOT_FOUND),
            entry("NVML_ERROR_GPU_IS_LOST", NvmlException.GPU_IS_LOST),
            entry("NVML_ERROR_RESET_REQUIRED", NvmlException.RESET_REQUIRED),
            entry("NVML_ERROR_LIB_RM_VERSION_MISMATCH", NvmlException.LIB_RM_VERSION_MISMATCH),
            entry("NVML_DEVICE_UUID_V2_BUFFER_SIZE", Device.TEXT_BYTES),
            entry("NVML_DEVICE_NAME_V2_BUFFER_SIZE", Device.TEXT_BYTES),
            entry("sizeof(nvmlReturn_t)", Integer.BYTES),
            entry("sizeof(nvmlMemory_t)", Device.MEMORY_BYTES),
            entry("offsetof(nvmlMemory_t, total)", 0),
            entry("sizeof(nvmlPciInfo_t)", Device.PCI_BYTES),
            entry("offsetof(nvmlPciInfo_t, busId)", Device.PCI_BUS_ID_OFFSET),
            entry("NVML_MEMORY_ERROR_TYPE_UNCORRECTED", Device.ERRORS_UNCORRECTED),
            entry("NVML_VOLATILE_ECC", Device.SINCE_DRIVER_LOAD),
            entry("NVML_P2P_CAPS_INDEX_NVLINK", Device.P2P_OVER_NVLINK),
            entry("NVML_P2P_STATUS_OK", Device.P2P_OK),
            entry("NVML_DEVICE_MIG_ENABLE", Device.MIG_ENABLED),
            entry("sizeof(nvmlEventData_t)", Session.EVENT_BYTES),
            entry("offsetof(nvmlEventData_t, device)", 0),
            entry("offsetof(nvmlEventData_t, eventData)", Session.EVENT_DATA_OFFSET),
            entry("offsetof(nvmlEventData_t, gpuInstanceId)", Session.EVENT_GPU_INSTANCE_OFFSET),
            entry("nvmlEventTypeXidCriticalError", Session.XID_EVENTS),
            entry("NVML_COMPUTEMODE_DEFAULT", NvmlDriver.MODE_DEFAULT),
            entry("NVML_COMPUTEMODE_PROHIBITED", NvmlDriver.MODE_PROHIBITED),
            entry("NVML_COMPUTEMODE_EXCLUSIVE_PROCESS", NvmlDriver.MODE_EXCLUSIVE_PROCESS),
            entry("NVML_ERROR_INSUFFICIENT_SIZE", NvmlException.INSUFFICIENT_SIZE),
            entry("NVML_VALUE_NOT_AVAILABLE", CardReading.UNKNOWN),
            entry("sizeof(nvmlMemory_v2_t)", CardReader.MEMORY_BYTES),
            entry("nvmlMemory_v2", CardReader.MEMORY_VERSION),
            entry("offsetof(nvmlMemory_v2_t, version)", 0),
            entry("offsetof(nvmlMemory_v2_t, total)", CardReader.MEMORY_TOTAL_OFFSET),
            entry("offsetof(nvmlMemory_v2_t, reserved)", CardReader.MEMORY_RESERVED_OFFSET),
            entry("offsetof(nvmlMemory_v2_t, used)", CardReader.MEMORY_USED_OFFSET),
            entry("sizeof(nvmlUtilization_t)", CardReader.RATES_BYTES),
            entry("offsetof(nvmlUtilization_t, gpu)", 0),
            entry("sizeof(nvmlSample_t)", CardReader.SAMPLE_BYTES),
            entry("offsetof(nvmlSample_t, timeStamp)", 0),
            entry("offsetof(nvmlSample_t, sampleValue.uiVal)", CardReader.SAMPLE_VALUE_OFFSET),
            entry("NVML_GPU_UTILIZATION_SAMPLES", CardReader.UTILIZATION_SAMPLES),
            entry("NVML_VALUE_TYPE_UNSIGNED_INT", CardReader.VALUE_UNSIGNED_INT),
            entry("sizeof(nvmlValueType_t)", Integer.BYTES),
            entry("sizeof(nvmlProcessInfo_t)", CardReader.PROCESS_BYTES),
            entry("offsetof(nvmlProcessInfo_t, pid)", 0),
            entry("offsetof(nvmlProcessInfo_t, usedGpuMemory)", CardReader.PROCESS_MEMORY_OFFSET),
            entry("sizeof(nvmlProcessUtilizationSample_t)", CardReader.ACTIVITY_BYTES),
            entry("offsetof(nvmlProcessUtilizationSample_t, pid)", 0),
            entry("offsetof(nvmlProcessUtilizationSample_t, timeStamp)", CardReader.ACTIVITY_TIME_OFFSET),
            entry("offsetof(nvmlProcessUtilizationSample_t, smUtil)", CardReader.ACTIVITY_SM_OFFSET));

    private static final Map<String, Number> BELIEFS_OF_MEMORY_LIMITS = Map.of(
            "sizeof(nvmlSetMemoryLimits_v1_t)", MemoryLimit.BYTES,
            "offsetof(nvmlSetMemoryLimits_v1_t, nameSpace)", 0,
            "offsetof(nvmlSetMemoryLimits_v1_t, hardLimit)", MemoryLimit.HARD_OFFSET);

    private final Path header = Path.of(System.getenv("NVML_HEADER"));

    @Test
    void everySignatureStructAndCodeIsNvidias(@TempDir Path folder) throws Exception {
        compile(folder, BELIEFS, "-DWITHOUT_MEMORY_LIMITS");
    }

    @Test
    void soIsTheMemoryLimit(@TempDir Path folder) throws Exception {
        assumeTrue(
                Files.readString(header, ISO_8859_1).contains("MemoryLimits"),
                "this nvml.h is older than CUDA 13.4, and has no memory limits");

        compile(folder, BELIEFS_OF_MEMORY_LIMITS, "-UWITHOUT_MEMORY_LIMITS");
    }

    private void compile(Path folder, Map<String, Number> beliefs, String option) throws Exception {
        var source = new StringBuilder("#include <stddef.h>\n");
        beliefs.forEach(
                (name, value) -> source.append("_Static_assert(%1$s == %2$s, \"%1$s\");\n".formatted(name, value)));
        Path assertions = Files.writeString(folder.resolve("beliefs.c"), source);

        // A function that the header does not declare is an error too.
        FakeDriver.run(
                "gcc",
                "-fsyntax-only",
                "-Werror",
                "-Wmissing-prototypes",
                option,
                "-include",
                header.toString(),
                assertions.toString(),
                "src/test/driver/nvml.c");
    }
}
