package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateTest {
    private static final String CLUSTER = "../examples/simulation/cluster.yaml";
    private static final String JOBS = "../examples/simulation/jobs.csv";

    private final StringWriter out = new StringWriter();
    private final StringWriter errors = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void theExampleRunsUnderTwoPoliciesSideBySide() throws IOException {
        assertThat(simulate("--from", CLUSTER, "--against", "../examples/simulation/no-backfill.yaml", "--json", JOBS))
                .isZero();

        JsonNode policies = new ObjectMapper().readTree(out.toString()).get("policies");
        assertThat(policies.findValuesAsText("name")).containsExactly("baseline", "no-backfill");
        assertThat(policies.findValuesAsText("started")).containsExactly("120", "120");
        assertThat(policies.at("/0/backfilled").asInt()).isPositive();
        assertThat(policies.at("/1/backfilled").asInt()).isZero();
        assertThat(policies.at("/0/waitSeconds/mean").asDouble())
                .isLessThan(policies.at("/1/waitSeconds/mean").asDouble());
    }

    @Test
    void whatKubectlPrintsOfARealClusterDescribesIt() throws IOException {
        String nodes = write("nodes.json", """
                {"kind": "List", "items": [
                \t{"kind": "Node", "metadata": {"name": "a", "labels": {"fairlead.dev/managed": "true"}},
                \t "status": {"capacity": {"nvidia.com/gpu": "4"}, "allocatable": {"cpu": "8", "memory": "64Gi", "pods": "9"}}},
                \t{"kind": "Node", "metadata": {"name": "control"}},
                \t{"kind": "Namespace", "metadata": {"name": "vision"}}]}""");

        assertThat(simulate(
                        "--from",
                        nodes,
                        write("jobs.csv", "submit,runtime,gpus,account\n0,60,4,x\n0,60,4,x\n0,60,5,x")))
                .isZero();

        assertThat(out.toString().replaceAll(" +", " "))
                .contains("on 1 nodes with 8 CPUs and 4 GPUs", "GPU utilisation 100.0%", "Wait, mean 30 s")
                .contains("such as job on line 4", "got one share each: x.", "not read: Namespace.");
    }

    @Test
    void aPoolAtZeroGrowsAndItsNodeHoursStandBesideTheWaits() throws IOException {
        String pool = write("pool.yaml", """
                {kind: NodeProfile, metadata: {name: spot}, spec: {nodeSelector: {pool: spot}, gpus: 8,
                  pool: {maxNodes: 4, bootTime: 6m, allocatable: {cpu: 64, memory: 512Gi}}}}""");
        String jobs = write("jobs.csv", "submit,runtime,gpus,nodes\n0,1h,16,2");

        assertThat(simulate("--from", pool, "--scale-down-after", "24m", jobs)).isZero();

        assertThat(out.toString().replaceAll(" +", " "))
                .contains("on up to 2 nodes with 128 CPUs and 16 GPUs", "Node-hours 3.0", "Wait, mean 6.0 min");
        assertThat(simulate("--from", pool, "--scale-down-after", "soon", jobs)).isOne();
        assertThat(errors.toString()).contains("--scale-down-after: ");
    }

    @Test
    void namesStayTextOnTheTerminalAndThePageLoadsNothing() throws IOException {
        Path page = folder.resolve("report.html");
        String jobs = write("jobs.csv", "submit,runtime,gpus,account\n0,60,1,<script>x</script>\u001b[2J");

        assertThat(simulate("--from", CLUSTER, "--report", page.toString(), jobs))
                .isZero();

        assertThat(out.toString()).contains("<script>x</script>?[2J").doesNotContain("\u001b");
        assertThat(page)
                .content()
                .contains("&lt;script&gt;", "<polyline")
                .doesNotContain("<script", "src=", "href=", "NaN");
    }

    @Test
    void eachColumnHasANameAndASizeOfItsOwn() throws IOException {
        String partition = "{kind: Partition, metadata: {name: p}, spec: {default: true, nodes: 'n[1-%d]'}}";
        String profile = write(
                "profile.yaml", "{kind: NodeProfile, metadata: {name: n}, spec: {cpus: 4, memory: 8Gi, gpus: 2}}");
        Files.createDirectories(folder.resolve("a"));
        Files.createDirectories(folder.resolve("b"));
        String[] arguments = {
            "--from=" + write("small.yaml", partition.formatted(1)),
            "--from=" + profile,
            "--against=" + write("a/policy.yaml", partition.formatted(2)),
            "--against=" + write("b/policy.yaml", partition.formatted(3)),
            "--against=" + write("b/baseline.yaml", partition.formatted(4)),
            "--against=" + folder.resolve("a/../a/policy.yaml"),
            "--report=" + folder.resolve("report.html"),
            write("jobs.csv", "submit,runtime,gpus\n0,60,1")
        };

        assertThat(simulate(arguments)).as(errors.toString()).isZero();

        assertThat(out.toString().replaceAll(" +", " "))
                .contains("jobs.csv\n", " baseline a/policy b/policy b/baseline a/policy (2)\n")
                .contains("Nodes 1 2 3 4 2\nCPUs 4 8 12 16 8\nGPUs 2 4 6 8 4\n");
        String page = Files.readString(folder.resolve("report.html"));
        assertThat(page).contains("<td>GPUs</td><td>2</td><td>4</td>");
        assertThat(Pattern.compile("<span style=\"[^\"]+")
                        .matcher(page)
                        .results()
                        .map(MatchResult::group))
                .as("the legend's colours")
                .hasSize(5)
                .doesNotHaveDuplicates();
    }

    @Test
    void aNoteThatHoldsForSomeColumnsNamesThem() throws IOException {
        String lab = write("lab.yaml", "{kind: Account, metadata: {name: lab}, spec: {}}");
        String jobs = write("jobs.csv", "submit,runtime,gpus,account,qos\n0,60,1,lab,odd");

        assertThat(simulate("--from", CLUSTER, "--against", lab, jobs)).isZero();

        assertThat(out.toString()).contains("one share each: lab. (Only under baseline.)\n", "default QOS: odd.\n");
    }

    @ParameterizedTest
    @CsvSource({"jobs.csv", "site/../jobs.csv", "link", "site/slurm.conf", "nodes.conf", "other.yaml"})
    void aReportNeverReplacesWhatTheRunReads(String target) throws IOException {
        Path site = Files.createDirectories(folder.resolve("site"));
        write("site/slurm.conf", "Include ../nodes.conf\nPartitionName=p Nodes=n1 Default=YES\n");
        write("nodes.conf", "NodeName=n1 CPUs=4\n");
        String other = write("other.yaml", "{kind: Account, metadata: {name: a}, spec: {}}");
        String jobs = write("jobs.csv", "submit,runtime,cpus\n0,60,1");
        Files.createSymbolicLink(folder.resolve("link"), Path.of(jobs));
        Path report = folder.resolve(target);
        String before = Files.readString(report);

        assertThat(simulate("--from=" + site, "--against=" + other, "--report=" + report, jobs))
                .isOne();

        assertThat(errors.toString()).contains("--report " + report + " would overwrite");
        assertThat(report).hasContent(before);
    }

    @Test
    void aReportReplacesAnEarlierOneAmongTheManifests() throws IOException {
        Path site = Files.createDirectories(folder.resolve("site"));
        Files.copy(Path.of(CLUSTER), site.resolve("cluster.yaml"));
        String report = write("site/report.html", "<p>earlier");

        assertThat(simulate("--from=" + site, "--report=" + report, write("j.csv", "submit,runtime,gpus\n0,60,1")))
                .isZero();
        assertThat(Path.of(report)).content().contains("<polyline");
    }

    @Test
    void badRowsStopTheRunUnlessTheyAreToBeSkipped() throws IOException {
        String jobs = write("jobs.csv", "submit,runtime,gpus\n0,60,1\n0,soon,1");

        assertThat(simulate("--from", CLUSTER, jobs)).isOne();
        assertThat(errors.toString()).contains("jobs.csv:3: runtime: \"soon\"", "--skip-bad-rows");
        assertThat(out.toString()).isEmpty();

        assertThat(simulate("--from", CLUSTER, "--skip-bad-rows", jobs)).isZero();
        assertThat(out.toString()).contains("could not be read: 1.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {kind: Account, metadata: {name: a}, spec: {share: 2}}           | c.yaml: Account a: spec.share: there is no such field
            {kind: Account, metadata: {name: a}, spec: {shares: -2}}         | c.yaml: Account a: spec.shares: -2 is not a number
            {kind: Account, metadata: {name: a}, spec: {parent: b}}          | c.yaml: Account a: its parent b does not exist
            {kind: Partition, metadata: {name: p}, spec: {state: up}}        | c.yaml: Partition p: spec.state: cannot be up
            {kind: Partition, metadata: {name: p}, spec: {nodes: n1}}        | node n1: no NodeProfile gives its cpus
            {kind: Partition, metadata: {name: p}}                           | the manifests name no node
            {kind: NodeProfile, metadata: {name: p}, spec: {memory: 64}}     | c.yaml: NodeProfile p: spec.memory: 64 is not a quantity
            {kind: NodeProfile, metadata: {name: p}, spec: {gres: [a b]}}    | c.yaml: NodeProfile p: spec.gres: "a b"
            {kind: NodeProfile, metadata: {name: p}, spec: {gpus: 99999999}} | c.yaml: NodeProfile p: spec.gpus:
            {kind: Partition, metadata: {name: p}                            | c.yaml:1: not YAML
            just words                                                       | every object needs a kind
            """)
    void aBadManifestIsNamedWithItsPlaceAndCause(String manifest, String message) throws IOException {
        assertThat(simulate("--from", write("c.yaml", manifest), JOBS)).isOne();
        assertThat(errors.toString()).contains(message).hasLineCount(1);
    }

    private int simulate(String... arguments) {
        Run run = Run.of(
                Stream.concat(Stream.of("simulate"), Stream.of(arguments)).toArray(String[]::new));
        out.append(run.out());
        errors.append(run.err());
        return run.code();
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }
}
