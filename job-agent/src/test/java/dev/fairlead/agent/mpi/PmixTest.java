package dev.fairlead.agent.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.step.MpiType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The hosting of libpmix, with a stand-in for it. {@code ./dev bench clients} runs the real one. */
class PmixTest {
    @TempDir
    static Path prefix;

    @BeforeAll
    static void compile() throws IOException, InterruptedException {
        Path library = Files.createDirectories(prefix.resolve("lib")).resolve("libpmix.so.2");
        String source = "src/test/resources/stand-in-pmix.c";
        Process compiler = new ProcessBuilder("gcc", "-shared", "-fPIC", "-pthread", "-o", library.toString(), source)
                .inheritIO()
                .start();
        assertThat(compiler.waitFor()).isZero();
    }

    @Test
    void ranksOnTwoNodesFenceAndFetchThroughTheImagesLibrary() throws IOException, InterruptedException {
        try (LoopbackStep step = new LoopbackStep(MpiType.PMIX, "0/1")) {
            start(step, "both", Map.of());
            assertThat(step.variables(1))
                    .containsEntry("PMIX_NAMESPACE", "fairlead.7.0 1 of 2 n1,n2 0;1")
                    .containsKeys("PMI_PORT", "MPIR_CVAR_PMI_VERSION");

            List<String> printed = new ArrayList<>();
            while (printed.size() < 8) {
                printed.add(step.nextError());
            }
            assertThat(printed)
                    .containsExactlyInAnyOrder(
                            "n1: task 0: a warning",
                            "n2: task 1: a warning",
                            "n1: PMIx: fenced <0><1>",
                            "n1: PMIx: fetched <1>",
                            "n1: PMIx: finalized",
                            "n2: PMIx: fenced <0><1>",
                            "n2: PMIx: fetched <0>",
                            "n2: PMIx: finalized");
            step.srun.ended(0, 0);
            step.srun.ended(1, 0);
            assertThat(step.cancels.availablePermits()).isEqualTo(0);
        }
    }

    @Test
    void theStepEndsWithItsServer() throws IOException, InterruptedException {
        try (LoopbackStep step = new LoopbackStep(MpiType.PMIX, "0")) {
            start(step, "crash", Map.of("PMIX_TEST_CRASH", "1", "TMPDIR", prefix.toString()));

            assertThat(step.nextError()).isEqualTo("n1: the PMIx server has ended");
        }
    }

    @Test
    void withoutTheLibraryOnlyAProgramThatNeedsItFails() throws IOException, InterruptedException {
        try (LoopbackStep step = new LoopbackStep(MpiType.PMIX, "0 1")) {
            start(step, "missing", Map.of(PmixLibraries.VARIABLE, prefix + "/none.so"));
            step.version1(0);
            assertThat(step.errors).isEmpty();

            step.call(1).write("\u00ff".repeat(8));
            assertThat(step.nextError()).contains("needs PMIx", "none.so", PmixLibraries.VARIABLE);
        }
    }

    @Test
    void theLibraryIsFoundBesideTheProgramOrOnASearchPath() {
        String library = prefix + "/lib/libpmix.so.2";

        assertThat(PmixLibraries.find(prefix + "/bin/python", Map.of())).startsWith(library);
        assertThat(PmixLibraries.find("/none/a.out", Map.of("LD_LIBRARY_PATH", ":" + prefix + "/lib")))
                .startsWith(library);
        assertThat(PmixLibraries.find("/none/a.out", Map.of())).doesNotContain(library);
    }

    private static void start(LoopbackStep step, String signal, Map<String, String> more) throws IOException {
        Map<String, String> variables = new HashMap<>(more);
        variables.put("PATH", prefix + "/bin");
        variables.put("PMIX_TEST_GO", prefix.resolve(signal).toString());
        step.nodes.forEach(node -> node.startPmix("/none/a.out", variables));
        Files.createFile(prefix.resolve(signal));
    }
}
