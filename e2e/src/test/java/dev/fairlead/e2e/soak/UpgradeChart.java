package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.harness.Waiting.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Build;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Database;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Yaml;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Helm's part in an {@link Upgrade}. */
final class UpgradeChart {
    /**
     * Usage does not decay, so that it adds up. The test cluster takes critical pods only under a quota, which a
     * release need not bring.
     */
    private static final String VALUES = """
        schedulingPolicies: {default: {usage: {halfLife: '0'}}}
        devicePlugin: {priorityClassName: ''}
        """;

    private static final String VOLUME = """
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: history}
        spec: {storageClassName: local, capacity: {storage: 10Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /var/lib/history}}
        """;

    private UpgradeChart() {}

    /** Installs the release, whose images have this tag, with history in h2 or in postgresql. */
    static void install(Cluster cluster, Build released, String tag, String database) {
        cluster.kubectl().run("create", "namespace", Release.NAMESPACE);
        String history;
        if (database.equals("h2")) {
            cluster.node("control").run("mkdir", "-m", "777", "/var/lib/history");
            cluster.apply(VOLUME);
            history = "history: {volume: {enabled: true, storageClass: local}}";
        } else {
            Database _ = new Database(cluster);
            history = Database.VALUES;
        }
        helm(
                "install",
                released,
                Yaml.mapping("images: {tag: '" + tag + "'}\n" + VALUES + history),
                "--wait",
                "--values=" + released.root().resolve("e2e/values.yaml"));
        awaitReady();
    }

    /** As docs/platform-teams/upgrade.md says. It returns while the pods are being replaced. */
    static void upgrade() {
        helm("upgrade", Build.CHECKED_OUT, Yaml.mapping("images: {tag: ''}"), "--reset-then-reuse-values");
    }

    static void awaitReady() {
        within(Duration.ofMinutes(2), Release::awaitReady);
    }

    private static void helm(String verb, Build build, ObjectNode values, String... options) {
        String chart = build.root().resolve("charts/fairlead").toString();
        List<String> words =
                new ArrayList<>(List.of("helm", verb, "fairlead", chart, "--namespace=" + Release.NAMESPACE));
        words.addAll(List.of(options));
        words.add("--values=-");
        Command.run(words, values.toString()).orFail();
    }
}
