package dev.fairlead.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Chart;
import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What examples/platforms renders gets past a real API server. */
class PlatformsTest {
    private static final Path EXAMPLES = Checkout.file("examples/platforms");

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void everyValuesFileIsAcceptedAndInTheManual() throws IOException {
        String manual = Files.readString(Checkout.file("docs/platform-teams/platforms.md"));
        List<Path> files;
        try (Stream<Path> all = Files.list(EXAMPLES)) {
            files = all.filter(Files::isRegularFile).sorted().toList();
        }
        assertThat(files).hasSizeGreaterThan(8);

        // Most objects are the same on every platform, and the CRDs take seconds.
        Set<JsonNode> seen = new HashSet<>();
        for (Path file : files) {
            assertThat(manual).contains("examples/platforms/" + file.getFileName());
            assertAccepted(
                    render(Chart.CHECKED_OUT, Files.readString(file)).stream()
                            .filter(seen::add)
                            .toList(),
                    "--server-side",
                    "--force-conflicts");
        }
    }

    /** Argo CD renders without Fairlead's kinds at first and with them later, and applies on the client's side. */
    @Test
    void underArgoPolicyIsNeverAHookAndTheDefinitionsFitInAnAnnotation() throws IOException {
        JsonNode source = example("argocd/application.yaml", "Application").at("/spec/source");
        Chart chart = new Chart(Checkout.file(source.path("path").asText()));
        String values = source.at("/helm/valuesObject").toString();

        List<JsonNode> first = render(chart, values);

        assertThat(first)
                .filteredOn(object -> object.path("apiVersion").asText().startsWith("fairlead.dev/"))
                .hasSize(4)
                .allSatisfy(policy -> assertThat(policy.toString()).doesNotContain("helm.sh/hook"));
        assertThat(render(chart, values, "--api-versions=fairlead.dev/v1alpha1/Partition"))
                .containsExactlyInAnyOrderElementsOf(first);
        assertAccepted(first);
    }

    @Test
    void underFluxTheChartIsWholeThoughLinksAreDropped(@TempDir Path archive) throws IOException {
        JsonNode release = example("flux/release.yaml", "HelmRelease").path("spec");
        String regularFiles = "cd \"$0\" && find charts crds/manifests -type f -exec cp --parents -t \"$1\" {} +";
        Command.run("sh", "-c", regularFiles, Checkout.file("").toString(), archive.toString())
                .orFail();
        String values = release.path("values").toString();

        List<JsonNode> objects =
                render(new Chart(archive.resolve(release.at("/chart/spec/chart").asText())), values);

        assertThat(objects).isEqualTo(render(Chart.CHECKED_OUT, values));
        assertThat(objects).map(Chart::nameOf).contains("CustomResourceDefinition/batchjobs.fairlead.dev");
    }

    private static JsonNode example(String file, String kind) throws IOException {
        return Chart.find(Yaml.documents(Files.readString(EXAMPLES.resolve(file))), kind + "/fairlead");
    }

    /** Into the test's namespace, so that nothing is merged with the release that runs. */
    private List<JsonNode> render(Chart chart, String values, String... options) {
        var all = Stream.concat(Stream.of("--namespace=" + cluster.namespace(), "--skip-tests"), Stream.of(options));
        return chart.render(values, all.toArray(String[]::new));
    }

    private void assertAccepted(List<JsonNode> objects, String... options) {
        if (objects.isEmpty()) {
            return;
        }
        var words = Stream.concat(Stream.of("apply", "--dry-run=server", "-f", "-"), Stream.of(options));
        String manifests = objects.stream().map(JsonNode::toString).collect(joining("\n"));

        assertThat(cluster.kubectl()
                        .given(manifests)
                        .run(words.toArray(String[]::new))
                        .lines())
                .hasSameSizeAs(objects);
    }
}
