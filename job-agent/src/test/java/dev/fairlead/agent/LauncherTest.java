package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real launch.sh, in a pod that is a folder and with this JVM for its runtime. */
class LauncherTest {
    @TempDir
    Path root;

    @BeforeEach
    void layOut() throws IOException {
        Files.createDirectories(root.resolve("run"));
        write("job/briefing", "");
        write(
                "agent/bin/agent",
                Files.readString(Path.of("src/main/launchers/launch.sh")).replace("root=/fairlead", "root=" + root));
        write("agent/java/bin/loader", """
                #!/bin/sh
                for word; do case $word in -Dfairlead.environment=*) option=$word ;; esac; done
                exec '%s/bin/java' -XX:TieredStopAtLevel=1 "$option" -cp '%s' %s '%s' "$word"
                """.formatted(
                        System.getProperty("java.home"),
                        System.getProperty("java.class.path"),
                        LoopbackJob.class.getName(),
                        root));
    }

    @Test
    void aCommandThatNeedsNoVariablesLeavesNoFileOfThem() throws Exception {
        assertThat(shell("exec agent/bin/agent help")).contains("usage: agent");
        assertThat(root.resolve("run")).isEmptyDirectory();
    }

    @Test
    void theFileOfAnEarlierProcessWithTheSameIdIsNotInTheWay() throws Exception {
        assertThat(shell("echo old >run/environment.$$ && exec agent/bin/agent help"))
                .contains("usage: agent");
    }

    private String shell(String line) throws IOException, InterruptedException {
        Process shell = new ProcessBuilder("sh", "-c", line)
                .directory(root.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(shell.getInputStream().readAllBytes(), UTF_8);
        shell.waitFor();
        return printed;
    }

    private void write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
