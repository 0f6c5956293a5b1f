package dev.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Manifests that people are told to use, or are handed, get past a real API server. */
class ManifestsTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void everyManifestAndEveryValueInTheManualIsValid() throws IOException {
        StringBuilder manual = new StringBuilder(Files.readString(Checkout.file("README.md")));
        try (Stream<Path> pages = Files.walk(Checkout.file("docs"))) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                manual.append(Files.readString(page));
            }
        }
        Map<Boolean, List<String>> blocks = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(manual)
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.partitioningBy(block -> block.contains("apiVersion:")));

        assertThat(accepted(String.join("---\n", blocks.get(true))
                        .replaceAll("namespace: [a-z-]+", "namespace: " + cluster.namespace())))
                .isGreaterThan(5);
        assertThat(blocks.get(false))
                .isNotEmpty()
                .allSatisfy(values -> Command.run(
                                List.of(
                                        "helm",
                                        "template",
                                        Checkout.file("charts/fairlead").toString(),
                                        "--values=-"),
                                values)
                        .orFail());
    }

    @Test
    void whatImportAndConvertPrintIsAccepted() {
        Workstation shell = Workstation.ofAdministrator(cluster);

        assertThat(accepted(shell.run("fairlead import " + Checkout.file("examples/slurm-site"))))
                .isGreaterThan(8);
        assertThat(
                        accepted(
                                shell.run(
                                        "printf '#!/bin/sh\\n#SBATCH -J \"Größe 2\" -N 1-2 --mem=1G -a 1-9%%2 -b now+1hour --export=A=1\\n' | fairlead convert -")))
                .isOne();
    }

    @Slow
    @Test
    void soIsWhatTheyPrintForUsersFiles() {
        String data = System.getenv("FAIRLEAD_DATA");
        assumeTrue(data != null, "FAIRLEAD_DATA is not set");
        Workstation shell = Workstation.ofAdministrator(cluster);

        shell.run("ls -d %s/user-files/conf/{[0-9]*,sacctmgr/*}".formatted(data))
                .lines()
                .forEach(site -> assertThat(accepted(shell.run("fairlead import " + site)))
                        .isPositive());
        assertThat(accepted(
                        shell.run("for script in %s/user-files/sbatch/*.sbatch; do fairlead convert $script; done; true"
                                .formatted(data))))
                .isGreaterThan(40);
    }

    private long accepted(String manifests) {
        return cluster.kubectl()
                .given(manifests)
                .run("apply", "--server-side", "--force-conflicts", "--dry-run=server", "-f", "-")
                .lines()
                .count();
    }
}
