package dev.fairlead.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class TmpDirTest {
    @TempDir
    Path own;

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"", "/", ".", "/var/folders/of/a/laptop", "/dev/null"})
    void aDirectoryThatWillNotDoGivesWayToTheJobsOwn(String named) {
        assertThat(settled(named)).isEqualTo(own.toString());
    }

    @Test
    void theUsersOwnIsKeptAndMade() {
        Path named = own.resolve("mine");

        assertThat(settled(named.toString())).isEqualTo(named.toString());
        assertThat(named).isDirectory();
    }

    private String settled(String named) {
        Map<String, String> variables = new HashMap<>(named == null ? Map.of() : Map.of("TMPDIR", named));
        TmpDir.ensureUsable(variables, Map.of("TMPDIR", own.toString()));
        return variables.get("TMPDIR");
    }
}
