package dev.fairlead.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
    @RegisterExtension
    final FakeDriver driver = new FakeDriver();

    private final StringWriter output = new StringWriter();

    @Test
    void probePrintsWhatWouldBeAdvertised() throws Exception {
        driver.write("state/card3/slices", "1");
        driver.write("state/card0/capability", "6");

        assertThat(run("probe", "--host-root=" + driver.file(""), "--shards-per-gpu=4"))
                .isZero();
        assertThat(output.toString())
                .contains(
                        "Driver 580.65.06 in /usr/lib64",
                        "Gres=gpu:nvidia_a100-sxm4-40gb:3,gpu:1g.5gb:1,shard:16,mps:200")
                .containsPattern("2 +GPU-fake-2 +nvidia_a100-sxm4-40gb +a100,\\S+ +40960 +/dev/nvidia2 +- +0 +ok");
    }

    @Test
    void probePrintsOneSampleOfEachCard() throws Exception {
        driver.write("state/card0/utilization", "60 80");
        driver.write("state/card0/processes", "41 C 1000 70 0 0\n42 M -1 0 0 0\n");
        driver.write("state/card3/slices", "1");
        driver.write("sys/fs/cgroup/cgroup.controllers", "cpu memory");
        driver.write("sys/fs/cgroup/kubepods.slice/cpu.stat", "");

        assertThat(run("probe", "--host-root=" + driver.file(""))).isZero();
        assertThat(output.toString())
                .contains("""
                        GPU-fake-0: utilisation 70%, memory 1000 MiB of 40960 MiB
                          process 41: utilisation 70%, memory 1000 MiB
                          MPS client 42: utilisation -, memory -
                        GPU-fake-1: utilisation 0%, memory 0 MiB of 40960 MiB
                        """)
                .contains("MIG-fake-3-1: utilisation -, memory 0 MiB of 4864 MiB")
                .contains("The driver can limit the memory of a cgroup. This node has cgroup v2, with pods under");
    }

    @Test
    void probeFailsWithTheCause() throws Exception {
        driver.remove("dev/nvidia1");
        assertThat(run("probe", "--host-root=" + driver.file(""), "--json")).isOne();
        assertThat(output.toString()).contains("\"message\":\"/dev/nvidia1 is missing\"");

        driver.remove("state/driver");
        assertThat(run("probe", "--host-root=" + driver.file(""))).isOne();
        assertThat(output.toString()).endsWith("driver not loaded\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--probation=soon | 'soon' is not a time such as 30s",
                "--simulate=[{\"gpus\": 2}] | an entry needs a type and memory",
                "--simulate=8 | --simulate takes a list such as",
                "--injection=magic | --injection",
            },
            quoteCharacter = '`')
    void aBadOptionIsNamed(String option, String complaint) {
        assertThat(run("serve", "--node=n1", option)).isEqualTo(2);
        assertThat(output.toString().lines().findFirst().orElseThrow()).contains(complaint);
    }

    private int run(String... arguments) {
        var writer = new PrintWriter(output, true);
        return Main.commandLine().setOut(writer).setErr(writer).execute(arguments);
    }
}
