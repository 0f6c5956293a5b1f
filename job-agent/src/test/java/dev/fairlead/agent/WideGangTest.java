package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.GzippedText;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.Variables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each pod of a script job on 2,000 nodes is told. Names are as long as GKE makes them. */
class WideGangTest {
    private static final int MOST_ANNOTATION_BYTES = 256 << 10;

    @Test
    void itsPeersAndItsBriefingFitInItsAnnotationsAndAreRead(@TempDir Path root) throws Exception {
        Random random = new Random(20);
        List<JobNode> nodes = new ArrayList<>();
        StringBuilder peers = new StringBuilder();
        for (int rank = 0; rank < 2000; rank++) {
            String name = "gke-training-a3-megagpu-pool-%08x-%04x".formatted(random.nextInt(), rank);
            nodes.add(new JobNode(name, 8, 192, 8));
            peers.append("10.%d.%d.%d %s #%s\n"
                    .formatted(
                            rank / 256, rank % 256, random.nextInt(256), name, Variables.sha256(name.getBytes(UTF_8))));
        }
        var briefing = new Briefing(
                7, nodes, 61_000, List.of(), null, null, null, null, false, null, true, false, null, List.of());
        PodPaths paths = new PodPaths(root);
        Files.createDirectories(paths.annotation("peers").getParent());
        Files.writeString(paths.annotation("peers"), GzippedText.encodeIfLong(peers.toString()));
        Files.writeString(paths.annotation("briefing"), GzippedText.encodeIfLong(briefing.toString()));

        Peers.writeHosts(paths, Files.createFile(root.resolve("kubelets")), root.resolve("hosts"));

        assertThat(Files.size(paths.annotation("peers")) + Files.size(paths.annotation("briefing")))
                .isLessThan(MOST_ANNOTATION_BYTES - (64 << 10));
        assertThat(root.resolve("hosts")).hasContent(peers.toString());
        assertThat(Peers.read(paths).all()).hasSize(2000);
        assertThat(paths.briefing()).isEqualTo(briefing);
    }
}
