package dev.fairlead.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.input.Json;
import dev.fairlead.translation.slurm.SlurmSite;
import dev.fairlead.translation.slurm.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No setting of Slurm's manuals passes in silence: it changes the manifests, or the report names it. */
class ImportedWordsTest {
    private static final Path WORDS = Path.of("src/test/resources/sites/manual-words.txt");

    /** For the settings to which 7 means nothing. */
    private static final Map<String, String> VALUES = Map.ofEntries(
            Map.entry("AccountingStorageEnforce", "wckeys"),
            Map.entry("EnforcePartLimits", "ALL"),
            Map.entry("PreemptMode", "CANCEL"),
            Map.entry("PreemptType", "preempt/partition_prio"),
            Map.entry("PriorityFavorSmall", "YES"),
            Map.entry("PriorityType", "priority/basic"),
            Map.entry("PriorityUsageResetPeriod", "DAILY"),
            Map.entry("SchedulerType", "sched/builtin"),
            Map.entry("SelectType", "select/linear"),
            Map.entry("Default", "YES"),
            Map.entry("ExclusiveUser", "YES"),
            Map.entry("LLN", "YES"),
            Map.entry("Gres", "gpu:1"),
            Map.entry("Nodes", "n1"),
            Map.entry("State", "DOWN"));

    @ParameterizedTest
    @CsvSource({
        "cluster, PreemptType=preempt/qos PriorityWeightAge=1 %s~NodeName=n1 RealMemory=9000~PartitionName=p",
        "node, NodeName=n1 %s",
        "partition, NodeName=n1 RealMemory=9000~PartitionName=p %s",
        "association, Account - 'lab':%s",
        "qos, QOS - 'high':%s"
    })
    void eachIsImportedOrNamed(String kind, String form) throws IOException {
        List<String> words = Files.readAllLines(WORDS).stream()
                .filter(line -> line.startsWith(kind + " "))
                .flatMap(line -> Stream.of(line.split(" ", -1)).skip(1))
                .filter(word -> !word.equals("Name")) // which the form gives
                .toList();
        String without = Json.mapper()
                .writeValueAsString(site(form.replaceFirst(".%s", "")).objects());

        assertThat(words).hasSizeGreaterThan(20).allSatisfy(word -> {
            String value = VALUES.getOrDefault(word, word.contains("TRES") ? "cpu=7" : "7");
            SlurmSite with = site(form.formatted(word + "=" + value));
            boolean named =
                    with.report().stream().anyMatch(note -> note.matches(".*: (\\w+, )*" + word + "([ =,].*)?"));
            assertThat(named
                            || !Json.mapper().writeValueAsString(with.objects()).equals(without))
                    .as(word)
                    .isTrue();
        });
    }

    private static SlurmSite site(String text) {
        return SlurmSite.of(List.of(new SourceFile("file", text.replace('~', '\n'))), (from, _) -> from);
    }
}
