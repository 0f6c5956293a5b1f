package dev.fairlead.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** topology.conf and topology.yaml, as import and --from read them and scontrol shows them. */
class ImportedTopologyTest {
    private static final String NODES =
            "NodeName=n[1-8] CPUs=4 RealMemory=8000\nPartitionName=p Nodes=ALL Default=YES\n";

    private static final String TREE = """
        SwitchName=a Nodes=n[1-3] LinkSpeed=100
        switchname=b nodes=N[4-6] # as people type it
        SwitchName=c Nodes=n[7-8]
        SwitchName=s1 Switches=a,b
        SwitchName=s2 Switches=a,b
        SwitchName=top Switches=s[1-2],c
        """;

    private static final String SHOWN_TREE = """
        SwitchName=a Level=0 LinkSpeed=1 Nodes=n[1-3] LevelName=leaf
        SwitchName=b Level=0 LinkSpeed=1 Nodes=n[4-6] LevelName=leaf
        SwitchName=top/c/c Level=0 LinkSpeed=1 Nodes=n[7-8] LevelName=leaf
        SwitchName=s1 Level=1 LinkSpeed=1 Nodes=n[1-6] Switches=a,b LevelName=spine
        SwitchName=top/c Level=1 LinkSpeed=1 Nodes=n[7-8] Switches=top/c/c LevelName=spine
        SwitchName=top Level=2 LinkSpeed=1 Nodes=n[1-8] Switches=s1,top/c LevelName=core
        """;

    @TempDir
    Path site;

    @Test
    void anUnevenFatTreeIsTheSameFromSlurmsFilesAndFromTheirManifests(@TempDir Path other) throws IOException {
        write("slurm.conf", NODES + "TopologyPlugin=topology/tree\nSchedulerParameters=max_switch_wait=900");
        write("topology.conf", "\uFEFF" + TREE.replace("\n", "\r\n"));
        Run imported = Run.of("import", site.toString());
        Path manifests = Files.writeString(other.resolve("topology.yaml"), imported.out());

        assertThat(shown().out()).isEqualTo(SHOWN_TREE);
        assertThat(Run.of("scontrol", "--from", manifests.toString(), "show", "topology"))
                .isEqualTo(new Run(0, SHOWN_TREE, ""));
        assertThat(imported.out()).contains("defaultPatience: \"900s\"");
        assertThat(imported.err()).doesNotContain("several", "topology.conf is left out");
        assertThat(Run.of("scontrol", "--from", manifests.toString(), "show", "node", "n1")
                        .out())
                .contains("RealMemory=8000");
    }

    @Test
    void oneSwitchOrThoseOfOneNodeAreShown() throws IOException {
        write("slurm.conf", NODES + "TopologyPlugin=topology/tree");
        write("topology.conf", TREE);

        assertThat(shown("s1").out().lines()).singleElement().asString().startsWith("SwitchName=s1 ");
        assertThat(shown("n5").out().lines().map(line -> line.replaceFirst(" .*", "")))
                .containsExactly("SwitchName=b", "SwitchName=s1", "SwitchName=top");
        assertThat(shown("--json").out()).contains("\"domains\"", "n[4-6]");
        assertThat(shown("nope").err()).contains("no switch or node named nope");
    }

    @Test
    void theDefaultTopologyOfTheYamlFileTakesThePlaceOfTheOtherFile() throws IOException {
        write("slurm.conf", NODES);
        write("topology.conf", TREE);
        write("topology.yaml", """
            # two of them
            ---
            - topology: ethernet
              cluster_default: false
              flat: true
            - topology: nvl
              cluster_default: true
              block:
                block_sizes: [2, 4]
                blocks:
                  - {block: b1, nodes: 'n[1-2]'}
                  - {block: b2, nodes: [n3, n4]}
                  - block: b3
                    nodes: n[5-7,9]
            """);

        Run run = shown();

        assertThat(run.out()).isEqualTo("""
            SwitchName=b1 Level=0 LinkSpeed=1 Nodes=n[1-2] LevelName=block
            SwitchName=b2 Level=0 LinkSpeed=1 Nodes=n[3-4] LevelName=block
            SwitchName=b3 Level=0 LinkSpeed=1 Nodes=n[5-7] LevelName=block
            SwitchName=block4-0 Level=1 LinkSpeed=1 Nodes=n[1-4] Switches=b[1-2] LevelName=block4
            SwitchName=block4-1 Level=1 LinkSpeed=1 Nodes=n[5-7] Switches=b3 LevelName=block4
            """);
        assertThat(run.err())
                .contains("topology ethernet is left out", "topology.conf:1: this topology is left out")
                .contains("the nodes n9 are left out", "in no block, for lack of its label: n8");
    }

