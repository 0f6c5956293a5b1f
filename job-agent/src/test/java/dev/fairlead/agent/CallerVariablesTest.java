package dev.fairlead.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.step.ExecClient;
import dev.fairlead.step.Variables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallerVariablesTest {

    @Test
    void aStepHasWhatTheCallerHasChangedSinceSallocAndKeepsWhatIsThePods(@TempDir Path root) throws IOException {
        PodPaths paths = new PodPaths(root);
        Map<String, String> container =
                Map.of("PATH", "/image", "SLURM_NTASKS", "2", "SLURM_JOB_ID", "42", "CUDA_VISIBLE_DEVICES", "0");
        Map<String, String> exported = Map.of("PATH", "/bin", "UNSET", "x", "TMPDIR", "/laptop");
        Files.createDirectories(paths.scratch(""));
        Files.writeString(paths.scratch("environment"), Variables.pack(exported));
        Map<String, String> variables = new HashMap<>(Variables.merge(container, exported));
        variables.put("TMPDIR", "/scratch");
        String large = "ü".repeat(70_000);

        CallerVariables caller = sent(Map.of(
                "PATH", "/venv:/bin",
                "TMPDIR", "/laptop",
                "LARGE", large,
                "CUDA_VISIBLE_DEVICES", "7",
                "SLURM_JOB_ID", "41_1",
                "SLURM_JOB_NODELIST", "n1",
                "SLURM_FAIRLEAD_CONTEXT", "lab",
                "SRUN_CPUS_PER_TASK", "4"));
        caller.applyTo(variables, container, paths);

        assertThat(variables)
                .isEqualTo(Map.of(
                        "PATH", paths.programs().resolve("bin") + ":/venv:/image:/bin",
                        "TMPDIR", "/scratch",
                        "LARGE", large,
                        "CUDA_VISIBLE_DEVICES", "0",
                        "SLURM_JOB_ID", "42",
                        "SLURM_JOB_NODELIST", "n1",
                        "SRUN_CPUS_PER_TASK", "4"));
    }

    @Test
    void aStepStartsInTheCallersDirectoryIfTheJobHasIt(@TempDir Path shared) throws IOException {
        Path jobs = Path.of("/");

        assertThat(sent(Map.of("PWD", shared.toString())).directory(jobs)).isEqualTo(shared);
        assertThat(sent(Map.of("PWD", shared + "/absent")).directory(jobs)).isEqualTo(jobs);
    }

    private static CallerVariables sent(Map<String, String> variables) throws IOException {
        var line = new ByteArrayOutputStream();
        new ExecClient(line).sendVariables(variables);
        return CallerVariables.readFrom(new ByteArrayInputStream(line.toByteArray()));
    }
}
