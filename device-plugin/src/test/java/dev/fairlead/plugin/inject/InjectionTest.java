package dev.fairlead.plugin.inject;

import static dev.fairlead.plugin.inject.InjectionSetting.AUTO;
import static dev.fairlead.plugin.inject.InjectionSetting.CDI;
import static dev.fairlead.plugin.inject.InjectionSetting.ENV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.plugin.FakeDriver;
import dev.fairlead.plugin.cluster.GpuPod.Traits;
import dev.fairlead.plugin.driver.DriverFiles;
import dev.fairlead.plugin.driver.FoundCard;
import dev.fairlead.plugin.wire.DevicePluginWire.Delivery;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InjectionTest {
    private static final Traits PLAIN = new Traits(false, false, false, false);
    private static final String RUNTIME_CONFIG = "etc/nvidia-container-runtime/config.toml";
    private static final String WITH_NVIDIA =
            "{'containerd': {'defaultRuntimeName': '%s', 'runtimes': {'runc': {}, 'nvidia': {}}}}";

    @RegisterExtension
    final FakeDriver driver = new FakeDriver();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "CDI | containerd://1.6.20 | {} | containerd://1.6.20 has no CDI",
                "CDI | cri-o://1.22.1 | \"\" | cri-o://1.22.1 has no CDI",
                "CDI | containerd://1.7.24 | {'enableCDI': false} | enable_cdi is off in containerd://1.7.24",
                "CDI | containerd://2.0.1 | \"\" | containerd://2.0.1 does not answer at devicePlugin.runtimeSocket",
                "CDI | containerd://1.7.1-k3s1 | {} | containerd://1.7.1-k3s1 has no CDI",
                "CDI | containerd://1.7.10 | {'cdiSpecDirs': ['/etc/cdi']} | cdi_spec_dirs of containerd://1.7.10 lacks /var/run/cdi",
                "ENV | containerd://2.0.1 | {'containerd': {'runtimes': {'runc': {}}}} | containerd://2.0.1 has no NVIDIA runtime",
            })
    void aRuntimeThatCannotDoTheChosenWayIsReported(
            InjectionSetting setting, String version, String config, String cause) throws Exception {
        assertThatThrownBy(() -> resolve(setting, version, config).deliver(cards(), PLAIN))
                .hasMessageStartingWith("cannot inject cards through")
                .hasMessageEndingWith(cause);
    }

    @Test
    void autoTakesTheFirstWayThatWorks() throws Exception {
        assertThat(auto("containerd://2.0.1", "nvidia")).isEqualTo("cdi");
        assertThat(auto("containerd://1.6.20", "runc")).isEqualTo("devices");
        assertThat(auto("containerd://1.6.20", "nvidia")).isEqualTo("env");

        driver.write(RUNTIME_CONFIG, "accept-nvidia-visible-devices-envvar-when-unprivileged = false");
        assertThat(auto("containerd://1.6.20", "nvidia")).isEqualTo("devices");
    }

    @Test
    void cdiNamesTheCardInThePluginsOwnSpecificationWhichFollowsTheDriver() throws Exception {
        Injection cdi = resolve(CDI, "cri-o://1.31.0", "");
        driver.write("usr/lib64/libnvidia-nvvm.so.4", "");

        var delivery = cdi.deliver(cards().subList(2, 3), PLAIN);

        assertThat(delivery.getCdiDevicesList())
                .extracting(Delivery.CdiDevice::getName)
                .containsExactly("fairlead.dev/gpu=GPU-fake-2");
        assertThat(delivery.getEnvironmentMap())
                .containsEntry("NVIDIA_VISIBLE_DEVICES", "void")
                .containsEntry("CUDA_VISIBLE_DEVICES", "0")
                .containsEntry("TRITON_LIBCUDA_PATH", "/usr/local/nvidia/lib64")
                .doesNotContainKey("LD_LIBRARY_PATH");
        JsonNode spec = new ObjectMapper().readTree(driver.read("fairlead.dev-gpu.json"));
        assertThat(spec.findValuesAsText("name")).hasSize(4);
        assertThat(spec.at("/devices/2").findValuesAsText("path"))
                .containsExactly("/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/nvidia2");
        assertThat(spec.findValuesAsText("containerPath")).contains("/usr/lib64/libnvidia-nvvm.so.4");
    }

    @Test
    void whereNvidiasRuntimeIsNotTheDefaultThePodMustAskForIt() throws Exception {
        Injection env = resolve(ENV, "containerd://2.0.1", WITH_NVIDIA.formatted("runc"));

        assertThatThrownBy(() -> env.deliver(cards(), PLAIN)).hasMessageContaining("set runtimeClassName: nvidia");
        assertThat(env.deliver(cards().subList(1, 2), new Traits(false, false, true, false))
                        .getEnvironmentMap())
                .containsEntry("NVIDIA_VISIBLE_DEVICES", "GPU-fake-1");
    }

    @ParameterizedTest
    @CsvSource({
        "auto, GPU-fake-1, GPU-fake-1",
        "cdi, runtime.nvidia.com/gpu=GPU-fake-1, cdi/runtime.nvidia.com/gpu/GPU-fake-1"
    })
    void nvidiasRuntimeIsAskedByVariableAndByMountInTheWordsOfItsMode(String mode, String variable, String mount)
            throws Exception {
        driver.write(RUNTIME_CONFIG, "\uFEFF# mode = 'cdi'\r\n[nvidia-container-runtime]\r\nmode = '" + mode + "'\r\n");

        var delivery = env().deliver(cards().subList(1, 2), PLAIN);

        assertThat(delivery.getEnvironmentMap()).containsEntry("NVIDIA_VISIBLE_DEVICES", variable);
        assertThat(delivery.getMountsList())
                .containsExactly(
                        ContainerEdits.readOnly("/var/run/nvidia-container-devices/" + mount, Path.of("/dev/null")));
        assertThat(delivery.getDeviceNodesList())
                .extracting(Delivery.DeviceNode::getContainerPath)
                .containsExactly("/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/nvidia1");
    }

    @ParameterizedTest
    @CsvSource({
        "accept-nvidia-visible-devices-envvar-when-unprivileged = false, config.toml lets no container ask for cards",
        "mode = cdi, 'config.toml, line 1: '"
    })
    void aConfigurationUnderWhichNvidiasRuntimeWouldGiveNoCardIsNamed(String config, String cause) throws Exception {
        driver.write(RUNTIME_CONFIG, config);

        assertThatThrownBy(() -> env().deliver(cards(), PLAIN)).hasMessageContaining(cause);
    }

    @Test
    void aContainerThatHidesFromNvidiasRuntimeGetsTheLibrariesFromThePlugin() throws Exception {
        var delivery = env().deliver(cards().subList(1, 2), new Traits(false, false, false, true));

        assertThat(delivery.getMountsList())
                .extracting(Delivery.Mount::getContainerPath)
                .contains("/usr/lib64/libcuda.so.1")
                .noneMatch(path -> path.contains("nvidia-container-devices"));
    }

    @Test
    void aPrivilegedContainerWhichSeesEveryCardIsToldItsOwnByUuid() throws Exception {
        assertThat(new Injection.Devices(driver.host())
                        .deliver(cards().subList(2, 3), new Traits(true, false, false, false))
                        .getEnvironmentMap())
                .containsEntry("CUDA_VISIBLE_DEVICES", "GPU-fake-2");
    }

    @Test
    void aSliceComesWithItsCapabilities() throws Exception {
        driver.write("state/card1/slices", "2");
        driver.write(
                "proc/driver/nvidia-caps/mig-minors",
                "gpu1/gi7/access 200\ngpu1/gi8/access 210\ngpu1/gi8/ci0/access 211\n");

        var delivery = new Injection.Devices(driver.host()).deliver(cards().subList(1, 2), PLAIN);

        assertThat(delivery.getDeviceNodesList())
                .extracting(Delivery.DeviceNode::getContainerPath)
                .containsExactly(
                        "/dev/nvidiactl",
                        "/dev/nvidia-uvm",
                        "/dev/nvidia1",
                        "/dev/nvidia-caps/nvidia-cap210",
                        "/dev/nvidia-caps/nvidia-cap211");
        assertThat(delivery.getEnvironmentMap()).containsEntry("CUDA_VISIBLE_DEVICES", "MIG-fake-1-2");
    }

    @Test
    void theDriversOwnFilesGoWhereTheImagesOfEveryDistributionLook() throws Exception {
        driver.write("usr/lib64/libc.so.6", "");
        driver.write("usr/bin/nvidia-smi", "");
        driver.write("usr/share/vulkan/icd.d/nvidia_icd.json", "");

        var mounts =
                new Injection.Devices(driver.host()).deliver(cards(), PLAIN).getMountsList();

        assertThat(mounts)
                .allMatch(Delivery.Mount::getReadOnly)
                .extracting(Delivery.Mount::getContainerPath)
                .contains("/usr/bin/nvidia-smi", "/etc/vulkan/icd.d/nvidia_icd.json")
                .noneMatch(path -> path.endsWith("libc.so.6"));
        for (String folder : List.of("/usr/lib/" + DriverFiles.MULTIARCH, "/usr/lib64", "/usr/local/nvidia/lib64")) {
            Path cuda = Path.of("/usr/lib64/libcuda.so.580.65.06");
            assertThat(mounts)
                    .contains(
                            ContainerEdits.readOnly(folder + "/libcuda.so", cuda),
                            ContainerEdits.readOnly(folder + "/libcuda.so.1", cuda));
        }
    }

    @Test
    void withoutTheUnifiedMemoryDeviceOnlyNvidiasRuntimeServesAndWithoutLibcudaNothingDoes() throws Exception {
        driver.remove("dev/nvidia-uvm");
        assertThat(auto("containerd://2.0.1", "nvidia")).isEqualTo("env");
        assertThatThrownBy(() -> resolve(AUTO, "containerd://2.0.1", "{}").deliver(cards(), PLAIN))
                .hasMessageContaining("/dev/nvidia-uvm is missing");

        driver.remove("usr/lib64/libcuda.so.1");
        assertThatThrownBy(() -> env().deliver(cards(), PLAIN))
                .hasMessageContaining("/usr/lib64 has NVML but no libcuda.so.1");
    }

    @Test
    void noContainerThatThePluginServesItselfStartsWithoutTheUnifiedMemoryDevice() throws Exception {
        List<Injection> ways = List.of(env(), resolve(CDI, "cri-o://1.31.0", ""), new Injection.Devices(driver.host()));
        driver.remove("dev/nvidia-uvm");

        assertThat(ways)
                .allSatisfy(way -> assertThatThrownBy(() -> way.deliver(cards(), new Traits(false, false, false, true)))
                        .hasMessageContaining("/dev/nvidia-uvm is missing"));
    }

    private String auto(String version, String defaultRuntime) throws Exception {
        return resolve(AUTO, version, WITH_NVIDIA.formatted(defaultRuntime)).name();
    }

    private Injection env() throws Exception {
        return resolve(ENV, "containerd://2.0.1", WITH_NVIDIA.formatted("nvidia"));
    }

    private Injection resolve(InjectionSetting setting, String version, String config) throws Exception {
        return setting.resolve(
                new ContainerRuntime(version, new ObjectMapper().readTree(config.replace('\'', '"'))),
                cards(),
                driver.host(),
                new CdiSpec(driver.file("")));
    }

    private List<FoundCard> cards() {
        return driver.nvml().scan(4).cards();
    }
}
