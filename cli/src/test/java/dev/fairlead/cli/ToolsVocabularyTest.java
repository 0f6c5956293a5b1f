package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The words of the manuals of scontrol and sacctmgr, and the names of Slurm's programs. */
class ToolsVocabularyTest {
    private static final String PROGRAMS = "programs";

    @Test
    void eachWordIsTakenOrRefusedByName() throws IOException {
        List<String> unknown = new ArrayList<>();
        List<String> refused = new ArrayList<>();
        words().forEach((command, words) -> {
            for (String word : command.equals(PROGRAMS) ? List.<String>of() : words) {
                String said = Run.of(
                                (command + " " + word + " --from=src/test/resources/tools/site.yaml").split(" ", -1))
                        .err();
                if (said.contains(" is not supported: ") || said.contains("Unknown condition: " + word)) {
                    refused.add(word);
                } else if (said.matches("(?s).*(\" is not |Unknown|Invalid field|a fault in).*")) {
                    unknown.add(said);
                }
            }
        });

        assertThat(unknown).isEmpty();
        assertThat(String.join(" ", refused.stream().sorted().toList())).isEqualToNormalizingWhitespace("""
            --uid=1 -u1 AdminLevel=a Classification=a DefaultWCKey=a Description=a Federation=a Flags=a Organization=a
            RPC=a RunawayJobs WCKeys=a aliases archive assoc_mgr bbstat cancel_reboot clear completing config
            configuration coordinator create daemons delete dump dwstat errnumstr event federation frontend
            fsdampeningfactor getaddrs instance job listjobs listpids liststeps load notify pidinfo power problem reboot
            reconfigure reconfigure reservation resource resume schedloglevel setdebug setdebugflags shutdown shutdown
            slurmd stats suspend takeover token transaction wckeys""");
    }

    @Test
    void everyProgramOfSlurmsHasALinkAndOneThatIsMissingSaysSo() throws IOException {
        assertThat(words().get(PROGRAMS)).allMatch(name -> Files.isSymbolicLink(Path.of("../bin", name)));
        assertThat(MissingCommands.ADVICE).allSatisfy((name, advice) -> {
            assertThat(Path.of("../bin", name)).isSymbolicLink();
            assertThat(Run.of(name, "--force", "file"))
                    .isEqualTo(new Run(
                            1,
                            "",
                            name + ": error: this cluster runs Fairlead, which has no " + name + "; " + advice + "\n"));
        });
    }

    @Test
    void noLinkLeadsToNothing() throws IOException {
        try (Stream<Path> links = Files.list(Path.of("../bin"))) {
            assertThat(links.map(link -> link.getFileName().toString()).filter(name -> !name.endsWith("fairlead")))
                    .allMatch(name -> MissingCommands.ADVICE.containsKey(name)
                            != Commands.ALL.stream()
                                    .anyMatch(entry -> entry.name().equals(name)));
        }
    }

    private static Map<String, List<String>> words() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/tools/manual-words.txt")).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" : ", 2))
                .collect(Collectors.groupingBy(
                        line -> line[0],
                        Collectors.flatMapping(line -> Stream.of(line[1].split(" ", -1)), Collectors.toList())));
    }
}
