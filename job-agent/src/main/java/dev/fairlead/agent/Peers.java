package dev.fairlead.agent;

import dev.fairlead.step.GzippedText;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * The pods of one attempt, by rank. The operator lists them once all are waiting, in lines that also suit /etc/hosts:
 * {@code ADDRESS NODE #FINGERPRINT}.
 */
record Peers(List<Peer> all) {
    private static final Duration POLL = Duration.ofMillis(50);

    record Peer(InetAddress address, String fingerprint) {}

    static Peers read(PodPaths paths) throws IOException {
        return new Peers(listed(paths)
                .lines()
                .map(line -> line.split(" #?", -1))
                .map(words -> new Peer(InetAddress.ofLiteral(words[0]), words[2]))
                .toList());
    }

    /** Waits without limit, since the operator's start deadline ends the pod. */
    static int writeHosts(PodPaths paths, Path kubelets, Path output) throws IOException, InterruptedException {
        String addresses = listed(paths);
        while (addresses.isBlank()) {
            Thread.sleep(POLL);
            addresses = listed(paths);
        }
        Files.writeString(output, addresses + Files.readString(kubelets));
        return 0;
    }

    private static String listed(PodPaths paths) throws IOException {
        return GzippedText.decodeIfEncoded(Files.readString(paths.annotation("peers")));
    }
}
