package dev.fairlead.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OomKillsTest {
    @TempDir
    Path cgroup;

    @ParameterizedTest
    @CsvSource({
        "memory.events, low 0|high 0|max 9|oom 7|oom_kill N|oom_group_kill 0|",
        "memory/memory.oom_control, oom_kill_disable 0|under_oom 0|oom_kill N|"
    })
    void eachKillSinceTheAgentsStartIsCountedOnce(String name, String lines) throws IOException {
        Path file = cgroup.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, lines.replace('|', '\n').replace("N", "3"));
        OomKills kills = new OomKills(cgroup);
        assertThat(kills.total()).isZero();

        Files.writeString(file, lines.replace('|', '\n').replace("N", "5"));

        assertThat(kills.claimAfter(1)).isEqualTo(1);
        assertThat(kills.claimAfter(1)).isZero();
        assertThat(kills.unclaimed()).isEqualTo(1);
    }

    @Test
    void withoutACgroupThereAreNone() {
        assertThat(new OomKills(cgroup).total()).isZero();
    }
}
