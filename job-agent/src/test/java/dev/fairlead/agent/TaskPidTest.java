package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.step.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskPidTest {
    @Test
    void aProgramGetsItsOwnPidAndLosesNoVariable() throws IOException {
        Map<String, String> given = Map.of(
                "BASH_FUNC_module%%", "() { echo $1\n}", "IFS", ":", "LD_LIBRARY_PATH", "/a b", "TOKEN", "'$(x)'");
        Map<String, String> variables = new HashMap<>(given);
        variables.put("SLURM_TASK_PID", "1");

        List<String> command = TaskPid.around(List.of("/usr/bin/env", "-0"), variables);
        Process process = start(command, variables);

        assertThat(Variables.unpack(output(process)))
                .containsAllEntriesOf(given)
                .containsEntry("SLURM_TASK_PID", Long.toString(process.pid()));
        assertThat(command).noneMatch(word -> word.contains("TOKEN"));
    }

    @Test
    void itGetsSrunsUmaskAndItsArgumentsAsTheyAre() throws IOException {
        Map<String, String> variables = new HashMap<>(Map.of("SLURM_UMASK", "0027"));
        List<String> command = List.of("/bin/sh", "-c", "umask; printf '<%s>' \"$@\"", "sh", "", "$HOME *");

        assertThat(output(start(TaskPid.around(command, variables), variables))).isEqualTo("0027\n<><$HOME *>");
    }

    @Test
    void noShellStandsInTheWayOfAnErrorOrOfAVariableThatItWouldDrop(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("run"), "#!/no/such/python\n");
        List<String> command = List.of(script.toString());
        assertThat(TaskPid.around(command, new HashMap<>())).isEqualTo(command);
        assertThat(script.toFile().setExecutable(true)).isTrue();
        assertThat(TaskPid.around(command, new HashMap<>())).isEqualTo(command);

        Map<String, String> variables = new HashMap<>(Map.of("db.password", "x", "SLURM_TASK_PID", "1"));
        assertThat(TaskPid.around(List.of("/bin/sh"), variables)).containsExactly("/bin/sh");
        assertThat(variables).containsOnlyKeys("db.password");
    }

    private static Process start(List<String> command, Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(variables);
        return builder.start();
    }

    private static String output(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }
}