    @Test
    void aTreeInYamlIsImportedByItself() throws IOException {
        write("topology.yaml", """
            - topology: ib
              tree:
                switches:
                  - {switch: root, children: 's[1-2]'}
                  - {switch: s1, nodes: 'n[1-2]'}
                  - {switch: s2, nodes: 'n[2-4]'}
            """);

        Run run = Run.of("import", site.toString());

        assertThat(run.out()).contains("kind: SchedulingPolicy", "name: spine", "spine: root", "leaf: s2");
        assertThat(run.err()).contains("switches[2]: a node that is under several switches");
    }

    @Test
    void aFileThatSlurmIgnoresIsLeftOutAndSoIsAJobsSwitches() throws IOException {
        write("slurm.conf", NODES);
        write("topology.conf", TREE);

        assertThat(shown().out()).isEmpty();
        assertThat(tryOut("-N2", "--switches=1").err()).contains("without TopologyPlugin=topology/tree", "to start");
    }

    @Test
    void aJobIsTriedOutWithinTheLevelThatItRequires() throws IOException {
        write("slurm.conf", NODES + "TopologyPlugin=topology/tree");
        write("topology.conf", TREE);

        assertThat(tryOut("-N3", "-xn1", "--topology-required=leaf").err()).contains("n[4-6]");
        assertThat(tryOut("-N4", "--topology-required=leaf").code()).isOne();
        assertThat(tryOut("-N2", "--topology-required=rack").code()).isOne();
    }

    @Test
    void aTraceHasColumnsForWhatItsJobsAsk(@TempDir Path other) throws IOException {
        write("slurm.conf", NODES + "TopologyPlugin=topology/tree");
        write("topology.conf", "SwitchName=a Nodes=n[1-4]\nSwitchName=b Nodes=n[5-8]\nSwitchName=c Switches=a,b");

        // Two jobs leave one node of each leaf, on which only a job that may span them starts at once.
        for (String last : List.of(",,", "leaf,,", ",1@60,", ",,2")) {
            Path trace = Files.writeString(other.resolve("jobs.csv"), """
                submit,runtime,limit,nodes,cpus,topology,switches,segment
                0,600,10,3,12,leaf,,
                0,600,10,3,12,leaf,,0
                1,600,10,2,8,""" + last);
            Run run = Run.of("simulate", "--json", "--from", site.toString(), trace.toString());

            JsonNode report = new ObjectMapper().readTree(run.out()).at("/policies/0");
            assertThat(report.path("started").asInt()).as(run.err()).isEqualTo(3);
            assertThat(report.at("/waitSeconds/mean").asDouble() > 0).as(last).isEqualTo(!last.equals(",,"));
            assertThat(report.at("/domainsSpanned/1/domains/max").asInt()).isEqualTo(last.equals(",,") ? 2 : 1);
            assertThat(Run.of("simulate", "--from", site.toString(), trace.toString())
                            .out())
                    .containsPattern("Mean span of multi-node jobs, by leaf +" + (last.equals(",,") ? "1.33" : "1.00"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SwitchName=a Nodes=n1;SwitchName=a Nodes=n2        | :2: switch a is defined twice
        SwitchName=a Switches=b                            | :1: switch b is not defined
        SwitchName=a Switches=b;SwitchName=b Switches=a    | below itself?
        SwitchName=a                                       | :1: switch a needs either nodes or switches
        SwitchName=a Nodes=n[1-                            | :1: Nodes: "n[1-" is not a host list
        SwitchName=a Nodes=n1;BlockName=b Nodes=n2         | :2: each line of a tree must begin with SwitchName=
        BlockName=a Nodes=n1;BlockName=b Nodes=n[1-2]      | :2: node n1 is in block a too
        BlockName=a Nodes=n1;BlockSizes=4,12               | :2: BlockSizes: 12 is not 4 times 2
        BlockSizes=4                                       | :1: no block has nodes
        - topology: t;  tree: {switches: [{nodes: n1}]}    | topology t: tree.switches[0]: needs a name
        - topology: t;  tree: {}                           | topology t: tree.switches: must be a list
        - topology: t                                      | topology t: needs exactly one of tree, block and flat
        - topology: t;  tree: [                            | :2: not YAML
        """)
    void aFaultIsNamedWithItsPlace(String lines, String message) throws IOException {
        write("topology", lines.replace(';', '\n'));

        Run run = Run.of("import", site.toString());

        assertThat(run.code()).isOne();
        assertThat(run.err()).contains(message);
    }

    private Run shown(String... more) {
        return run(List.of("scontrol", "--from", site.toString(), "show", "topology"), more);
    }

    private Run tryOut(String... options) {
        return run(List.of("sbatch", "--from", site.toString(), "--test-only", "--wrap=true"), options);
    }

    private static Run run(List<String> command, String... more) {
        return Run.of(Stream.concat(command.stream(), Stream.of(more)).toArray(String[]::new));
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(site.resolve(name), text);
    }
}
